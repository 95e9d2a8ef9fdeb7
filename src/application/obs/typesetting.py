"""Choosing a renderer that can draw a style, and giving the style to it."""

from base64 import b64encode
from typing import Any

import attrs

from scenewright.application.declaration import camel_case
from scenewright.application.obs.any_input import Workshop
from scenewright.application.ports.lettering import FontMatch
from scenewright.domain.errors import Conflict, InvalidArgument, quoted
from scenewright.domain.safety.settings import check_gdi_font
from scenewright.domain.scenes.model import FREETYPE_TEXT, GDI_TEXT, IMAGE, Source
from scenewright.domain.text_settings import (
    FREETYPE_OUTLINE,
    changed_fields,
    renderer_of,
    restyled,
    shows_a_file,
    style_of,
    with_freetype_style,
    with_gdi_style,
    with_picture,
)
from scenewright.domain.text_style import DEFAULT_FONT, Renderer, TextStyle, freetype_limits

_ANOTHER_RENDERER = 'Remove the text and add it again with renderer "image".'


async def typeset(
    source: Source, asked: dict[str, Any], renderer: Renderer, workshop: Workshop
) -> Source:
    """`source` showing the `asked` style fields. A source that exists keeps its renderer."""
    existing = renderer_of(source)
    if existing and renderer not in (Renderer.AUTO, existing):
        raise Conflict(
            f"{quoted(source.name)} is drawn by {existing.value}, which is fixed when text is "
            f"added. Remove it and add it again with renderer {quoted(renderer.value)}."
        )
    if "text" in asked and shows_a_file(source):
        raise Conflict(f'{quoted(source.name)} shows a file. Turn off "Read from file" in OBS.')
    renderer = existing or renderer
    if renderer is Renderer.GDI or (renderer is Renderer.AUTO and workshop.newest_kind(GDI_TEXT)):
        return await _as_gdi(workshop.of_family(source, GDI_TEXT), asked, workshop)
    if renderer is Renderer.FREETYPE or (
        renderer is Renderer.AUTO and workshop.newest_kind(FREETYPE_TEXT)
    ):
        candidate = workshop.of_family(source, FREETYPE_TEXT)
        drawn, gaps = await _as_freetype(candidate, asked, workshop, renderer is Renderer.AUTO)
        if not gaps:
            return drawn
        if renderer is Renderer.FREETYPE:
            way_out = _ANOTHER_RENDERER if existing else 'Use renderer "image" or "auto".'
            raise InvalidArgument(f"OBS's FreeType text cannot draw {', '.join(gaps)}. {way_out}")
    return await _as_image(workshop.of_family(source, IMAGE), asked, workshop)


def _font_remarks(style: TextStyle, match: FontMatch) -> list[str]:
    remarks = []
    if not match.installed and style.font_name not in (None, DEFAULT_FONT):
        remarks.append(
            f"The font {quoted(style.font_name or '')} is not installed; "
            f"{quoted(match.family)} is used instead."
        )
    if not style.special_style_words <= set(match.style.lower().split()):
        remarks.append(
            f"{quoted(match.family)} has no style {quoted(style.font_style)}; "
            f"{quoted(match.style)} is used instead."
        )
    return remarks


async def _as_gdi(source: Source, asked: dict[str, Any], workshop: Workshop) -> Source:
    style = restyled(style_of(source), asked)
    check_gdi_font(style.font_name or "")
    if "font_style" in asked:
        # GDI+ ignores the style's name, so its meaning has to go into the flags.
        style = attrs.evolve(style, bold=style.wants_bold, italic=style.wants_italic)
        if style.special_style_words:
            workshop.notes.append(
                "GDI+ draws only bold and italic of fontStyle. Put the rest in fontName, as in "
                '"Segoe UI Light".'
            )
    if "font_name" in asked and workshop.ports.studio.is_local:
        match = await workshop.ports.lettering.match(style)
        if match and not match.installed and style.font_name != DEFAULT_FONT:
            workshop.notes.append(
                f"The font {quoted(style.font_name or '')} is not installed; Windows will use "
                "its default, usually Arial, instead."
            )
    return with_gdi_style(source, style, set(asked))


async def _as_freetype(
    source: Source, asked: dict[str, Any], workshop: Workshop, may_choose: bool
) -> tuple[Source, list[str]]:
    """The source, and what of the style it would fail to draw."""
    old = style_of(source)
    style = restyled(old, asked)
    if "outline_color" not in asked:
        style = attrs.evolve(
            style, outline_color=FREETYPE_OUTLINE if style.outline else TextStyle().outline_color
        )
    local = workshop.ports.studio.is_local
    match = await workshop.ports.lettering.match(style) if local else None
    drawn = with_freetype_style(source, style, match and match.family)
    gaps = [camel_case(n) for n in changed_fields(style_of(drawn), style) if n != "font_size"]
    gaps += [limit for limit in freetype_limits(style) if limit not in freetype_limits(old)]
    new_font = not source.settings or _face(drawn) != _face(source)
    # OBS may know a font of the user's own that we cannot find; then nothing can be said of it.
    if match and (match.installed or new_font or source.notes):
        if lacking := [c for c in match.lacking if new_font or c not in old.text]:
            gaps.append(f"{quoted(''.join(lacking[:8]))}, which {quoted(match.family)} lacks")
        if not match.has_style and {"bold", "italic", "font_style", "font_name"} & asked.keys():
            gaps.append(f"a bold or italic that {quoted(match.family)} has no face for")
    uncertain = not local and (
        not style.text.isascii()
        or style.font_name not in (None, DEFAULT_FONT)
        or style.wants_bold
        or style.wants_italic
    )
    if uncertain and may_choose:
        gaps.append("fonts that cannot be checked from here")
    if not gaps and drawn != source:
        workshop.notes.extend(_font_remarks(style, match) if match else ())
        if uncertain:
            workshop.notes.append("OBS is on another machine, so its fonts were not checked.")
    return drawn, gaps


def _face(source: Source) -> str | None:
    face: str | None = source.settings.get("font", {}).get("face")
    return face


async def _as_image(source: Source, asked: dict[str, Any], workshop: Workshop) -> Source:
    style = restyled(style_of(source), asked)
    if source.settings and style == style_of(source):
        return source
    match = await workshop.ports.lettering.match(style)
    if match is None:
        raise Conflict("No fonts are installed on this machine. Install one, such as DejaVu Sans.")
    if match.undrawable:
        raise Conflict(
            f"No installed font can draw {quoted(match.undrawable[:8])}. Install one that does, "
            "such as a Noto font."
        )
    workshop.notes.extend(_font_remarks(style, match))
    picture = await workshop.ports.lettering.draw(style)
    return with_picture(source, style, match.family, b64encode(picture).decode())
