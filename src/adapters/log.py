"""The log: structlog, on stderr, with secrets removed. A normal run never imports it."""

import sys
from functools import cache
from typing import Any

from scenewright.domain.safety.redaction import redact_settings

_RANKS = {"debug": 0, "info": 1, "error": 2}
_threshold = _RANKS["error"]


def set_level(level: str) -> None:
    global _threshold
    _threshold = _RANKS[level]


def log(level: str, event: str, **facts: Any) -> None:
    if _RANKS[level] >= _threshold:
        getattr(_logger(), level)(event, **facts)


@cache
def _logger() -> Any:
    import structlog

    return structlog.wrap_logger(
        structlog.PrintLogger(sys.stderr),
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            lambda _logger, _level, event: redact_settings(event),
            structlog.processors.JSONRenderer(),
        ],
    )
