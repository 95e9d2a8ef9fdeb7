"""The ffmpeg tool beside its peers and beside ffmpeg by hand.

scenewright is called through a running MCP server, unless a row says CLI.
"""

import base64
import io
import json
import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

from mcp import Client, StdioServerParameters
from PIL import Image

from benchmarks.harness import Contender, compare, peer

SCENEWRIGHT = [sys.executable, "-m", "scenewright"]
CUT_START, CUT_END, RATE = 13, 73, 30
EDGE_FRAMES = 30
AAC = ["-c:a", "aac", "-b:a", "192k", "-aac_coder", "fast"]
FOR_BROWSERS = ["-c:v", "libx264", "-pix_fmt", "yuv420p", "-movflags", "+faststart"]


def execute(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout + done.stderr


def ffmpeg(*args):
    return execute("ffmpeg", "-hide_banner", "-nostdin", "-y", *args)


def frames_in(path):
    entries = ["-count_packets", "-show_entries", "stream=nb_read_packets", "-of", "csv=p=0"]
    return int(
        execute("ffprobe", "-v", "error", "-select_streams", "v", *entries, path).split(",")[0]
    )


def writing(path, run, check):
    """A contender that has to make `path` afresh, which `check` then reads."""
    return Contender(run, lambda _: check(path), lambda: path.unlink(missing_ok=True))


async def call(client, action, **arguments):
    given = {key: str(v) if isinstance(v, Path) else v for key, v in arguments.items()}
    result = await client.call_tool("ffmpeg", {"action": action, "wait": True, **given})
    assert not result.is_error, result.content[0].text
    return result


async def trimming(client, source, environment):
    """Quality is the PSNR of the first second, which every contender has to re-encode."""
    out, quality = source.with_name("cut.mp4"), {}
    wanted = (CUT_END - CUT_START) * RATE

    def check(name, path):
        assert frames_in(path) == wanted
        head = f"trim=end_frame={EDGE_FRAMES},setpts=N/{RATE}/TB"
        graph = f"[0:v]{head}[a];[1:v]{head}[b];[a][b]psnr"
        log = ffmpeg(
            "-i", path, "-ss", CUT_START, "-i", source, "-lavfi", graph, "-an", "-f", "null", "-"
        )
        quality[name] = float(re.search(r"average:(\S+)", log)[1])
        assert quality[name] > 40, "these are not the right frames"

    def contender(name, run):
        return writing(out, run, partial(check, name))

    span = {"start": CUT_START, "end": CUT_END}
    flags = [f"--{key}={value}" for key, value in {"input": source, "output": out, **span}.items()]
    cli = [*SCENEWRIGHT, "ffmpeg", "trim", *flags]
    smartcut = [peer("smartcut", "smartcut==1.7") / "smartcut", source, out, "--keep"]
    smart = {
        "smartcut 1.7": contender("smartcut", partial(execute, *smartcut, f"{CUT_START},{CUT_END}"))
    }
    by_hand = ["-ss", CUT_START, "-i", source, "-t", CUT_END - CUT_START, "-crf", 18, *FOR_BROWSERS]
    full = {
        "a full re-encode": contender("re-encode", partial(ffmpeg, *by_hand, "-c:a", "copy", out))
    }
    ours = contender("scenewright", partial(call, client, "trim", input=source, output=out, **span))
    from_shell = partial(subprocess.run, cli, env=environment, capture_output=True, check=True)

    work = "Exact 60 s `trim` of 720p H.264"
    await compare(work, ours, smart, rounds=5)
    await compare(f"{work}, CLI", contender("scenewright", from_shell), smart, rounds=5)
    await compare(work, ours, full, rounds=1, warm_up=False)
    assert quality["scenewright"] >= max(quality.values()), quality


async def levelling(client, folder):
    source = folder / "programme.wav"
    notes = "220*pow(2,floor(mod(t*2,7))/12)"
    voice = (
        f"0.04*(sin(2*PI*{notes}*t)+0.5*sin(6*PI*{notes}*t))*(1.2+0.4*sin(t/3))*exp(-3*mod(t,0.5))"
    )
    music = f"aevalsrc='{voice}':s=48000:d=60[a];anoisesrc=c=pink:a=0.02:d=60:seed=1[b];[a][b]amix"
    ffmpeg("-filter_complex", f"{music},aloop=9:2880000", "-ac", 2, source)
    normalize = peer("ffmpeg-normalize", "ffmpeg-normalize==1.43.*") / "ffmpeg-normalize"
    goal = "loudnorm=I=-16:TP=-1.5:LRA=11"

    def check(path):
        log = ffmpeg("-i", path, "-af", "ebur128=peak=true:framelog=verbose", "-f", "null", "-")
        lufs, peak = (float(re.findall(rf" {key}: +(\S+)", log)[-1]) for key in ("I", "Peak"))
        assert abs(lufs + 16) <= 0.5 and peak <= -1.5, (lufs, peak)

    def two_passes(out, codec):
        log = ffmpeg("-i", source, "-af", f"{goal}:print_format=json", "-f", "null", "-")
        heard = json.loads(log[log.rindex("{") : log.rindex("}") + 1])
        measured = ":".join(
            f"measured_{k}={heard[f'input_{k}']}" for k in ("i", "tp", "lra", "thresh")
        )
        second = f"{goal}:{measured}:offset={heard['target_offset']}:linear=true:print_format=json"
        log = ffmpeg("-i", source, "-af", second, "-ar", 48000, *codec, out)
        assert '"linear"' in log, "the filter fell back on its slower, dynamic mode"

    for name, out, codec in (("WAV", folder / "level.wav", []), ("AAC", folder / "level.m4a", AAC)):
        theirs = [normalize, source, "-o", out, "-t", -16, "-tp", -1.5, "-lrt", 11, "-ar", 48000]
        theirs += [*codec[:4], f"-e={' '.join(codec[4:])}"] if codec else []
        await compare(
            f"`loudnorm`, 10 min of stereo to {name}",
            writing(out, partial(call, client, "loudnorm", input=source, output=out), check),
            {
                "two passes of the filter": writing(out, partial(two_passes, out, codec), check),
                "ffmpeg-normalize 1.43": writing(out, partial(execute, *theirs), check),
            },
            rounds=1 if codec else 2,
            warm_up=False,
        )


async def contact_sheet(client, source):
    long = source.with_name("long.mp4")
    ffmpeg("-stream_loop", 19, "-i", source, "-c", "copy", long)
    times = [75 + 150 * place for place in range(12)]
    files = [source.with_name(f"frame{time}.jpg") for time in times]

    def check_picture(file):
        with Image.open(file) as picture:
            assert picture.width >= 384 and picture.entropy() > 4

    def check_sheet(result):
        shown = json.loads(result.content[0].text)["times"]
        assert all(abs(got - asked) <= 2 for got, asked in zip(shown, times, strict=True))
        check_picture(io.BytesIO(base64.b64decode(result.content[1].data)))

    async def by_calls():
        for time, file in zip(times, files, strict=True):
            await call(client, "thumbnail", input=long, output=file, time=time, size=[384, 216])

    def by_hand():
        for time, file in zip(times, files, strict=True):
            ffmpeg("-ss", time, "-i", long, "-frames:v", 1, "-s", "384x216", file)

    def one_by_one(run):
        return Contender(
            run,
            lambda _: [check_picture(file) for file in files],
            lambda: [file.unlink(missing_ok=True) for file in files],
        )

    await compare(
        "12-frame contact sheet of a 30 min file",
        Contender(partial(call, client, "thumbnail", input=long, count=12), check_sheet),
        {"12 `thumbnail` calls": one_by_one(by_calls), "12 ffmpeg runs": one_by_one(by_hand)},
        rounds=3,
    )
    long.unlink()


async def encoding(client, source):
    clip, logo, out = (source.with_name(name) for name in ("clip.mp4", "logo.png", "out.mp4"))
    ffmpeg("-i", source, "-frames:v", 16 * RATE, "-t", 16, "-c", "copy", clip)
    Image.new("RGBA", (400, 200), "#ff0000c0").save(logo)
    overlay = "[1:v]format=rgba,scale=192:96[logo];[0:v][logo]overlay=1068:604"
    jobs = {
        "convert": ({"crf": 26}, ["-crf", 26, "-c:a", "aac"], 16),
        "watermark": (
            {"watermark_path": logo},
            ["-i", logo, "-filter_complex", overlay, "-preset", "fast", "-crf", 22, "-c:a", "copy"],
            16,
        ),
        "speed": (
            {"speed_factor": 2},
            ["-vf", f"setpts=PTS/2,fps={RATE}", "-af", "atempo=2", *AAC],
            8,
        ),
    }

    def check(seconds, path):
        assert abs(frames_in(path) - seconds * RATE) <= 2

    for action, (arguments, options, seconds) in jobs.items():
        right = partial(check, seconds)
        by_hand = partial(ffmpeg, "-i", clip, *options, *FOR_BROWSERS, out)
        await compare(
            f"`{action}`, 16 s of 720p",
            writing(out, partial(call, client, action, input=clip, output=out, **arguments), right),
            {"the same command by hand": writing(out, by_hand, right)},
            rounds=3,
            warm_up=False,
        )


async def run(folder):
    folder = Path(folder)
    source = folder / "recording.mp4"
    picture, sound = f"testsrc2=1280x720:{RATE}:d=90", "sine=r=48000:d=90"
    as_obs_records = ["-preset", "veryfast", "-g", 2 * RATE, "-sc_threshold", 0, "-ac", 2]
    ffmpeg("-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", sound, *as_obs_records, source)
    environment = {"PATH": os.environ["PATH"], "OBS_MCP_CONFIG": str(folder / "no-config.toml")}
    server = StdioServerParameters(
        command=SCENEWRIGHT[0], args=[*SCENEWRIGHT[1:], "serve"], env=environment
    )
    async with Client(server) as client:
        await trimming(client, source, environment)
        await levelling(client, folder)
        await contact_sheet(client, source)
        await encoding(client, source)
