"""Waiting for OBS, which confirms many requests before it acts on them."""

from collections.abc import Awaitable, Callable

from scenewright.application.ports.clock import Clock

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
