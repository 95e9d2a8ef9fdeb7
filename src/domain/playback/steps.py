"""What the playback machine is told, and what it asks for."""

from enum import Enum, auto
from typing import NamedTuple

PLAYING, PAUSED = "playing", "paused"
RUNNING = (PLAYING, PAUSED)


class Do(Enum):
    PLAY = auto()
    PAUSE = auto()
    STOP = auto()
    RESTART = auto()
    STAY_STOPPED = auto()
    """OBS hangs up on a stopped stream, and would later connect and play it by itself."""
    RECONNECT = auto()
    """An idle connection holds only the past."""
    VEIL = auto()
    """Hide and silence the source."""
    SILENCE = auto()
    """The veil over its sound alone."""
    LET_SOUND = auto()
    LET_PICTURE = auto()
    UNVEIL = auto()
    """Take the veil out of OBS altogether."""
    NEXT_TICK = auto()
    """The commands after this one wait for OBS's next frame."""
    DRAW = auto()
    """Make OBS draw the source. Off air it otherwise keeps whatever picture it last drew."""


class Seek(NamedTuple):
    to_ms: float


class SetSpeed(NamedTuple):
    percent: int


Command = Do | Seek | SetSpeed


class Step(NamedTuple):
    """One round trip: the commands, and then a report."""

    commands: tuple[Command, ...] = ()
    not_before_s: float = 0.0
    on_tick: bool = False
    """Run it as OBS begins a frame."""


class Report(NamedTuple):
    state: str
    cursor_ms: int | None
    duration_ms: int | None
    at_s: float
    active: bool = True
    """It is on program."""
    after_gap: bool = False
    """The connection was down, so the step's commands may or may not have been carried out."""


class Then(Enum):
    PLAY = auto()
    HOLD = auto()
    STOP = auto()


class Goal(NamedTuple):
    then: Then
    start_ms: float | None = None
    """None stays where the source is."""
    end_ms: float | None = None
    speed_percent: int | None = None
    exact: bool = True
    stop_at_end: bool = False
    cued: bool = False
    """The source is known to be holding `start_ms` already."""
    cue_seek_ms: float | None = None
    """If that frame is a keyframe, the seek that leads to it."""


class File(NamedTuple):
    """What has been learnt of a source's file, by reading it or by watching OBS play it."""

    has_picture: bool | None = None
    frame_ms: float | None = None
    """For a file with no picture, the length of a sound packet."""
    origin_ms: float = 0.0
    """The cursor at the start of the file. In MPEG-TS it is seldom 0."""
    keyframes_ms: tuple[float, ...] = ()
    """Those near the goal's start."""
    seeks_surely: bool = False
    """A seek to one of those keyframes lands on it."""
    has_cover: bool = False


class Clip(NamedTuple):
    """What is known of a source before anything is done to it."""

    file: File = File()
    speed_percent: int = 100
    looping: bool = False
    on_disk: bool = True
    seekable: bool = True
    rewinds: bool = False
    """OBS starts it from 0 whenever it goes on program, and at no other time."""
    showing: bool = True
    veiled: bool = False
    tick_ms: float = 1000 / 30
    """How long one of OBS's own frames lasts."""
    round_trip_s: float = 0.0
