"""The kinds of input and filter that may be edited, and the settings allowed on each.

No key here names a file, a URL or code. OBS itself checks neither keys nor values.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from scenewright.domain.errors import InvalidArgument, Refused, quoted, suggestion
from scenewright.domain.safety.redaction import refuse_redacted
from scenewright.domain.scenes.model import (
    COLOR,
    FREETYPE_TEXT,
    GDI_TEXT,
    IMAGE,
    MEDIA,
    SCENE,
    Settings,
    Source,
    family,
)

MAX_TEXT_LENGTH = 20_000
LONGEST_GDI_FONT_NAME = 31  # UTF-16 units; OBS copies the name into a fixed buffer.


class Rule(NamedTuple):
    wanted: str
    accepts: Callable[[Any], bool]


Rules = Mapping[str, Rule]


def _number(low: float, high: float) -> Rule:
    return Rule(
        f"a number from {low} to {high}", lambda v: type(v) in (int, float) and low <= v <= high
    )


def _whole(low: int, high: int) -> Rule:
    return Rule(
        f"a whole number from {low} to {high}",
        lambda v: _number(low, high).accepts(v) and v == int(v),
    )


def _one_of(*words: str) -> Rule:
    return Rule(" or ".join(words), lambda v: isinstance(v, str) and v in words)


def _each(keys: str, rule: Rule) -> dict[str, Rule]:
    return dict.fromkeys(keys.split(), rule)


def _is_resolution(value: Any) -> bool:
    sides = re.fullmatch(r"(\d{1,4})[x:](\d{1,4})", value) if isinstance(value, str) else None
    return (
        all(1 <= int(side) <= 8192 for side in sides.groups()) if sides else value in ("", "None")
    )


_FLAG = Rule("true or false", lambda v: isinstance(v, bool))
_TEXT = Rule(
    f"a string of at most {MAX_TEXT_LENGTH} characters",
    lambda v: isinstance(v, str) and len(v) <= MAX_TEXT_LENGTH,
)
_COLOR = Rule("a whole number, 0xAABBGGRR", _whole(0, 0xFFFFFFFF).accepts)
_FONT_KEYS = {"face": _TEXT, "style": _TEXT, "size": _whole(1, 4096), "flags": _whole(0, 31)}
_FONT = Rule(
    "an object of face, style, size (1 to 4096) and flags",
    lambda v: (
        isinstance(v, dict)
        and all(key in _FONT_KEYS and _FONT_KEYS[key].accepts(part) for key, part in v.items())
    ),
)
_ANY_TEXT = {"text": _TEXT, "font": _FONT, **_each("outline antialiasing", _FLAG)}

INPUT_RULES: Mapping[str, Rules] = {
    MEDIA: {
        **_each("looping restart_on_activate clear_on_media_end seekable", _FLAG),
        "speed_percent": _whole(1, 200),
    },
    IMAGE: _each("unload linear_alpha", _FLAG),
    COLOR: {"color": _COLOR, **_each("width height", _whole(1, 4096))},
    GDI_TEXT: {
        **_ANY_TEXT,
        **_each("color bk_color outline_color", _COLOR),
        **_each("opacity bk_opacity outline_opacity", _whole(0, 100)),
        "outline_size": _whole(1, 20),
        "align": _one_of("left", "center", "right"),
        "valign": _one_of("top", "center", "bottom"),
    },
    FREETYPE_TEXT: {
        **_ANY_TEXT,
        **_each("color1 color2", _COLOR),
        **_each("drop_shadow word_wrap", _FLAG),
        "custom_width": _whole(0, 4096),
    },
}

_SHARE = _number(0, 1)
_THRESHOLD = _number(-60, 0)
_RELEASE = _whole(1, 1000)
_OUTPUT_GAIN = _number(-32, 32)
_CORRECTION = {
    "gamma": _number(-3, 3),
    "brightness": _number(-1, 1),
    "saturation": _number(-1, 5),
    "hue_shift": _number(-180, 180),
}
_KEYING = {
    "key_color": _COLOR,
    **_each("similarity smoothness", _whole(1, 1000)),
    **_each("brightness gamma", _number(-1, 1)),
}
_CHROMA = {
    **_KEYING,
    "key_color_type": _one_of("green", "blue", "magenta", "custom"),
    "spill": _whole(1, 1000),
}
_COLOR_KEY = {**_KEYING, "key_color_type": _one_of("green", "blue", "red", "magenta", "custom")}
_OLD_SCALES = {"opacity": _whole(0, 100), "contrast": _number(-2, 2)}
_NEW_SCALES = {"opacity": _SHARE, "contrast": _number(-4, 4)}
_LUMA = _each("luma_min luma_max luma_min_smooth luma_max_smooth", _SHARE)
_SUPPRESS = {"method": _one_of("speex", "rnnoise"), "suppress_level": _whole(-60, 0)}

VIDEO_FILTER_RULES: Mapping[str, Rules] = {
    "crop_filter": {
        "relative": _FLAG,
        **_each("left top right bottom", _whole(-8192, 8192)),
        **_each("cx cy", _whole(0, 8192)),
    },
    "color_filter": {**_CORRECTION, **_OLD_SCALES, "color": _COLOR},
    "color_filter_v2": {**_CORRECTION, **_NEW_SCALES, **_each("color_multiply color_add", _COLOR)},
    "sharpness_filter": {"sharpness": _SHARE},
    "sharpness_filter_v2": {"sharpness": _SHARE},
    "scale_filter": {
        "resolution": Rule('"WxH" or "W:H", each up to 8192', _is_resolution),
        "sampling": _one_of("point", "bilinear", "bicubic", "lanczos", "area"),
        "undistort": _FLAG,
    },
    "chroma_key_filter": {**_CHROMA, **_OLD_SCALES},
    "chroma_key_filter_v2": {**_CHROMA, **_NEW_SCALES},
    "color_key_filter": {**_COLOR_KEY, **_OLD_SCALES},
    "color_key_filter_v2": {**_COLOR_KEY, **_NEW_SCALES},
    "luma_key_filter": _LUMA,
    "luma_key_filter_v2": _LUMA,
    "scroll_filter": {
        **_each("speed_x speed_y", _number(-500, 500)),
        **_each("limit_cx limit_cy loop", _FLAG),
        **_each("cx cy", _whole(1, 8192)),
    },
}
AUDIO_FILTER_RULES: Mapping[str, Rules] = {
    "gain_filter": {"db": _number(-30, 30)},
    "compressor_filter": {
        "ratio": _number(1, 32),
        "threshold": _THRESHOLD,
        "attack_time": _whole(1, 500),
        "release_time": _RELEASE,
        "output_gain": _OUTPUT_GAIN,
        "sidechain_source": _TEXT,
    },
    "limiter_filter": {"threshold": _THRESHOLD, "release_time": _RELEASE},
    "noise_gate_filter": {
        **_each("open_threshold close_threshold", _number(-96, 0)),
        **_each("attack_time hold_time release_time", _whole(0, 10_000)),
    },
    "noise_suppress_filter": _SUPPRESS,
    "noise_suppress_filter_v2": _SUPPRESS,
    "basic_eq_filter": _each("low mid high", _number(-20, 20)),
    "expander_filter": {
        "presets": _one_of("expander", "gate"),
        "ratio": _number(1, 20),
        "threshold": _THRESHOLD,
        "attack_time": _whole(1, 100),
        "release_time": _RELEASE,
        "output_gain": _OUTPUT_GAIN,
        "detector": _one_of("RMS", "peak"),
    },
}
FILTER_RULES = {**VIDEO_FILTER_RULES, **AUDIO_FILTER_RULES}


def can_rebuild(source: Source) -> bool:
    """Whether scenewright may create this source again, filters and all."""
    known = source.family in INPUT_RULES or source.kind == SCENE
    return known and all(each.kind in FILTER_RULES for each in source.filters.values())


def input_settings(source: Source, given: Settings, *, overlay: bool) -> Settings:
    """The source's settings with `given` checked and applied."""
    rules = INPUT_RULES.get(source.family)
    if rules is None:
        raise Refused(
            f"{quoted(source.name)} is a {source.kind}, whose settings cannot be changed from "
            f"here. Editable kinds: {', '.join(INPUT_RULES)}."
        )
    settings = _applied(rules, source.kind, source.settings, given, overlay)
    if "font" in given:
        # OBS replaces `font` whole, and draws a font without a size as a few pixels.
        kept = source.settings.get("font", {}) if overlay else {}
        settings["font"] = {"face": "Arial", "size": 256, **kept, **given["font"]}
        if source.family == GDI_TEXT:
            check_gdi_font(settings["font"]["face"])
    return settings


