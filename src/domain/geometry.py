"""Where OBS draws an item. Units are pixels and clockwise degrees; the origin is top left."""

import math
from enum import Enum
from typing import NamedTuple

import attrs

Point = tuple[float, float]


class Size(NamedTuple):
    width: float
    height: float

    @property
    def empty(self) -> bool:
        return self.width <= 0 or self.height <= 0


class Crop(NamedTuple):
    left: int = 0
    top: int = 0
    right: int = 0
    bottom: int = 0


@attrs.frozen
class Rect:
    x: float
    y: float
    width: float
    height: float

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def corners(self) -> list[Point]:
        right, bottom = self.x + self.width, self.y + self.height
        return [(self.x, self.y), (right, self.y), (right, bottom), (self.x, bottom)]

    def overlap(self, other: "Rect") -> "Rect":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Rect(x, y, max(0, right - x), max(0, bottom - y))

    def holds(self, other: "Rect", slack: float = 1) -> bool:
        return (
            self.x - slack <= other.x
            and self.y - slack <= other.y
            and other.x + other.width <= self.x + self.width + slack
            and other.y + other.height <= self.y + self.height + slack
        )


class Anchor(Enum):
    TOP_LEFT = "top-left"
    TOP = "top"
    TOP_RIGHT = "top-right"
    LEFT = "left"
    CENTER = "center"
    RIGHT = "right"
    BOTTOM_LEFT = "bottom-left"
    BOTTOM = "bottom"
    BOTTOM_RIGHT = "bottom-right"

    @property
    def shares(self) -> Point:
        """How far across and how far down it lies: 0, 0.5 or 1."""
        return _SHARES[self]

    @staticmethod
    def at(across: float, down: float) -> "Anchor":
        return list(Anchor)[round(down * 2) * 3 + round(across * 2)]


