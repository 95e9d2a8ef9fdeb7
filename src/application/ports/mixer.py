from collections.abc import Sequence
from typing import NamedTuple, Protocol

from scenewright.domain.scenes.model import Audio, Ref


class Reading(NamedTuple):
    """One meter report, as linear levels of the loudest channel, after filters."""

    rms: float
    peak: float
    peak_before_fader: float


class Mixer(Protocol):
    async def channels(self, inputs: Sequence[Ref]) -> list[Audio | None]:
        """None for an input without audio."""

    async def listen(self, seconds: float) -> dict[str, list[Reading]]:
        """By input name. OBS meters only the inputs that are active."""
