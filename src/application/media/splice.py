"""A smart cut: encode the edges, copy the middles, join them, and prove the result."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import accumulate, pairwise
from operator import attrgetter

from scenewright.application.media.index import inspect_frames
from scenewright.application.media.pieces import ON_TIME, opened_pieces
from scenewright.application.media.probe import major_version
from scenewright.application.media.work import ProgramFailure, Stage, Staged, Work, together
from scenewright.domain.editing import cut_commands
from scenewright.domain.editing.cuts import (
    Cut,
    Unspliceable,
    require_faithful,
    require_spliceable,
    splice_of,
    starts_afresh,
)
from scenewright.domain.editing.encoding import NO_VIDEO, Selection, audio_encoding, track_tags
from scenewright.domain.editing.media import Media
from scenewright.domain.editing.packets import Packet, PacketIndex
from scenewright.domain.editing.verdict import cause_of, is_disk_trouble
from scenewright.domain.errors import MediaFailure
from scenewright.domain.safety.ffmpeg.inputs import listing, opening_list

_FRAMES_PAST_A_JOIN = 24
_FRAME_HEADER_BYTES = 1 << 16
_FIRST_WITH_DISPLAY_ROTATION = 6


async def splice(
    staged: Staged, work: Work, media: Media, cuts: list[Cut], kept: Selection
) -> tuple[Media, int]:
    """The staged file and the number of frames copied. Raises `Unspliceable` on any doubt."""
    try:
        return await _splice(staged, work, media, cuts, kept)
    except ProgramFailure as failure:
        if failure.finished.exit_code is None or is_disk_trouble(failure.finished.errors):
            raise
        raise Unspliceable(str(failure)) from None
    except MediaFailure as failure:
        raise Unspliceable(str(failure)) from None


async def _splice(
    staged: Staged, work: Work, media: Media, cuts: list[Cut], kept: Selection
) -> tuple[Media, int]:
    video = media.require_video()
    require_spliceable(media, video, staged.container)
    # Hours of video are a million packets, too many to go through between two replies.
    splices = await asyncio.to_thread(lambda: [splice_of(cut) for cut in cuts])
    if not (copied := sum(len(plan.middle) for plan in splices)):
        raise Unspliceable("the range holds no whole group of pictures")
    entries: list[tuple[str, float | None]] = []
    steps: list[Callable[[], Awaitable[None]]] = []
    sizes = []
    for cut, plan in zip(cuts, splices, strict=True):
        assert cut.source
        parts = [part for part in (plan.head, plan.middle, plan.tail) if part]
        firsts = accumulate((len(part) for part in parts[:-1]), initial=0)
        times = [*(cut.source.seconds(cut.frames[first]) for first in firsts), cut.end]
        for part, (begins, ends) in zip(parts, pairwise(times), strict=True):
            path = os.path.join(staged.folder, f"{len(entries)}.ts")
            entries.append((path, ends - begins))
            sizes.append(len(part))
            if part is plan.middle:
                steps.append(partial(_copy, work, cut.source, plan.middle, path))
            else:
                frames = plan.head if part is plan.head else plan.tail
                steps.append(partial(_encode, work, cut.source, frames, path))
    await together(steps, work.cores + 1)

    list_path = os.path.join(staged.folder, "parts.txt")
    work.store.write(list_path, listing(entries))
    before, after = await _rotation_options(work, video.rotation)
    sources, sound = await _sound(staged, work, media, cuts, kept)
    command = [*before, *opening_list(list_path, {"mpegts"}), *sources]
    command += [*cut_commands.spliced_video(video, staged.container), *after, *sound]
    command += ["-map_metadata", "1", "-map_chapters", "-1", *staged.arguments]
    seconds = sum(cut.seconds for cut in cuts)
    await _quietly(work, command, Stage(seconds, 0.5))

    index = await inspect_frames(work, staged.path, kept.expecting(seconds if kept.audio else None))
    await asyncio.to_thread(require_faithful, index, cuts, splices)
    if index.video.display_matrix != video.display_matrix and video.rotation:
        raise Unspliceable("splicing lost the rotation")
    if video.codec == "hevc":
        joins = accumulate(sizes[:-1])
        checks = (partial(_decode_across, work, index, join) for join in joins)
        await together(checks, work.cores)
    return index.media, copied


async def _sound(
    staged: Staged, work: Work, media: Media, cuts: list[Cut], kept: Selection
) -> tuple[list[str], list[str]]:
    """The inputs that follow the video's parts, the source first, and the sound's options."""
    if cut_commands.copies_sound(cuts, kept, staged.container):
        return cut_commands.copied_sound(media, cuts[0], kept)
    command = partial(cut_commands.decoded, media, kept._replace(video=None), NO_VIDEO)
    pieces = await opened_pieces(work, staged, cuts, command, attrgetter("seconds"))
    encoding = [*audio_encoding(kept.audio, staged.container), *track_tags(kept.audio)]
    return [*media.input(), *pieces], ["-map", "2:a", *ON_TIME, *encoding]


async def _quietly(work: Work, args: list[str], stage: Stage | None = None) -> str:
    finished = await work.ffmpeg(args, stage)
    # A recording that was never closed is sound up to its end, and the frames are checked anyway.
    if cause := cause_of([line for line in finished.errors if "ended prematurely" not in line]):
        raise Unspliceable(f"ffmpeg reported: {cause}")
    return finished.stdout


async def _encode(work: Work, index: PacketIndex, frames: list[int], path: str) -> None:
    await _quietly(work, [*cut_commands.edge(index, frames), f"file:{path}"])


async def _copy(work: Work, index: PacketIndex, packets: list[Packet], path: str) -> None:
    video = index.video
    args = cut_commands.from_keyframe(index, packets[0])
    args += [*cut_commands.copied_frames(video, len(packets), "mpegts"), f"file:{path}"]
    if is_h264 := video.codec == "h264":
        args += [*cut_commands.copied_frames(video, 1, "h264"), f"file:{path}.h264"]
    await _quietly(work, args, Stage(float(len(packets) / video.frame_rate), 0, 0.5))
    if is_h264 and not starts_afresh(work.store.read(f"{path}.h264", _FRAME_HEADER_BYTES)):
        raise Unspliceable("the H.264 video has open groups of pictures")


async def _decode_across(work: Work, index: PacketIndex, join: int) -> None:
    """An HEVC keyframe need not reset the decoder, so only decoding shows that a join holds."""
    frames = index.frames[join - 1 : join + _FRAMES_PAST_A_JOIN]
    report = await _quietly(work, [*cut_commands.decoding(index, frames), "-f", "framecrc", "-"])
    if sum(not line.startswith("#") for line in report.splitlines()) != len(frames):
        raise Unspliceable("frames were lost at a join")


async def _rotation_options(work: Work, degrees: int) -> tuple[list[str], list[str]]:
    """For the parts' input and for the output. MPEG-TS does not carry a rotation."""
    if not degrees:
        return [], []
    version = await major_version(work.ports)
    if version is not None and version < _FIRST_WITH_DISPLAY_ROTATION:
        return [], ["-metadata:s:v", f"rotate={degrees}"]
    return ["-display_rotation", str(degrees)], []
