from collections.abc import Sequence
from typing import Protocol

from scenewright.domain.levels import Reading
from scenewright.domain.scenes.model import Audio, Ref


class Mixer(Protocol):
    async def channels(self, inputs: Sequence[Ref]) -> list[Audio | None]:
        """None for an input without audio."""

    async def listen(self, seconds: float) -> dict[str, list[Reading]]:
        """By input name. OBS meters only the inputs that are active."""
