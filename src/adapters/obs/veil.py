"""The veil: filters that hide and silence a media source while it rolls to its start.

The source's own mute and its items' visibility are never touched, so an operator keeps both.
"""

import attrs

from scenewright.domain.scenes.model import Settings, Source

SOUND = "[scenewright veil] sound"
PICTURE = "[scenewright veil] picture"
HDR_PICTURE = "[scenewright veil] HDR picture"

_FAR_OUTSIDE = 32_768
FILTERS: dict[str, tuple[str, Settings]] = {
    SOUND: ("gain_filter", {"db": -1000.0}),  # As a 32-bit factor this is exactly zero.
    # Colour filters skip HDR video. This crop keeps the size and looks beside the picture.
    HDR_PICTURE: ("crop_filter", {"left": _FAR_OUTSIDE, "right": -_FAR_OUTSIDE}),
    PICTURE: ("color_filter_v2", {"opacity": 0.0}),
}


def unveiled(source: Source, private_settings: Settings | None = None) -> Source:
    """`source` as it is apart from a pre-roll. The filters' names alone tell."""
    if FILTERS.keys().isdisjoint(source.filters):
        return source
    own = [(name, each) for name, each in source.filters.items() if name not in FILTERS]
    filters = {name: attrs.evolve(each, index=index) for index, (name, each) in enumerate(own)}
    return attrs.evolve(source, filters=filters)
