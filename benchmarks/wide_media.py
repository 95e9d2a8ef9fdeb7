"""Every ffmpeg action, over MCP and from a shell, on short, long and large files."""

import os

from PIL import Image

from benchmarks.media import ffmpeg
from benchmarks.studio import installed, result_of
from benchmarks.wide import from_a_shell, print_table, times_of
from tests.integration.servers import mcp_client

FILES = {  # The picture's size, the seconds that are encoded, and how often they repeat.
    "10 s, 360p": ("640x360", 10, 1),
    "2 h, 360p": ("640x360", 10, 720),
    "4 s, 4K": ("3840x2160", 4, 1),
}


def make(folder, size, seconds, repeats):
    picture, sound = f"testsrc2=s={size}:r=30:d={seconds}", f"sine=d={seconds}"
    encoding = ["-preset", "veryfast", "-crf", "38", "-g", "30"]
    ffmpeg("-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", sound, *encoding, folder / "one.mp4")
    ffmpeg("-stream_loop", repeats - 1, "-i", folder / "one.mp4", "-c", "copy", folder / "in.mp4")
    return seconds * repeats


def tour(folder, length):
    """What must decode a whole file gets a 2 s cut from the middle, unless it says "all"."""
    source, cut = {"input": str(folder / "in.mp4")}, {"input": str(folder / "cut.mp4")}
    start = length / 2 - 0.9

    def to(name):
        return {"output": str(folder / name), "overwrite": True}

    copy = {
        "action": "trim",
        **source,
        **to("copy.mp4"),
        "start": start,
        "duration": 2,
        "copy": True,
    }
    return [
        ("version", {}),
        ("probe", source),
        ("thumbnail", source | {"time": start}),
        ("thumbnail, 12 frames", source | {"count": 12}),
        ("trim, 2 s", source | to("cut.mp4") | {"start": start, "duration": 2}),
        ("trim, all but the ends", source | to("most.mp4") | {"start": 0.5, "end": length - 0.5}),
        ("concat, all twice", to("twice.mp4") | {"input_paths": [source["input"]] * 2}),
        ("convert, 2 s", source | to("small.mp4") | {"start": start, "duration": 2}),
        ("extract_audio, all", source | to("sound.wav")),
        ("analyze, all for silences", source | {"find": ["silences"]}),
        ("loudnorm, 2 s", cut | to("level.mp4")),
        ("watermark, 2 s", cut | to("marked.mp4") | {"watermark_path": str(folder / "logo.png")}),
        ("speed, 2 s", cut | to("fast.mp4") | {"speed_factor": 2}),
        (
            "run, 2 s",
            {"args": ["-ss", str(start), "-t", "2", "-i", source["input"], "-f", "null", "-"]},
        ),
        ("batch, one copy", {"jobs": [copy]}),
    ]


async def run(folder):
    command = installed(folder)
    environment = os.environ | {"OBS_MCP_CONFIG": str(folder / "none.toml")}
    Image.new("RGB", (400, 400), "teal").save(folder / "logo.png")

    def arguments(row, given):
        return {"action": row.partition(",")[0], "wait": True, **given}

    columns = []
    async with mcp_client(environment, command) as client:
        for shape in FILES.values():
            calls = tour(folder, make(folder, *shape))
            ways = (
                lambda row, given: result_of(client, "ffmpeg", **arguments(row, given)),
                lambda row, given: from_a_shell(
                    command, environment, folder, "ffmpeg", arguments(row, given)
                ),
            )
            columns.append([await times_of(way, calls, 1) for way in ways])
    print_table(FILES, columns)
