"""Tiny clips whose every frame shows its own number, and ways to read results back by decoding.

Audio track 1 beeps at each whole second, and track 2 half a second later.
"""

import json
import random
import re
import subprocess
from array import array
from contextlib import AsyncExitStack
from itertools import pairwise
from pathlib import Path
from typing import Any

from scenewright.adapters.config import load_config
from scenewright.application.media.tool import FFMPEG
from scenewright.application.operation import Reply
from scenewright.entrypoints.wiring import Wiring

WIDTH, HEIGHT, FRAMES, RATE = 96, 64, 180, 30
_BITS = 12
_SAMPLE_RATE = 8000

_H264 = "-c:v libx264 -pix_fmt yuv420p -preset veryfast -g 30 -sc_threshold 0"
_HEVC = "-c:v libx265 -pix_fmt yuv420p -preset ultrafast -x265-params log-level=0:keyint=30"
_BOTH = "-map 0 -map 1 -map 2"
_SPARSE = "select='lt(n,60)+gte(n,60)*not(mod(n,3))' -fps_mode vfr"
_STILL = "select='lt(n,30)+gte(n,120)' -fps_mode vfr"
RECIPES = {
    "talk.mp4": f"{_BOTH} {_H264} -metadata:s:a:1 language=deu",
    "talk.mkv": f"{_BOTH} {_H264}",
    "talk.ts": f"{_BOTH} {_H264}",
    "talk.flv": f"-map 0 -map 1 {_H264}",
    "talk.mpg": "-map 0 -map 1 -c:v mpeg2video -q:v 3 -g 30",
    "talk.h264": f"-map 0 {_H264} -bf 0",
    "talk.avi": "-map 0 -map 1 -c:v mpeg4 -q:v 3 -g 30 -c:a pcm_s16le",
    "talk.webm": "-map 0 -map 1 -c:v libvpx-vp9 -pix_fmt yuv420p -deadline realtime -g 30",
    "pcm.mov": f"{_BOTH} {_H264} -c:a pcm_s16le",
    "fragments.mp4": f"{_BOTH} {_H264} -movflags frag_keyframe+empty_moov",
    "faststart.mp4": f"{_BOTH} {_H264} -movflags +faststart",
    "no-b-frames.mkv": f"{_BOTH} {_H264} -bf 0",
    "late.mkv": f"{_BOTH} {_H264} -output_ts_offset 7.3",
    "ntsc.mp4": f"-map 0 {_H264} -vf settb=1/30000,setpts=N*1001 -r 30000/1001",
    "variable.mp4": f"{_BOTH} {_H264} -vf {_SPARSE}",
    "still-screen.mp4": f"{_BOTH} {_H264} -vf {_STILL}",
    "open-gop.mp4": f"{_BOTH} {_H264} -x264-params open-gop=1:b-adapt=0",
    "hevc.mp4": f"{_BOTH} {_HEVC}:open-gop=0",
    "open-hevc.mkv": f"{_BOTH} {_HEVC}:open-gop=1",
    "mute.mp4": f"-map 0 {_H264}",
    "odd.mkv": "-map 0 -map 1 -vf scale=97:65 -c:v libx264 -preset ultrafast -pix_fmt yuv444p",
    "wide.mp4": f"-map 0 -map 1 -vf scale=192:64,setsar=1 -r 15 {_H264} -ar 22050 -ac 2",
    "talk.wav": "-map 1",
    "talk.mp3": "-map 1",
    "talk.flac": "-map 1",
}