def check_gdi_font(name: str) -> None:
    if len(name.encode("utf-16-le")) > 2 * LONGEST_GDI_FONT_NAME:
        raise InvalidArgument(
            f"Windows font names have at most {LONGEST_GDI_FONT_NAME} characters, and "
            f"{quoted(name)} could crash OBS."
        )


def require_editable_filter(kind: str) -> None:
    if kind not in FILTER_RULES:
        hint = suggestion(kind, sorted(set(map(family, FILTER_RULES))), "Allowed kinds")
        raise Refused(f"Filters of kind {quoted(kind)} cannot be changed from here. {hint}")


def filter_settings(kind: str, current: Settings, given: Settings, *, overlay: bool) -> Settings:
    """An existing filter's settings, in the units of its own generation."""
    require_editable_filter(kind)
    if kind.endswith("_v2"):
        given = _in_current_units(kind, given, either=False)
    elif "opacity" in FILTER_RULES[kind] and _is_fraction(given.get("opacity")):
        raise InvalidArgument(f"opacity of this obsolete {kind} runs from 0 to 100, not 0 to 1.")
    return _applied(FILTER_RULES[kind], kind, current, given, overlay)


def new_filter(kind: str, given: Settings) -> tuple[str, Settings]:
    """The current generation of `kind`, with settings written for the old one converted."""
    require_editable_filter(kind)
    if (current := f"{kind}_v2") in FILTER_RULES:
        kind, given = current, _in_current_units(current, given, either=True)
    return kind, filter_settings(kind, {}, given, overlay=True)


