"""The playback machine: it takes reports from OBS and answers each with the next step.

    PLACING ──> PRE_ROLLING ──> PLAYING ──> DONE      (a phase with nothing to do is skipped)

PLACING      Open the file if need be, and seek. OBS lands on the keyframe before the start.
PRE_ROLLING  Play on behind the veil; pause at the start; hold there, or lift the veil and play.
PLAYING      Sleep until the end is near; pause on the tick that shows the last frame.

A late report makes the start late, never early. A stop, or a seek out of the range, made by
anyone else wins. After a failure, `abandon` leaves nothing wrong on air.
"""

import math
from enum import Enum, auto

from scenewright.domain.errors import ObsFailure
from scenewright.domain.playback.approach import STALL_S, pause_before
from scenewright.domain.playback.deck import DRAIN_S, STANDS_STILL, Deck, Interrupted, Steps
from scenewright.domain.playback.placing import Landing, place
from scenewright.domain.playback.playhead import ROUNDING_MS
from scenewright.domain.playback.steps import (
    PAUSED,
    Clip,
    Command,
    Do,
    Goal,
    Report,
    SetSpeed,
    Then,
)

_JUMP_S = 0.5
_IDLE_S = 0.4
_FEW_TICKS = 6
_MOST_TICKS_AHEAD = 3
_MOST_OVERRUN_S = 0.3
_STOPPED_EARLY = "It was stopped, or its file ended, before it reached its start."
_TOO_LATE = "It passed its end before it could be shown."


class Phase(Enum):
    PLACING = auto()
    PRE_ROLLING = auto()
    PLAYING = auto()
    DONE = auto()


class _FileEnded(Exception):
    pass


