"""Draw styled text into a PNG with Pillow."""

import math
import unicodedata
from functools import cache, lru_cache
from io import BytesIO
from itertools import groupby
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageFont, features

from scenewright.adapters.lettering.choosing import BOLD_ENOUGH, Library
from scenewright.adapters.lettering.fonts import Face
from scenewright.domain.color import alpha, channels
from scenewright.domain.errors import Conflict, InvalidArgument
from scenewright.domain.text_style import TextStyle, is_invisible, needs_shaping

MAX_SIDE = 8192  # The largest texture that every graphics card takes.
MAX_PIXELS = 24_000_000
_SLANT = 0.2
_ALIGN_SHARES = {"left": 0, "center": 0.5, "right": 1}


class Run(NamedTuple):
    """Characters that one face draws."""

    text: str
    face: Face
    font: ImageFont.FreeTypeFont
    scale: float
    """From the font's pixels to ours: 1, except for emoji bitmaps."""
    thicken: int
    """Stands in for a bold face."""
    slant: float
    """Stands in for an italic face."""

    @property
    def width(self) -> float:
        return self.font.getlength(self.text) * self.scale + self.thicken


def draw(style: TextStyle, library: Library) -> bytes:
    if needs_shaping(style.text) and not features.check("raqm"):
        raise Conflict("Drawing joined or right-to-left letters needs FriBiDi. Install it first.")
    chosen = library.main_face(style)
    assert chosen
    main = _run("", chosen[0], style)
    lines = _lines(style, main.face, library)
    metrics = [r.font.getmetrics() for line in ([main], *lines) for r in line if r.scale == 1]
    ascent, descent = map(max, zip((style.size, 0), *metrics, strict=True))
    widths = [sum(run.width for run in line) for line in lines]
    edge = style.outline_size if style.outline else 0
    margin = edge + round(style.size * (0.3 if style.background_opacity else 0.04))
    lean = math.ceil(ascent * _SLANT / 2) if style.wants_italic else 0
    size = (
        max(1, math.ceil(max(widths)) + 2 * margin + lean),
        (ascent + descent) * len(lines) + 2 * edge,
    )
    if max(size) > MAX_SIDE or size[0] * size[1] > MAX_PIXELS:
        raise InvalidArgument(
            f"The text would be {size[0]}x{size[1]} pixels; the limit is {MAX_SIDE} a side and "
            f"{MAX_PIXELS} in all. Lower fontSize, or break the lines."
        )
    fill, rim, emoji = Image.new("L", size), Image.new("L", size), Image.new("RGBA", size)
    for number, (line, width) in enumerate(zip(lines, widths, strict=True)):
        x = margin + (max(widths) - width) * _ALIGN_SHARES[style.align]
        baseline = edge + ascent + number * (ascent + descent)
        for mask, grow in ((fill, 0), (rim, edge)) if edge else ((fill, 0),):
            _rules(mask, x, baseline, width, grow, style)
        for run in line:
            if run.face.bitmap_size:
                _emoji(emoji, run, x, baseline)
            else:
                _letters(fill, run, x, baseline, 0, style)
                if edge:
                    _letters(rim, run, x, baseline, edge, style)
            x += run.width
    picture = Image.new(
        "RGBA", size, (*channels(style.background_color), alpha(style.background_opacity))
    )
    if style.text_opacity < 100:
        rim = ImageChops.subtract(rim, fill)  # The outline must not show through the letters.
    for layer, mask, opacity in (
        (Image.new("RGBA", size, style.outline_color), rim, style.outline_opacity),
        (Image.new("RGBA", size, style.text_color), fill, style.text_opacity),
        (emoji, emoji.getchannel("A"), style.text_opacity),
    ):
        layer.putalpha(mask.point([level * opacity // 100 for level in range(256)]))
        picture.alpha_composite(layer)
    output = BytesIO()
    picture.save(output, "PNG", compress_level=3)
    return output.getvalue()


def _lines(style: TextStyle, main: Face, library: Library) -> list[list[Run]]:
    @cache
    def face_for(characters: str) -> Face | None:
        return library.face_for(characters, main, style)

    lines = []
    for text in unicodedata.normalize("NFC", style.text).expandtabs(4).split("\n"):
        # Letters that join or change direction come out right only within one run.
        glyphs = "".join(c for c in text if not is_invisible(c))
        whole = face_for(glyphs) if needs_shaping(text) else None
        faces, face = [], main
        for position, character in enumerate(text):
            if character == " ":
                face = main
            elif text[position + 1 : position + 2] == "\ufe0f":  # Asks for a colour emoji font.
                face = face_for(character + "\U0001f389") or face_for(character) or main
            elif not is_invisible(character) and not unicodedata.combining(character):
                face = face_for(character) or main
            faces.append(whole or face)
        runs = groupby(zip(text, faces, strict=True), key=lambda pair: pair[1])
        lines.append([_run("".join(c for c, _ in pairs), face, style) for face, pairs in runs])
    return lines


def _run(text: str, face: Face, style: TextStyle) -> Run:
    size = face.bitmap_size or style.size
    thin = style.wants_bold and face.weight < BOLD_ENOUGH and not face.bitmap_size
    return Run(
        "".join(c for c in text if unicodedata.category(c) != "Cc"),
        face,
        _font(face.path, face.number, size),
        style.size / size,
        max(1, round(style.size / 40)) if thin else 0,
        _SLANT if style.wants_italic and not face.italic else 0,
    )


@lru_cache(maxsize=16)
def _font(path: str, number: int, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, index=number)


def _letters(
    mask: Image.Image, run: Run, x: float, baseline: int, grow: int, style: TextStyle
) -> None:
    stroke = grow + run.thicken
    left, top, right, bottom = run.font.getbbox(run.text, anchor="ls", stroke_width=stroke)
    lean = math.ceil((bottom - top) * run.slant)
    tile = Image.new("L", (math.ceil(right - left) + 2 * lean + 1, math.ceil(bottom - top) + 1))
    pen = ImageDraw.Draw(tile)
    pen.fontmode = "L" if style.antialiasing else "1"
    pen.text((lean - left, -top), run.text, 255, run.font, anchor="ls", stroke_width=stroke)
    if run.slant:
        resample = Image.Resampling.BICUBIC if style.antialiasing else Image.Resampling.NEAREST
        shear = (1, run.slant, run.slant * top, 0, 1, 0)
        tile = tile.transform(tile.size, Image.Transform.AFFINE, shear, resample)
    mask.paste(255, (round(x + left - lean), round(baseline + top)), tile)


def _emoji(layer: Image.Image, run: Run, x: float, baseline: int) -> None:
    ascent, descent = run.font.getmetrics()
    tile = Image.new("RGBA", (math.ceil(run.font.getlength(run.text)) + 1, ascent + descent))
    ImageDraw.Draw(tile).text((0, 0), run.text, font=run.font, embedded_color=True)
    width, height = (max(1, round(side * run.scale)) for side in tile.size)
    tile = tile.resize((width, height), Image.Resampling.LANCZOS)
    layer.paste(tile, (round(x), round(baseline - ascent * run.scale)))


def _rules(
    mask: Image.Image, x: float, baseline: int, width: float, grow: int, style: TextStyle
) -> None:
    thickness = max(1, round(style.size / 16))
    for wanted, height in ((style.underline, 0.1), (style.strikeout, -0.3)):
        if wanted and width:
            top = baseline + round(style.size * height)
            corners = (x - grow, top - grow, x + width + grow, top + thickness - 1 + grow)
            ImageDraw.Draw(mask).rectangle(corners, 255)
