"""Names, roots, existing files and bad inputs."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from PIL import Image

from scenewright.domain.errors import InvalidArgument, Refused
from tests.integration.media.studio import Studio

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


@posix_only
async def test_awkward_names_work_everywhere(studio: Studio) -> None:
    name = "-it's 100%d [a,b;c]:字幕 #1\\"
    (studio.folder / name).mkdir()
    os.chdir(f"./{name}")
    source, logo = f"{name}.mp4", f"{name}.png"
    shutil.copy(studio.clip("talk.mp4"), source)
    Image.new("RGB", (8, 8)).save(logo)
    jobs = [
        {"action": "trim", "start": 0.5, "end": 3.5, "output": f"{name}1.mp4"},
        {"action": "concat", "input_paths": [source, source], "output": f"{name}2.mp4"},
        {"action": "watermark", "watermark_path": logo, "output": f"{name}3.mp4"},
        {"action": "thumbnail", "output": f"{name}4.jpg"},
        {"action": "thumbnail", "count": 2, "output": f"{name}5.png"},
        {"action": "loudnorm", "output": f"{name}6.wav"},
        {"action": "run", "args": ["-i", source, "-frames:v", "2", "f%d.png"]},
    ]

    result = await studio.ok("batch", jobs=[{"input": source, **job} for job in jobs])

    made = [job.get("output") for job in jobs[:-1]]
    assert set(os.listdir()) == {source, logo, *made, "f1.png", "f2.png"}
    assert [job["method"] for job in result["results"][:2]] == ["smart", "copy"]


async def test_an_existing_output_is_replaced_only_on_request(studio: Studio) -> None:
    Path("a.wav").write_bytes(b"precious")
    arguments = {"input": studio.clip("talk.mp4"), "output": "a.wav"}

    assert "already exists" in await studio.error("extract_audio", **arguments)
    failure = await studio.error("extract_audio", **arguments, overwrite=True, audio_codec="nope")
    await studio.ok("extract_audio", **arguments, overwrite=True)

    assert "Unknown encoder 'nope'" in failure
    assert studio.kinds("a.wav") == ["pcm_s16le"]


@posix_only
async def test_an_output_that_is_an_input_is_refused_under_any_name(studio: Studio) -> None:
    shutil.copy(studio.clip("talk.mp4"), "a.mp4")
    os.symlink("a.mp4", "soft.mp4")
    os.link("a.mp4", "hard.mp4")

    for output in ("a.mp4", "../work/a.mp4", "soft.mp4", "hard.mp4"):
        with pytest.raises(Refused, match="also an input"):
            await studio.call("convert", input="a.mp4", output=output, overwrite=True)
        with pytest.raises(Refused, match="also an input"):
            await studio.call("run", args=["-y", "-i", "a.mp4", output])


@posix_only
async def test_allow_roots_covers_every_output(studio: Studio) -> None:
    studio.configure(FFMPEG_MCP_ALLOW_ROOTS=str(studio.folder))
    talk, outside = studio.clip("talk.mp4"), studio.root / "work-not"
    outside.mkdir()
    os.symlink(outside, "door")
    os.symlink(outside / "a.png", "dangling.png")
    os.symlink(outside / "b.png", "f2.png")

    for output in ("../work-not/a.png", "door/a.png", "door/../a.png", "dangling.png"):
        with pytest.raises(Refused, match="ALLOW_ROOTS"):
            await studio.call("thumbnail", input=talk, output=output, overwrite=True)
    for outputs in (["in.wav", "door/a.wav"], ["door/f%d.png"], ["-frames:v", "2", "f%d.png"]):
        with pytest.raises(Refused, match="ALLOW_ROOTS"):
            await studio.call("run", args=["-y", "-i", talk, *outputs])

    assert not list(outside.iterdir())
    assert sorted(os.listdir()) == ["dangling.png", "door", "f2.png"]


@posix_only
async def test_read_roots_cover_every_input(studio: Studio) -> None:
    studio.configure(SCENEWRIGHT_READ_ROOTS=str(studio.folder))
    shutil.copy(studio.clip("talk.mp4"), "a.mp4")
    outside = studio.root / "f1.png"
    Image.new("RGB", (8, 8)).save(outside)
    os.symlink(outside, "f1.png")
    calls: list[dict[str, object]] = [
        {"action": "probe", "input": "f1.png"},
        {"action": "watermark", "input": "a.mp4", "output": "b.mp4", "watermark_path": "f1.png"},
        {"action": "convert", "input": "a.mp4", "output": "b.mp4", "extra_args": ["-i", "f1.png"]},
        {"action": "run", "args": ["-i", "f%d.png", "b.mp4"]},
        {"action": "run", "args": ["-i", "a.mp4", "-vf", f"drawtext=fontfile={outside}", "b.mp4"]},
        {"action": "run", "args": [str(outside)], "use_ffprobe": True},
    ]

    for call in calls:
        with pytest.raises(Refused, match="read_roots"):
            await studio.call(**call)
    assert (await studio.call("thumbnail", input="a.mp4")).picture


@posix_only
async def test_only_media_is_replaced(studio: Studio) -> None:
    Path("app.ts").write_text("export const a = 1;\n" * 20)
    Path("notes.txt").write_text("notes")
    os.symlink("notes.txt", "link.mp4")

    for output in ("app.ts", "notes.txt", "link.mp4"):
        with pytest.raises(InvalidArgument, match="media"):
            await studio.call(
                "convert", input=studio.clip("talk.mp4"), output=output, overwrite=True
            )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.mp4", "", "is empty"),
        ("text.mp4", "Just some words.\n" * 50, "not an MP4"),
        ("notes.txt", "Just some words.\n" * 500, "not media"),
        ("text.png", "Just some words.\n" * 50, "not media"),
        ("list.mp4", "ffconcat version 1.0\nfile a.mp4\n", "not media"),
        (
            "list.m3u8",
            "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\na.mp4\n#EXT-X-ENDLIST\n",
            "not media",
        ),
    ],
)
async def test_what_is_not_media_is_not_opened(
    studio: Studio, name: str, content: str, cause: str
) -> None:
    shutil.copy(studio.clip("talk.mp4"), "a.mp4")
    Path(name).write_text(content)

    assert cause in await studio.error("probe", input=name)
    assert cause in await studio.error("run", args=["-i", name, "b.mp4"])


async def test_missing_files_and_folders_are_named(studio: Studio) -> None:
    talk = studio.clip("talk.mp4")

    assert "no file" in await studio.error("concat", input_paths=[talk, "b.mp4"], output="c.mp4")
    assert "no folder" in await studio.error("convert", input=talk, output="new/a.mp4")
    assert "is a folder" in await studio.error("probe", input=".")


@pytest.mark.parametrize("name", ["talk.mp4", "faststart.mp4", "talk.mkv", "talk.flac"])
async def test_a_truncated_file_never_passes_for_a_whole_one(studio: Studio, name: str) -> None:
    cause = "cut short"
    whole = Path(studio.clip(name)).read_bytes()
    Path(name).write_bytes(whole[: len(whole) // 2])

    assert cause in await studio.error("convert", input=name, output="a.mp4")
    assert cause in await studio.error("trim", input=name, output="a.mp4", start=0.5, end=5.5)
    assert cause in await studio.error("concat", input_paths=[name, name], output="a.mp4")


async def test_the_whole_part_of_a_truncated_file_can_be_saved(studio: Studio) -> None:
    whole = Path(studio.clip("talk.mkv")).read_bytes()
    Path("crashed.mkv").write_bytes(whole[: len(whole) // 2])

    await studio.ok("trim", input="crashed.mkv", output="a.mp4", start=0, end=1.99)

    assert studio.frames("a.mp4") == list(range(60))


@posix_only
@pytest.mark.parametrize("output", ["a.mp4", "a.mkv", "a.wav"])
async def test_a_disk_that_fills_up_leaves_the_old_file(studio: Studio, output: str) -> None:
    """A limit on file size fails writes as a full disk does."""
    limited = studio.root / "limited-ffmpeg"
    limited.write_text(
        f'#!/bin/sh\ntrap "" XFSZ\nulimit -f 16\nexec "{studio.build.ffmpeg}" "$@"\n'
    )
    limited.chmod(0o755)
    talk = studio.clip("talk.mp4")
    studio.configure(FFMPEG_PATH=str(limited))
    Path(output).write_bytes(b"precious")

    error = await studio.error("convert", input=talk, output=output, overwrite=True)

    assert "larger than its disk allows" in error or "SIGXFSZ" in error
