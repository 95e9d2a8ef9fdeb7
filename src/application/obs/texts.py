"""Text sources."""

from typing import Annotated, Any

import attrs

from scenewright.application.declaration import INLINE, Param, camel_case, declared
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
)
from scenewright.application.obs.choices import Force, Id, InScene, Name, given, pick, require_any
from scenewright.application.obs.placing import Placing
from scenewright.application.obs.shapes import Noted, Placed, Seen, placed
from scenewright.application.obs.typesetting import typeset
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.color import normal_hex
from scenewright.domain.errors import NotFound, quoted
from scenewright.domain.geometry import Anchor, Transform
from scenewright.domain.safety.settings import MAX_TEXT_LENGTH
from scenewright.domain.scenes.model import FREETYPE_TEXT, GDI_TEXT, IMAGE, Source
from scenewright.domain.text_settings import FONT_NOTE, renderer_of, style_of
from scenewright.domain.text_style import Align, Renderer, TextStyle, VerticalAlign

_STYLE_FIELDS = tuple(attrs.fields_dict(TextStyle))
_LONGEST_STEM = 32
_SHARES = {"left": 0, "top": 0, "center": 0.5, "right": 1, "bottom": 1}

_TEXT = Param("What it says.", allow_empty=True, max_length=MAX_TEXT_LENGTH, obvious=True)
_Switch = Annotated[bool | None, Param("On or off.", obvious=True)]
_Color = Annotated[str | None, Param("#RRGGBB")]
_Opacity = Annotated[int | None, Param("0 is invisible, 100 is solid.", ge=0, le=100, obvious=True)]


def _is_text(source: Source) -> None:
    if renderer_of(source) is None:
        raise NotFound(f"{quoted(source.name)} is an image, not text. Use the image tools.")


TEXTS = Kind(sort_of("text", GDI_TEXT, FREETYPE_TEXT, IMAGE), _is_text)


@declared
class TextContent(Content, Placing):
    text: Annotated[str | None, _TEXT] = None
    font_name: Annotated[str | None, Param("Font family.", max_length=128, obvious=True)] = None
    font_style: Annotated[
        str | None, Param("A face, such as Light.", allow_empty=True, max_length=128, obvious=True)
    ] = None
    font_size: Annotated[int | None, Param("Pixels; at first 256.", ge=1, le=4096)] = None
    bold: _Switch = None
    italic: _Switch = None
    underline: _Switch = None
    strikeout: _Switch = None
    text_color: _Color = None
    text_opacity: _Opacity = None
    background_color: _Color = None
    background_opacity: _Opacity = None
    outline: _Switch = None
    outline_size: Annotated[int | None, Param("Pixels.", ge=1, le=20, obvious=True)] = None
    outline_color: _Color = None
    outline_opacity: _Opacity = None
    align: Annotated[Align | None, Param("Of its lines, and in its box.", obvious=True)] = None
    vertical_align: Annotated[VerticalAlign | None, Param("In its box.", obvious=True)] = None
    antialiasing: _Switch = None

    def check(self) -> None:
        self.asked()

    def asked(self) -> dict[str, Any]:
        asked: dict[str, Any] = given(self, *_STYLE_FIELDS)
        for name in asked:
            if name.endswith("_color"):
                asked[name] = normal_hex(asked[name], camel_case(name))
        if "text" in asked:
            asked["text"] = asked["text"].replace("\r\n", "\n")
        return asked

    @property
    def stem(self) -> str:
        return " ".join((self.text or "").split())[:_LONGEST_STEM].strip() or "Text"

    async def compose(self, source: Source, workshop: Workshop) -> Source:
        renderer = getattr(self, "renderer", None) or Renderer.AUTO
        return await typeset(source, self.asked(), renderer, workshop)

    def realigned(self, transform: Transform) -> Transform:
        if transform.box is None:
            return transform
        across, down = transform.box_align.shares
        across = _SHARES.get(self.align or "", across)
        down = _SHARES.get(self.vertical_align or "", down)
        return attrs.evolve(transform, box_align=Anchor.at(across, down))


