"""Colour sources."""

from typing import Annotated, Any

from scenewright.application.declaration import INLINE, Param, declared
from scenewright.application.obs.any_input import (
    Content,
    Kind,
    OptionalName,
    WhichPlacement,
    Workshop,
    add_input,
    change_input,
    inspect_input,
    remove_input,
    sort_of,
    with_settings,
)
from scenewright.application.obs.choices import Force, Id, InScene, Name, pick, require_any
from scenewright.application.obs.placing import TopLeftPosition
from scenewright.application.obs.shapes import Noted, Placed, Seen, placed
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.color import normal_hex, pack, unpack
from scenewright.domain.scenes.model import COLOR, Settings, Source

COLORS = Kind(sort_of("colour source", COLOR))

_COLOR = Param("#RRGGBB")
_OPACITY = Param("0 is invisible, 100 is solid.", ge=0, le=100, obvious=True)
_SIDE = Param("Its own size in pixels.", ge=1, le=4096, obvious=True)


def _defaults(kind: str) -> Settings:
    width, height = (400, 400) if kind == COLOR else (1920, 1080)
    return {
        "color": 0xFFD1D1D1 if kind.endswith("_v3") else 0xFFFFFFFF,
        "width": width,
        "height": height,
    }


def color_arguments(source: Source) -> dict[str, Any]:
    settings = _defaults(source.kind) | source.settings
    color, opacity = unpack(settings["color"])
    return {
        "color": color,
        "opacity": opacity,
        "width": settings["width"],
        "height": settings["height"],
    }


@declared
class ColorContent(Content, TopLeftPosition):
    color: Annotated[str | None, _COLOR] = None
    opacity: Annotated[int | None, _OPACITY] = None
    width: Annotated[int | None, _SIDE] = None
    height: Annotated[int | None, _SIDE] = None

    def check(self) -> None:
        if self.color:
            normal_hex(self.color)

    @property
    def stem(self) -> str:
        return f"Color {normal_hex(self.color or '')}"

    async def compose(self, source: Source, workshop: Workshop) -> Source:
        source = workshop.of_family(source, COLOR)
        now = color_arguments(source)
        color = normal_hex(self.color or now["color"])
        opacity = now["opacity"] if self.opacity is None else self.opacity
        same = source.settings and (color, opacity) == (now["color"], now["opacity"])
        asked = {
            "color": None if same else pack(color, opacity),
            "width": self.width,
            "height": self.height,
        }
        return with_settings(source, asked, _defaults(source.kind))


@declared
class NewColor(ColorContent):
    color: Annotated[str, _COLOR]
    width: Annotated[int, _SIDE]
    height: Annotated[int, _SIDE]
    opacity: Annotated[int, _OPACITY] = 100


@declared
class OfColor:
    color_id: Id = None
    color_name: Name = None


@declared
class Color(Noted):
    color_id: str
    color_name: str
    color: str
    opacity: int
    width: int
    height: int


def _color(source: Source) -> dict[str, Any]:
    return {"color_id": source.id, "color_name": source.name, **color_arguments(source)}


@declared
class AddColor(NewColor, InScene):
    """Add a rectangle of one colour to a scene."""

    color_name: OptionalName = None


@declared
class AddedColor(Placed, Color):
    input_kind: str


@operation("color_add", Access.WRITE)
async def color_add(op: AddColor, ports: Ports) -> AddedColor:
    source, item, notes = await add_input("color_add", op, op.color_name, ports)
    return AddedColor(**_color(source), **placed(item), input_kind=source.kind, notes=notes)


@declared
class InspectColor(OfColor):
    """Get a colour source's colour, size and placements."""


@declared
class ColorInfo(Color):
    seen: Annotated[Seen, INLINE]


@operation("color_info", Access.READ)
async def color_info(op: InspectColor, ports: Ports) -> ColorInfo:
    source, seen = await inspect_input(pick(op, "color"), COLORS, ports)
    return ColorInfo(**_color(source), seen=seen)


@declared
class SetColor(ColorContent, WhichPlacement, OfColor):
    """Change a colour source's colour, size or place."""

    def check(self) -> None:
        if not self.moves:
            require_any(self, "color", "opacity", "width", "height", "x", "y")


@operation("color_set", Access.WRITE)
async def color_set(op: SetColor, ports: Ports) -> ColorInfo:
    source, seen, notes = await change_input("color_set", op, pick(op, "color"), COLORS, ports)
    return ColorInfo(**_color(source), seen=seen, notes=notes)


@declared
class RemoveColor(OfColor):
    """Delete a colour source from every scene."""

    force: Force = False


@declared
class RemovedColor(Noted):
    removed: bool = True
    color_id: str
    color_name: str


@operation("color_remove", Access.DESTRUCTIVE)
async def color_remove(op: RemoveColor, ports: Ports) -> RemovedColor:
    source, notes = await remove_input(
        "color_remove", pick(op, "color"), COLORS, ports, force=op.force
    )
    return RemovedColor(color_id=source.id, color_name=source.name, notes=notes)
