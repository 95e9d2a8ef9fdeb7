from pathlib import Path

import pytest

from scenewright.application.media.for_obs import cut_clip, frame_index, loudness_of
from scenewright.domain.errors import InvalidArgument
from tests.integration.media.studio import Studio


def near(times: list[float], slack: float = 0.025) -> object:
    return pytest.approx(times, abs=slack)


@pytest.mark.parametrize(
    ("name", "output", "method"),
    [
        ("talk.mp4", "cut.mp4", "smart"),
        ("talk.mp4", "cut.mkv", "smart"),
        ("talk.mkv", "cut.mp4", "smart"),
        ("no-b-frames.mkv", "cut.mkv", "smart"),
        ("late.mkv", "cut.mkv", "smart"),
        ("fragments.mp4", "cut.mp4", "smart"),
        ("pcm.mov", "cut.mov", "smart"),
        ("hevc.mp4", "cut.mp4", "smart"),
        ("open-hevc.mkv", "cut.mkv", "smart"),
        ("open-gop.mp4", "cut.mp4", "reencode"),
        ("talk.ts", "cut.mp4", "reencode"),
        ("talk.flv", "cut.mp4", "reencode"),
        ("talk.avi", "cut.mp4", "reencode"),
        ("talk.webm", "cut.webm", "reencode"),
    ],
)
async def test_a_cut_holds_exactly_its_frames_with_the_sound_in_step(
    studio: Studio, name: str, output: str, method: str
) -> None:
    source = studio.probe(studio.clip(name))
    lead = float(source["streams"][0]["start_time"]) - float(source["format"]["start_time"])
    beeps = studio.beeps(studio.clip(name))

    result = await studio.ok(
        "trim", input=studio.clip(name), output=output, start=1.2 + lead, end=4.7 + lead
    )

    assert (result["method"], "reason" in result) == (method, method == "reencode")
    assert studio.frames(output) == list(range(36, 141))
    assert studio.beeps(output) == near([beep - 1.2 for beep in beeps[2:5]], 0.008)
    assert len(result["output"]["streams"]) == len(source["streams"])


async def test_a_smart_cut_copies_the_middle_and_hides_nothing(studio: Studio) -> None:
    talk = studio.clip("talk.mp4")

    result = await studio.ok("trim", input=talk, output="cut.mp4", start="0:01.2", end="0:04.7")

    def pictures(path: str) -> list[str]:
        report = studio.build.run("-i", path, "-an", "-f", "framemd5", "-")[0].decode()
        return [line.split()[-1] for line in report.splitlines() if line[0] != "#"]

    assert (result["frames"], result["frames_copied"]) == (105, 60)
    assert pictures("cut.mp4")[24:84] == pictures(talk)[60:120]
    assert studio.frames("cut.mp4", "-ignore_editlist", "1") == list(range(36, 141))
    assert studio.beeps("cut.mp4", track=1) == near([0.3, 1.3, 2.3, 3.3])
    assert result["output"]["path"] == str(studio.folder / "cut.mp4")
    assert result["output"]["size"] == Path("cut.mp4").stat().st_size
    assert result["output"]["duration"] == pytest.approx(3.5, abs=0.03)


@pytest.mark.parametrize(
    ("name", "limits", "frames"),
    [
        ("talk.mp4", {"start": 0, "end": 2}, range(60)),
        ("talk.mkv", {"start": 0}, range(180)),
        ("talk.mp4", {"start": 2, "duration": 2}, range(60, 120)),
        ("talk.mp4", {"start": 3.51}, range(106, 180)),
        ("talk.mp4", {"start": 4.5, "end": 99, "duration": 1}, range(135, 180)),
        ("talk.mp4", {"start": 1.1, "end": 1.4}, range(33, 42)),
        ("talk.mp4", {"start": 1.1, "end": 1.11}, [33]),
        ("talk.mp4", {"start": "0:02.51", "end": "0:04.01", "copy": False}, range(76, 121)),
        ("talk.mpg", {"start": 2.5, "end": 3.5}, range(75, 105)),
        ("ntsc.mp4", {"start": 0.5, "end": 5}, range(15, 150)),
        ("edit-list.mp4", {"start": 0.1, "end": 4}, range(18, 135)),
        ("variable.mp4", {"start": 0.5, "end": 5.5}, [*range(15, 60), *range(60, 165, 3)]),
        (
            "variable.mp4",
            {"start": 1.9, "end": 2.5, "copy": False},
            [57, 58, 59, 60, 63, 66, 69, 72],
        ),
    ],
)
async def test_the_range_is_closed_at_its_start_and_open_at_its_end(
    studio: Studio, name: str, limits: dict[str, object], frames: range
) -> None:
    await studio.ok("trim", input=studio.clip(name), output="cut.mp4", **limits)

    assert studio.frames("cut.mp4") == list(frames)