class Machine:
    def __init__(self, goal: Goal, clip: Clip, report: Report) -> None:
        self.goal = goal
        self.deck = Deck(clip, report)
        self.phase = Phase.PLACING
        self.start_ms: float | None = None
        """The first frame: as expected during the pre-roll, and as seen after it."""
        self.blank_ms = 0.0
        """How long the pre-roll takes."""
        self.cue_seek_ms: float | None = None
        self._head = self.deck.head

    def run(self) -> Steps[None]:
        goal = self.goal
        if self.deck.veiled:
            yield from self.deck.veil()  # The run before may have half lifted it.
        if goal.then is Then.STOP:
            yield from self._stop()
        elif (landing := (yield from place(goal, self.deck))) is None:
            yield from self._stay()
        elif goal.then is Then.HOLD:
            yield from self._hold(landing)
        else:
            yield from self._start(landing)
        yield from self.deck.unveil()
        if goal.then is Then.PLAY and goal.end_ms is not None:
            self.phase = Phase.PLAYING
            yield from self._play_out(goal.end_ms)
        self.phase = Phase.DONE

    def abandon(self) -> Steps[None]:
        """Behind the veil is a frame that nobody asked for, so that source is stopped."""
        if self.deck.veiled:
            yield from self.deck.do(Do.STOP, Do.NEXT_TICK, Do.NEXT_TICK, Do.UNVEIL)
            self.deck.veiled = False
        elif self.goal.end_ms is not None and self.deck.running:
            yield from self.deck.do(*self.deck.pausing())

    def _stop(self) -> Steps[None]:
        deck, speed = self.deck, self.goal.speed_percent
        if speed is not None and speed != self._head.speed_percent:
            yield from deck.veil()  # A new speed makes OBS play the file.
            yield from deck.do(SetSpeed(speed), Do.NEXT_TICK, Do.NEXT_TICK)
            if deck.report.active or not deck.clip.rewinds:
                yield from deck.until(lambda: deck.cursor_ms > 0 or not deck.running)
        yield from deck.stop()

    def _stay(self) -> Steps[None]:
        deck = self.deck
        if self.goal.then is Then.HOLD:
            return (yield from deck.pause())
        suspect = deck.may_be_idle
        if deck.report.state == PAUSED:
            yield from deck.prepare_to_play()
            yield from deck.play()
        if (yield from deck.cursor_step(_IDLE_S if suspect else STALL_S)):
            return None
        if deck.running and not suspect:
            raise ObsFailure(STANDS_STILL)
        return (yield from deck.open(self._head.speed_percent))

    def _hold(self, landing: Landing, *, may_retry: bool = True) -> Steps[None]:
        deck, head = self.deck, self._head
        self.start_ms, self.cue_seek_ms = landing.first_ms, landing.sought_ms
        if self._needs_pre_roll(landing):
            self.cue_seek_ms = None
            yield from self._pre_roll(landing, including_first=True)
            self.start_ms = head.shown(deck.cursor_ms)
            too_far_ms = 1.5 * max(head.step_ms, head.media_ms(deck.tick_s))
            if may_retry and self.start_ms > landing.first_ms + too_far_ms:
                again = yield from place(self.goal._replace(start_ms=landing.first_ms), deck)
                return (yield from self._hold(again or landing, may_retry=False))
        yield from deck.prepare_to_play(after_seek=True)  # Now, so that taking the cue need not.
        return None

    def _start(self, landing: Landing) -> Steps[None]:
        deck, head = self.deck, self._head
        self.start_ms = landing.first_ms
        lift: tuple[Do, ...] = (Do.LET_SOUND, Do.LET_PICTURE) if deck.veiled else ()
        if self._needs_pre_roll(landing):
            yield from self._pre_roll(landing, including_first=False)
            held_ms = head.shown(deck.cursor_ms)
            self.start_ms = max(held_ms, landing.first_ms)
            if self.start_ms >= (self.goal.end_ms or math.inf):
                raise Interrupted(_TOO_LATE)
            wait = (Do.NEXT_TICK,) * self._ticks_until_shown(self.start_ms - held_ms)
            lift = (Do.LET_SOUND, *wait, Do.LET_PICTURE)
            landing = Landing(self.start_ms, self.start_ms)
        elif landing.sought_ms is not None and landing.at_ms and self.goal.exact:
            lift = lift[1:]
            yield from deck.veil(Do.SILENCE)
        yield from self._play(landing, *lift)
        length_s = head.seconds((self.goal.end_ms or math.inf) - self.start_ms)
        if length_s < _FEW_TICKS * deck.tick_s:
            return  # Any further look would take it past its end.
        unproved = landing.sought_ms is None
        if unproved and not (yield from deck.cursor_step(STALL_S)) and deck.running:
            raise ObsFailure(STANDS_STILL)
        if head.anchor_ms is None and self.goal.end_ms is not None:
            yield from deck.measure_packets(self.goal.end_ms)

    def _ticks_until_shown(self, ahead_ms: float) -> int:
        """After a pause: one frame must run out, and the next is shown before any is skipped."""
        tick_ms, frame_ms = self._head.media_ms(self.deck.tick_s), self._head.frame_ms
        parts = (min(ahead_ms, frame_ms), ahead_ms - frame_ms)
        ticks = sum(math.ceil(max(0, part - ROUNDING_MS) / tick_ms) for part in parts)
        return min(ticks, _MOST_TICKS_AHEAD)

    def _needs_pre_roll(self, landing: Landing) -> bool:
        return landing.first_ms > landing.at_ms + self._head.frame_ms / 2

    def _play(self, landing: Landing, *also: Command) -> Steps[None]:
        deck = self.deck
        if deck.report.state == PAUSED and not deck.cursor_ms and not landing.at_ms:
            # A sound file with cover art does not survive a seek, even to its start.
            yield from deck.do(*also, on_tick=False)
            yield from deck.open(self._head.speed_percent)
        elif deck.report.state == PAUSED:
            if not self.goal.cued:
                yield from deck.prepare_to_play(after_seek=landing.sought_ms is not None)
            if landing.sought_ms is None:
                yield from deck.play(Do.PLAY, *also)
            else:
                yield from deck.play_from_keyframe(landing.sought_ms, *also)
        self._head.place(landing.at_ms, deck.report.at_s)

    def _pre_roll(self, landing: Landing, *, including_first: bool) -> Steps[None]:
        """It ends paused, because only then is the picture sure to agree with the cursor."""
        deck, head = self.deck, self._head
        rolling_s = head.seconds(landing.first_ms - landing.at_ms)
        drain_s = min(DRAIN_S, rolling_s + 2 * deck.tick_s)
        self.blank_ms = 1000 * (rolling_s + drain_s)
        yield from self._play(landing)
        self.phase = Phase.PRE_ROLLING
        limit_ms = self._boundary(landing.first_ms)
        if including_first and head.anchor_ms is not None:
            limit_ms += head.frame_ms
        yield from pause_before(deck, limit_ms, self._check_pre_roll, drain_s)
        self.blank_ms += 1000 * deck.backlog_s
        yield from deck.drain(drain_s)
        if not deck.running:
            raise Interrupted(_STOPPED_EARLY)

    def _boundary(self, time_ms: float) -> float:
        """Sound has no frames, so it is cut at the nearest tick and packet."""
        head = self._head
        if head.anchor_ms is None:
            return time_ms + (head.media_ms(self.deck.tick_s) - head.step_ms) / 2
        return head.frame_from(time_ms)

    def _check_pre_roll(self, surprise_ms: float) -> None:
        deck, head, end_ms = self.deck, self._head, self.goal.end_ms
        if not deck.running:
            raise Interrupted(_STOPPED_EARLY)
        if deck.report.state == PAUSED or surprise_ms < -2 * self._jump_ms():
            raise Interrupted("It was paused or moved in OBS before it reached its start.")
        if self.goal.then is Then.PLAY and end_ms and head.position_ms >= end_ms + head.frame_ms:
            raise Interrupted(_TOO_LATE)

    def _jump_ms(self) -> float:
        """More than lateness explains."""
        return self._head.media_ms(_JUMP_S) + 2 * self._head.step_ms

    def _play_out(self, end_ms: float) -> Steps[None]:
        deck, head = self.deck, self._head
        duration_ms = max(deck.report.duration_ms or 0, 0) or math.inf
        limit_ms = self._boundary(end_ms)
        if deck.clip.looping:
            limit_ms = min(limit_ms, duration_ms - head.frame_ms)  # Before it wraps.
        elif limit_ms > duration_ms - head.frame_ms / 2:
            limit_ms = math.inf  # It ends by itself.

        def check(surprise_ms: float) -> None:
            at_file_end = head.position_ms - surprise_ms >= duration_ms - self._jump_ms()
            rewound = at_file_end and surprise_ms < -duration_ms / 2
            if rewound and deck.clip.looping:
                head.position_ms += duration_ms
            elif rewound or (at_file_end and not deck.running):
                raise _FileEnded
            elif not deck.running:
                raise Interrupted("It was stopped in OBS, or its file ended early.")
            elif head.position_ms < (self.start_ms or 0.0) - self._jump_ms() or (
                head.position_ms > limit_ms and surprise_ms > self._jump_ms()
            ):
                raise Interrupted("It was moved out of the range in OBS, and was left there.")

        try:
            if not deck.running:
                raise _FileEnded
            yield from pause_before(deck, limit_ms, check)
        except _FileEnded:
            return
        overrun_s = head.seconds(max(head.position_ms, head.shown(deck.cursor_ms)) - limit_ms)
        if self.goal.stop_at_end:
            yield from deck.drain(DRAIN_S / 2)
            yield from deck.stop()
        if overrun_s > _MOST_OVERRUN_S:
            raise ObsFailure(f"It ran {overrun_s:.1f} s past its end before OBS could be reached.")
