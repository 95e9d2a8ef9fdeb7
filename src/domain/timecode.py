"""Times as people and ffmpeg write them."""

import re

from scenewright.domain.errors import InvalidArgument, quoted

LONGEST_SECONDS = 1000 * 3600

_CLOCK = re.compile(r"(?:(\d{1,4}):(?=[0-5]?\d:))?(\d{1,5}):([0-5]?\d(?:\.\d*)?)", re.ASCII)
_PLAIN = re.compile(r"(\d+\.?\d*|\.\d+)(s|ms|us)?", re.ASCII)
_PER_SECOND = {None: 1, "s": 1, "ms": 1e3, "us": 1e6}


def to_seconds(time: str | float, name: str = "time") -> float:
    """Reads 12.5, "12.5", "1:30", "00:01:30.5" and "200ms". `name` is for the error."""
    if not isinstance(time, str):
        seconds = float(time)
    elif clock := _CLOCK.fullmatch(time.strip()):
        seconds = int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3])
    elif plain := _PLAIN.fullmatch(time.strip()):
        seconds = float(plain[1]) / _PER_SECOND[plain[2]]
    else:
        raise InvalidArgument(
            f'{name}: {quoted(time)} is not a time. Write seconds (12.5) or a clock ("01:30.5").'
        )
    if not 0 <= seconds <= LONGEST_SECONDS:
        raise InvalidArgument(f"{name}: must be between 0 and {LONGEST_SECONDS} seconds.")
    return seconds


def decimal(number: float) -> str:
    """To the millionth and never with an exponent, which ffmpeg's time options reject."""
    return f"{round(number, 6) + 0.0:.6f}".rstrip("0").rstrip(".")


def clock_text(seconds: float) -> str:
    """Such as 1:02:03.25 or 0:07."""
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    hours, minutes = divmod(minutes, 60)
    rest = f"{milliseconds / 1000:06.3f}".rstrip("0").rstrip(".")
    return f"{hours}:{minutes:02}:{rest}" if hours else f"{minutes}:{rest}"
