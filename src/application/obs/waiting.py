"""Waiting for OBS, which confirms many requests before it acts on them."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from scenewright.application.ports.clock import Clock

T = TypeVar("T")

STEP_TIMEOUT_S = 2.0
_POLL_S = 0.005


async def until(
    holds: Callable[[], Awaitable[bool]], clock: Clock, timeout_s: float = STEP_TIMEOUT_S
) -> bool:
    """False if the time ran out first."""
    deadline = clock.monotonic() + timeout_s
    while not await holds():
        if clock.monotonic() >= deadline:
            return False
        await clock.sleep(_POLL_S)
    return True


async def uninterrupted(work: Coroutine[Any, Any, T]) -> T:
    """Finish `work` even if the caller is cancelled, which then happens afterwards."""
    task = asyncio.create_task(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.gather(task, return_exceptions=True)
        raise
