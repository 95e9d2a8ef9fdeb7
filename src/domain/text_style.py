"""How text looks, whichever renderer draws it, and what OBS's FreeType source cannot draw."""

import unicodedata
from enum import Enum
from typing import Literal

import attrs

DEFAULT_FONT = "Arial"
DEFAULT_SIZE = 256

Align = Literal["left", "center", "right"]
VerticalAlign = Literal["top", "center", "bottom"]

_ATLAS_SIDE = 2048
_NOT_PRELOADED = ":;"  # OBS loads the rest of ASCII first, whatever the text.
_LARGEST_FREETYPE_SIZE = 256


class Renderer(Enum):
    AUTO = "auto"
    GDI = "gdiplus"
    FREETYPE = "freetype"
    IMAGE = "image"


@attrs.frozen
class TextStyle:
    text: str = ""
    font_name: str | None = None
    font_style: str = ""
    font_size: int | None = None
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strikeout: bool = False
    text_color: str = "#FFFFFF"
    text_opacity: int = 100
    background_color: str = "#000000"
    background_opacity: int = 0
    outline: bool = False
    outline_size: int = 2
    outline_color: str = "#FFFFFF"
    outline_opacity: int = 100
    align: Align = "left"
    vertical_align: VerticalAlign = "top"
    antialiasing: bool = True

    @property
    def size(self) -> int:
        return self.font_size or DEFAULT_SIZE

    @property
    def wants_bold(self) -> bool:
        return self.bold or "bold" in self.font_style.lower().split()

    @property
    def wants_italic(self) -> bool:
        return self.italic or bool({"italic", "oblique"} & set(self.font_style.lower().split()))

    @property
    def special_style_words(self) -> set[str]:
        """What `font_style` asks for beyond bold and italic, such as light or condensed."""
        return set(self.font_style.lower().split()) - {"regular", "bold", "italic", "oblique"}

    @property
    def glyphs(self) -> str:
        """The distinct characters that need a glyph."""
        return "".join(dict.fromkeys(c for c in self.text if not is_invisible(c)))


def is_invisible(character: str) -> bool:
    selector = "\ufe00" <= character <= "\ufe0f"
    return selector or unicodedata.category(character) in ("Cc", "Cf", "Zs", "Zl", "Zp")


def needs_shaping(text: str) -> bool:
    """Whether letters join, reorder or run right to left, as in Arabic, Hebrew or Hindi."""
    return any("\u0590" <= c <= "\u0dff" or "\u1000" <= c <= "\u109f" for c in text)


def freetype_limits(style: TextStyle) -> list[str]:
    """What the FreeType source would get wrong in this text, whatever the font."""
    limits = []
    # Its glyphs share one texture, and those that do not fit are silently left out.
    room = 0.85 * (_ATLAS_SIDE / style.size) ** 2 - 50
    if style.size > _LARGEST_FREETYPE_SIZE:
        limits.append(f"a fontSize above {_LARGEST_FREETYPE_SIZE}")
    elif sum(not c.isascii() or c in _NOT_PRELOADED for c in style.glyphs) > room:
        limits.append(f"so many different characters at size {style.size}")
    if needs_shaping(style.text) or any(unicodedata.category(c)[0] == "M" for c in style.text):
        limits.append("joined, combining or right-to-left letters")
    return limits
