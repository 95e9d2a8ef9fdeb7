"""The arguments that place an item, and the transform that they ask for."""

from typing import Annotated, Any, Literal

import attrs

from scenewright.application.declaration import Param, declared
from scenewright.application.obs.choices import given
from scenewright.domain.errors import InvalidArgument
from scenewright.domain.geometry import Anchor, Bounds, Crop, Size, Transform

_FAR = 90_000

_Coordinate = Annotated[float | None, Param("Canvas pixels.", ge=-_FAR, le=_FAR, obvious=True)]
_Side = Annotated[float | None, Param("Of a box to scale it to.", gt=0, le=_FAR)]
_Scale = Annotated[float | None, Param("Negative mirrors.", ge=-_FAR, le=_FAR, obvious=True)]
_Cut = Annotated[int | None, Param("Source pixels to cut off.", ge=0, le=100_000, obvious=True)]


@declared
class Position:
    x: _Coordinate = None
    y: _Coordinate = None
    rotation: Annotated[
        float | None, Param("Degrees clockwise.", ge=-360, le=360, obvious=True)
    ] = None
    anchor: Annotated[Anchor | None, Param("Place on the canvas, instead of x and y.")] = None
    margin: Annotated[float | None, Param("Pixels from the edge.", ge=0, le=_FAR)] = None

    def check(self) -> None:
        if self.anchor and given(self, "x", "y"):
            raise InvalidArgument("Give anchor, or x and y, not both.")
        if self.margin is not None and not self.anchor:
            raise InvalidArgument("margin needs anchor.")

    @property
    def moves(self) -> bool:
        return bool(given(self, "x", "y", "rotation", "anchor"))

    def applied(self, transform: Transform, canvas: Size) -> Transform:
        values: dict[str, Any] = given(self, "x", "y", "rotation")
        if self.anchor:
            # OBS then keeps the item at the anchor, whatever size its source takes later.
            (across, down), margin = self.anchor.shares, self.margin or 0
            values["x"] = margin + across * (canvas.width - 2 * margin)
            values["y"] = margin + down * (canvas.height - 2 * margin)
            values["origin"] = self.anchor
            if transform.box and not transform.clip:
                values["box_align"] = self.anchor
        return attrs.evolve(transform, **values)


@declared
class TopLeftPosition(Position):
    """For colours, whose x and y always name the top left corner."""

    def applied(self, transform: Transform, canvas: Size) -> Transform:
        if self.moves:
            transform = attrs.evolve(transform, origin=Anchor.TOP_LEFT)
        return super().applied(transform, canvas)


@declared
class Placing(Position):
    width: _Side = None
    height: _Side = None
    fit: Annotated[Literal["contain", "cover", "stretch"], Param("Within width x height.")] = (
        "contain"
    )

    def check(self) -> None:
        if (self.width is None) != (self.height is None):
            raise InvalidArgument("Give both width and height, or neither.")

    @property
    def moves(self) -> bool:
        return super().moves or self.width is not None

    def applied(self, transform: Transform, canvas: Size) -> Transform:
        if self.width and self.height:
            covers = self.fit == "cover"
            transform = attrs.evolve(
                transform,
                origin=Anchor.TOP_LEFT,
                bounds=Bounds(self.fit),
                box=Size(max(1, self.width), max(1, self.height)),
                box_align=Anchor.CENTER if covers else Anchor.TOP_LEFT,
                clip=covers,
            )
        return super().applied(transform, canvas)


@declared
class Reshaping:
    scale_x: _Scale = None
    scale_y: _Scale = None
    crop_left: _Cut = None
    crop_right: _Cut = None
    crop_top: _Cut = None
    crop_bottom: _Cut = None

    def reshaped(self, transform: Transform) -> Transform:
        cuts = (self.crop_left, self.crop_top, self.crop_right, self.crop_bottom)
        crop = Crop(
            *(old if new is None else new for old, new in zip(transform.crop, cuts, strict=True))
        )
        scales: dict[str, Any] = given(self, "scale_x", "scale_y")
        return attrs.evolve(transform, crop=crop, **scales)
