"""The single moves that OBS's media player allows, each checked by watching the cursor.

OBS answers before it acts, and its state is only a flag: it says "playing" of a source that
stands still. So a move counts as made when the cursor shows it.
"""

import math
from collections.abc import Callable, Generator
from typing import TypeVar

from scenewright.domain.errors import Conflict, MediaFailure, ObsFailure
from scenewright.domain.playback.playhead import ROUNDING_MS, USUAL_PACKET_MS, Playhead
from scenewright.domain.playback.steps import (
    PLAYING,
    RUNNING,
    Clip,
    Command,
    Do,
    Report,
    Seek,
    SetSpeed,
    Step,
)

T = TypeVar("T")
Steps = Generator[Step, Report, T]

STEP_TIMEOUT_S = 2.0
_OPEN_TIMEOUT_S = 4.0
_CONNECT_TIMEOUT_S = 10.0
_POLL_S = 0.005
_SEEK_PATIENCE_S = 0.3
_CLEARLY_MOVED_MS = 150
_CLOCK_RESET_MS = 2100
_MOST_WAKE_UPS = 300
DRAIN_S = 0.2
_LONGEST_BACKLOG_S = 2.0
HANGS_UP_S = (0.3, 0.3)
"""The waits before each `Do.STAY_STOPPED`. Nothing tells when OBS has hung up."""
_LONGEST_LEAD_IN_MS = 1000
STANDS_STILL = "OBS says that it is playing, but it stands still. Restart it with media_control."


class Interrupted(Conflict):
    """Someone else moved the source, or took it away."""


