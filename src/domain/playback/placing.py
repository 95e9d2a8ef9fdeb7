"""Bringing a source to its start, or to the nearest place before it that OBS can reach."""

import math
from typing import NamedTuple

from scenewright.domain.errors import Conflict, InvalidArgument, ObsFailure
from scenewright.domain.playback.deck import Deck, Steps
from scenewright.domain.playback.playhead import ROUNDING_MS, USUAL_PACKET_MS, frame_length
from scenewright.domain.playback.steps import PAUSED, Goal, Then

_LONGEST_PRE_ROLL_S = 120
_SHORT_WAY_MS = 1000
_SOUND_RUN_UP_MS = 300
_STEPS_BACK_MS = (0, 1000, 4000, 16_000)
_TICKS_TO_VEIL = 5
_READ_AHEAD_MS = 2000
_FAR_MS = 10_000
_JUST_BEFORE_MS = 250
_JUST_AFTER_MS = 24  # In a file whose first stream is sound, a seek goes by its packets.
CANNOT_SEEK_SOUND = (
    "OBS cannot seek in this sound file, as in any with cover art. Make a plain copy with the "
    "ffmpeg tool, or cut a clip with media_add's startMs and endMs."
)


class Landing(NamedTuple):
    at_ms: float
    first_ms: float
    """The frame to start on. Later than `at_ms` only behind the veil."""
    sought_ms: float | None = None
    """Set if the source rests on a keyframe: the seek that leads there."""


def require_within(start_ms: float | None, duration_ms: int | None) -> None:
    if start_ms and duration_ms and 0 < duration_ms <= start_ms:
        raise InvalidArgument(f"It is {duration_ms} ms long, so {start_ms:.0f} ms is past its end.")


def place(goal: Goal, deck: Deck) -> Steps[Landing | None]:
    """None if the source is to stay where it is."""
    head, speed = deck.head, goal.speed_percent or deck.head.speed_percent
    must_open = speed != head.speed_percent or not deck.running
    if goal.start_ms is None and not must_open:
        return None
    start_ms = goal.start_ms or 0.0
    if goal.cued and not must_open:
        head.anchor_ms = None if head.anchor_ms is None else start_ms
        return Landing(start_ms, start_ms, goal.cue_seek_ms)
    if goal.start_ms is None and not deck.may_be_idle:
        start_ms = head.shown(deck.cursor_ms)
    require_within(start_ms, deck.report.duration_ms)
    if not must_open and not deck.may_be_idle and deck.clip.seekable:
        if goal.exact and (landing := (yield from _roll_on(start_ms, goal, deck))):
            return landing
        if must_open := _has_read_it_all(deck):
            yield from deck.stop()
    if not deck.clip.seekable or (must_open and start_ms == 0 and _can_open_in_view(goal, deck)):
        yield from deck.open(speed)
        return Landing(0.0, 0.0)
    suspect = deck.may_be_idle and not must_open
    if must_open:
        yield from deck.veil()
        yield from deck.open(speed)
        require_within(start_ms, deck.report.duration_ms)
    landing = yield from _seek(start_ms, goal, deck)
    if suspect and deck.may_be_idle:
        yield from deck.veil()
        yield from deck.stop()
        yield from deck.open(speed)
        landing = yield from _seek(start_ms, goal, deck)
    if (blank_s := head.seconds(landing.first_ms - landing.at_ms)) > _LONGEST_PRE_ROLL_S:
        raise Conflict(
            f"Its nearest keyframe is {blank_s:.0f} s of play before that. Use exact: false, "
            "or cut a clip with media_add's startMs and endMs."
        )
    return landing


def _has_read_it_all(deck: Deck) -> bool:
    """Once OBS has read a file to its end, some way ahead of playing it, a seek ends it."""
    return deck.cursor_ms + _READ_AHEAD_MS >= (deck.report.duration_ms or math.inf)


def _can_open_in_view(goal: Goal, deck: Deck) -> bool:
    if goal.then is not Then.PLAY or deck.veiled:
        return False
    if goal.end_ms is None:
        return True
    return deck.file.frame_ms is not None and deck.head.seconds(goal.end_ms) >= 1


def _short_of_the_end(start_ms: float, goal: Goal, deck: Deck) -> float:
    """OBS ends a file as it shows the last frame, so that one cannot be held."""
    if goal.then is not Then.HOLD or not deck.report.duration_ms:
        return start_ms
    room_ms = 2 * deck.head.frame_ms + deck.head.media_ms(2 * deck.tick_s)
    return max(0.0, min(start_ms, deck.report.duration_ms - room_ms))


def _keyframe_for(time_ms: float, deck: Deck) -> float | None:
    return max((each for each in deck.file.keyframes_ms if each <= time_ms), default=None)


def _roll_on(start_ms: float, goal: Goal, deck: Deck) -> Steps[Landing | None]:
    """Without a seek, if the source is already nearer than the keyframe."""
    head = deck.head
    if deck.file.frame_ms is None or head.anchor_ms is None:
        return None
    start_ms = _short_of_the_end(start_ms, goal, deck)
    keyframe_ms = _keyframe_for(start_ms + ROUNDING_MS, deck)
    head.anchor_ms = keyframe_ms or 0.0
    here_ms, first_ms = head.shown(deck.cursor_ms), head.frame_at(start_ms)
    nearest_ms = max(first_ms - _SHORT_WAY_MS, 0.0) if keyframe_ms is None else keyframe_ms
    paused = deck.report.state == PAUSED
    furthest_ms = first_ms - (0.0 if paused else head.media_ms(_TICKS_TO_VEIL * deck.tick_s))
    # Resting on a keyframe reads the same as having played to the frame before it.
    unsure = _keyframe_for(here_ms + head.frame_ms + ROUNDING_MS, deck) != keyframe_ms
    if unsure or not nearest_ms < here_ms <= furthest_ms + ROUNDING_MS:
        return None
    frames_short = round((first_ms - here_ms) / head.frame_ms)
    if paused and frames_short <= (goal.then is Then.PLAY):
        next_ms = here_ms + (head.frame_ms if goal.then is Then.PLAY else 0.0)
        return Landing(next_ms, next_ms)
    yield from deck.veil()
    return Landing(head.shown(deck.cursor_ms) + (head.frame_ms if paused else 0.0), first_ms)


