import json
import os
from pathlib import Path

import pytest
from PIL import Image

from scenewright.domain.errors import Refused
from tests.integration.media.studio import Studio


async def test_a_labelled_graph_with_maps_and_two_outputs(studio: Studio) -> None:
    graph = "[0:v] trim=end_frame=20, null [v]; [0:a:0][0:a:1]amix[a]"
    args = ["-i", studio.clip("talk.mp4"), "-filter_complex", graph]
    args += ["-map", "[v]", "-c:v", "libx264", "-x264-params", "keyint=5:bframes=0", "a.mp4"]
    args += ["-map", "[a]", "-c:a", "pcm_s16le", "a.wav"]

    result = await studio.ok("run", args=json.dumps(args))

    assert studio.frames("a.mp4") == list(range(20))
    assert len(studio.beeps("a.wav")) == 12
    assert [Path(output["path"]).name for output in result["outputs"]] == ["a.mp4", "a.wav"]
    assert ".scenewright" not in result["stderr"]


@pytest.mark.parametrize(
    "graph",
    [
        r"drawtext=text='Live\: 50\\% off, [now]; it\'\''s on':fontcolor=white:fontsize=9",
        r"drawtext=text=a\\\'b\\:c\,d:fontcolor=white:x=(w-tw)/2:enable='between(t,0,1)'",
        r"drawtext=text='%{pts\:hms} textfile=x':fontcolor=white",
        "scale=48:-2 , pad=iw+8:ih+8:4:4:color=red@0.5,h'fl'i\\p@x",
        "select='gt(n,3)*lt(n,9)',crop=w=iw/2:h=ih/2,format=yuv420p|gray",
    ],
)
async def test_a_graph_means_what_it_means_to_ffmpeg(studio: Studio, graph: str) -> None:
    args = ["-i", studio.clip("mute.mp4"), "-vf", graph, "-frames:v", "2", "-f", "md5", "-"]

    result = await studio.ok("run", args=args)

    assert result["stdout"] == studio.build.run(*args)[0].decode()


async def test_measuring_writes_nothing(studio: Studio) -> None:
    args = ["-i", studio.clip("talk.wav"), "-af", "volumedetect", "-f", "null", "-"]

    result = await studio.ok("run", args=args)

    assert "max_volume: -10.5 dB" in result["stderr"]
    assert (result["stdout"], "output" in result, studio.contents()) == ("", False, {})


async def test_only_dash_y_replaces_a_file(studio: Studio) -> None:
    Path("a.wav").write_bytes(b"precious")
    args = ["-i", studio.clip("talk.wav"), "a.wav"]

    assert "already exists" in await studio.error("run", args=args, overwrite=True)
    await studio.ok("run", args=[*args, "-y"])

    assert studio.kinds("a.wav") == ["pcm_s16le"]


@pytest.mark.parametrize("output", ["a.png", "a.jpg", "a.mp4", "a.mkv", "a.wav", "f%d.png"])
async def test_an_empty_output_is_an_error(studio: Studio, output: str) -> None:
    error = await studio.error("run", args=["-i", studio.clip("talk.mp4"), "-ss", "60", output])

    assert "wrote nothing" in error


async def test_numbered_pictures_go_out_and_come_back(studio: Studio) -> None:
    export = ["-i", studio.clip("talk.mp4"), "-frames:v", "3", "f%03d.png"]

    result = await studio.ok("run", args=export)
    await studio.ok("run", args=["-framerate", "5", "-i", "f%03d.png", "a.mp4"])
    os.remove("f001.png")

    assert result["output"]["files"] == 3
    assert studio.frames("a.mp4") == [0, 1, 2]
    assert "f002.png" in await studio.error("run", args=export)


async def test_a_picture_can_be_looped_over_generated_sound(studio: Studio) -> None:
    Image.new("RGB", (32, 32)).save("a.jpg")
    args = ["-loop", "1", "-i", "a.jpg", "-filter_complex", "sine[a]", "-map", "0", "-map", "[a]"]

    result = await studio.ok("run", args=[*args, "-t", "1", "a.mp4"])

    assert result["output"]["duration"] == pytest.approx(1, abs=0.05)


async def test_two_pass_logs_stay_private_and_go_after_the_second_pass(studio: Studio) -> None:
    common = ["-i", studio.clip("mute.mp4"), "-c:v", "libx264", "-b:v", "50k"]
    common += ["-passlogfile", str(studio.folder / "log")]

    await studio.ok("run", args=[*common, "-pass", "1", "-f", "mp4", "/dev/null"])
    await studio.ok("run", args=[*common, "-pass", "2", "a.mp4"])

    assert os.listdir() == ["a.mp4"]
    assert not list((studio.root / "state" / "passes").iterdir())
    assert studio.frames("a.mp4") == list(range(180))


async def test_ffprobe_takes_its_own_options(studio: Studio) -> None:
    options = ["-v", "error", "-select_streams", "v:0", "-count_frames"]
    entries = ["-show_entries", "stream=nb_read_frames", "-of", "default=nw=1:nk=1"]

    result = await studio.ok(
        "run", args=[*options, studio.clip("talk.mp4"), *entries], use_ffprobe=True
    )

    assert result["stdout"] == "180\n"


async def test_extra_args_can_add_an_input_but_not_an_output(studio: Studio) -> None:
    arguments = {"input": studio.clip("mute.mp4"), "output": "a.mp4"}
    dub = ["-i", studio.clip("talk.wav"), "-map", "0:v", "-map", "1:a", "-c:v", "copy"]

    with pytest.raises(Refused, match="second output"):
        await studio.call("convert", **arguments, extra_args=["b.mp4"])
    await studio.ok("convert", **arguments, extra_args=dub)

    assert studio.kinds("a.mp4") == ["h264", "aac"]


async def test_a_font_file_must_be_a_font(studio: Studio) -> None:
    Path("secret.ttf").write_text("password")
    args = ["-i", studio.clip("mute.mp4"), "-vf", "drawtext=fontfile=secret.ttf:text=a", "a.mp4"]

    with pytest.raises(Refused, match="not a font"):
        await studio.call("run", args=args)