_SHARES = {anchor: (index % 3 / 2, index // 3 / 2) for index, anchor in enumerate(Anchor)}


class Bounds(Enum):
    """How the picture is scaled to the item's box."""

    NONE = "none"
    STRETCH = "stretch"
    CONTAIN = "contain"
    COVER = "cover"
    WIDTH = "width"
    HEIGHT = "height"
    SHRINK = "shrink"


@attrs.frozen
class Transform:
    x: float = 0
    y: float = 0
    rotation: float = 0
    scale_x: float = 1
    scale_y: float = 1
    origin: Anchor = Anchor.TOP_LEFT
    """The point of the item that lies at x, y, and about which it turns."""
    crop: Crop = Crop()
    bounds: Bounds = Bounds.NONE
    box: Size | None = None
    box_align: Anchor = Anchor.CENTER
    clip: bool = False
    """Cut off what overflows the box."""


def fit_within(size: Size, box: Size) -> Size:
    scale = min(box.width / size.width, box.height / size.height)
    return Size(size.width * scale, size.height * scale)


def cropped(size: Size, crop: Crop) -> Size:
    return Size(
        max(0, size.width - crop.left - crop.right), max(0, size.height - crop.top - crop.bottom)
    )


def magnification(transform: Transform, source: Size) -> Point:
    """Canvas pixels per source pixel, across and down."""
    across, down = abs(transform.scale_x), abs(transform.scale_y)
    width, height = cropped(source, transform.crop)
    box = transform.box
    if box is None or not width or not height:
        return across, down
    if transform.bounds is Bounds.STRETCH:
        return box.width / width, box.height / height
    if not across or not down:
        return 0, 0
    to_width, to_height = box.width / (width * across), box.height / (height * down)
    factor = {
        Bounds.CONTAIN: min(to_width, to_height),
        Bounds.COVER: max(to_width, to_height),
        Bounds.WIDTH: to_width,
        Bounds.HEIGHT: to_height,
        Bounds.SHRINK: min(to_width, to_height, 1),
    }[transform.bounds]
    return across * factor, down * factor


def to_scene(transform: Transform, source: Size, points: list[Point]) -> list[Point]:
    """Where points of the source's picture land in its scene."""
    area = _picture_area(transform, source)
    across, down = magnification(transform, source)
    width, height = cropped(source, transform.crop)
    moved = []
    for x, y in points:
        x, y = x - transform.crop.left, y - transform.crop.top
        x = width - x if transform.scale_x < 0 else x
        y = height - y if transform.scale_y < 0 else y
        moved.append((area.x + x * across, area.y + y * down))
    return _turned(transform, moved)


def outline(transform: Transform, source: Size) -> list[Point]:
    """The corners of what is drawn. A source with no picture yet is taken to fill its box."""
    area = _picture_area(transform, source)
    if transform.box and (transform.clip or source.empty):
        frame = _box_area(transform, transform.box)
        area = frame if source.empty else area.overlap(frame)
    return _turned(transform, area.corners)


def enclosing(points: list[Point]) -> Rect:
    xs, ys = zip(*points, strict=True)
    sides = (min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
    return Rect(*(round(side, 2) + 0 for side in sides))


def drawn_box(transform: Transform, source: Size) -> Rect:
    """The upright rectangle around what is drawn, after box, crop and rotation."""
    return enclosing(outline(transform, source))


def clipping_crop(transform: Transform, source: Size) -> Crop:
    """The item's crop, grown by what overflows its box: `clip`, done by hand."""
    assert transform.box
    crop, kept = transform.crop, cropped(source, transform.crop)
    sides = []
    for length, room, scale, share in zip(
        kept, transform.box, magnification(transform, source), transform.box_align.shares,
        strict=True,
    ):  # fmt: skip
        excess = max(0, int(length) - max(1, round(room / scale))) if scale else 0
        sides.append((int(excess * share), excess - int(excess * share)))
    (left, right), (top, bottom) = sides
    return Crop(crop.left + left, crop.top + top, crop.right + right, crop.bottom + bottom)


def out_of_group(child: Transform, group: Transform, group_size: Size) -> Transform:
    """A group member's transform in the coordinates of the group's scene."""
    [(x, y)] = to_scene(group, group_size, [(child.x, child.y)])
    across, down = magnification(group, group_size)
    return _rescaled(child, x, y, child.rotation + group.rotation, across, down)


def into_group(placed: Transform, group: Transform, group_size: Size) -> Transform:
    """The reverse of `out_of_group`. The group must have a scale other than 0."""
    (x0, y0), (x1, y1), (x2, y2) = to_scene(group, group_size, [(0, 0), (1, 0), (0, 1)])
    across, down = magnification(group, group_size)
    dx, dy = placed.x - x0, placed.y - y0
    x = (dx * (x1 - x0) + dy * (y1 - y0)) / across**2
    y = (dx * (x2 - x0) + dy * (y2 - y0)) / down**2
    rotation = math.fmod(placed.rotation - group.rotation, 360)
    return _rescaled(placed, x, y, rotation, 1 / across, 1 / down)


def _rescaled(
    transform: Transform, x: float, y: float, rotation: float, across: float, down: float
) -> Transform:
    moved = attrs.evolve(transform, x=x, y=y, rotation=rotation)
    if box := transform.box:
        return attrs.evolve(moved, box=Size(box.width * across, box.height * down))
    return attrs.evolve(moved, scale_x=moved.scale_x * across, scale_y=moved.scale_y * down)


def _box_area(transform: Transform, box: Size) -> Rect:
    across, down = transform.origin.shares
    return Rect(-box.width * across, -box.height * down, *box)


def _picture_area(transform: Transform, source: Size) -> Rect:
    """Relative to the item's position, before rotation."""
    across, down = magnification(transform, source)
    width, height = cropped(source, transform.crop)
    width, height = width * across, height * down
    if transform.box:
        frame = _box_area(transform, transform.box)
        right, low = transform.box_align.shares
        x, y = frame.x + (frame.width - width) * right, frame.y + (frame.height - height) * low
        return Rect(x, y, width, height)
    right, low = transform.origin.shares
    # Without a box, a mirrored picture extends the other way from its origin.
    right = 1 - right if transform.scale_x < 0 else right
    low = 1 - low if transform.scale_y < 0 else low
    return Rect(-width * right, -height * low, width, height)


def _turned(transform: Transform, points: list[Point]) -> list[Point]:
    angle = math.radians(transform.rotation)
    cos, sin = math.cos(angle), math.sin(angle)
    return [(transform.x + x * cos - y * sin, transform.y + x * sin + y * cos) for x, y in points]
