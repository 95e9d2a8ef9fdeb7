from typing import NamedTuple, Protocol

from scenewright.domain.text_style import TextStyle


class FontMatch(NamedTuple):
    """What this machine's fonts can do for a style."""

    family: str
    """The font that would be used."""
    style: str
    installed: bool
    """False if `family` stands in for the font that was asked for."""
    has_style: bool
    """It has a real face of the weight and slant that were asked for."""
    lacking: str
    """Characters of the text that it has no glyph for."""
    undrawable: str
    """Those of them that no installed font has."""


class Lettering(Protocol):
    async def match(self, style: TextStyle) -> FontMatch | None:
        """None if this machine has no fonts at all."""

    async def draw(self, style: TextStyle) -> bytes:
        """The text as a PNG."""
