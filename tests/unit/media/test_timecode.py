import pytest

from scenewright.domain.errors import InvalidArgument
from scenewright.domain.timecode import clock_text, decimal, to_seconds


@pytest.mark.parametrize(
    ("time", "seconds"),
    [
        *((12.5, 12.5), ("12.5", 12.5), (" 7 ", 7), (".5", 0.5), ("200ms", 0.2), ("3s", 3)),
        *(("1:30", 90), ("90:00", 5400), ("00:01:00", 60), ("1:02:03.25", 3723.25)),
    ],
)
def test_times_are_read_as_ffmpeg_reads_them(time: str | float, seconds: float) -> None:
    assert to_seconds(time) == seconds


@pytest.mark.parametrize(
    "time",
    ["", "-1", -1, "1:60", "1:75:00", "1:2:3:4", "1e3", "nan", "1 -i x", "9" * 400, "\u0663"],
)
def test_anything_else_is_refused_by_name(time: str | float) -> None:
    with pytest.raises(InvalidArgument, match=r"^start: "):
        to_seconds(time, "start")


def test_numbers_are_written_without_an_exponent() -> None:
    assert [decimal(n) for n in (1e-6, 100, 0, -1e-9, -2.5)] == [
        "0.000001",
        "100",
        "0",
        "0",
        "-2.5",
    ]


def test_clock_text_drops_what_is_zero() -> None:
    assert [clock_text(n) for n in (0, 10, 59.9996, 3723.25)] == [
        "0:00",
        "0:10",
        "1:00",
        "1:02:03.25",
    ]
