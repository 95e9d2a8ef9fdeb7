"""Looking at a video: one frame, or a contact sheet of several."""

import math
import os
from functools import partial
from typing import Annotated, NamedTuple

from scenewright.application.declaration import Param, Picture, declared
from scenewright.application.media.action import Overwrites, Reads, Time, media_action
from scenewright.application.media.index import index_of, keyframes_near
from scenewright.application.media.outcome import Outcome
from scenewright.application.media.work import ProgramFailure, Staged, Work, together
from scenewright.domain.editing.containers import container_of, extension_of, writing
from scenewright.domain.editing.encoding import check_size, sized
from scenewright.domain.editing.media import WHOLE, Media, Span
from scenewright.domain.editing.verdict import Expected
from scenewright.domain.errors import InvalidArgument, MediaFailure, quoted
from scenewright.domain.timecode import clock_text, decimal, to_seconds

MOST_TILES = 64

_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff", ".gif")
_PREVIEW_SIDE = 1280
_SHEET_SIDE = 1536
_MOST_SHEET_PIXELS = 64_000_000
_MOST_PREVIEW_BYTES = 64 << 20
_DECODERS_AT_ONCE = 6
_EARLY_SECONDS = 0.0005
_SNAP_FROM_SECONDS = 10
"""Frames further apart than this are taken from keyframes, which need no run-up to decode."""


@declared
class Thumbnail(Overwrites, Reads):
    """See the frame at time, or a labelled contact sheet (count or times). output is optional."""

    output: Annotated[str | None, Param("The file to write. Its extension picks the format.")] = (
        None
    )
    time: Annotated[Time | None, Param("Default 1 s.")] = None
    count: Annotated[
        int | None, Param("Evenly spread frames.", ge=1, le=MOST_TILES, obvious=True)
    ] = None
    times: Annotated[
        tuple[Time, ...] | None,
        Param("Frames for a sheet.", min_items=1, max_items=MOST_TILES, obvious=True),
    ] = None
    size: Annotated[
        tuple[int, ...] | None,
        Param("[w, h] of a frame; -1 keeps the aspect.", min_items=2, max_items=2),
    ] = None

    def check(self) -> None:
        if sum(choice is not None for choice in (self.time, self.count, self.times)) > 1:
            raise InvalidArgument("Give only one of time, count and times.")
        to_seconds(self.time or 0)
        for time in self.times or ():
            to_seconds(time, "times")
        check_size(self.size, "size")
        if self.output is not None and extension_of(self.output) not in _PICTURES:
            raise InvalidArgument(f"output: must end in one of {', '.join(_PICTURES)}.")

    def files(self) -> tuple[list[str], list[str]]:
        return [self.input], [self.output] if self.output else []


@declared
class Seen(Outcome):
    times: list[float]
    picture: Picture | None = None


class _Frame(NamedTuple):
    seconds: float
    seek: float
    is_key: bool = False


@media_action("thumbnail")
async def thumbnail(op: Thumbnail, work: Work) -> Seen:
    media = await work.source(op.input)
    staged = await work.stage(op.output, op.overwrite) if op.output else None
    preview = os.path.join(staged.folder if staged else await work.scratch(), "preview.jpg")
    if media.video is None and not op.count and not op.times:
        media.video = next((s for s in media.streams if s.kind == "cover"), None)
        media.is_still = True
    shape = media.require_video().shown_size
    size = sized(op.size, shape) if op.size else None
    frames = await _frames_for(op, work, media)
    if op.count or op.times:
        frames = await _sheet(work, media, frames, size, staged, preview)
    else:
        files = {preview: _fitted(size or shape, _PREVIEW_SIDE)}
        files |= {staged.path: size or shape} if staged else {}
        frames = await _grab(work, media, [(frames[0], files)])
    return Seen(
        output=await work.verify(staged, Expected(video=True)) if staged else None,
        times=[round(frame.seconds, 3) for frame in frames],
        picture=Picture(work.store.read(preview, _MOST_PREVIEW_BYTES), "image/jpeg"),
    )


async def _frames_for(op: Thumbnail, work: Work, media: Media) -> list[_Frame]:
    length = media.length_of([media.require_video()]) or media.duration
    if op.count:
        if not length:  # As in a recording that is still going on.
            index = await index_of(work, media, WHOLE)
            length = index.seconds(index.frames[-1]) if index.frames else None
        if not length:
            raise MediaFailure(f"{quoted(media.path)} does not state its length. Give times.")
        step = length / op.count
        times = [round(step * (place + 0.5), 3) for place in range(op.count)]
        if media.is_indexed and step >= _SNAP_FROM_SECONDS:
            keys = await keyframes_near(work, media, times)
            if len(keys) == len(times) and all(
                abs(key - time) < step / 2 for key, time in zip(keys, times, strict=True)
            ):
                return [_Frame(key, key, is_key=True) for key in keys]
    elif op.times or op.time is not None:
        times = [to_seconds(time) for time in op.times or [op.time or 0]]
    else:
        usual = 1.0 if length is None or length > 1 else length / 2
        times = [0.0 if media.is_still or media.is_bare else usual]
    for time in times:
        media.require_within(time)
    if media.is_indexed or not media.times_its_frames:
        return [_Frame(time, media.blind_entry(time)) for time in times]
    lookups = (partial(_looked_up, work, media, time) for time in times)
    return await together(lookups, work.cores)


