from collections.abc import Sequence
from typing import NamedTuple, Protocol

from scenewright.domain.scenes.model import Item, Ref


class SceneList(NamedTuple):
    scenes: list[Ref]
    """In OBS's index order: the bottom of its list comes first."""
    program: Ref | None
    preview: Ref | None


class Scenes(Protocol):
    async def listing(self) -> SceneList: ...

    async def items(self, containers: Sequence[Ref]) -> list[list[Item]]:
        """For each scene or group, its items from back to front; none if it has gone."""

    async def placements(self, sources: Sequence[Ref], containers: Sequence[Ref]) -> list[Item]:
        """The items in `containers` that show one of `sources`."""

    async def show(self, scene: Ref, *, in_preview: bool = False) -> None: ...

    async def take_preview(self) -> None:
        """Start studio mode's transition."""
