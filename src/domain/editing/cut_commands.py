"""The ffmpeg arguments that carry out cut plans. Each list lacks only its output file."""

from collections.abc import Sequence

from scenewright.domain.editing.containers import Container
from scenewright.domain.editing.cuts import Cut
from scenewright.domain.editing.encoding import (
    GAPLESS,
    Selection,
    VideoEncoding,
    exactly,
    ratio,
)
from scenewright.domain.editing.joins import joining
from scenewright.domain.editing.media import Media, Stream, seeking
from scenewright.domain.editing.packets import Packet, PacketIndex
from scenewright.domain.timecode import decimal

_EDGE_QUALITY = {"h264": ("libx264", "ultrafast", "18"), "hevc": ("libx265", "veryfast", "17")}
"""The edges are short, so they spend bytes, not time, on their quality."""
_COARSE_TIMESCALE = 10_000
_JUST_BEFORE_SECONDS = 0.0002
_SOUND_RUN_UP_SECONDS = 0.5
_SHORT_PACKET_CODECS = ("aac", "mp3", "ac3", "eac3", "opus")
_COLOUR_OPTIONS = {
    "color_range": "-color_range",
    "color_space": "-colorspace",
    "color_transfer": "-color_trc",
    "color_primaries": "-color_primaries",
}


def _frames_filter(frames: Sequence[int], shift: int = 0) -> str:
    return f"trim=start_pts={frames[0] - shift}:end_pts={frames[-1] + 1 - shift}"


def decoding(index: PacketIndex, frames: Sequence[int]) -> list[str]:
    """Exactly these frames, unturned and at their own times."""
    seek = ["-noaccurate_seek", *seeking(index.seek_for(frames[0])), "-noautorotate"]
    return [
        *("-copyts", *index.media.input(*seek), "-map", f"0:{index.video.number}"),
        *("-vf", _frames_filter(frames)),
        *("-fps_mode", "passthrough", "-enc_time_base", ratio(index.video)),
    ]


def edge(index: PacketIndex, frames: Sequence[int]) -> list[str]:
    """Re-encodes a head or a tail so that it can stand next to copied frames."""
    video = index.video
    encoder, preset, quality = _EDGE_QUALITY[video.codec]
    # Matroska derives decoding times from the reordering depth, so it has to match.
    depth = video.report.get("has_b_frames", 0)
    settings = [f"bframes={3 if depth else 0}"]
    if video.codec == "h264":
        # A parameter set of its own cannot be mistaken for the source's. The head's profile is
        # announced for the whole file, and 8x8dct makes it High, which covers the copied frames.
        settings += ["sps-id=7", "8x8dct=1", *(["b-pyramid=none"] if depth == 1 else [])]
    else:
        settings += ["log-level=error", *(["b-pyramid=0"] if depth == 1 else [])]
    colours = [
        word
        for key, option in _COLOUR_OPTIONS.items()
        if video.report.get(key, "unknown") not in ("unknown", "reserved")
        for word in (option, video.report[key])
    ]
    return [
        *decoding(index, frames),
        *("-c:v", encoder, "-preset", preset, "-crf", quality),
        *(f"-{encoder[3:]}-params", ":".join(settings)),
        *("-pix_fmt", video.report["pix_fmt"], *colours, "-f", "mpegts"),
    ]


def from_keyframe(index: PacketIndex, key: Packet) -> list[str]:
    """Opens the file for a copy that begins at this keyframe. Goes with `-copypriorss 0`."""
    stamp = key.pts if index.media.is_indexed or key.dts is None else key.dts
    return index.media.input(*seeking(index.seconds(stamp) - _JUST_BEFORE_SECONDS))


def copied_frames(video: Stream, count: int, muxer: str) -> list[str]:
    """An output of `from_keyframe`, less the frames that lean on the group before."""
    filters = f"{video.codec}_mp4toannexb,noise=drop=lt(pts\\,startpts)"
    return [
        *("-map", f"0:{video.number}", "-c", "copy", "-copypriorss", "0"),
        *("-bsf:v", filters, "-frames:v", str(count), "-f", muxer),
    ]


def spliced_video(video: Stream, container: Container) -> list[str]:
    """Copies the parts, which are input 0."""
    words = ["-map", "0:v", "-c:v", "copy", "-bsf:v", "setts=pts=PTS:dts=max(DTS\\,PREV_OUTDTS+1)"]
    if container.muxer != "matroska" and video.time_base.denominator > _COARSE_TIMESCALE:
        words += ["-video_track_timescale", str(video.time_base.denominator)]
    return words


def copies_sound(cuts: Sequence[Cut], kept: Selection, container: Container) -> bool:
    """A copy is off by up to a packet at each edge, which must be short and must not add up."""
    return not kept.audio or (
        len(cuts) == 1
        and all(t.codec in _SHORT_PACKET_CODECS and container.accepts(t.codec) for t in kept.audio)
    )


def copied_sound(media: Media, cut: Cut, kept: Selection) -> tuple[list[str], list[str]]:
    """What opens the source as input 1, and what copies its tracks."""
    source = media.input(*seeking(cut.start), "-t", decimal(cut.seconds))
    maps = [word for track in kept.audio for word in ("-map", f"1:{track.number}")]
    return source, [*maps, "-c:a", "copy", "-copypriorss:a", "0"]


def decoded(
    media: Media, kept: Selection, encoding: VideoEncoding, cuts: Sequence[Cut]
) -> list[str]:
    """Cuts each range from an input of its own, joins them, and encodes the video."""
    inputs, pieces = [], []
    for number, cut in enumerate(cuts):
        entry = cut.start
        if kept.video:
            entry = cut.source.seek_for(cut.frames[0]) if cut.source else media.blind_entry(entry)
        inputs += media.input_from(cut.start, min(entry, cut.start - _SOUND_RUN_UP_SECONDS))
        pieces.append([f"[{number}:{s.number}]{_cutting(media, s, cut)}" for s in kept.timed])
    return [*inputs, *joining(pieces, kept, encoding)]


def _cutting(media: Media, stream: Stream, cut: Cut) -> str:
    times = "start=0" + (f":end={decimal(cut.seconds)}" if cut.is_bounded else "")
    if stream.kind == "audio":
        # Without frames to count, padding would hide that the input is cut short.
        return f"atrim={times},{GAPLESS}" + (f",{exactly(cut.seconds)}" if cut.frames else "")
    if not cut.frames:
        return f"trim={times}"
    return _frames_filter(cut.frames, round((media.origin + cut.start) / stream.time_base))
