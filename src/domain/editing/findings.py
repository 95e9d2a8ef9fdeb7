"""What ffmpeg's detectors log, gathered in bounded size."""

import re
from typing import Generic, TypeVar

from scenewright.domain.editing.encoding import GAPLESS
from scenewright.domain.timecode import decimal

T = TypeVar("T")

MOST_LISTED = 200

_NUMBER = r"(-?[\d.]+(?:e[+-]?\d+)?)"
_SILENCE = re.compile(rf"\[\S*silencedetect\S* @ \w+\] silence_(start|end): {_NUMBER}")
_BLACK = re.compile(rf"\[\S*blackdetect\S* @ \w+\] black_start: ?{_NUMBER} black_end: ?{_NUMBER}")
_SCENE = re.compile(rf"\[\S*scdet\S* @ \w+\] lavfi.scd.score: \S+ lavfi.scd.time: {_NUMBER}")
_SAMPLES = re.compile(r"\[(?:astats@)?length @ \w+\] Number of samples: (\d+)")
_SHORTEST_SOUND_SECONDS = 0.05


def silence_detector(level_db: float, shortest: float) -> str:
    """It also counts the samples: the last stretch ends with the sound, not the file."""
    return (
        f"{GAPLESS},silencedetect=n={decimal(level_db)}dB:d={decimal(shortest)},"
        "asetnsamples=16384:p=0,"
        "astats@length=measure_perchannel=none:measure_overall=Number_of_samples"
    )


class Listing(Generic[T]):
    """Counts everything and keeps the first."""

    def __init__(self) -> None:
        self.count = 0
        self.items: list[T] = []

    def add(self, item: T) -> None:
        self.count += 1
        if self.count <= MOST_LISTED:
            self.items.append(item)


class DetectorLog:
    """Detectors count from the start of the analysed part; the findings, from that of the file."""

    def __init__(self, offset: float) -> None:
        self.silences: Listing[list[float]] = Listing()
        self.sounds: Listing[list[float]] = Listing()
        self.black: Listing[list[float]] = Listing()
        self.scenes: Listing[float] = Listing()
        self._offset = offset
        self._silent = False
        self._since = 0.0
        self._samples = 0

    def hear(self, line: str) -> None:
        if silence := _SILENCE.match(line):
            self._turn(silence[1] == "start", float(silence[2]))
        elif black := _BLACK.match(line):
            self.black.add([self._time(float(black[1])), self._time(float(black[2]))])
        elif scene := _SCENE.match(line):
            self.scenes.add(self._time(float(scene[1])))
        elif samples := _SAMPLES.match(line):
            self._samples = int(samples[1])

    def close(self, sample_rate: int) -> None:
        """Ends the last stretch of sound or silence."""
        self._turn(not self._silent, self._samples / sample_rate)

    def _turn(self, silent: bool, seconds: float) -> None:
        if silent != self._silent and seconds - self._since >= _SHORTEST_SOUND_SECONDS:
            ended = self.silences if self._silent else self.sounds
            ended.add([self._time(self._since), self._time(seconds)])
        self._silent, self._since = silent, max(0.0, seconds)

    def _time(self, seconds: float) -> float:
        return round(self._offset + max(0.0, seconds), 3)
