"""A `TextStyle` to and from what each renderer stores. Writing touches only what changed."""

from typing import Any

import attrs

from scenewright.domain.color import pack, unpack
from scenewright.domain.scenes.model import FREETYPE_TEXT, GDI_TEXT, IMAGE, Settings, Source
from scenewright.domain.text_style import DEFAULT_FONT, Renderer, TextStyle

STYLE_NOTE = "text"
"""On an image source: the style that it was drawn from."""
FONT_NOTE = "font"
"""The font that was asked for, and the installed one that stands in."""
FREETYPE_OUTLINE = "#000000"

_FLAGS = {"bold": 1, "italic": 2, "underline": 4, "strikeout": 8}
_RELOAD_FLAG = 16
_FONT_FIELDS = {"font_name", "font_style", "font_size", *_FLAGS}
_SHARED_KEYS = {"text": "text", "outline": "outline", "antialiasing": "antialiasing"}
_GDI_KEYS = {
    **_SHARED_KEYS,
    "text_color": "color",
    "text_opacity": "opacity",
    "background_color": "bk_color",
    "background_opacity": "bk_opacity",
    "outline_size": "outline_size",
    "outline_color": "outline_color",
    "outline_opacity": "outline_opacity",
    "align": "align",
    "vertical_align": "valign",
}


def renderer_of(source: Source) -> Renderer | None:
    """None for a source that is not text."""
    if source.family == IMAGE:
        drawn = STYLE_NOTE in source.notes and str(source.settings.get("file")).startswith("data:")
        return Renderer.IMAGE if drawn else None
    return {GDI_TEXT: Renderer.GDI, FREETYPE_TEXT: Renderer.FREETYPE}.get(source.family)


def shows_a_file(source: Source) -> bool:
    return bool(source.settings.get("read_from_file") or source.settings.get("from_file"))


def style_of(source: Source) -> TextStyle:
    if source.family == IMAGE:
        return TextStyle(**source.notes.get(STYLE_NOTE, {}))
    settings, gdi = source.settings, source.family == GDI_TEXT
    font = settings.get("font", {})
    values: dict[str, Any] = {
        ours: unpack(settings[key])[0] if ours.endswith("_color") else settings[key]
        for ours, key in (_GDI_KEYS if gdi else _SHARED_KEYS).items()
        if key in settings
    }
    values |= {name: bool(font.get("flags", 0) & bit) for name, bit in _FLAGS.items()}
    values |= {"font_name": font.get("face"), "font_size": font.get("size")}
    values["font_style"] = font.get("style", "")
    if not gdi:
        values["text_color"], values["text_opacity"] = unpack(settings.get("color1", 0xFFFFFFFF))
        values |= {"underline": False, "strikeout": False}
        if values.get("outline"):
            values["outline_color"] = FREETYPE_OUTLINE
        if (note := source.notes.get(FONT_NOTE)) and note["used"] == font.get("face"):
            values["font_name"] = note["asked"]
    return TextStyle(**values)


def restyled(old: TextStyle, asked: dict[str, Any]) -> TextStyle:
    style = attrs.evolve(old, **asked)
    if not _FONT_FIELDS.intersection(changed_fields(old, style)):
        return style
    return attrs.evolve(style, font_name=style.font_name or DEFAULT_FONT, font_size=style.size)


def changed_fields(old: TextStyle, new: TextStyle) -> list[str]:
    return [f.name for f in attrs.fields(TextStyle) if getattr(old, f.name) != getattr(new, f.name)]


def with_gdi_style(source: Source, style: TextStyle, asked: set[str]) -> Source:
    changed = set(changed_fields(style_of(source), style)) | (set() if source.settings else asked)
    settings = source.settings | _plain_settings(style, _GDI_KEYS, changed)
    if changed & _FONT_FIELDS:
        settings["font"] = _font(style, style.font_name or DEFAULT_FONT)
    return attrs.evolve(source, settings=settings)


def with_freetype_style(source: Source, style: TextStyle, face: str | None) -> Source:
    """`face` is the installed font to use, where that is known."""
    changed = set(changed_fields(style_of(source), style))
    settings = source.settings | _plain_settings(style, _SHARED_KEYS, changed)
    notes = source.notes
    if changed & {"text_color", "text_opacity"}:
        settings["color1"] = settings["color2"] = pack(style.text_color, style.text_opacity)
    if changed & _FONT_FIELDS or (face and not source.settings):
        settings["font"] = _font(style, face or style.font_name or DEFAULT_FONT)
        notes = _noting_font(notes, style, face)
    elif "text" in changed and not style.text.isascii() and "font" in settings:
        # Any change of flags empties the glyph texture, which would otherwise fill up over
        # many updates. This bit has no meaning to OBS.
        flags = settings["font"].get("flags", 0) ^ _RELOAD_FLAG
        settings["font"] = settings["font"] | {"flags": flags}
    return attrs.evolve(source, settings=settings, notes=notes)


def with_picture(source: Source, style: TextStyle, face: str, png_base64: str) -> Source:
    # Carried in the setting, the picture reaches a remote OBS and is saved with its scenes.
    settings = source.settings | {"file": f"data:image/png;base64,{png_base64}"}
    notes = _noting_font(source.notes, style, face) | {STYLE_NOTE: attrs.asdict(style)}
    return attrs.evolve(source, settings=settings, notes=notes)


def _noting_font(notes: Settings, style: TextStyle, face: str | None) -> Settings:
    others = {key: note for key, note in notes.items() if key != FONT_NOTE}
    stands_in = face and face != style.font_name
    return others | ({FONT_NOTE: {"asked": style.font_name, "used": face}} if stands_in else {})


def _plain_settings(style: TextStyle, keys: dict[str, str], fields: set[str]) -> Settings:
    return {
        key: pack(getattr(style, ours)) if ours.endswith("_color") else getattr(style, ours)
        for ours, key in keys.items()
        if ours in fields
    }


def _font(style: TextStyle, face: str) -> Settings:
    flags = sum(bit for name, bit in _FLAGS.items() if getattr(style, name))
    return {"face": face, "style": style.font_style, "size": style.size, "flags": flags}
