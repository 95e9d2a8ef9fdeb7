from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from scenewright.domain.geometry import Point, Rect, Size
from scenewright.domain.scenes.model import Ref


class Shot(NamedTuple):
    data: bytes
    mime_type: str
    width: int
    height: int


class Label(NamedTuple):
    text: str
    outline: list[Point]
    """In the source's own pixels."""


Pixel = tuple[int, int, int, int]


class Screen(Protocol):
    async def capture(
        self,
        source: Ref,
        size: Size,
        box: Size,
        image_format: str | None = None,
        quality: int = -1,
        labels: Sequence[Label] = (),
    ) -> Shot:
        """`source`, whose picture has `size`, fitted into `box`.

        With no format it is PNG if that keeps the reply under 1 MB, and otherwise JPEG.
        """

    async def sample(
        self, areas: Mapping[Ref, Sequence[Rect]], canvas: Size
    ) -> dict[Ref, list[list[Pixel]]]:
        """For each area of each scene, an even spread of its pixels: red, green, blue, alpha."""

    async def opaque(self, sources: Sequence[Ref]) -> list[bool]:
        """Whether each source's picture is solid all over."""
