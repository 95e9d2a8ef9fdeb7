"""Keeping parts of a file: exactly by default, by a plain copy or a full re-encode on request."""

from functools import partial
from operator import attrgetter
from typing import Annotated

from scenewright.application.declaration import Param, declared
from scenewright.application.media.action import (
    Ranged,
    Time,
    Transforms,
    media_action,
    span_between,
)
from scenewright.application.media.index import (
    Reading,
    index_of,
    inspect_frames,
    probe_with_packets,
)
from scenewright.application.media.outcome import Outcome
from scenewright.application.media.pieces import encode_joined
from scenewright.application.media.splice import splice
from scenewright.application.media.work import Stage, Staged, Work, together
from scenewright.domain.editing import cut_commands
from scenewright.domain.editing.cuts import Cut, Unspliceable, frame_cut, plain_cut
from scenewright.domain.editing.encoding import (
    NO_VIDEO,
    Selection,
    copy_warnings,
    select,
    video_encoding,
)
from scenewright.domain.editing.media import Media, Span, length_within, seeking
from scenewright.domain.errors import InvalidArgument, MediaFailure, quoted
from scenewright.domain.timecode import decimal, to_seconds

MOST_RANGES = 200


@declared
class Trim(Ranged, Transforms):
    """Keep start to end, or ranges, frame-exact; only the edges are re-encoded."""

    ranges: Annotated[
        tuple[tuple[Time, ...], ...] | None,
        Param("[[start, end], ...] to keep, in this order.", min_items=1, max_items=MOST_RANGES),
    ] = None
    copy: Annotated[
        bool | None, Param("true: only copy, from the keyframe before. false: re-encode all.")
    ] = None

    def check(self) -> None:
        if self.ranges is None and self.start is None:
            raise InvalidArgument("start: is required, unless ranges is given.")
        if self.ranges and (self.start, self.end, self.duration) != (None, None, None):
            raise InvalidArgument("Give either ranges, or start with end or duration.")
        if self.ranges and len(self.spans()) > 1 and self.copy:
            raise InvalidArgument("copy: a plain copy keeps one range. Leave copy out.")

    def spans(self) -> list[Span]:
        spans = []
        for place, pair in enumerate(self.ranges or ()):
            name = f"ranges[{place}]"
            if len(pair) != 2:
                raise InvalidArgument(f"{name}: must be [start, end].")
            spans.append(span_between(to_seconds(pair[0], name), to_seconds(pair[1], name), name))
        return spans or [self.span()]


@declared
class Trimmed(Outcome):
    method: str
    """smart, reencode or copy."""
    reason: str | None = None
    """Why a smart cut was not possible."""
    start: float
    end: float | None
    """Where the output really begins and ends, in the input's time."""
    ranges: list[list[float]] | None = None
    frames: int | None = None
    frames_copied: int | None = None


@media_action("trim")
async def trim(op: Trim, work: Work) -> Trimmed:
    spans, (path, _) = op.spans(), work.admit(op.input)
    staged = await work.stage(op.output, op.overwrite)
    if op.copy:
        return await cut_into(staged, work, await work.source(path), spans, copy=True)
    media, packets = await probe_with_packets(work, path, work.source(path), spans[0])
    return await cut_into(staged, work, media, spans, packets, copy=op.copy)


async def cut_into(
    staged: Staged,
    work: Work,
    media: Media,
    spans: list[Span],
    packets: Reading | None = None,
    *,
    copy: bool | None = None,
) -> Trimmed:
    """`packets` are those read ahead for the first span."""
    if media.is_still or staged.container.is_picture:
        raise InvalidArgument("trim works on video and sound. For one frame, use thumbnail.")
    for span in spans:
        media.require_within(span.start)
    kept = select(media, staged.container, retimed=True)
    if copy:
        return await _copy(staged, work, media, spans[0], kept)
    planning = (
        partial(_plan, work, media, span, kept, None if n else packets)
        for n, span in enumerate(spans)
    )
    cuts = await together(planning, work.cores)
    copied, reason = 0, None
    if copy is None and kept.video:
        try:
            written, copied = await splice(staged, work, media, cuts, kept)
        except Unspliceable as obstacle:
            reason = str(obstacle)
    if not copied:
        written = await _reencode(staged, work, media, cuts, kept)
    ranges = [
        [round(time, 6) for time in (cut.start, cut.end)]
        if cut.is_bounded
        else [cut.start, round(cut.start + (written.duration or 0), 6)]
        for cut in cuts
    ]
    return Trimmed(
        output=work.accept(staged, written),
        dropped=kept.dropped or None,
        method="smart" if copied else "reencode",
        reason=reason,
        start=ranges[0][0],
        end=ranges[-1][1],
        ranges=ranges if len(ranges) > 1 else None,
        frames=sum(len(cut.frames) for cut in cuts) or None,
        frames_copied=copied or None,
    )


async def _plan(
    work: Work, media: Media, span: Span, kept: Selection, packets: Reading | None
) -> Cut:
    if kept.video and media.times_its_frames:
        return frame_cut(await index_of(work, media, span, packets), span)
    return plain_cut(media, span, kept.timed)


async def _reencode(
    staged: Staged, work: Work, media: Media, cuts: list[Cut], kept: Selection
) -> Media:
    encoding = video_encoding(kept.video, staged.container) if kept.video else NO_VIDEO
    work.warn(*encoding.warnings)
    seconds = sum(cut.seconds for cut in cuts) if all(cut.is_bounded for cut in cuts) else None
    command = partial(cut_commands.decoded, media, kept, encoding)
    length = attrgetter("seconds") if cuts[0].frames else None
    await encode_joined(work, staged, media, kept, cuts, command, length, seconds)
    # With a variable rate, the last frame of a silent video can end long before the range does.
    expected = kept.expecting(seconds if kept.audio else None)
    wanted = sum(len(cut.frames) for cut in cuts)
    if not (wanted and staged.container.variable_rate):
        return await work.inspect(staged.path, expected)
    written = await inspect_frames(work, staged.path, expected)
    if len(written.frames) != wanted:
        raise MediaFailure(
            f"The output was discarded: it has {len(written.frames)} frames instead of {wanted}, "
            f"so {quoted(media.path)} is cut short or damaged in that range."
        )
    return written.media


async def _copy(staged: Staged, work: Work, media: Media, span: Span, kept: Selection) -> Trimmed:
    start, opened = span.start, media.input(*seeking(span.start))
    if kept.video and media.times_its_frames:
        index = await index_of(work, media, Span(span.start, span.start))
        key = index.key_at(span.start) or next((index.packets[n] for n in index.keys), None)
        if key is None:
            raise MediaFailure(f"{quoted(media.path)} has no keyframe to start a copy from.")
        start, opened = index.seconds(key.pts), cut_commands.from_keyframe(index, key)
    if kept.video:
        work.warn(*copy_warnings(kept.video, staged.container))
    limit = [] if span.end is None else ["-t", decimal(max(0.0, span.end - start))]
    seconds = length_within(Span(start, span.end), media.length_of(kept.timed))
    copying = ["-c", "copy", "-copypriorss", "0", "-map_chapters", "-1"]
    await work.ffmpeg([*opened, *limit, *kept.maps(), *copying, *staged.arguments], Stage(seconds))
    output = await work.verify(staged, kept.expecting(seconds))
    return Trimmed(
        output=output,
        dropped=kept.dropped or None,
        method="copy",
        start=round(max(0.0, start), 6),
        end=output.duration and round(max(0.0, start) + output.duration, 6),
    )