class Deck:
    def __init__(self, clip: Clip, report: Report) -> None:
        self.clip, self.file, self.report = clip, clip.file, report
        self.veiled = clip.veiled
        self.head = Playhead(self.file.frame_ms or clip.tick_ms, clip.speed_percent)
        if self.file.has_picture is False:
            self.head.anchor_ms = None
        self.tick_s = clip.tick_ms / 1000
        self.ticked_at_s = -math.inf
        """When a report last came from the start of one of OBS's frames."""
        self.backlog_s = 0.0
        """The longest stall so far. The picture stays behind by that much, even after a seek."""
        self._behind_s = 0.0
        self._just_acted = False

    @property
    def cursor_ms(self) -> int:
        """From the start of the file. 0 while nothing is decoded."""
        cursor_ms = self.report.cursor_ms
        return max(1, round(cursor_ms - self.file.origin_ms)) if cursor_ms else 0

    @property
    def position_ms(self) -> float:
        """The frame on screen."""
        resting_ms = self.cursor_ms - self.head.frame_ms
        keyframes = (each for each in self.file.keyframes_ms if abs(each - resting_ms) <= 1)
        return next(keyframes, self.head.shown(self.cursor_ms))

    @property
    def running(self) -> bool:
        return self.report.state in RUNNING

    @property
    def may_be_idle(self) -> bool:
        """A stopped source that was told to play or pause says so, with its cursor at the start."""
        return not self.running or self.cursor_ms <= 2 * self.head.step_ms

    def follow(self) -> float:
        surprise_ms = self.head.follow(self.report._replace(cursor_ms=self.cursor_ms))
        self._behind_s = max(0.0, self._behind_s - self.head.seconds(surprise_ms))
        self._note_stall(self._behind_s)
        return surprise_ms

    def _note_stall(self, seconds: float) -> None:
        if seconds > 2 * self.tick_s:
            self.backlog_s = min(max(self.backlog_s, seconds), _LONGEST_BACKLOG_S)

    def seeking(self, to_ms: float) -> Seek:
        return Seek(to_ms and to_ms + self.file.origin_ms)

    def step(self, step: Step) -> Steps[None]:
        before = self.report
        self.report = yield step
        # A late answer may hide a stall, as when OBS first draws the veil and compiles its shaders.
        if PLAYING in (before.state, self.report.state) and Do.DRAW not in step.commands:
            takes_s = self.clip.round_trip_s + step.commands.count(Do.NEXT_TICK) * self.tick_s
            self._note_stall(self.report.at_s - max(step.not_before_s, before.at_s) - takes_s)
        if step.on_tick and Do.DRAW not in step.commands and not self.report.after_gap:
            self.ticked_at_s = self.report.at_s
        self._just_acted = step.on_tick and step.commands[-1:] not in ((), (Do.NEXT_TICK,))

    def look(self, after_s: float = _POLL_S, *, on_tick: bool = False) -> Steps[None]:
        # From OBS 30 an action waits in a queue, which is surely empty one tick later.
        just_acted = self._just_acted and after_s < self.tick_s
        yield from self.step(Step((), self.report.at_s + after_s, on_tick or just_acted))

    def do(self, *commands: Command, on_tick: bool = True) -> Steps[None]:
        """For commands that do no harm when they are repeated after a gap."""
        yield from self.step(Step(commands, on_tick=on_tick))
        while self.report.after_gap:
            yield from self.step(Step(commands, on_tick=on_tick))

    def until(self, holds: Callable[[], bool], timeout_s: float = STEP_TIMEOUT_S) -> Steps[bool]:
        deadline = self.report.at_s + timeout_s
        while not holds():
            if self.report.at_s >= deadline:
                return False
            yield from self.look()
        return True

    def cursor_step(self, timeout_s: float = STEP_TIMEOUT_S) -> Steps[int]:
        """Wait for the cursor to move, and say by how much. 0 if it does not."""
        before = self.cursor_ms
        timeout_s += self.head.seconds(self.head.step_ms)
        yield from self.until(lambda: self.cursor_ms != before or not self.running, timeout_s)
        return self.cursor_ms - before if self.running else 0

    def veil(self, kind: Do = Do.VEIL) -> Steps[None]:
        self.veiled = True
        yield from self.do(kind, on_tick=False)

    def unveil(self) -> Steps[None]:
        if self.veiled:
            yield from self.do(Do.UNVEIL, on_tick=False)
            self.veiled = False

    def open(self, speed_percent: int) -> Steps[None]:
        """Play from the very start. OBS forgets a pause or seek until the file is playing."""
        if self.clip.showing and not (self.clip.on_disk or self.running):
            yield from self.do(Do.PAUSE, Do.NEXT_TICK)
            if self.cursor_ms:  # It is open. Dropping one that is still connecting can freeze OBS.
                yield from self.do(Do.RECONNECT, Do.NEXT_TICK)
        # The second try is for a start that came while a stop was being carried out.
        for timeout_s in (_OPEN_TIMEOUT_S if self.clip.on_disk else _CONNECT_TIMEOUT_S, 1.0):
            commands = self._opening(speed_percent)
            self.head.speed_percent = speed_percent
            yield from self.do(*commands, Do.NEXT_TICK)
            if not (
                yield from self.until(lambda: self.cursor_ms > 0 or not self.running, timeout_s)
            ):
                break
            if self.cursor_ms and (yield from self.cursor_step()):
                return
        raise MediaFailure(
            "OBS cannot play it: its file or stream is missing, damaged or too short. "
            "See its source in media_info."
        )

    def _opening(self, speed_percent: int) -> tuple[Command, ...]:
        if speed_percent != self.head.speed_percent:
            starts_itself = self.report.active or not self.clip.rewinds
            return (SetSpeed(speed_percent), *(() if starts_itself else (Do.NEXT_TICK, Do.RESTART)))
        if self.clip.showing:
            return (Do.RESTART,)
        # OBS restarts only what is showing, but reopens anything whose speed changes.
        other = speed_percent + (1 if speed_percent < 100 else -1)
        return (SetSpeed(other), Do.NEXT_TICK, SetSpeed(speed_percent))

    def play(self, *commands: Command) -> Steps[None]:
        self._behind_s = 0.0
        yield from self.do(*commands or (Do.PLAY,))
        if self.running:
            self.report = self.report._replace(state=PLAYING)

    def play_from(self, sought_ms: float, *also: Command) -> Steps[None]:
        # A seek while paused drops the first sound after the keyframe; one while playing does not.
        # The first of these only keeps the decoder from running ahead of the second.
        yield from self.play(self.seeking(sought_ms), Do.PLAY, self.seeking(sought_ms), *also)

    def play_from_keyframe(self, sought_ms: float, *also: Command) -> Steps[None]:
        """Returns as the keyframe is played. Up to a few frames of earlier sound come first."""
        resting_ms = self.cursor_ms
        yield from self.play_from(sought_ms, *also)
        deadline_s = self.report.at_s + STEP_TIMEOUT_S + self.head.seconds(_LONGEST_LEAD_IN_MS)
        while self.running and self.cursor_ms <= resting_ms + ROUNDING_MS:
            if self.report.at_s > deadline_s:
                raise ObsFailure(STANDS_STILL)
            yield from self.step(Step((), self.report.at_s + _POLL_S))

    def pause(self) -> Steps[None]:
        if self.report.state == PLAYING:
            yield from self.do(*self.pausing())
        yield from self.confirm_pause()

    def pausing(self, drain_s: float = DRAIN_S) -> tuple[Command, ...]:
        """Off program nothing draws the last frames, and an older picture would be kept."""
        if self.report.active or self.head.anchor_ms is None:
            return (Do.PAUSE, Do.NEXT_TICK)
        ticks = math.ceil((drain_s + self.backlog_s) / self.tick_s)
        return (Do.PAUSE, *(Do.NEXT_TICK, Do.DRAW) * ticks)

    def drain(self, drain_s: float = DRAIN_S) -> Steps[None]:
        """After a pause. Each hiccup in decoding has left the picture further behind the cursor."""
        if self.report.active and self.head.anchor_ms is not None:
            yield from self.look(drain_s + self.backlog_s - 2 * self.tick_s)

    def confirm_pause(self) -> Steps[None]:
        if not (yield from self.until(lambda: self.report.state != PLAYING)):
            raise ObsFailure("OBS did not pause it.")

    def stop(self) -> Steps[None]:
        if self.running:
            yield from self.do(Do.STOP, Do.NEXT_TICK, Do.NEXT_TICK)
        if not (yield from self.until(lambda: not self.running)):
            raise ObsFailure("OBS did not stop it.")
        for wait_s in () if self.clip.on_disk else HANGS_UP_S:
            yield from self.look(wait_s)
            yield from self.do(Do.STAY_STOPPED, Do.NEXT_TICK)

    def seek(self, to_ms: float, expected_cursor_ms: float | None = None) -> Steps[int]:
        """Pause and seek. Returns the cursor once it is no longer the old one."""
        if self.report.state == PLAYING:
            yield from self.do(Do.PAUSE)
        before = self.cursor_ms
        yield from self.do(self.seeking(to_ms))
        began = since = self.report.at_s
        while True:
            cursor = self.cursor_ms
            yield from self.look()
            if not self.running:
                raise Interrupted("It was stopped during a seek.")
            if expected_cursor_ms is not None and abs(self.cursor_ms - expected_cursor_ms) <= 2:
                return self.cursor_ms
            if self.cursor_ms != cursor:
                since = self.report.at_s
            elif self.report.at_s - since >= self._time_to_settle(before, cursor, to_ms):
                return cursor
            if self.report.at_s - began > 2 * STEP_TIMEOUT_S:
                raise Interrupted("It did not hold still for a seek. Is someone else playing it?")

    def _time_to_settle(self, before: int, cursor: int, to_ms: float) -> float:
        """Until the keyframe is decoded, the cursor is 0 or still that of the old sound."""
        if cursor > to_ms + 2 * self.head.step_ms + _CLEARLY_MOVED_MS:
            return 3 * _SEEK_PATIENCE_S
        return (
            self.tick_s if cursor and abs(cursor - before) > _CLEARLY_MOVED_MS else _SEEK_PATIENCE_S
        )

    def prepare_to_play(self, *, after_seek: bool = False) -> Steps[None]:
        """Keep the picture from trailing the cursor by up to 2 s.

        A pause or seek makes the timestamps jump. OBS waits out a jump of under 2 s, and starts
        afresh after a longer one. Each command to a paused source lengthens it by the cursor.
        """
        each_ms = 1000 * self.head.seconds(self.cursor_ms)
        if each_ms and (after_seek or each_ms < _CLOCK_RESET_MS):
            count = min(math.ceil(_CLOCK_RESET_MS / each_ms), _MOST_WAKE_UPS)
            yield from self.do(*[Do.PAUSE] * count)

    def measure_packets(self, until_ms: float) -> Steps[None]:
        """For a file with no picture, while it plays: its packets last from 2 ms to over 100."""
        steps: list[int] = []
        while len(steps) < 2 and self.running and self.cursor_ms < until_ms:
            started = self.cursor_ms > 0
            if not (step_ms := (yield from self.cursor_step())):
                return
            if started and step_ms > 0:
                steps.append(step_ms)
                self.head.frame_ms = max(min(steps), USUAL_PACKET_MS)
                self.file = self.file._replace(frame_ms=self.head.frame_ms)