async def _looked_up(work: Work, media: Media, seconds: float) -> _Frame:
    """The frame at this time, or an earlier one that is still on show then."""
    index = await index_of(work, media, Span(seconds, seconds))
    if not index.frames:
        return _Frame(seconds, media.blind_entry(seconds))
    place = index.frames_before(seconds)
    if place == len(index.frames):
        place -= 1
        end = index.seconds(index.frames[place]) + 2 / index.video.frame_rate
        if seconds > max(end, media.length_of([index.video]) or 0):
            raise MediaFailure(f"{decimal(seconds)} s is past the end of the video.")
    elif place and index.seconds(index.frames[place]) - seconds >= _near(media) - _EARLY_SECONDS:
        place -= 1
    pts = index.frames[place]
    return _Frame(index.seconds(pts), index.seek_for(pts))


def _near(media: Media) -> float:
    return max(0.25, 1.5 / media.require_video().frame_rate)


def _fitted(size: tuple[int, int], side: int) -> tuple[int, int]:
    factor = min(1.0, side / max(size))
    return max(1, round(size[0] * factor)), max(1, round(size[1] * factor))


_Grab = tuple[_Frame, dict[str, tuple[int, int]]]
"""A frame, and the files to save it in, each with its size."""


async def _grab(work: Work, media: Media, grabs: list[_Grab]) -> list[_Frame]:
    """Returns the frames that were taken."""

    def missing(files: dict[str, tuple[int, int]]) -> bool:
        return any(
            os.path.basename(path) not in work.store.names_in(os.path.dirname(path))
            for path in files
        )

    try:
        await work.ffmpeg(_grabbing(media, grabs))
        if not any(missing(files) for _, files in grabs):
            return [frame for frame, _ in grabs]
    except ProgramFailure as failure:
        # From 7.1, a JPEG encoder that gets no frame fails instead of writing nothing.
        if failure.finished.exit_code is None or media.is_still:
            raise
    grabs = [(await _looked_up(work, media, frame.seconds), files) for frame, files in grabs]
    await work.ffmpeg(_grabbing(media, grabs))
    for frame, files in grabs:
        if missing(files):
            raise MediaFailure(
                f"No frame decodes at {decimal(frame.seconds)} s: "
                f"{quoted(media.path)} ends before that, or is damaged."
            )
    return [frame for frame, _ in grabs]


def _grabbing(media: Media, grabs: list[_Grab]) -> list[str]:
    inputs: list[str] = []
    outputs: list[str] = []
    for number, (frame, files) in enumerate(grabs):
        options = ["-threads", "1"] if len(grabs) > 1 else []
        if frame.is_key:  # The seek lands on it or before, and only keyframes are decoded.
            options += ["-skip_frame", "nokey"]
        inputs += media.input_from(frame.seconds - _EARLY_SECONDS, frame.seek, *options)
        # If no frame begins soon, an earlier one is still on show, and has to be looked up.
        window = f"trim=start=0:end={decimal(_near(media))},"
        for path, (width, height) in files.items():
            container = container_of(path)
            outputs += ["-map", f"{number}:{media.require_video().number}"]
            outputs += ["-vf", f"{window}scale={width}:{height},setsar=1"]
            outputs += ["-fps_mode", "passthrough", "-threads", "1"]
            outputs += ["-q:v", "3"] if container.video == "mjpeg" else []
            outputs += writing(path, container, one_frame=True)
    return inputs + outputs


async def _sheet(
    work: Work,
    media: Media,
    frames: list[_Frame],
    size: tuple[int, int] | None,
    staged: Staged | None,
    preview: str,
) -> list[_Frame]:
    columns = math.ceil(math.sqrt(len(frames)))
    size = size or _fitted(media.require_video().shown_size, _SHEET_SIDE // columns)
    if size[0] * size[1] * len(frames) > _MOST_SHEET_PIXELS:
        raise InvalidArgument(f"size: a sheet holds at most {_MOST_SHEET_PIXELS:,} pixels.")
    tiles = [os.path.join(os.path.dirname(preview), f"{n}.bmp") for n in range(len(frames))]
    grabs = [(frame, {tile: size}) for frame, tile in zip(frames, tiles, strict=True)]
    cores = work.cores
    share = min(_DECODERS_AT_ONCE, math.ceil(len(grabs) / cores))
    groups = (grabs[first : first + share] for first in range(0, len(grabs), share))
    taken = await together((partial(_grab, work, media, group) for group in groups), cores)
    frames = [frame for group in taken for frame in group]
    labelled = [(tile, clock_text(f.seconds)) for tile, f in zip(tiles, frames, strict=True)]
    await work.ports.transcoder.draw_sheet(labelled, columns, preview, staged and staged.path)
    return frames
