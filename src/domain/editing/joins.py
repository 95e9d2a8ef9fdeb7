"""Joining files: whether they can be copied end to end, and how to conform them if not."""

from collections.abc import Sequence
from typing import Any

from scenewright.domain.editing.containers import Container
from scenewright.domain.editing.encoding import (
    GAPLESS,
    Selection,
    VideoEncoding,
    is_lossless,
    track_tags,
)
from scenewright.domain.editing.media import Media, Stream
from scenewright.domain.errors import MediaFailure, quoted
from scenewright.domain.timecode import decimal

_MUST_MATCH = {
    "codec_name": "codec",
    "width": "size",
    "height": "size",
    "pix_fmt": "pixel format",
    "sample_aspect_ratio": "pixel shape",
    "sample_rate": "sample rate",
    "channels": "channel count",
    "channel_layout": "channel layout",
    "profile": "profile",
    "field_order": "interlacing",
    "color_range": "colour range",
    "color_space": "colour space",
    "color_transfer": "colour transfer",
    "time_base": "time base",
    "extradata_hash": "encoder settings",
}
_RAGGED_END_SECONDS = 0.25
_MOST_FILES_WITH_PADDING = 3
_FULL_QUALITY = ("-crf", "18", "-preset", "fast")
"""The caller asked for an edit, not for a smaller file."""


def obstacle_to_copying(
    files: Sequence[Media], kept: Selection, container: Container
) -> str | None:
    first = files[0]
    for stream in kept.timed:
        if not container.accepts(stream.codec):
            return f"this format cannot hold {stream.codec} as it is"
        if stream.codec == "flac":
            return "FLAC frames are numbered within their own file"
        if stream.rotation:
            return "the video is rotated"
    for media in files:
        if [s.kind for s in media.streams] != [s.kind for s in first.streams]:
            return f"{quoted(media.path)} has other streams than the first input"
        for stream in kept.timed:
            if difference := _difference(stream, media.streams[stream.number]):
                return f"{quoted(media.path)} differs from the first input in its {difference}"
        # A gap in copied sound is closed by many players, and all that follows is out of step.
        ends = [media.length_of([media.streams[s.number]]) for s in kept.audio]
        if any(end and (media.duration or 0) - end > _RAGGED_END_SECONDS for end in ends):
            return f"the sound of {quoted(media.path)} ends early"
    return None


def copied_sound_drifts(files: Sequence[Media], kept: Selection) -> bool:
    """Each copied join keeps up to 45 ms of a lossy encoder's padding, which players add up."""
    lossy = not all(is_lossless(track.codec) for track in kept.audio)
    return kept.video is not None and lossy and len(files) > _MOST_FILES_WITH_PADDING


def _difference(ours: Stream, theirs: Stream) -> str | None:
    def facts(stream: Stream) -> list[tuple[str, Any]]:
        stated = [(name, stream.report.get(key)) for key, name in _MUST_MATCH.items()]
        return [*stated, ("rotation", stream.rotation)]

    pairs = zip(facts(ours), facts(theirs), strict=True)
    return next((f"{ours.kind} {one[0]}" for one, other in pairs if one != other), None)


def conformed(kept: Selection, encoding: VideoEncoding, files: Sequence[Media]) -> list[str]:
    """Fits each picture into the first one's size, and fills missing sound with silence."""
    pieces = []
    for number, media in enumerate(files):
        seconds = media.length_of(media.streams) or media.duration
        if seconds is None:
            raise MediaFailure(
                f"{quoted(media.path)} has no stated length, so it cannot be joined. "
                "Convert it to a video file first."
            )
        chains = [_fitted(number, media, kept.video, seconds)] if kept.video else []
        for place, model in enumerate(kept.audio):
            layout = model.report.get("channel_layout", f"{model.channels}c")
            shape = f"aformat=sample_rates={model.sample_rate}:channel_layouts={layout}"
            if place >= len(media.audio):
                chains.append(
                    f"anullsrc=r={model.sample_rate},{shape},atrim=end={decimal(seconds)}"
                )
            else:
                # Padding would hide that a file is cut short; concat pads between files itself.
                chains.append(f"[{number}:{media.audio[place].number}]{GAPLESS},{shape}")
        pieces.append(chains)
    return [*(word for media in files for word in media.input()), *joining(pieces, kept, encoding)]


def canvas_of(video: Stream) -> tuple[int, int]:
    width, height = video.shown_size
    return max(2, width - width % 2), max(2, height - height % 2)


def _fitted(number: int, media: Media, model: Stream, seconds: float) -> str:
    width, height = canvas_of(model)
    if media.video is None:
        return f"color=black:s={width}x{height}:r={model.frame_rate}:d={decimal(seconds)},setsar=1"
    shown = media.video.shown_size
    factor = min(width / shown[0], height / shown[1])
    inner = [max(2, 2 * round(side * factor / 2)) for side in shown]
    return (
        f"[{number}:{media.video.number}]scale={min(inner[0], width)}:{min(inner[1], height)},"
        f"pad={width}:{height}:(ow-iw)/2:(oh-ih)/2,setsar=1"
    )


def joining(pieces: Sequence[Sequence[str]], kept: Selection, encoding: VideoEncoding) -> list[str]:
    """A graph, its maps and the video's codec. A piece has a filter chain for each kept stream."""
    count = len(kept.timed)
    chains = [
        f"{chain}[p{piece}_{place}]"
        for piece, row in enumerate(pieces)
        for place, chain in enumerate(row)
    ]
    labels = [f"[p0_{place}]" for place in range(count)]
    if len(pieces) > 1:
        labels = [f"[j{place}]" for place in range(count)]
        pads = "".join(f"[p{n}_{place}]" for n in range(len(pieces)) for place in range(count))
        shape = f"n={len(pieces)}:v={count - len(kept.audio)}:a={len(kept.audio)}"
        chains.append(f"{pads}concat={shape}{''.join(labels)}")
    if encoding.filters:
        chains.append(f"{labels[0]}{','.join(encoding.filters)}[v]")
        labels[0] = "[v]"
    maps = [word for label in labels for word in ("-map", label)]
    quality = _FULL_QUALITY if "libx264" in encoding.options else ()
    video = [*encoding.options, *quality]
    return ["-filter_complex", ";".join(chains), *maps, *video, *track_tags(kept.audio)]