async def test_a_cut_can_be_cut_again(studio: Studio) -> None:
    await studio.ok("trim", input=studio.clip("talk.mp4"), output="a.mp4", start=0.5, end=5.5)
    result = await studio.ok("trim", input="a.mp4", output="b.mp4", start=0.2, end=4.8)

    assert result["method"] == "smart"
    assert studio.frames("b.mp4") == list(range(21, 159))


async def test_a_range_before_the_sound_begins_gets_silence(studio: Studio) -> None:
    talk = studio.clip("talk.mp4")
    late = ("-itsoffset", "2", "-i", talk, "-map", "0:v", "-map", "1:a:0", "-c", "copy")
    studio.build.run("-i", talk, *late, "late-sound.mkv")

    for end in (0.8, 1.9):
        await studio.ok(
            "trim", input="late-sound.mkv", output="a.mp4", start=0, end=end, overwrite=True
        )

        assert studio.frames("a.mp4") == list(range(round(30 * end)))
        assert studio.beeps("a.mp4") == []


async def test_a_recording_that_was_never_closed_can_be_cut_and_seen(studio: Studio) -> None:
    live = studio.build.run("-i", studio.clip("talk.mp4"), "-c", "copy", "-f", "matroska", "-")[0]
    Path("live.mkv").write_bytes(live[: len(live) * 9 // 10])

    result = await studio.ok("trim", input="live.mkv", output="a.mp4", start=1.49)
    sheet = await studio.ok("thumbnail", input="live.mkv", count=2)
    heard = await studio.ok("analyze", input="live.mkv", find=["silences"])

    assert studio.frames("a.mp4")[:90] == list(range(45, 135))
    assert "ended prematurely" in result["warnings"][0]
    assert sheet["times"] == near([1.3, 4], 0.3)
    assert len(heard["sounds"]) >= 5


async def test_sound_is_kept_while_the_screen_stands_still(studio: Studio) -> None:
    source = studio.clip("still-screen.mp4")

    result = await studio.ok("trim", input=source, output="cut.mp4", start=1.5, end=4.5)

    assert (result["start"], result["end"]) == (1.5, 4.5)
    assert studio.frames("cut.mp4")[-15:] == list(range(120, 135))
    assert len(studio.beeps("cut.mp4")) == 3


@pytest.mark.parametrize("copy", [None, False])
async def test_ranges_are_joined_in_the_order_given(studio: Studio, copy: bool | None) -> None:
    ranges = [[3.7, 5.9], ["0:00.8", "0:01.2"], [1.9, 3.2]]

    result = await studio.ok(
        "trim", input=studio.clip("talk.mp4"), output="cut.mp4", ranges=ranges, copy=copy
    )

    assert result["method"] == ("smart" if copy is None else "reencode")
    assert studio.frames("cut.mp4") == [*range(111, 177), *range(24, 36), *range(57, 96)]
    assert studio.beeps("cut.mp4") == near([0.3, 1.3, 2.4, 2.7, 3.7], 0.008)
    assert studio.probe("cut.mp4")["streams"][2]["tags"]["language"] == "deu"


@pytest.mark.parametrize(
    ("name", "copy"),
    [("talk.mp4", None), ("talk.mp4", False), ("talk.webm", None), ("talk.wav", None)],
)
async def test_many_ranges_do_not_drift(studio: Studio, name: str, copy: bool | None) -> None:
    ranges = [[n % 4 + 0.8, n % 4 + 1.2] for n in range(9)] + [[0.8, 2.2]]
    lead = 0.01 if name == "talk.webm" else 0

    await studio.ok(
        "trim",
        input=studio.clip(name),
        output=name,
        copy=copy,
        ranges=[[start - lead, end - lead] for start, end in ranges],
    )

    assert studio.beeps(name) == near([0.2 + 0.4 * n for n in range(10)] + [4.8], 0.015)
    if name != "talk.wav":
        wanted = [n for start, end in ranges for n in range(round(30 * start), round(30 * end))]
        assert studio.frames(name) == wanted


@pytest.mark.parametrize("name", ["talk.mp4", "late.mkv", "talk.ts"])
async def test_a_plain_copy_says_where_it_really_starts(studio: Studio, name: str) -> None:
    result = await studio.ok(
        "trim", input=studio.clip(name), output="cut.mp4", start=2.5, end=4, copy=True
    )

    assert result["method"] == "copy"
    assert result["start"] == pytest.approx(2, abs=0.03)
    assert studio.frames("cut.mp4", "-ignore_editlist", "1")[:58] == list(range(60, 118))


async def test_a_rotated_video_stays_upright(studio: Studio) -> None:
    source = studio.clip("rotated.mp4")

    smart = await studio.ok("trim", input=source, output="a.mp4", start=0.5, end=4.5)
    turned = await studio.ok("trim", input=source, output="b.mkv", start=0.5, end=4.5)

    assert (smart["method"], smart["output"]["streams"][0]["rotation"]) == ("smart", 90)
    assert studio.frames("a.mp4", "-noautorotate") == list(range(15, 135))
    assert [turned["output"]["streams"][0][side] for side in ("width", "height")] == [64, 96]


@pytest.mark.parametrize("name", ["talk.wav", "talk.mp3", "talk.flac"])
async def test_sound_alone_is_cut_to_the_sample(studio: Studio, name: str) -> None:
    await studio.ok("trim", input=studio.clip(name), output=name, start=1.75, end=3.5)

    assert studio.beeps(name) == near([0.25, 1.25], 0.003)
    assert len(studio.samples(name)) == pytest.approx(14_000, abs=16)


@pytest.mark.parametrize("copy", [None, True, False])
async def test_a_start_past_the_end_is_an_error(studio: Studio, copy: bool | None) -> None:
    error = await studio.error(
        "trim", input=studio.clip("talk.mp4"), output="cut.mp4", start=60, copy=copy
    )

    assert "past the end" in error


async def test_a_stream_without_times_is_not_cut_by_guesswork(studio: Studio) -> None:
    error = await studio.error("trim", input=studio.clip("talk.h264"), output="a.mp4", start=2)

    assert "bare stream" in error


async def test_an_end_before_the_start_is_refused(studio: Studio) -> None:
    with pytest.raises(InvalidArgument, match="must end after its start"):
        await studio.call("trim", input="a.mp4", output="b.mp4", start="1:00", end=30)


async def test_a_clip_for_obs_is_reused_until_its_source_changes(studio: Studio) -> None:
    studio.configure(FFMPEG_MCP_ALLOW_ROOTS=str(studio.folder))
    source = Path("talk.mp4")
    source.write_bytes(Path(studio.clip("talk.mp4")).read_bytes())

    clip = await cut_clip("talk.mp4", 1200, 4700, studio.ports)
    made = Path(clip).stat().st_ino
    again = await cut_clip("talk.mp4", 1200, 4700, studio.ports)
    source.write_bytes(Path(studio.clip("mute.mp4")).read_bytes())
    changed = await cut_clip("talk.mp4", 1200, 4700, studio.ports)

    assert Path(clip).parent == studio.root / "clips"
    assert studio.frames(clip) == list(range(36, 141))
    assert (again, Path(again).stat().st_ino) == (clip, made)
    assert studio.kinds(changed) == ["h264"]


@pytest.mark.parametrize("name", ["talk.mp4", "late.mkv", "talk.ts"])
async def test_the_frame_index_counts_from_the_start_of_the_file(studio: Studio, name: str) -> None:
    index = await frame_index(studio.clip(name), 3500, studio.ports)

    assert index is not None
    assert index.keyframes_ms[-3:] == near([3000, 4000, 5000], 25)
    assert index.frame_ms == pytest.approx(1000 / 30)


async def test_obs_can_tell_silence_and_sound_alone(studio: Studio) -> None:
    silence = studio.make("silence.wav", "anullsrc=d=1")
    heard = await loudness_of(studio.clip("talk.mp4"), studio.ports)

    assert (await frame_index(silence, 0, studio.ports)).frame_ms is None
    assert (await loudness_of(silence, studio.ports)).silent
    lufs, peak = studio.loudness(studio.clip("talk.mp4"))
    on_both_sides = 3.01  # The clip is mono.
    assert (heard.lufs, heard.true_peak_db) == pytest.approx((lufs + on_both_sides, peak), abs=0.06)
