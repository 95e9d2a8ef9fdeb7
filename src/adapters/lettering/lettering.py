"""The `Lettering` port."""

import asyncio
import time

from scenewright.adapters.lettering.choosing import BOLD_ENOUGH, Library
from scenewright.adapters.lettering.fonts import installed_faces
from scenewright.application.ports.lettering import FontMatch
from scenewright.domain.text_style import TextStyle

_RESCAN_AFTER_S = 10  # A font installed after an error about it is then found.


class PillowLettering:
    def __init__(self) -> None:
        self._scanned: tuple[float, Library] | None = None

    async def match(self, style: TextStyle) -> FontMatch | None:
        return await asyncio.to_thread(self._match, style)

    async def draw(self, style: TextStyle) -> bytes:
        from scenewright.adapters.lettering.drawing import draw

        return await asyncio.to_thread(lambda: draw(style, self._library()))

    def _library(self) -> Library:
        if self._scanned is None or time.monotonic() - self._scanned[0] > _RESCAN_AFTER_S:
            self._scanned = time.monotonic(), Library(installed_faces())
        return self._scanned[1]

    def _match(self, style: TextStyle) -> FontMatch | None:
        library = self._library()
        if (chosen := library.main_face(style)) is None:
            return None
        face, installed = chosen
        lacking = [character for character in style.glyphs if not face.has(character)]
        has_weight = face.weight >= BOLD_ENOUGH or not style.wants_bold
        return FontMatch(
            family=style.font_name
            if style.font_name and style.font_name.casefold() in face.names
            else face.family,
            style=face.style,
            installed=installed,
            has_style=has_weight and (face.italic or not style.wants_italic),
            lacking="".join(lacking),
            undrawable="".join(c for c in lacking if not library.face_for(c, face, style)),
        )
