"""Audio levels from OBS's meters, and the fader setting that reaches a target."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from scenewright.domain.errors import Conflict
from scenewright.domain.scenes.model import decibels, multiplier

QUIET_DB = -60.0
"""Sound that never peaks above this counts as silence."""
CLIPPING_DB = -0.1
LOUDEST_FADER_DB = 26


class Reading(NamedTuple):
    """One meter report, as linear levels of the loudest channel, after filters."""

    rms: float
    peak: float
    peak_before_fader: float


class Levels(NamedTuple):
    rms_db: float
    """Of the moments with sound, so that pauses in speech do not lower it."""
    peak_db: float
    peak_before_fader_db: float


def levels_of(readings: Sequence[Reading]) -> Levels:
    heard = [each.rms for each in readings if each.peak_before_fader > multiplier(QUIET_DB)]
    rms = math.sqrt(sum(level * level for level in heard) / len(heard)) if heard else 0
    peak = max((each.peak for each in readings), default=0)
    before_fader = max((each.peak_before_fader for each in readings), default=0)
    return Levels(*(round(decibels(level), 1) for level in (rms, peak, before_fader)))


def fader_for(target: float, level: float, peak_db: float, unit: str) -> float:
    """In dB. `level` and `peak_db` are what the input gives with its fader at 0 dB."""
    if peak_db <= QUIET_DB or level <= -70:
        raise Conflict("It is silent, and raising silence would only raise noise.")
    fader_db = target - level
    highest_db = min(CLIPPING_DB - peak_db, LOUDEST_FADER_DB)
    if fader_db > highest_db:
        clips = highest_db < LOUDEST_FADER_DB
        cause = (
            f"would clip, at {peak_db + fader_db:+.1f} dB" if clips else "is past the fader's top"
        )
        reachable = math.floor((level + highest_db) * 10) / 10
        raise Conflict(f"{target:g} {unit} {cause}. The loudest target is {reachable:g} {unit}.")
    return fader_db
