import io
from pathlib import Path

import pytest
from PIL import Image

from scenewright.domain.errors import InvalidArgument
from tests.integration.media.studio import Studio

EVERY_FRAME = list(range(180))


def red_box(path: str) -> tuple[int, int, int, int] | None:
    with Image.open(path) as picture:
        red, green, _ = picture.convert("RGB").split()
        redness = bytes(
            255 * (r - g > 100) for r, g in zip(red.tobytes(), green.tobytes(), strict=True)
        )
        return Image.frombytes("L", picture.size, redness).getbbox()


async def test_matching_files_are_joined_by_copying(studio: Studio) -> None:
    talk = studio.clip("talk.mp4")

    result = await studio.ok("concat", input_paths=[talk, talk], output="all.mp4")

    assert result["method"] == "copy"
    assert studio.frames("all.mp4") == EVERY_FRAME * 2
    assert studio.beeps("all.mp4", 1) == pytest.approx([n + 0.5 for n in range(12)], abs=0.03)


async def test_differing_files_are_conformed_to_the_first(studio: Studio) -> None:
    paths = [studio.clip(name) for name in ("talk.mp4", "mute.mp4", "wide.mp4", "talk.wav")]

    result = await studio.ok("concat", input_paths=paths, output="all.mp4")

    assert (result["method"], studio.kinds("all.mp4")) == ("reencode", ["h264", "aac", "aac"])
    assert studio.frames("all.mp4")[:360] == EVERY_FRAME * 2
    letterboxed = studio.frames("all.mp4", crop="iw:8:0:18")[360:450]
    assert letterboxed == studio.frames(studio.clip("wide.mp4"))[:90]
    expected = [*range(6), *range(12, 24)]
    assert studio.beeps("all.mp4") == pytest.approx(expected, abs=0.15)


async def test_many_differing_files_stay_in_step(studio: Studio) -> None:
    for name, rate in (("a.mov", 48_000), ("b.mov", 32_000)):
        part = ("-ss", "0.8", "-t", "0.4", "-i", studio.clip("talk.mp4"))
        studio.build.run(*part, "-ar", rate, "-c:a", "pcm_s16le", name)

    await studio.ok("concat", input_paths=["a.mov", "b.mov"] * 9, output="all.mp4")

    assert studio.frames("all.mp4") == list(range(24, 36)) * 18
    assert studio.beeps("all.mp4") == pytest.approx([0.2 + 0.4 * n for n in range(18)], abs=0.012)
    stamps = studio.probe("all.mp4", "-select_streams", "v", "-show_packets")["packets"]
    times = sorted(float(packet["pts_time"]) for packet in stamps)
    assert times == pytest.approx([n / 30 for n in range(216)], abs=0.005)


async def test_a_join_does_not_bring_hidden_frames_back(studio: Studio) -> None:
    paths = [studio.clip("talk.mp4"), studio.clip("edit-list.mp4")]

    result = await studio.ok("concat", input_paths=paths, output="all.mp4")

    assert "hidden frames" in result["reason"]
    assert studio.frames("all.mp4") == [*EVERY_FRAME, *range(15, 180)]


@pytest.mark.parametrize("name", ["talk.wav", "talk.flac", "talk.mp3", "late.mkv", "talk.ts"])
async def test_a_join_keeps_time_in_other_formats(studio: Studio, name: str) -> None:
    await studio.ok("concat", input_paths=[studio.clip(name)] * 2, output=name)

    assert studio.beeps(name) == pytest.approx(list(range(12)), abs=0.08)


async def test_convert_applies_its_arguments_and_keeps_every_track(studio: Studio) -> None:
    result = await studio.ok(
        "convert",
        input=studio.clip("talk.mp4"),
        output="small.mkv",
        resolution="[48, 48]",
        fps=15,
        start="00:00:01",
        duration=2,
        crf=20,
        preset="ultrafast",
        audio_codec="flac",
        extra_args=["-vf", "negate", "-metadata", "title=a: b"],
    )

    report = studio.probe("small.mkv")
    assert studio.kinds("small.mkv") == ["h264", "flac", "flac"]
    assert [report["streams"][0][key] for key in ("width", "r_frame_rate")] == [48, "15/1"]
    assert report["format"]["tags"]["title"] == "a: b"
    assert 4095 - studio.frames("small.mkv")[0] == 30
    assert result["output"]["duration"] == pytest.approx(2, abs=0.15)


