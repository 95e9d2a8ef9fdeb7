"""Loudness plans: a plain gain where the peaks allow it, and a limiter only where they do not."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from scenewright.domain.errors import MediaFailure
from scenewright.domain.timecode import decimal

SAMPLE_RATE = 48_000
TOLERANCE_LU = 0.5
SILENCE_LUFS = -70.0
"""What EBU R128 reads for silence, and for any sound shorter than 0.4 s."""

_OVERSAMPLED = 4 * SAMPLE_RATE
_LIMITER_MARGIN_DB = 0.5
_RETRY_MARGIN_DB = 0.2
_READING_STEP_DB = 0.05
"""Meters round to 0.1, so a result keeps this far inside its limits."""
_LOWEST_LIMIT_DB = -24
_HIGHEST_STEP_DB = 12
_SUMMARY = re.compile(r"\[(?:ebur128@)?m(\d+) @ \w+\] Summary:")
_PEAK = re.compile(r"\[(?:astats@)?m(\d+) @ \w+\] Peak level dB: (-?[\d.]+|-inf)")
_READING = re.compile(r" +(I|Threshold|LRA): +(-?[\d.]+) ")


class Loudness(NamedTuple):
    lufs: float
    true_peak_db: float
    """Minus infinity for digital silence."""
    range_lu: float = 0.0
    threshold: float = SILENCE_LUFS

    @property
    def silent(self) -> bool:
        """Or too short to measure."""
        return self.lufs <= SILENCE_LUFS


class Goal(NamedTuple):
    lufs: float
    ceiling_db: float


class Setting(NamedTuple):
    gain_db: float
    limit_db: float | None = None


def loudness_meter(number: int) -> str:
    return f"ebur128@m{number}=framelog=verbose"


def peak_meter(number: int) -> str:
    """The true peak as ebur128 takes it, at 192 kHz, but in single precision and much faster."""
    return (
        f"asetnsamples=16384:p=0,aresample={_OVERSAMPLED}:osf=fltp:tsf=fltp,"
        f"astats@m{number}=measure_perchannel=none:measure_overall=Peak_level"
    )


class MeterLog:
    """Picks the reports of numbered meters out of one ffmpeg's log, line by line."""

    def __init__(self) -> None:
        self.peaks: dict[int, float] = {}
        self._summaries: dict[int, dict[str, float]] = {}
        self._current: dict[str, float] | None = None

    def hear(self, line: str) -> None:
        if heading := _SUMMARY.match(line):
            # A graph that is set up twice reports twice; the later report counts.
            self._current = self._summaries[int(heading[1])] = {}
        elif peak := _PEAK.match(line):
            self.peaks[int(peak[1])] = float(peak[2])
        elif line.startswith("["):
            self._current = None
        elif self._current is not None and (reading := _READING.match(line)):
            self._current.setdefault(reading[1], float(reading[2]))

    def reading(self, number: int, peak_db: float | None) -> Loudness:
        summary = self._summaries.get(number, {})
        if peak_db is None or not math.isfinite(summary.get("I", math.nan)):
            raise MediaFailure("The loudness could not be measured: no sound decodes.")
        return Loudness(summary["I"], round(peak_db, 2), summary["LRA"], summary["Threshold"])


def first_setting(before: Loudness, goal: Goal) -> Setting:
    gain = goal.lufs - before.lufs
    if before.true_peak_db + gain + _READING_STEP_DB <= goal.ceiling_db:
        return Setting(gain)
    return Setting(gain, goal.ceiling_db - _LIMITER_MARGIN_DB)


def meets(after: Loudness, goal: Goal) -> bool:
    close = abs(after.lufs - goal.lufs) + _READING_STEP_DB <= TOLERANCE_LU + 1e-9
    return close and after.true_peak_db + _READING_STEP_DB <= goal.ceiling_db + 1e-9


def next_setting(tries: Sequence[tuple[Setting, Loudness]], goal: Goal) -> Setting:
    """Corrects the last try by what was measured in its encoded file."""
    setting, after = tries[-1]
    error = goal.lufs - after.lufs
    step = error
    if len(tries) > 1 and setting.limit_db is not None:
        # Under a limiter, a decibel of gain buys less than a decibel of loudness.
        earlier, heard = tries[-2]
        if abs(raised := setting.gain_db - earlier.gain_db) > 0.1:
            step /= min(1.0, max(0.25, (after.lufs - heard.lufs) / raised))
    gain = setting.gain_db + max(-_HIGHEST_STEP_DB, min(_HIGHEST_STEP_DB, step))
    excess = after.true_peak_db + _READING_STEP_DB - goal.ceiling_db
    if setting.limit_db is None:
        if excess + step <= 0:
            return Setting(gain)
        return Setting(gain, goal.ceiling_db - _LIMITER_MARGIN_DB)
    if excess <= 0:
        return Setting(gain, setting.limit_db)
    return Setting(gain, max(_LOWEST_LIMIT_DB, setting.limit_db - excess - _RETRY_MARGIN_DB))


def levelling(setting: Setting) -> list[str]:
    """At 48 kHz a limiter misses the peaks between samples by up to 4 dB, so it runs at 192."""
    filters = [f"volume={decimal(setting.gain_db)}dB"]
    if setting.limit_db is not None:
        limit = max(0.0625, 10 ** (setting.limit_db / 20))
        filters += [
            f"aresample={_OVERSAMPLED}",
            f"alimiter=limit={decimal(limit)}:level=false:latency=true",
        ]
    return [*filters, f"aresample={SAMPLE_RATE}"]
