import io
from pathlib import Path

import pytest
from PIL import Image

from tests.integration.media.studio import Studio


def number_on(picture: Image.Image, left: int = 0, top: int = 0) -> int:
    grey = picture.convert("L")
    levels = [grey.getpixel((left + 8 * bit + 4, top + 8)) for bit in range(12)]
    return sum((level > 128) << bit for bit, level in enumerate(levels))


async def test_probe_keeps_ffprobes_own_types(studio: Studio) -> None:
    result = await studio.ok("probe", input=studio.clip("rotated.mp4"), crf=3)

    video, audio, _ = result["streams"]
    assert result["format"]["filename"] == "file:" + studio.clip("rotated.mp4")
    assert float(result["format"]["duration"]) == pytest.approx(6, abs=0.03)
    assert (video["r_frame_rate"], video["nb_frames"], video["rotation"]) == ("30/1", "180", 90)
    assert (audio["sample_rate"], "width" in audio) == ("48000", False)
    assert (result["ok"], result["chapters"], result["ignored"]) == (True, [], ["crf"])


async def test_version_names_both_programs_or_the_missing_one(studio: Studio) -> None:
    found = await studio.ok("version")
    studio.configure(FFPROBE_PATH=str(studio.folder / "absent"))
    missing = await studio.call("version")

    assert found["ffmpeg"].startswith("ffmpeg version")
    assert found["ffprobe"].startswith("ffprobe version")
    assert missing.failed
    assert [missing.data[key] for key in ("ffprobe", "ffprobe_exit", "ffmpeg_exit")] == [
        None,
        None,
        0,
    ]
    assert "FFPROBE_PATH" in missing.data["error"]


@pytest.mark.parametrize(
    ("name", "time", "frame"),
    [
        ("talk.mp4", None, 30),
        ("talk.mp4", "00:02.5", 75),
        ("talk.mp4", 5.99, 179),
        ("talk.ts", 2.51, 75),
        ("late.mkv", 2.49, 75),
        ("talk.avi", 2.5, 75),
        ("still-screen.mp4", 2.5, 29),
    ],
)
async def test_a_thumbnail_shows_the_frame_at_its_time(
    studio: Studio, name: str, time: object, frame: int
) -> None:
    reply = await studio.call("thumbnail", input=studio.clip(name), output="a.jpg", time=time)

    assert reply.picture, reply.data
    with Image.open("a.jpg") as saved:
        assert number_on(saved) == number_on(Image.open(io.BytesIO(reply.picture.data))) == frame


@pytest.mark.parametrize("output", ["a.png", "a.webp", "a.gif"])
async def test_a_thumbnail_has_the_size_asked_for(studio: Studio, output: str) -> None:
    await studio.ok("thumbnail", input=studio.clip("rotated.mp4"), output=output, size=[32, -1])

    with Image.open(output) as saved:
        assert (saved.size, getattr(saved, "n_frames", 1)) == ((32, 48), 1)


@pytest.mark.parametrize("output", ["a.png", "a.jpg"])
async def test_a_thumbnail_past_the_end_is_an_error(studio: Studio, output: str) -> None:
    error = await studio.error("thumbnail", input=studio.clip("talk.mp4"), output=output, time=7)

    assert "past the end" in error


async def test_a_contact_sheet_shows_its_frames_in_order_and_writes_no_file(studio: Studio) -> None:
    reply = await studio.call("thumbnail", input=studio.clip("talk.mp4"), times=[5, 0, "0:02.5"])

    assert reply.picture
    sheet = Image.open(io.BytesIO(reply.picture.data))
    assert [number_on(sheet, *at) for at in ((4, 4), (104, 4), (4, 92))] == [150, 0, 75]
    assert sheet.convert("L").crop((4, 70, 100, 88)).getextrema()[1] > 150, "a label"
    assert reply.data["times"] == [5, 0, 2.5]
    assert not studio.contents()


@pytest.mark.parametrize("name", ["long.mp4", "long.mkv"])
async def test_a_sheet_of_a_long_file_is_labelled_with_its_true_times(
    studio: Studio, name: str
) -> None:
    slowed = ("-an", "-vf", "setpts=PTS*15", "-r", "2", "-g", "7", "-sc_threshold", "0")
    studio.build.run("-i", studio.clip("talk.mp4"), *slowed, name)
    frames = studio.frames(name)

    result = await studio.ok("thumbnail", input=name, output="sheet.png", count=4)

    with Image.open("sheet.png") as sheet:
        shown = [number_on(sheet, x, y) for y in (4, 92) for x in (4, 104)]
    assert shown == [frames[round(2 * time)] for time in result["times"]]
    assert result["times"] == pytest.approx([11.25, 33.75, 56.25, 78.75], abs=4)


async def test_a_picture_is_read_by_its_content_not_its_name(studio: Studio) -> None:
    Image.new("RGB", (30, 20), "blue").save("really-jpeg-%d.png", "JPEG")

    result = await studio.ok("probe", input="really-jpeg-%d.png")
    await studio.ok("thumbnail", input="really-jpeg-%d.png", output="a.bmp")

    assert result["streams"][0]["codec_name"] == "mjpeg"
    assert Path("a.bmp").read_bytes().startswith(b"BM")


async def test_analyze_finds_everything_in_the_files_own_time(studio: Studio) -> None:
    colours = "color=white:64x64:d=1[a];color=black:64x64:d=1[b];color=gray:64x64:d=2[c]"
    graph = (
        f"{colours};[a][b][c]concat=3[out0];aevalsrc='0.1*sin(6000*t)*between(t,1,2.5)':d=4[out1]"
    )
    source = studio.make("a.mov", graph, "-g", "25", "-sc_threshold", "0", "-c:a", "pcm_s16le")

    whole = await studio.ok("analyze", input=source)
    part = await studio.ok("analyze", input=source, start=1.52, find=["silences", "scenes"])

    assert whole["loudness"]["lufs"] == studio.loudness(source)[0]
    assert whole["silences"] == [[0, 1], [2.5, 4]]
    assert whole["sounds"] == [[1, 2.5]]
    assert (whole["black"], whole["scenes"], whole["keyframes"]) == ([[1, 2]], [1, 2], [0, 1, 2, 3])
    assert (part["sounds"], part["scenes"], "black" in part) == ([[1.52, 2.5]], [2], False)


async def test_analyze_listens_to_the_track_asked_for(studio: Studio) -> None:
    result = await studio.ok("analyze", input=studio.clip("talk.mp4"), find=["silences"], track=2)

    starts = [start for start, _ in result["sounds"]]
    assert starts[:3] == pytest.approx([0.5, 1.5, 2.5], abs=0.02)


async def test_long_findings_are_cut_short_and_counted(studio: Studio) -> None:
    source = studio.make("a.mp4", "color=s=32x32:r=30:d=10", "-g", "1")

    result = await studio.ok("analyze", input=source, find=["keyframes"])

    assert (len(result["keyframes"]), result["totals"]) == (200, {"keyframes": 300})
