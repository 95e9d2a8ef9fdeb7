"""Following a playing source up to a given moment, asking OBS as seldom as that allows."""

import math
from collections.abc import Callable

from scenewright.domain.errors import ObsFailure
from scenewright.domain.playback.deck import DRAIN_S, Deck, Steps
from scenewright.domain.playback.steps import PLAYING, Step

Check = Callable[[float], None]
"""Takes how far a report was from what was expected, and raises to call the approach off."""

STALL_S = 5.0
_PATROL_S = 0.25
_VEILED_PATROL_S = 0.1
_NEAR_TICKS = 4


def _approach(deck: Deck, aim_ms: float, check: Check) -> Steps[float]:
    """Returns the time of the first tick still within reach that is at or past `aim_ms`."""
    head, tick_s, round_trip_s = deck.head, deck.tick_s, deck.clip.round_trip_s
    patrol_s = _VEILED_PATROL_S if deck.veiled else _PATROL_S
    moved_at_s = head.at_s
    while True:
        left_s = head.seconds(aim_ms - head.position_ms)
        in_step = head.at_s - deck.ticked_at_s < _PATROL_S + round_trip_s
        if in_step and head.moving and left_s <= 2 * tick_s + round_trip_s:
            due_s = max(head.at_s + left_s, deck.report.at_s + round_trip_s + 1e-6)
            return deck.ticked_at_s + math.ceil((due_s - deck.ticked_at_s) / tick_s) * tick_s
        if left_s <= 0:
            return head.at_s
        spare_s = left_s - _NEAR_TICKS * tick_s - 2 * round_trip_s
        on_tick = head.moving and spare_s < tick_s
        before_ms = deck.cursor_ms
        wait_s = 0.0 if on_tick else min(patrol_s, max(spare_s, tick_s))
        # Only a look on a tick shows that drawing has stalled, which leaves the picture behind.
        probes = deck.veiled and deck.ticked_at_s != deck.report.at_s
        yield from deck.look(wait_s, on_tick=on_tick or probes)
        if head.moving and before_ms:
            head.notice_step(deck.cursor_ms - before_ms)
        check(deck.follow())
        if deck.cursor_ms != before_ms or not head.moving:
            moved_at_s = head.at_s
        elif head.at_s - moved_at_s > STALL_S + head.seconds(head.step_ms):
            raise ObsFailure(f"It stalled at {deck.cursor_ms} ms.")


def pause_before(
    deck: Deck, limit_ms: float, check: Check, drain_s: float = DRAIN_S
) -> Steps[None]:
    """Pause on the last tick that is short of `limit_ms`."""
    aim_ms = limit_ms - deck.head.media_ms(deck.tick_s)
    while True:
        tick_at_s = yield from _approach(deck, aim_ms, check)
        # Sent just after the tick before, which leaves nearly a whole tick for being late.
        send_at_s = tick_at_s - 0.85 * deck.tick_s - deck.clip.round_trip_s
        yield from deck.step(Step(deck.pausing(drain_s), send_at_s, on_tick=True))
        if not deck.report.after_gap or deck.report.state != PLAYING:
            return (yield from deck.confirm_pause())
        check(deck.follow())
