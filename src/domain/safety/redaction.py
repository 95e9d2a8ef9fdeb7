"""Keep passwords, tokens and stream keys out of results, errors, logs and exports."""

import re
from collections.abc import Mapping
from typing import Any

from scenewright.domain.errors import Refused

REDACTED = "[redacted]"

_URL = re.compile(r"(?<![A-Za-z0-9+.-])([A-Za-z][A-Za-z0-9+.-]{1,20})://([^\s\"<>]*)")
_LOGIN = re.compile(r"[^/?#]*@|[^/?#:]*:(?!\d+(?:[/?#]|$)).*@")
_ADDRESS = re.compile(r"([^/?#]*)([^?#]*)(.*)", re.DOTALL)
# Letters mixed with digits, or sheer length, mark a path segment as a token and not a word.
_TOKEN = re.compile(r"(?=.*\d)(?=.*[A-Za-z]).{12,}|.{24,}|.*[=;:].*")
_SECRET_WORD = (
    r"passw|passphrase|pwd|secret|token|credential|cookie|bearer|authorization|signature|"
    r"streamid|(?:api|stream|access|private|auth|license|encryption|decryption|crypto)[-_ ]?key"
)
_SECRET_KEY = re.compile(rf"{_SECRET_WORD}|(?:^|[-_])(?:key|pass|auth|jwt|headers?)$", re.I)
_ASSIGNMENT = re.compile(rf"((?:{_SECRET_WORD})\w{{0,20}}\"?\s?[=:]\s?\"?)[^\s\"&;]+", re.I)
_TEXT_ON_SCREEN = "text"
_FREE_FORM_OPTIONS = "ffmpeg_options"


def redact_text(text: str) -> str:
    """Of each URL in `text`, keep the scheme, the host and the plain words of the path."""
    return _URL.sub(_redacted_url, text) if "://" in text else text


def redact_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: _redacted_value(key, value) for key, value in settings.items()}


def has_secrets(settings: Mapping[str, Any]) -> bool:
    return redact_settings(settings) != settings


def refuse_redacted(value: Any) -> None:
    """Writing a result back must not replace a real secret with its placeholder."""
    if REDACTED in str(value):
        raise Refused(f"A value holds {REDACTED}. Give the real value, or leave it out.")


def _redacted_value(key: str, value: Any) -> Any:
    if isinstance(value, Mapping):
        inherited = key if _SECRET_KEY.search(key) else None
        return {name: _redacted_value(inherited or name, part) for name, part in value.items()}
    if isinstance(value, list):
        return [_redacted_value(key, part) for part in value]
    if isinstance(value, bool) or not value or key == _TEXT_ON_SCREEN:
        return value
    if _SECRET_KEY.search(key) or key == _FREE_FORM_OPTIONS:
        return REDACTED
    if not isinstance(value, str) or value.startswith("data:image/"):
        return value
    if url := _URL.match(value):
        # A setting that is one URL may carry options after a space, as librtmp's do.
        spaced = url.end() < len(value) and url.group(1).lower() != "file"
        return redact_text(url.group()) + f" {REDACTED}" if spaced else redact_text(value)
    return _ASSIGNMENT.sub(rf"\1{REDACTED}", redact_text(value))


def _redacted_url(match: re.Match[str]) -> str:
    scheme, rest = match.groups()
    login = _LOGIN.match(rest)
    parts = _ADDRESS.match(rest[login.end() :] if login else rest)
    assert parts
    host, path, query = parts.groups()
    segments = path.split("/")
    if scheme.lower().startswith("rtmp"):
        # The stream key follows the application name, or stands alone.
        kept = 2 if len(segments) > 2 else 1
        segments[kept:] = [REDACTED] if any(segments[kept:]) else segments[kept:]
    elif scheme.lower() != "file":
        segments = [REDACTED if _TOKEN.fullmatch(_stem(part)) else part for part in segments]
    return "".join(
        [
            f"{scheme}://",
            f"{REDACTED}@" if login else "",
            host,
            "/".join(segments),
            query[0] + REDACTED if len(query) > 1 else query,
        ]
    )


def _stem(segment: str) -> str:
    return re.sub(r"\.[A-Za-z0-9]{2,4}$", "", segment)
