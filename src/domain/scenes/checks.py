"""What would look wrong in a scene, and how to fix it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from statistics import median
from typing import NamedTuple

import attrs

from scenewright.domain.color import channels, contrast, luminance
from scenewright.domain.errors import quoted
from scenewright.domain.geometry import Rect, Size, magnification
from scenewright.domain.scenes.model import COLOR, IMAGE, MEDIA, Blend, Item, Source
from scenewright.domain.text_style import TextStyle

LEAST_CONTRAST = 3.0  # WCAG's floor for large text.
MOST_UPSCALING = 2.0
_MOST_DISTORTION = 1.03
_LINE_PADDING = 0.15  # The share of a line's height, above and below, that holds no ink.
_LEAST_PANEL_SHARE = 0.25
_CELL = 64
_MOST_NEIGHBOURS = 64


@attrs.frozen
class Problem:
    kind: str
    scene: str
    item: str
    message: str


class Layer(NamedTuple):
    """A visible item, placed in its scene's coordinates."""

    item: Item
    source: Source
    box: Rect
    style: TextStyle | None

    def problem(self, kind: str, message: str) -> Problem:
        name = self.source.name
        return Problem(kind, self.item.scene.name, name, f"{quoted(name)} {message}")

    @property
    def ink(self) -> Rect:
        """A text's box without the spacing above and below its letters."""
        lines = self.style.text.count("\n") + 1 if self.style else 1
        padding = self.box.height / lines * _LINE_PADDING
        return Rect(self.box.x, self.box.y + padding, self.box.width, self.box.height - 2 * padding)