def _in_current_units(kind: str, given: Settings, *, either: bool) -> Settings:
    """`either`: the caller named the old generation, so an opacity of 1 has two readings."""
    settings = dict(given)
    if "color_multiply" in FILTER_RULES[kind] and "color" in settings:
        settings.setdefault("color_multiply", settings.pop("color"))
    opacity = settings.get("opacity")
    if "opacity" in FILTER_RULES[kind] and _number(0, 100).accepts(opacity):
        assert opacity is not None
        if opacity == 1 and either:
            raise InvalidArgument(
                f"opacity 1 is ambiguous: 1% for {family(kind)}, solid for {kind}. "
                "Give 100 for solid, or 0.01 for 1%."
            )
        if opacity >= 2 or (opacity > 1 and either):
            settings["opacity"] = opacity / 100
    return settings


def _is_fraction(value: Any) -> bool:
    return isinstance(value, float) and 0 < value < 1


def _applied(
    rules: Rules, kind: str, current: Settings, given: Settings, overlay: bool
) -> Settings:
    """Without `overlay`, allowed keys go back to their defaults. Other keys always stay."""
    for key, value in given.items():
        # Settings that were read, edited and sent back may repeat a key that is not ours.
        if key not in rules and (key not in current or current[key] != value):
            hint = suggestion(key, rules, "Allowed keys")
            raise Refused(f"{quoted(key)} cannot be set on a {kind}. {hint}")
        if key in rules and not rules[key].accepts(value):
            shown = quoted(value) if isinstance(value, str) else str(value)[:80]
            raise InvalidArgument(f"{key} must be {rules[key].wanted}, got {shown}.")
        refuse_redacted(value)
    return {k: v for k, v in current.items() if overlay or k not in rules} | given