def _seek(start_ms: float, goal: Goal, deck: Deck) -> Steps[Landing]:
    head = deck.head
    start_ms = _short_of_the_end(start_ms, goal, deck)
    # A position read from the cursor may be a frame short of the keyframe that is showing.
    reach_ms = ROUNDING_MS + (head.frame_ms if goal.start_ms is None else 0.0)
    keyframe_ms = _keyframe_for(start_ms + reach_ms, deck)
    on_keyframe = start_ms == 0 or (
        deck.file.seeks_surely and start_ms + ROUNDING_MS < (keyframe_ms or 0.0) + head.frame_ms
    )
    if goal.exact and not on_keyframe:
        yield from deck.veil()
    if deck.report.state != PAUSED and (on_keyframe or not goal.exact or keyframe_ms is None):
        # A frame still on its way to the screen would replace the one that the seek shows.
        yield from deck.pause()
        yield from deck.drain()
    if deck.file.frame_ms is None and (deck.veiled or start_ms == 0):
        _learn_from_first_frame((yield from deck.seek(0)), deck)
        start_ms -= deck.file.origin_ms if goal.start_ms is None and start_ms else 0.0
    if head.anchor_ms is None:
        return (yield from _seek_sound(start_ms, deck))
    target_ms = start_ms and start_ms + reach_ms
    expected_ms = None if keyframe_ms is None else keyframe_ms + head.frame_ms
    slack_ms = 2 * head.step_ms if goal.exact and start_ms else _SHORT_WAY_MS
    for sought_ms in _places_to_seek(target_ms, keyframe_ms, deck):
        before_ms = deck.cursor_ms
        cursor_ms = yield from deck.seek(sought_ms, expected_ms)
        if not cursor_ms and not deck.file.has_picture and not deck.veiled:
            yield from deck.veil()
            return (yield from _seek(start_ms, goal._replace(exact=True), deck))
        if 0 < cursor_ms <= target_ms + slack_ms or (not sought_ms and 0 < cursor_ms < before_ms):
            at_ms = cursor_ms + 0.5 - head.frame_ms  # The cursor is rounded down.
            head.anchor_ms = at_ms = at_ms if at_ms > ROUNDING_MS else 0.0
            if keyframe_ms is not None and abs(at_ms - keyframe_ms) <= ROUNDING_MS:
                head.anchor_ms = at_ms = keyframe_ms
            first_ms = max(at_ms, head.frame_at(start_ms)) if goal.exact else at_ms
            if first_ms > at_ms + ROUNDING_MS and not deck.veiled:
                yield from deck.veil()
            # Sound starts where the seek points, and the cursor with it.
            near_ms = min(max(sought_ms, at_ms - _JUST_BEFORE_MS), at_ms + _JUST_AFTER_MS)
            return Landing(at_ms, first_ms, near_ms)
    raise ObsFailure("OBS cannot seek in it. Convert it to MP4 or MKV with the ffmpeg tool.")


def _places_to_seek(target_ms: float, keyframe_ms: float | None, deck: Deck) -> list[float]:
    """A format without an index, such as MPEG-TS, shows the keyframe after the place sought."""
    places = [target_ms - back_ms for back_ms in _STEPS_BACK_MS]
    if keyframe_ms and deck.file.seeks_surely:
        later = (each - ROUNDING_MS for each in deck.file.keyframes_ms if each > keyframe_ms)
        places.insert(0, min([keyframe_ms + _JUST_AFTER_MS, *later]))
    elif keyframe_ms:
        places.insert(0, keyframe_ms - _JUST_BEFORE_MS)
    return [max(0.0, each) for each in places]


def _learn_from_first_frame(cursor_ms: int, deck: Deck) -> None:
    head, file = deck.head, deck.file
    if cursor_ms == 0 and not file.has_picture:
        head.anchor_ms, head.frame_ms = None, USUAL_PACKET_MS
        deck.file = file._replace(has_picture=False, frame_ms=head.frame_ms)
    elif length_ms := frame_length(cursor_ms):
        head.frame_ms = length_ms
        deck.file = file._replace(has_picture=True, frame_ms=length_ms)
    elif cursor_ms > _JUST_BEFORE_MS:
        deck.file = file._replace(origin_ms=file.origin_ms + cursor_ms - head.frame_ms)


def _seek_sound(start_ms: float, deck: Deck) -> Steps[Landing]:
    """Only playing tells where a seek in sound has landed, so it takes a short run-up."""
    head = deck.head
    yield from deck.seek(
        max(0.0, start_ms - _SOUND_RUN_UP_MS * max(1, head.speed_percent / 100)), 0
    )
    if start_ms < USUAL_PACKET_MS:
        return Landing(0.0, 0.0)
    if not deck.veiled:
        yield from deck.veil()
    yield from deck.play()
    yield from deck.measure_packets(start_ms)
    if not deck.running or not -_FAR_MS < deck.cursor_ms - start_ms < _SHORT_WAY_MS:
        raise ObsFailure(CANNOT_SEEK_SOUND)
    return Landing(min(deck.cursor_ms - 2 * head.step_ms, start_ms - head.step_ms), start_ms)