@pytest.mark.parametrize("name", ["talk.ts", "talk.mkv"])
async def test_convert_starts_where_it_is_told_to(studio: Studio, name: str) -> None:
    await studio.ok("convert", input=studio.clip(name), output="a.mp4", start=2.49, duration=1)

    assert studio.frames("a.mp4")[:28] == list(range(75, 103))


async def test_a_default_output_plays_in_a_browser(studio: Studio) -> None:
    result = await studio.ok("convert", input=studio.clip("odd.mkv"), output="web.mp4")

    video, audio = studio.probe("web.mp4")["streams"]
    assert (video["pix_fmt"], video["width"], video["height"]) == ("yuv420p", 96, 64)
    assert (video["codec_name"], audio["codec_name"]) == ("h264", "aac")
    assert video["level"] <= 30
    data = Path("web.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    assert "97x65" in result["warnings"][0]


async def test_awkward_sources_need_no_extra_arguments(studio: Studio) -> None:
    surround = studio.make("a.ac3", "sine=d=0.5,aformat=channel_layouts=5.1(side)")
    short = {"input": studio.clip("mute.mp4"), "duration": 0.2}

    opus = await studio.ok("convert", input=surround, output="a.opus")
    odd = await studio.ok("convert", **short, output="a.mp4", extra_args=["-vf", "scale=51:33"])
    await studio.ok("convert", **short, output="a.webp")

    assert opus["output"]["streams"][0]["channels"] == 6
    assert odd["output"]["streams"][0]["width"] == 50
    with Image.open("a.webp") as animation:
        assert animation.n_frames == 6


async def test_a_variable_frame_rate_is_kept(studio: Studio) -> None:
    await studio.ok("convert", input=studio.clip("variable.mp4"), output="a.mp4")

    assert studio.frames("a.mp4") == [*range(60), *range(60, 180, 3)]


async def test_transparency_survives_in_webm(studio: Studio) -> None:
    studio.make("a.mov", "color=red@0.5:32x32:d=0.2,format=argb", "-c:v", "qtrle")

    await studio.ok("convert", input="a.mov", output="a.webm")
    await studio.ok("thumbnail", input="a.webm", output="a.png")

    with Image.open("a.png") as picture:
        assert picture.getchannel("A").getextrema() == pytest.approx((127, 127), abs=3)


async def test_subtitles_are_kept_or_reported(studio: Studio) -> None:
    Path("a.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello\n")
    mux = ["-i", studio.clip("talk.mp4"), "-i", "a.srt", "-map", "0", "-map", "1", "-c", "copy"]
    await studio.ok("run", args=[*mux, "a.mkv"])

    await studio.ok("convert", input="a.mkv", output="b.mp4", video_codec="copy")
    cut = await studio.ok("trim", input="a.mkv", output="c.mkv", start=1)

    assert studio.kinds("b.mp4") == ["h264", "aac", "aac", "mov_text"]
    assert cut["dropped"] == ["stream 3 (subtitle, subrip)"]


async def test_extracting_reports_a_track_that_does_not_fit(studio: Studio) -> None:
    talk = studio.clip("talk.mp4")

    first = await studio.ok("extract_audio", input=talk, output="a.mp3", audio_bitrate="64k")
    second = await studio.ok("extract_audio", input=talk, output="b.wav", track=2)
    await studio.ok("extract_audio", input=talk, output="c.m4a", audio_codec="copy")

    assert first["dropped"] == ["stream 2 (audio, aac)"]
    assert "dropped" not in second
    assert studio.beeps("b.wav")[0] == pytest.approx(0.5, abs=0.005)
    assert (studio.kinds("a.mp3"), studio.kinds("c.m4a")) == (["mp3"], ["aac", "aac"])
    assert "no audio" in await studio.error(
        "extract_audio", input=studio.clip("mute.mp4"), output="d.wav"
    )


@pytest.mark.parametrize(
    ("name", "position", "box"),
    [
        ("talk.mp4", "top-left", (4, 4, 52, 28)),
        ("talk.mp4", "bottom-right", (44, 36, 92, 60)),
        ("talk.mp4", "center", (24, 20, 72, 44)),
        ("rotated.mp4", "top-right", (28, 4, 60, 20)),
    ],
)
async def test_a_watermark_is_a_share_of_the_videos_width(
    studio: Studio, name: str, position: str, box: tuple[int, ...]
) -> None:
    Image.new("RGB", (400, 200), "red").save("logo.png")

    await studio.ok(
        "watermark",
        input=studio.clip(name),
        output="a.mp4",
        watermark_path="logo.png",
        position=position,
        margin=4,
        watermark_scale=0.5,
    )

    studio.build.run("-sseof", "-0.2", "-i", "a.mp4", "-frames:v", "1", "last.png")
    assert red_box("last.png") == pytest.approx(box, abs=1)
    assert studio.kinds("a.mp4") == ["h264", "aac", "aac"]


async def test_a_watermark_can_be_faint_and_animated(studio: Studio) -> None:
    studio.make("black.mp4", "color=black:64x64:d=1")
    studio.make("logo.gif", "color=white:16x16:d=0.2")

    result = await studio.ok(
        "watermark",
        input="black.mp4",
        output="a.mp4",
        watermark_path="logo.gif",
        position="center",
        watermark_scale=0.5,
        opacity=0.5,
    )

    reply = await studio.call("thumbnail", input="a.mp4", time=0.9)
    assert reply.picture
    assert Image.open(io.BytesIO(reply.picture.data)).convert("L").getpixel(
        (32, 32)
    ) == pytest.approx(128, abs=8)
    assert result["output"]["duration"] == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("factor", [0.4, 3])
async def test_speed_keeps_sound_and_picture_together(studio: Studio, factor: float) -> None:
    await studio.ok("speed", input=studio.clip("talk.mp4"), output="a.mp4", speed_factor=factor)

    frames = studio.frames("a.mp4")
    at_beeps = [frames[round(30 * beep)] for beep in studio.beeps("a.mp4", track=1)]
    assert at_beeps == pytest.approx([15, 45, 75, 105, 135, 165], abs=3)
    assert len(frames) == pytest.approx(180 / factor, abs=1)
    assert studio.pitch("a.mp4") == 1000


@pytest.mark.parametrize(
    ("name", "only", "kinds", "frames"),
    [
        ("mute.mp4", {}, ["h264"], 90),
        ("talk.wav", {}, ["aac"], None),
        ("talk.mp4", {"video_only": True}, ["h264"], 90),
        ("talk.mp4", {"audio_only": True}, ["h264", "aac", "aac"], 180),
    ],
)
async def test_speed_works_on_either_alone(
    studio: Studio, name: str, only: dict[str, bool], kinds: list[str], frames: int | None
) -> None:
    await studio.ok("speed", input=studio.clip(name), output="a.mp4", speed_factor=2, **only)

    assert studio.kinds("a.mp4") == kinds
    if frames:
        assert len(studio.frames("a.mp4")) == frames
    if "aac" in kinds:
        assert studio.beeps("a.mp4")[-1] == pytest.approx(2.5, abs=0.05)


@pytest.mark.parametrize(
    "smuggled",
    [
        {"video_codec": "libx264 -f tee"},
        {"audio_codec": "-i"},
        {"preset": "fast,dump-yuv=x"},
        {"video_bitrate": "1M;movie=x"},
        {"start": "1 -i x"},
        {"resolution": ["1,movie=x", 2]},
    ],
)
async def test_typed_arguments_cannot_carry_options(
    studio: Studio, smuggled: dict[str, object]
) -> None:
    with pytest.raises(InvalidArgument, match=next(iter(smuggled))):
        await studio.call("convert", input="a.mp4", output="b.mp4", **smuggled)


@pytest.mark.parametrize("name", ["part.mp4", "part.mkv"])
async def test_many_copied_joins_do_not_add_up_their_encoder_padding(
    studio: Studio, name: str
) -> None:
    studio.build.run("-ss", "0.8", "-t", "0.4", "-i", studio.clip("talk.mp4"), "-c:a", "aac", name)

    result = await studio.ok("concat", input_paths=[name] * 20, output="all.mp4")

    # Many players ignore the timestamps within a track, and play its samples back to back.
    samples = studio.build.run("-i", "all.mp4", "-ar", "8000", "-f", "s16le", "-")[0]
    assert len(samples) / 16_000 == pytest.approx(result["output"]["duration"], abs=0.05)
    assert (result["method"], studio.frames("all.mp4")) == ("copy", list(range(24, 36)) * 20)
    stamps = studio.probe("all.mp4", "-select_streams", "v", "-show_packets")["packets"]
    times = sorted(float(packet["pts_time"]) for packet in stamps)
    due = [time - times[0] for time in times[6::12]]
    assert studio.beeps("all.mp4") == pytest.approx(due, abs=0.025)