class Stack:
    """A scene's layers from back to front, indexed by place so that large scenes stay quick."""

    def __init__(self, layers: Sequence[Layer], canvas: Size) -> None:
        self.layers = layers
        self.frame = Rect(0, 0, *canvas)
        self._cells: dict[tuple[int, int], list[int]] = defaultdict(list)
        for position, layer in enumerate(layers):
            for cell in self._cells_of(layer.box):
                self._cells[cell].append(position)

    def near(self, position: int, *, in_front: bool) -> list[Layer]:
        """The nearest layers that overlap this one, starting with the closest in the stack."""
        found: set[int] = set()
        box = self.layers[position].box
        for cell in self._cells_of(box):
            others = self._cells[cell]
            own = bisect_left(others, position)
            behind = others[max(0, own - _MOST_NEIGHBOURS) : own]
            found.update(others[own + 1 : own + 1 + _MOST_NEIGHBOURS] if in_front else behind)
        ordered = (self.layers[other] for other in sorted(found, reverse=not in_front))
        return [layer for layer in ordered if layer.box.overlap(box).area]

    def _cells_of(self, box: Rect) -> Iterator[tuple[int, int]]:
        shown = box.overlap(self.frame)
        (left, top), _, (right, bottom), _ = shown.corners
        spans = ((left, right), (top, bottom))
        ranges = [range(int(low // _CELL), int(high // _CELL) + 1) for low, high in spans]
        return product(ranges[0], ranges[1]) if shown.area else iter(())


def placement_problems(layer: Layer, frame: Rect) -> Iterator[Problem]:
    box, item = layer.box, layer.item
    where = f"It is drawn at {_shown(box)} on a {frame.width:g}x{frame.height:g} canvas."
    if not box.area:
        if not item.size.empty:
            yield layer.problem(
                "zero_size", "is cropped or scaled to nothing. Reset crop or scale."
            )
        return
    if not box.overlap(frame).area:
        yield layer.problem("off_canvas", f"is off the canvas. {where} Move it, or use anchor.")
    elif not frame.holds(layer.ink if layer.style else box):
        yield layer.problem(
            "partly_off_canvas", f"is partly off the canvas. {where} Move or shrink it."
        )
    if item.size.empty or layer.source.family == COLOR:
        return
    across, down = magnification(item.transform, item.size)
    if max(across, down) > min(across, down) * _MOST_DISTORTION:
        amount = f"{across:.2f}x across and {down:.2f}x down"
        yield layer.problem("distorted", f"is stretched {amount}. Use fit contain or cover.")
    elif across > MOST_UPSCALING and not item.source.has_items:
        fix = "Raise fontSize instead." if layer.style else "Use a larger source or a smaller box."
        yield layer.problem("upscaled", f"is enlarged {across:.1f}x and will look soft. {fix}")


def covers(stack: Stack, see_through: Collection[str]) -> dict[int, list[Layer]]:
    """For each hidden layer's position, what hides it, if only `see_through` is not solid."""
    hidden = {}
    for position, layer in enumerate(stack.layers):
        showing, above = [layer.box.overlap(stack.frame)], []
        for other in stack.near(position, in_front=True):
            upright = other.item.transform.rotation % 90 == 0 and not other.item.size.empty
            if upright and other.item.blend is Blend.NORMAL and other.source.id not in see_through:
                showing = [rest for part in showing for rest in _outside(part, other.box)]
                above.append(other)
            if not showing:
                hidden[position] = above
            if not 0 < len(showing) <= _MOST_NEIGHBOURS:
                break
    return hidden


def covered_problem(layer: Layer, above: list[Layer]) -> Problem:
    names = ", ".join(quoted(other.source.name) for other in above[:3])
    return layer.problem("covered", f"is fully hidden behind {names}. Move it, or raise its index.")


def text_problems(stack: Stack, position: int) -> Iterator[Problem]:
    layer = stack.layers[position]
    assert layer.style
    ink, behind = layer.ink.overlap(stack.frame), stack.near(position, in_front=False)
    for other in behind:
        # The same words just behind are a drop shadow.
        if other.style and other.style.text != layer.style.text and other.ink.overlap(ink).area:
            name = quoted(other.source.name)
            yield layer.problem("text_overlap", f"overlaps the text {name}. Move one.")
    surfaces = [other for other in behind if not other.style]
    least = ink.area * _LEAST_PANEL_SHARE
    panel = next((other for other in surfaces if other.box.overlap(ink).area > least), None)
    if panel is None or panel.source.family not in (COLOR, IMAGE) or panel.box.holds(ink, slack=2):
        return
    # Text may run on from one panel to the one beside it.
    spilled = _outside(ink, panel.box)
    for other in surfaces[:_MOST_NEIGHBOURS]:
        if not other.box.overlap(panel.box).area:
            spilled = [rest for part in spilled for rest in _outside(part, other.box)]
    if spilled:
        yield layer.problem(
            "text_spill",
            f"at {_shown(layer.box)} spills off {quoted(panel.source.name)} at "
            f"{_shown(panel.box)}. Enlarge the panel, or give the text a box inside it.",
        )


def contrast_problems(layer: Layer, pixels: Sequence[tuple[int, ...]]) -> Iterator[Problem]:
    """`pixels` are of the text's box. Letters fill less than half, so the middle one is behind."""
    style = layer.style
    assert style
    behind = median(luminance(pixel) * pixel[3] / 255 for pixel in pixels[::7])
    solid = style.text_opacity / 100
    letters = luminance(channels(style.text_color)) * solid + behind * (1 - solid)
    ratio = contrast(letters, behind)
    rim = luminance(channels(style.outline_color))
    outlined = (
        style.outline and max(contrast(rim, letters), contrast(rim, behind)) >= LEAST_CONTRAST
    )
    if ratio < LEAST_CONTRAST and not outlined:
        better = "darker" if contrast(0, behind) > contrast(1, behind) else "lighter"
        yield layer.problem(
            "low_contrast",
            f"has a contrast of {ratio:.1f} with what is behind it, under {LEAST_CONTRAST:g}. "
            f"Use a {better} textColor, an outline or a background.",
        )


def has_no_picture(layer: Layer) -> bool:
    """Whether a source that should always have a picture has none."""
    dormant = (
        layer.source.family == MEDIA or layer.source.audio or layer.source.settings.get("unload")
    )
    return layer.item.size.empty and not dormant


def _outside(part: Rect, cover: Rect) -> list[Rect]:
    inner = part.overlap(cover)
    if not inner.area:
        return [part]
    (left, top), _, (right, bottom), _ = inner.corners
    pieces = [
        Rect(part.x, part.y, part.width, top - part.y),
        Rect(part.x, bottom, part.width, part.y + part.height - bottom),
        Rect(part.x, top, left - part.x, inner.height),
        Rect(right, top, part.x + part.width - right, inner.height),
    ]
    return [piece for piece in pieces if min(piece.width, piece.height) > 0.5]


def _shown(box: Rect) -> str:
    return f"{box.x:.0f},{box.y:.0f} {box.width:.0f}x{box.height:.0f}"
