from typing import Any, NamedTuple, Protocol

from scenewright.domain.geometry import Size


class Video(NamedTuple):
    canvas: Size
    output: Size
    fps_numerator: int
    fps_denominator: int


class Abilities(NamedTuple):
    input_kinds: tuple[str, ...]
    canvas: Size


class Studio(Protocol):
    """OBS as a whole."""

    @property
    def is_local(self) -> bool:
        """Whether OBS is reached over loopback, and so probably shares this machine's files."""

    async def reach(self) -> None:
        """Connect if need be. Raises `ObsUnreachable`."""

    async def about(self) -> dict[str, Any]:
        """The address, versions and platform, as `obs_status` hands them on."""

    async def stats(self) -> dict[str, Any]: ...

    async def video(self) -> Video: ...

    async def abilities(self) -> Abilities: ...

    async def collection(self) -> str:
        """The name of the scene collection that is open."""

    async def is_live(self) -> bool:
        """Whether OBS is streaming or recording."""
