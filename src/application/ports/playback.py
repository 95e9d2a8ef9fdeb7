from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple, Protocol

from scenewright.domain.scenes.model import Ref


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


class Playback(Protocol):
    async def statuses(self, media: Sequence[Ref]) -> list[Status]: ...

    async def act(self, media: Sequence[Ref], action: Action) -> None:
        """OBS acts on its next frame, after this returns."""
