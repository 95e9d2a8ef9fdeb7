"""Whether a run did its work, and if not, why. An exit code of 0 is not proof."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from scenewright.domain.editing.media import Media

NOTHING_WRITTEN = "ffmpeg wrote nothing: no frame or sound lies in what was asked for."

_ADDRESS = re.compile(r"\[([^\]]*?) @ \w+\] ")
_NOISE = re.compile(
    r"Conversion failed|Last message repeated|Terminating thread|Task finished"
    r"|Nothing was written|Error initializing output stream"
)
_LOST_WRITE = re.compile(r"Error (writing trailer|closing file|muxing a packet)|av_interleaved")
_DISK_FULL = "No space left on device|Disk quota exceeded"
_TOO_LARGE = "File too large"
_KNOWN_CAUSES = {
    _DISK_FULL: "The disk is full.",
    _TOO_LARGE: "The output is larger than its disk allows a file to be.",
    r"moov atom not found": (
        "The file has no MP4 index: it is cut short, still being recorded, or not an MP4."
    ),
    r"Non full-range YUV.*received no packets": NOTHING_WRITTEN,  # 7.1, a JPEG with no frame
    r"not on whitelist": "The file is not media: playlists, text and raw data are not opened.",
}
_LONGEST_CAUSE = 400
_SLACK_SECONDS = 0.5


class Expected(NamedTuple):
    """What an output has to hold. None is not checked."""

    video: bool | None = None
    audio_tracks: int | None = None
    seconds: float | None = None


def cause_of(errors: Sequence[str]) -> str | None:
    """One line from ffmpeg's error messages: the first tends to say why, the last where."""
    for sign, cause in _KNOWN_CAUSES.items():
        if re.search(sign, " ".join(errors)):
            return cause
    lines = [_ADDRESS.sub(r"\1: ", line).strip() for line in errors if not _NOISE.search(line)]
    lines = lines or [_ADDRESS.sub("", line) for line in errors[:1]]
    telling = dict.fromkeys(line[:_LONGEST_CAUSE].rstrip(".") for line in lines[:1] + lines[-1:])
    return "; ".join(telling) + "." if telling else None


def is_disk_trouble(errors: Sequence[str]) -> bool:
    return any(re.search(f"{_DISK_FULL}|{_TOO_LARGE}", line) for line in errors)


def lost_a_write(errors: Sequence[str]) -> bool:
    """ffmpeg 5.1 exits with 0 when the disk fills up while it finishes a file."""
    return any(_LOST_WRITE.search(line) for line in errors)


def shortfall(output: Media, expected: Expected) -> str | None:
    """How the output differs from what was asked for."""
    if not output.streams:
        return "it has no streams"
    if expected.video and output.video is None:
        return "it has no video"
    # ffmpeg can write an animated WebP, but before 8 it cannot read one.
    if output.video is not None and not output.video.width and output.video.codec != "webp":
        return "its video has no picture"
    if expected.audio_tracks not in (None, len(output.audio)):
        return f"it has {len(output.audio)} audio tracks instead of {expected.audio_tracks}"
    length = output.length_of(output.streams)
    if expected.seconds is not None and length is not None:
        frame = float(1 / output.video.frame_rate) if output.video else 0.0
        if length < expected.seconds - _SLACK_SECONDS - 2 * frame:
            return (
                f"it lasts {length:.2f} s instead of {expected.seconds:.2f} s, "
                "so the input is cut short or damaged (trim can save the part that is there)"
            )
    return None
