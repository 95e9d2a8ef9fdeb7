from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple, Protocol

from scenewright.domain.playback.records import Intent, RangeRecord
from scenewright.domain.playback.steps import Command
from scenewright.domain.scenes.model import Ref, Settings


class Action(Enum):
    PLAY = "play"
    PAUSE = "pause"
    STOP = "stop"
    RESTART = "restart"


class Status(NamedTuple):
    state: str
    """OBS's word in lower case: playing, paused, stopped, ended, opening, error and so on."""
    duration_ms: int | None
    cursor_ms: int | None


class Standing(NamedTuple):
    """A media source as OBS has it now."""

    status: Status
    range: RangeRecord | None
    """As it was last written."""
    live_run: str | None
    """The run that has claimed the source, if it has lately shown a sign of life."""
    veil: Intent | None


class Setup(NamedTuple):
    settings: Settings
    active: bool
    showing: bool
    tick_ms: float


class Notes(NamedTuple):
    """What to write down in OBS along with some commands. None leaves a thing as it is."""

    claim: str | None = None
    """A run's id, or empty to let the source go."""
    range: RangeRecord | None = None
    intent: Intent | None = None
    beat: bool = False


class Answer(NamedTuple):
    status: Status
    active: bool
    claim: str | None
    """The run that held the source when the commands began."""


class Playback(Protocol):
    async def statuses(self, media: Sequence[Ref]) -> list[Status]: ...

    async def act(self, media: Sequence[Ref], action: Action) -> None:
        """OBS acts on its next frame, after this returns."""

    async def standings(self, media: Sequence[Ref]) -> list[Standing | None]:
        """None for a source that has gone."""

    async def setup(self, media: Ref) -> Setup: ...

    async def perform(
        self, media: Ref, commands: Sequence[Command], notes: Notes, *, on_tick: bool = False
    ) -> Answer:
        """In one round trip. Raises `NotFound` if no source has that name any more."""
