"""What OBS holds, in our words. A field with `eq=False` describes; it is never edited."""

import math
import re
from collections.abc import Sequence
from enum import Enum
from typing import Any

import attrs

from scenewright.domain.geometry import Rect, Size, Transform, drawn_box

Settings = dict[str, Any]

SCENE = "scene"
GROUP = "group"
COLOR = "color_source"
IMAGE = "image_source"
MEDIA = "ffmpeg_source"
GDI_TEXT = "text_gdiplus"
FREETYPE_TEXT = "text_ft2_source"

SILENCE_DB = -100.0


def family(kind: str) -> str:
    """A kind without its version: `color_source_v3` is a `color_source`."""
    return re.sub(r"_v\d+$", "", kind)


@attrs.frozen
class Ref:
    """Names a scene, a group or an input."""

    id: str
    name: str = attrs.field(eq=False)
    kind: str = attrs.field(eq=False)

    @property
    def has_items(self) -> bool:
        return self.kind in (SCENE, GROUP)


class Monitor(Enum):
    NONE = "none"
    MONITOR_ONLY = "monitor_only"
    MONITOR_AND_OUTPUT = "monitor_and_output"


@attrs.frozen
class Audio:
    muted: bool = False
    volume_mul: float = 1.0
    balance: float = 0.5
    sync_offset_ms: int = 0
    monitor: Monitor = Monitor.NONE
    tracks: dict[str, bool] = attrs.Factory(lambda: dict.fromkeys("123456", True))

    @property
    def volume_db(self) -> float:
        return round(decibels(self.volume_mul), 4)


def decibels(level: float) -> float:
    return max(SILENCE_DB, 20 * math.log10(level)) if level > 0 else SILENCE_DB


def multiplier(level_db: float) -> float:
    return math.pow(10, level_db / 20)


@attrs.frozen
class Filter:
    kind: str
    settings: Settings = attrs.Factory(dict)
    enabled: bool = True
    index: int | None = attrs.field(default=None, eq=False)
    """Its place in the chain; None puts a new one last."""


@attrs.frozen
class Source:
    """A scene, a group or an input, apart from its items."""

    id: str = attrs.field(eq=False)
    name: str
    kind: str
    settings: Settings = attrs.Factory(dict)
    notes: Settings = attrs.Factory(dict)
    """What scenewright keeps with the source in OBS, such as the style of drawn text."""
    audio: Audio | None = None
    filters: dict[str, Filter] = attrs.Factory(dict)
    filter_order: tuple[str, ...] = attrs.field(init=False)

    @filter_order.default
    def _by_index(self) -> tuple[str, ...]:
        places = {
            name: math.inf if f.index is None else f.index for name, f in self.filters.items()
        }
        return tuple(sorted(places, key=places.__getitem__))

    def with_filters_in_order(self, names: Sequence[str]) -> "Source":
        """Those named trade places among themselves; the others stay."""
        listed = (name for name in names if name in self.filters)
        order = [next(listed) if name in names else name for name in self.filter_order]
        filters = {name: attrs.evolve(self.filters[name], index=n) for n, name in enumerate(order)}
        return attrs.evolve(self, filters=filters)

    @property
    def ref(self) -> Ref:
        return Ref(self.id, self.name, self.kind)

    @property
    def family(self) -> str:
        return family(self.kind)


class Blend(Enum):
    NORMAL = "normal"
    ADDITIVE = "additive"
    SUBTRACT = "subtract"
    SCREEN = "screen"
    MULTIPLY = "multiply"
    LIGHTEN = "lighten"
    DARKEN = "darken"


@attrs.frozen
class Item:
    """One placement of a source in a scene or group."""

    scene: Ref = attrs.field(eq=False)
    id: int = attrs.field(eq=False)
    """Negative until OBS has made the item."""
    source: Ref = attrs.field(eq=False)
    transform: Transform = Transform()
    enabled: bool = True
    locked: bool = False
    blend: Blend = Blend.NORMAL
    index: int | None = None
    """0 is the back; None puts a new item in front."""
    size: Size = attrs.field(default=Size(0, 0), eq=False)
    """Of the source's picture; empty while it has none."""
    reported: Settings = attrs.field(factory=dict, eq=False)
    """The item as OBS gave it, for the results that hand that shape on."""

    @property
    def key(self) -> str:
        return f"{self.scene.id}/{self.id}"

    @property
    def box(self) -> Rect:
        return drawn_box(self.transform, self.size)
