"""Cut plans: exactly which frames a range holds, and which of them can be copied.

A smart cut re-encodes the head, up to the first keyframe in the range, and the tail, from the
last one. The whole groups of pictures between them are copied.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from scenewright.domain.editing.containers import Container
from scenewright.domain.editing.media import Media, Span, Stream
from scenewright.domain.editing.packets import Packet, PacketIndex
from scenewright.domain.errors import MediaFailure, quoted
from scenewright.domain.timecode import decimal

_SNAP_SECONDS = 0.1
_MISSING_SECONDS = 0.5
_SPLICEABLE_PIXELS = ("yuv420p", "yuvj420p", "yuv420p10le")
_REWRAPPING_BYTES = 16
"""What a copied frame can gain on its way through MPEG-TS: a delimiter, longer start codes."""
_TIME_SLACK_SECONDS = 0.0021


class Cut(NamedTuple):
    start: float
    end: float
    """Both are moved onto frames where one is near, so that sound and picture match."""
    frames: list[int]
    source: PacketIndex | None = None
    held: bool = False
    """A frame stays on show across an edge, as in a recording of a still screen."""

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def is_bounded(self) -> bool:
        return math.isfinite(self.end)


class Splice(NamedTuple):
    head: list[int]
    middle: list[Packet]
    """In decoding order."""
    tail: list[int]


class Unspliceable(MediaFailure):
    """Why this cut has to be re-encoded in full."""


def plain_cut(media: Media, span: Span, streams: list[Stream]) -> Cut:
    """For sound, and for video whose frames carry no times."""
    length = media.length_of(streams)
    if length is not None and span.start >= length:
        raise MediaFailure(f"{decimal(span.start)} s is past the end of the streams to keep.")
    if length is None and span.end is not None and span.end >= (media.duration or math.inf):
        return Cut(span.start, math.inf, [])  # A guessed length is not one to pad the sound to.
    return Cut(span.start, min(span.end or math.inf, length or math.inf), [])


def frame_cut(index: PacketIndex, span: Span) -> Cut:
    """The frames that begin in [start, end)."""
    first = index.frames_before(span.start)
    after = len(index.frames) if span.end is None else index.frames_before(span.end)
    frames = index.frames[first:after]
    if not frames:
        raise MediaFailure(
            f"No frame begins in the range from {decimal(span.start)} s: it is shorter than "
            "a frame, or past the end of the video."
        )
    frame = float(1 / index.video.frame_rate)
    near = max(_SNAP_SECONDS, 1.5 * frame)
    start = index.seconds(frames[0])
    last_ends = index.seconds(frames[-1]) + frame
    if after < len(index.frames):
        end, wanted_end = index.seconds(index.frames[after]), span.end or 0.0
    else:  # The sound may go on after the last frame.
        length = index.media.length_of(index.media.streams) or last_ends
        end, wanted_end = last_ends, min(span.end or length, length)
        if index.damaged and wanted_end - end > _MISSING_SECONDS:
            raise MediaFailure(
                f"{quoted(index.media.path)} is cut short: its video stops at {end:.2f} s of "
                f"{length:.2f} s. Give an end before that to save the rest."
            )
    late, off = start - span.start > near, abs(end - wanted_end) > near
    return Cut(span.start if late else start, wanted_end if off else end, frames, index, late)


def require_spliceable(media: Media, video: Stream, container: Container) -> None:
    report = video.report
    obstacles = {
        f"{video.codec} cannot be spliced": video.codec not in ("h264", "hevc"),
        "only MP4, MOV and MKV can be spliced": not media.is_indexed
        or container.muxer not in ("mp4", "mov", "matroska"),
        "Apple's hvc1 flavour of HEVC cannot be spliced": report.get("codec_tag_string") == "hvc1",
        "the video is interlaced": report.get("field_order", "unknown")
        not in ("progressive", "unknown"),
        f"{report.get('pix_fmt')} pixels cannot be spliced": report.get("pix_fmt")
        not in _SPLICEABLE_PIXELS,
        "HDR metadata cannot be spliced": video.is_hdr,
        "this format may lose the rotation": video.rotation and not container.keeps_rotation,
    }
    for reason, applies in obstacles.items():
        if applies:
            raise Unspliceable(reason)


def splice_of(cut: Cut) -> Splice:
    """With fewer than two keyframes in the range, all of it is head."""
    index, frames = cut.source, cut.frames
    if index is None:
        raise Unspliceable("the frames carry no times")
    if cut.held:
        raise Unspliceable("no frame begins near the start")
    packets = index.packets
    following = bisect_right(index.frames, frames[-1])
    limit = index.frames[min(following, len(index.frames) - 1)]
    bounds = [place for place in index.keys if frames[0] <= packets[place].pts <= limit]
    if bounds and limit == frames[-1] and all(p.shown for p in packets[bounds[-1] :]):
        bounds.append(len(packets))  # The end of the file closes a group as a keyframe does.
    if len(bounds) < 2:
        return Splice(frames, [], [])
    opening = packets[bounds[0]]
    run = packets[bounds[0] : bounds[-1]]
    middle = [packet for packet in run if packet.pts >= opening.pts]
    if len(middle) < len(run) and index.video.codec == "h264":
        raise Unspliceable("the H.264 video has open groups of pictures")
    begin = bisect_left(frames, opening.pts)
    if sorted(packet.pts for packet in middle) != frames[begin : begin + len(middle)]:
        raise Unspliceable("the frames are stored in an unusual order")
    return Splice(frames[:begin], middle, frames[begin + len(middle) :])


def starts_afresh(annex_b: bytes) -> bool:
    """Whether this H.264 frame is an IDR. Other keyframes lean on what came before them."""
    kinds = (unit[1][0] & 0x1F for unit in re.finditer(rb"\0\0\x01(.)", annex_b, re.DOTALL))
    return next((kind for kind in kinds if kind in (1, 5)), None) == 5


def require_faithful(written: PacketIndex, cuts: Sequence[Cut], splices: Sequence[Splice]) -> None:
    """Every frame is there at its time, none is hidden, and the copied ones are the right ones."""
    wanted = sum(len(cut.frames) for cut in cuts)
    if not len(written.packets) == len(written.frames) == wanted:
        raise Unspliceable(f"splicing gave {len(written.frames)} of {wanted} frames")
    place, offset = 0, written.seconds(written.frames[0])
    for cut, splice in zip(cuts, splices, strict=True):
        assert cut.source
        copies = written.packets[place + len(splice.head) : place + len(cut.frames)]
        for source, copy in zip(splice.middle, copies, strict=False):
            if not source.key and abs(copy.size - source.size) > _REWRAPPING_BYTES:
                raise Unspliceable("splicing copied the wrong frames")
        for pts, copied in zip(
            cut.frames, written.frames[place : place + len(cut.frames)], strict=True
        ):
            due = offset + cut.source.seconds(pts) - cut.start
            if abs(written.seconds(copied) - due) > _TIME_SLACK_SECONDS:
                raise Unspliceable("splicing moved frames in time")
        place, offset = place + len(cut.frames), offset + cut.seconds