@declared
class NewText(TextContent):
    text: Annotated[str, _TEXT]
    renderer: Annotated[
        Renderer, Param("auto: OBS's own text if it can draw the style, else an image.")
    ] = Renderer.AUTO

    def asked(self) -> dict[str, Any]:
        implied: dict[str, Any] = {"background_opacity": 100} if self.background_color else {}
        if given(self, "outline_size", "outline_color", "outline_opacity"):
            implied["outline"] = True
        return implied | super().asked()


@declared
class OfText:
    text_id: Id = None
    text_name: Name = None


@declared
class Font:
    name: str | None
    style: str
    size: int | None
    bold: bool
    italic: bool
    underline: bool
    strikeout: bool


@declared
class Outline:
    enabled: bool
    size: int
    color: str
    opacity: int


@declared
class Text(Noted):
    text_id: str
    text_name: str
    renderer: Renderer | None
    text: str
    font: Font
    font_used: str | None = None
    text_color: str
    text_opacity: int
    background_color: str
    background_opacity: int
    outline: Outline
    align: str
    vertical_align: str
    antialiasing: bool


def _text(source: Source) -> dict[str, Any]:
    style = attrs.asdict(style_of(source))
    font = {key: style.pop(f"font_{key}") for key in ("name", "style", "size")}
    font |= {key: style.pop(key) for key in ("bold", "italic", "underline", "strikeout")}
    outline = {key: style.pop(f"outline_{key}") for key in ("size", "color", "opacity")}
    stand_in = source.notes.get(FONT_NOTE, {})
    return style | {
        "text_id": source.id,
        "text_name": source.name,
        "renderer": renderer_of(source),
        "font": Font(**font),
        "font_used": stand_in["used"] if stand_in and stand_in["asked"] == font["name"] else None,
        "outline": Outline(enabled=style["outline"], **outline),
    }


@declared
class AddText(NewText, InScene):
    """Add text to a scene. With width and height it is scaled into that box."""

    text_name: OptionalName = None


@declared
class AddedText(Placed, Text):
    input_kind: str


@operation("text_add", Access.WRITE)
async def text_add(op: AddText, ports: Ports) -> AddedText:
    source, item, notes = await add_input("text_add", op, op.text_name, ports)
    return AddedText(**_text(source), **placed(item), input_kind=source.kind, notes=notes)


@declared
class InspectText(OfText):
    """Get a text's words, style and placements."""


@declared
class TextInfo(Text):
    seen: Annotated[Seen, INLINE]


@operation("text_info", Access.READ)
async def text_info(op: InspectText, ports: Ports) -> TextInfo:
    source, seen = await inspect_input(pick(op, "text"), TEXTS, ports)
    return TextInfo(**_text(source), seen=seen)


@declared
class SetText(TextContent, WhichPlacement, OfText):
    """Change a text's words, style or place."""

    def check(self) -> None:
        if not self.moves:
            require_any(self, *_STYLE_FIELDS, "x", "y", "width")


@operation("text_set", Access.WRITE)
async def text_set(op: SetText, ports: Ports) -> TextInfo:
    source, seen, notes = await change_input("text_set", op, pick(op, "text"), TEXTS, ports)
    return TextInfo(**_text(source), seen=seen, notes=notes)


@declared
class RemoveText(OfText):
    """Delete a text source from every scene."""

    force: Force = False


@declared
class RemovedText(Noted):
    removed: bool = True
    text_id: str
    text_name: str


@operation("text_remove", Access.DESTRUCTIVE)
async def text_remove(op: RemoveText, ports: Ports) -> RemovedText:
    source, notes = await remove_input(
        "text_remove", pick(op, "text"), TEXTS, ports, force=op.force
    )
    return RemovedText(text_id=source.id, text_name=source.name, notes=notes)
