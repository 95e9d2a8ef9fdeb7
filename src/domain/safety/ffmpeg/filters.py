"""Which filters, and which of their options, a caller may use."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from scenewright.domain.errors import Refused, quoted, suggestion
from scenewright.domain.safety.ffmpeg.filter_table import FILTERS

FONT_KEY = "fontfile"

_TO_STDOUT = {("metadata", "file"), ("ametadata", "file")} | {
    (name, key) for name in ("psnr", "ssim") for key in ("stats_file", "f")
}
"""Allowed with the value `-` alone."""


class Rule(NamedTuple):
    keys: tuple[str, ...]
    positional: int


@cache
def rules() -> dict[str, Rule]:
    table = {}
    for entry in FILTERS.replace("\n ", " ").strip().splitlines():
        names, _, keys = entry.partition(":")
        by_position, _, by_name = keys.partition("|")
        rule = Rule((*by_position.split(), *by_name.split(), "enable"), len(by_position.split()))
        table.update(dict.fromkeys(names.split(), rule))
    return table


def require_allowed(name: str, arguments: Sequence[tuple[str | None, str]]) -> None:
    if (rule := rules().get(name)) is None:
        raise Refused(
            f"The filter {quoted(name)} is not allowed: only filters known to touch no file, "
            f"device or network are. {suggestion(name, rules(), 'Allowed')}"
        )
    for place, (key, value) in enumerate(arguments):
        if key is None and place >= rule.positional:
            raise Refused(f"Give the value {quoted(value)} of the filter {name} as key=value.")
        if (
            key is not None
            and key not in rule.keys
            and (value != "-" or (name, key) not in _TO_STDOUT)
        ):
            raise Refused(
                f"The option {quoted(key)} of the filter {name} is not allowed. "
                f"{suggestion(key, rule.keys, 'Allowed')}"
            )