def _numbered_frames() -> bytes:
    """Bars in the top half spell the number. Noise below gives each packet a size of its own."""
    noise, frames = random.Random(1), []
    for number in range(FRAMES):
        bars = b"".join(bytes([235 if number >> bit & 1 else 16]) * 8 for bit in range(_BITS))
        grain = noise.randbytes(noise.randrange(WIDTH * 4))
        frames.append(bars * (HEIGHT // 2) + grain.rjust(WIDTH * HEIGHT // 2, b"\x80"))
    return b"".join(frames)


def _beeps(at: float) -> list[str]:
    wave = f"0.3*sin(2*PI*1000*t)*lt(mod(t+1-{at},1),0.1)"
    return ["-f", "lavfi", "-i", f"aevalsrc='{wave}':s=48000:d={FRAMES / RATE}"]


class Build:
    def __init__(self, ffmpeg: str, ffprobe: str, folder: Path) -> None:
        self.ffmpeg, self.ffprobe, self._folder = ffmpeg, ffprobe, folder

    def run(self, *args: object, feed: bytes = b"", level: str = "error") -> tuple[bytes, str]:
        command = [self.ffmpeg, "-hide_banner", "-y", "-v", level, *map(str, args)]
        done = subprocess.run(command, input=feed, capture_output=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout, done.stderr.decode(errors="replace")

    def clip(self, name: str) -> str:
        path = self._folder / name
        if path.exists():
            return str(path)
        if name == "rotated.mp4":
            source = ["-i", self.clip("talk.mp4"), "-map", "0", "-c", "copy"]
            if b"-display_rotation" in self.run("-h", "full")[0]:
                self.run("-display_rotation", "90", *source, path)
            else:
                self.run(*source, "-metadata:s:v", "rotate=90", path)
        elif name == "edit-list.mp4":  # Starts at frame 15, with the frames before it hidden.
            self.run("-ss", "0.5", "-i", self.clip("talk.mp4"), "-map", "0", "-c", "copy", path)
        else:
            raw = f"-f rawvideo -pix_fmt gray -s {WIDTH}x{HEIGHT} -r {RATE} -i -".split()
            recipe = RECIPES[name].split()
            self.run(*raw, *_beeps(0), *_beeps(0.5), *recipe, path, feed=_numbered_frames())
        return str(path)


class Studio(AsyncExitStack):
    def __init__(self, build: Build, root: Path) -> None:
        super().__init__()
        self.build, self.clip = build, build.clip
        self.root, self.folder, self.temporary = root, root / "work", root / "temporary"
        self.folder.mkdir()
        self.temporary.mkdir()
        self.environment = {
            "OBS_MCP_CONFIG": str(root / "no-config.toml"),
            "FFMPEG_PATH": build.ffmpeg,
            "FFPROBE_PATH": build.ffprobe,
            "SCENEWRIGHT_STATE_DIR": str(root / "state"),
            "SCENEWRIGHT_CLIPS_DIR": str(root / "clips"),
        }
        self.configure()

    def configure(self, **variables: str) -> None:
        self.environment |= variables
        self.ports = Wiring(load_config(None, self.environment))
        self.push_async_exit(self.ports)

    async def call(self, action: str, **arguments: Any) -> Reply:
        return await FFMPEG.call({"action": action, **arguments}, self.ports)

    async def ok(self, action: str, **arguments: Any) -> dict[str, Any]:
        reply = await self.call(action, **arguments)
        assert not reply.failed, reply.data
        return reply.data

    async def error(self, action: str, **arguments: Any) -> str:
        """The cause of a failure, which must have changed nothing in the working folder."""
        before = self.contents()
        reply = await self.call(action, **arguments)
        assert reply.failed, reply.data
        assert reply.data.get("exit_code") != 0
        assert "\n" not in reply.data["error"]
        assert self.contents() == before
        return str(reply.data["error"])

    def contents(self) -> dict[str, bytes | None]:
        entries = self.folder.rglob("*")
        return {str(path): path.read_bytes() if path.is_file() else None for path in entries}

    def make(self, name: str, graph: str, *options: str) -> str:
        self.build.run("-f", "lavfi", "-i", graph, *options, f"file:{self.folder / name}")
        return name

    def _decode(self, path: str, *options: str, before: tuple[str, ...] = ()) -> bytes:
        data, complaints = self.build.run(*before, "-i", f"file:{path}", *options, "-")
        assert not complaints
        return data

    def frames(self, path: str, *before: str, crop: str = "iw:ih/4:0:0") -> list[int]:
        """The number on each frame, after a decode that must be clean."""
        read = f"crop={crop},scale={_BITS}:1:flags=area,format=gray"
        timing = ("-fps_mode", "passthrough", "-enc_time_base", "1/90000")
        options = ("-map", "0:v:0", "-vf", read, *timing, "-f", "rawvideo")
        data = self._decode(path, *options, before=before)
        rows = (data[at : at + _BITS] for at in range(0, len(data), _BITS))
        return [sum((level > 128) << bit for bit, level in enumerate(row)) for row in rows]

    def samples(self, path: str, track: int = 0) -> "array[int]":
        """On the file's clock, so that a late start shows as silence."""
        timed = f"aresample={_SAMPLE_RATE}:async=1:min_hard_comp=0.005:first_pts=0"
        options = ("-map", f"0:a:{track}", "-af", timed, "-ac", "1", "-f", "s16le")
        return array("h", self._decode(path, *options))

    def beeps(self, path: str, track: int = 0) -> list[float]:
        """When each beep begins, in seconds after the first frame, if there is video."""
        loud = [at for at, value in enumerate(self.samples(path, track)) if abs(value) > 2500]
        after = zip([-_SAMPLE_RATE, *loud], loud, strict=False)
        report = self.probe(path)
        origin = float(report["format"].get("start_time", 0))
        first = report["streams"][0]
        lead = float(first["start_time"]) - origin if first["codec_type"] == "video" else 0
        return [at / _SAMPLE_RATE - lead for last, at in after if at - last > _SAMPLE_RATE / 20]

    def pitch(self, path: str) -> float:
        """Of the beeps, in Hz."""
        wave = self.samples(path)
        rises = [at for at in range(1, len(wave)) if wave[at - 1] < 2500 <= wave[at]]
        periods = sorted(later - at for at, later in pairwise(rises))
        return _SAMPLE_RATE / periods[len(periods) // 2]

    def probe(self, path: str, *options: str) -> dict[str, Any]:
        command = [self.build.ffprobe, "-v", "error", "-show_format", "-show_streams", *options]
        done = subprocess.run([*command, "-of", "json", f"file:{path}"], capture_output=True)
        return dict(json.loads(done.stdout))

    def kinds(self, path: str) -> list[str]:
        return [stream["codec_name"] for stream in self.probe(path)["streams"]]

    def loudness(self, path: str, track: int = 0) -> tuple[float, float]:
        """LUFS and true peak."""
        meter = ("-map", f"0:a:{track}", "-af", "ebur128=peak=true:framelog=verbose")
        log = self.build.run("-i", path, *meter, "-f", "null", "-", level="info")[1]
        lufs, peak = (float(re.findall(rf" {key}: +(\S+)", log)[-1]) for key in ("I", "Peak"))
        return lufs, peak
