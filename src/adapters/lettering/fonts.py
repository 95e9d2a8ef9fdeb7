"""The fonts installed on this machine. What is read from their files is kept in a cache."""

import json
import logging
import os
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from glob import glob
from hashlib import sha256
from typing import Any, NamedTuple

from platformdirs import user_cache_dir

_EXTENSIONS = (".ttf", ".otf", ".ttc", ".otc")
_FAMILY_NAME, _TYPOGRAPHIC_FAMILY_NAME = 1, 16
_ITALIC_BITS = 0b10_0000_0001
_NORMAL_WIDTH = 5


class Face(NamedTuple):
    path: str
    number: int
    family: str
    names: tuple[str, ...]
    """Every name of its family, in any language, case-folded."""
    style: str
    weight: int
    italic: bool
    narrowness: int
    """How far its width is from normal."""
    bitmap_size: int
    """The one size at which a colour emoji font can be drawn; 0 for other fonts."""

    def has(self, character: str) -> bool:
        return bisect_right(_coverage(self.path, self.number), ord(character)) % 2 == 1


def font_folders(platform: str, environ: Mapping[str, str]) -> list[str]:
    if platform == "win32":
        return [
            os.path.join(environ.get("WINDIR", "C:\\Windows"), "Fonts"),
            os.path.join(environ.get("LOCALAPPDATA", "~"), "Microsoft", "Windows", "Fonts"),
        ]
    if platform == "darwin":
        assets = glob("/System/Library/AssetsV2/com_apple_MobileAsset_Font*")
        return ["/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts", *assets]
    own = os.path.join(environ.get("XDG_DATA_HOME") or "~/.local/share", "fonts")
    return ["/usr/share/fonts", "/usr/local/share/fonts", own, "~/.fonts"]


def installed_faces() -> list[Face]:
    paths = sorted(
        os.path.join(folder, name)
        for root in font_folders(sys.platform, os.environ)
        for folder, _, names in os.walk(os.path.expanduser(root))
        for name in names
        if name.lower().endswith(_EXTENSIONS) and os.path.exists(os.path.join(folder, name))
    )
    rows = _cached("faces", paths, lambda: [face for path in paths for face in _faces_in(path)])
    return [Face._make(row)._replace(names=tuple(row[3])) for row in rows]


def _faces_in(path: str) -> Iterator[Face]:
    from fontTools.ttLib import TTCollection, TTFont

    logging.getLogger("fontTools").setLevel(logging.CRITICAL)
    # A damaged font can make the parser raise anything. It is then simply not offered.
    with suppress(Exception), open(path, "rb") as file:
        several = path.lower().endswith("c")
        fonts = TTCollection(file, lazy=True).fonts if several else [TTFont(file, lazy=True)]
        for number, font in enumerate(fonts):
            names, metrics = font["name"], font.get("OS/2")
            families = {
                record.toUnicode("ignore").casefold()
                for record in names.names
                if record.nameID in (_FAMILY_NAME, _TYPOGRAPHIC_FAMILY_NAME)
            }
            yield Face(
                path,
                number,
                names.getBestFamilyName(),
                tuple(sorted(families)),
                names.getBestSubFamilyName() or "Regular",
                getattr(metrics, "usWeightClass", 400),
                bool(getattr(metrics, "fsSelection", 0) & _ITALIC_BITS),
                abs(getattr(metrics, "usWidthClass", _NORMAL_WIDTH) - _NORMAL_WIDTH),
                _bitmap_size(font),
            )


def _bitmap_size(font: Any) -> int:
    if "CBLC" in font:
        return max(int(strike.bitmapSizeTable.ppemY) for strike in font["CBLC"].strikes)
    return 160 if "sbix" in font else 0  # Apple's largest; reading that table takes seconds.


@lru_cache(maxsize=4096)
def _coverage(path: str, number: int) -> list[int]:
    """The code points at which runs of covered characters begin and end, in order."""

    def read() -> list[int]:
        from fontTools.ttLib import TTFont

        covered: set[int] = set()
        with suppress(Exception), TTFont(path, fontNumber=number, lazy=True) as font:
            # Made-up glyph names spare it from parsing every outline to learn the real ones.
            font.setGlyphOrder([str(glyph) for glyph in range(font["maxp"].numGlyphs)])
            covered = set(font.getBestCmap())
        return sorted(covered ^ {point + 1 for point in covered})

    edges: list[int] = _cached(f"coverage-{number}", [path], read)
    return edges


def _cached(what: str, paths: list[str], compute: Callable[[], Any]) -> Any:
    stamp = repr([(path, os.path.getmtime(path)) for path in paths if os.path.exists(path)])
    folder = os.path.join(user_cache_dir("scenewright", False), "fonts-1")
    file = os.path.join(folder, f"{what}-{sha256(stamp.encode()).hexdigest()[:24]}.json")
    with suppress(OSError, ValueError), open(file, encoding="utf-8") as stored:
        return json.load(stored)
    value = compute()
    with suppress(OSError):  # Without a cache it is only slower; a torn file is read afresh.
        os.makedirs(folder, exist_ok=True)
        with open(file, "w", encoding="utf-8") as stored:
            json.dump(value, stored)
    return value
