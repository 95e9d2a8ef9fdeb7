"""Joining files end to end."""

import os
import re
from functools import partial
from typing import Annotated

from scenewright.application.declaration import Param, declared
from scenewright.application.media.action import Writes, media_action
from scenewright.application.media.index import index_of
from scenewright.application.media.outcome import Outcome
from scenewright.application.media.pieces import ON_TIME, encode_joined
from scenewright.application.media.work import Stage, Staged, Work, together
from scenewright.domain.editing.encoding import (
    NO_VIDEO,
    Selection,
    audio_encoding,
    select,
    video_encoding,
)
from scenewright.domain.editing.joins import (
    canvas_of,
    conformed,
    copied_sound_drifts,
    obstacle_to_copying,
)
from scenewright.domain.editing.media import WHOLE, Media
from scenewright.domain.errors import InvalidArgument, Refused, quoted
from scenewright.domain.safety.ffmpeg.inputs import listing, opening_list

MOST_INPUTS = 500

_VIDEO_OUT_OF_ORDER = re.compile(r"Non-monotonous DTS in output stream 0:0;|vost.*Non-monotonic")


@declared
class Concat(Writes):
    """Join input_paths; copied if they match, else conformed to the first."""

    input_paths: Annotated[
        tuple[str, ...],
        Param("The files, in order.", min_items=1, max_items=MOST_INPUTS, obvious=True),
    ]

    def check(self) -> None:
        for path in self.input_paths:
            if "\n" in path or "\r" in path:
                raise Refused(f"input_paths: {quoted(path)} holds a line break.")

    def files(self) -> tuple[list[str], list[str]]:
        return list(self.input_paths), [self.output]


@declared
class Joined(Outcome):
    method: str
    """copy or reencode."""
    reason: str | None = None
    """Why a copy was not possible."""


@media_action("concat")
async def concat(op: Concat, work: Work) -> Joined:
    files = await work.sources(op.input_paths)
    probes = list(dict.fromkeys(files))
    staged = await work.stage(op.output, op.overwrite)
    if staged.container.is_picture or any(media.is_still for media in probes):
        raise InvalidArgument("concat joins video and sound. Turn pictures into video with run.")
    each = [select(media, staged.container, retimed=True) for media in probes]
    kept = Selection(
        next((one.video for one in each if one.video), None),
        max((one.audio for one in each), key=len),
        [],
        [
            f"{what} of {media.path}"
            for media, one in zip(probes, each, strict=True)
            for what in one.dropped
        ],
    )
    lengths = [media.length_of(media.timed(video=kept.video is not None)) for media in files]
    seconds = None if None in lengths else sum(length or 0 for length in lengths)
    reason = obstacle_to_copying(files, kept, staged.container)
    reason = reason or await _copy(staged, work, files, kept, seconds)
    if reason:
        encoding = NO_VIDEO
        if kept.video:
            encoding = video_encoding(kept.video, staged.container, size=canvas_of(kept.video))
        work.warn(*encoding.warnings)
        command = partial(conformed, kept, encoding)
        await encode_joined(work, staged, files[0], kept, files, command, None, seconds)
    return Joined(
        output=await work.verify(staged, kept.expecting(seconds)),
        dropped=kept.dropped or None,
        method="reencode" if reason else "copy",
        reason=reason,
    )


async def _copy(
    staged: Staged, work: Work, files: list[Media], kept: Selection, seconds: float | None
) -> str | None:
    """Returns why the copy cannot be used, if so."""
    checks = (partial(_hidden_frames, work, media) for media in dict.fromkeys(files) if kept.video)
    if reason := next(filter(None, await together(checks, work.cores)), None):
        return reason
    list_path = os.path.join(staged.folder, "inputs.txt")
    work.store.write(list_path, listing([(media.path, media.duration) for media in files]))
    faults: list[str] = []

    def hear(line: str) -> None:
        if kept.video and _VIDEO_OUT_OF_ORDER.search(line):
            faults[:] = [line]

    opened = opening_list(list_path, {media.demuxer for media in files})
    drifts = copied_sound_drifts(files, kept)
    sound = (
        [*ON_TIME, *audio_encoding(kept.audio, staged.container)] if drifts else ["-c:a", "copy"]
    )
    args = [*opened, *kept.maps(), "-c:v", "copy", *sound, *staged.arguments]
    finished = await work.ffmpeg(args, Stage(seconds), log=hear, level="warning")
    if faults:
        return "the frames of the inputs overlap in time"
    if finished.errors:
        return "an input could not be copied cleanly"
    if drifts:
        work.warn("The video was copied, but the sound was re-encoded to keep it in step.")
    return None


async def _hidden_frames(work: Work, media: Media) -> str | None:
    """A copy would show the frames that an edit list hides, or start on one that cannot decode."""
    index = await index_of(work, media, WHOLE)
    if len(index.frames) < len(index.packets):
        return f"{quoted(media.path)} holds hidden frames"
    if index.packets and (index.keys[:1] != [0] or index.frames[0] != index.packets[0].pts):
        return f"{quoted(media.path)} does not begin with a keyframe"
    return None
