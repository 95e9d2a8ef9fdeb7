"""Every failure that a caller can be told about. Adapters translate into this tree.

ScenewrightError
├── InvalidArgument      the call is wrong; nothing was changed
│   ├── Refused          it would cross the safety boundary
│   └── ConfigError
├── NotFound
├── Conflict             the present state does not allow it
├── ObsUnreachable       nothing was sent, or only reads were
│   └── OutcomeUnknown   a write was sent and never answered
├── ObsFailure           OBS declined, or did not do what it confirmed
└── MediaFailure         a file is unreadable, or ffmpeg could not do the work
"""

from collections.abc import Iterable

_MOST_LISTED = 40
_LONGEST_SHOWN = 200


class ScenewrightError(Exception):
    """The message names the cause and, where there is one, the next step."""


class InvalidArgument(ScenewrightError):
    pass


class Refused(InvalidArgument):
    pass


class ConfigError(InvalidArgument):
    pass


class NotFound(ScenewrightError):
    pass


class Conflict(ScenewrightError):
    pass


class ObsUnreachable(ScenewrightError):
    pass


class OutcomeUnknown(ObsUnreachable):
    pass


class ObsFailure(ScenewrightError):
    pass


class MediaFailure(ScenewrightError):
    pass


def quoted(text: str) -> str:
    """A user's text as messages show it: bounded, with control characters spelled out."""
    shown = text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "..."
    return '"' + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in shown) + '"'


def suggestion(wrong: str, valid: Iterable[str], label: str) -> str:
    """The end of a "no such thing" message: the nearest valid name, then the choices."""
    from difflib import get_close_matches

    names = list(dict.fromkeys(valid))
    if not names:
        return f"{label}: none."
    by_folded = {name.casefold(): name for name in names}
    nearest = get_close_matches(wrong[:_LONGEST_SHOWN].casefold(), by_folded, n=1)
    guess = f"Did you mean {quoted(by_folded[nearest[0]])}? " if nearest else ""
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return f"{guess}{label}: {', '.join(names[:_MOST_LISTED])}{more}."
