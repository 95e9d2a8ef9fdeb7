"""Which installed face draws a style, and which stands in for the characters that it lacks."""

from collections import defaultdict
from collections.abc import Iterator

from scenewright.adapters.lettering.fonts import Face
from scenewright.domain.text_style import DEFAULT_FONT, TextStyle

_SANS = ("arial", "liberation sans", "helvetica", "dejavu sans", "noto sans", "segoe ui")
_SERIF = ("times new roman", "liberation serif", "times", "dejavu serif", "noto serif")
_MONO = ("consolas", "menlo", "dejavu sans mono", "liberation mono", "courier new")
_GENERIC = {
    "sans": _SANS,
    "sans serif": _SANS,
    "sans-serif": _SANS,
    "serif": _SERIF,
    "monospace": _MONO,
}
_FALLBACKS = (
    *("noto color emoji", "apple color emoji", "segoe ui emoji"),
    *_SANS,
    *("noto sans cjk jp", "hiragino sans", "yu gothic", "pingfang sc", "microsoft yahei"),
    *("apple sd gothic neo", "malgun gothic"),
)
_BOLD, _REGULAR = 700, 400
BOLD_ENOUGH = 600


class Library:
    def __init__(self, faces: list[Face]) -> None:
        self._families: dict[str, list[Face]] = defaultdict(list)
        for face in faces:
            for name in face.names:
                self._families[name].append(face)

    def main_face(self, style: TextStyle) -> tuple[Face, bool] | None:
        """The face, and whether it is of the family that was asked for."""
        name = (style.font_name or DEFAULT_FONT).casefold()
        own = _GENERIC.get(name, (name,))
        for family in (*own, *_SANS, *self._families):
            if family in self._families:
                return self._nearest(family, style), family in own
        return None

    def face_for(self, characters: str, main: Face, style: TextStyle) -> Face | None:
        """The first face that has all of `characters`."""
        return next((f for f in self._candidates(main, style) if all(map(f.has, characters))), None)

    def _candidates(self, main: Face, style: TextStyle) -> Iterator[Face]:
        yield main
        for family in dict.fromkeys((*_FALLBACKS, *self._families)):
            # macOS's "last resort" font claims every character and draws boxes.
            if family in self._families and "lastresort" not in family.replace(" ", ""):
                yield self._nearest(family, style)

    def _nearest(self, family: str, style: TextStyle) -> Face:
        weight = _BOLD if style.wants_bold else _REGULAR
        words = set(style.font_style.casefold().split())

        def distance(face: Face) -> tuple[int, bool, int, int]:
            named = len(words - set(face.style.casefold().split()))
            slant = face.italic != style.wants_italic
            return named, slant, face.narrowness, abs(face.weight - weight)

        return min(self._families[family], key=distance)
