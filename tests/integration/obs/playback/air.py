"""Clips that tell their own time, and reading that time back from what OBS put on air.

The picture is white, then the frame number as bars. The sound is a tone that rises steadily.
"""

import subprocess
import time
from array import array
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path

from tests.integration.raw_obs import Declined, wait_for

CANVAS = (192, 64)
FRAME_MS = 1000 / 30
_BARS = 12
_LOWEST_HZ, _HZ_PER_S = 1000, 400
_SAMPLE_RATE = 48_000
_WINDOW = 240
_AUDIBLE = 8000
_RECORDING = """\
[Output]
Mode=Advanced
[AdvOut]
RecEncoder=obs_x264
Track1Bitrate=320
"""


def record_faithfully(settings_folder):
    """Not OBS's lossless mode, which on a busy machine can refuse ever to start again."""
    profile = settings_folder / "basic" / "profiles" / "Sandbox" / "basic.ini"
    profile.write_text(profile.read_text() + _RECORDING)
    encoder = '{"rate_control": "CRF", "crf": 10, "preset": "ultrafast", "tune": "zerolatency"}'
    profile.with_name("recordEncoder.json").write_text(encoder)


def make_clip(path, *, seconds=12, keyframes_every=60, fps=30, sound="aac", options=""):
    """`fps=None` leaves the picture out, and `sound=None` the sound."""
    arguments, outputs = [], options.split()
    if fps:
        bars = "16+219*if(eq(X,0),1,mod(floor(N/pow(2,X-1)),2))"
        arguments += [
            f"color=size={_BARS}x2:rate={fps}:duration={seconds},format=yuv444p,"
            f"geq=lum='{bars}':cb=128:cr=128,"
            f"scale={CANVAS[0]}:{CANVAS[1]}:flags=neighbor,format=yuv420p"
        ]
        outputs += ["-c:v", "libx264", "-g", str(keyframes_every), "-sc_threshold", "0"]
    if sound:
        tone = f"0.8*sin(2*PI*({_LOWEST_HZ}+{_HZ_PER_S / 2}*t)*t)"
        arguments += [f"aevalsrc={tone}|{tone}:s={_SAMPLE_RATE}:d={seconds}"]
        outputs += ["-c:a", sound, "-b:a", "256k"]
    inputs = [word for graph in arguments for word in ("-f", "lavfi", "-i", graph)]
    subprocess.run(["ffmpeg", "-v", "error", *inputs, *outputs, path], check=True)
    return path


def frame_number(levels):
    """From the brightness of each bar. None for a blank picture."""
    white, *bits = (level > 110 for level in levels)
    return sum(bit << place for place, bit in enumerate(bits)) if white else None


def frame_shown(obs, scene="Main"):
    picture = obs.picture(scene)
    pixels = [picture.getpixel((16 * bar + 8, 32)) for bar in range(_BARS)]
    return frame_number([green * alpha / 255 for _, green, _, alpha in pixels])


def _decoded(path, options):
    command = ["ffmpeg", "-v", "error", "-i", path, *options.split(), "-"]
    return subprocess.run(command, check=True, capture_output=True).stdout


def _pitch(window):
    """None for silence, and for a window in which the tone starts, stops or jumps."""
    if min(max(window[:60]), max(window[-60:])) < _AUDIBLE:
        return None
    rises = [at + a / (a - b) for at, (a, b) in enumerate(pairwise(window)) if a < 0 <= b]
    periods = [b - a for a, b in pairwise(rises)]
    if not periods or max(periods) > 1.02 * min(periods):
        return None
    return _SAMPLE_RATE * len(periods) / sum(periods)


class Aired:
    def read(self, path, speed, rows):
        """`rows` is the number of clips that lie one above the other."""
        shrink = f"-vf scale={_BARS}:{rows}:flags=area -pix_fmt gray -fps_mode passthrough"
        pixels = _decoded(path, f"{shrink} -f rawvideo")
        numbers = [frame_number(pixels[at : at + _BARS]) for at in range(0, len(pixels), _BARS)]
        self.rows = [numbers[row::rows] for row in range(rows)]
        self.timeline = self.rows[0]
        self.frames = [frame for frame in self.timeline if frame is not None]
        samples = array("h", _decoded(path, f"-af pan=mono|c0=c0 -ar {_SAMPLE_RATE} -f s16le"))
        windows = (samples[at : at + _WINDOW] for at in range(0, len(samples), _WINDOW))
        self.peak = max(map(abs, samples))
        self.sound_ms = [
            (pitch * 100 / speed - _LOWEST_HZ) / _HZ_PER_S * 1000
            for pitch in map(_pitch, windows)
            if pitch
        ]
        """The time in the file of every 5 ms that was heard."""
        Path(path).unlink()


def _recording(obs):
    """OBS ignores a start that comes while it is still closing the last recording."""
    with suppress(Declined):
        obs("StartRecord")
    for _ in range(100):
        if obs("GetRecordStatus")["outputActive"]:
            return True
        time.sleep(0.01)
    return False


@contextmanager
def on_air(obs, speed=100, rows=1):
    """Records the program. What it yields is filled in afterwards."""
    aired = Aired()
    wait_for(lambda: _recording(obs), 30)
    time.sleep(0.1)
    try:
        yield aired
        time.sleep(0.3)
    finally:
        path = obs.record(False)
    aired.read(path, speed, rows)
