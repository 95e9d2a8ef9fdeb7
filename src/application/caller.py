"""Who made the running call: where progress goes, and whether they can wait."""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import NamedTuple

Progress = Callable[[float, float | None, str], Awaitable[None]]
"""Takes the work done, the total if known, and what is being done."""


async def _discard(_done: float, _total: float | None, _message: str) -> None:
    return None


class Caller(NamedTuple):
    progress: Progress = _discard
    waits: bool = False
    """True for the CLI: its process ends with the call, so work cannot go on behind it."""


CALLER: ContextVar[Caller] = ContextVar("caller", default=Caller())  # noqa: B039 - immutable
