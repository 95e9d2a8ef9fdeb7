"""What the OBS tools need to know about, and make from, media files."""

from typing import NamedTuple

from scenewright.application.media.index import index_of, probe_with_packets
from scenewright.application.media.loudnorm import measure
from scenewright.application.media.trim import cut_into
from scenewright.application.media.work import Stage, Work
from scenewright.application.ports import Ports
from scenewright.domain.editing.containers import clip_extension
from scenewright.domain.editing.loudness import Loudness
from scenewright.domain.editing.media import Media, Span
from scenewright.domain.errors import InvalidArgument

_KEYFRAMES_AHEAD_SECONDS = 12
_MONO_ON_BOTH_SIDES_LU = 3.01  # OBS plays a mono track at full level in both channels.


class FrameIndex(NamedTuple):
    media: Media
    keyframes_ms: list[float]
    """Sorted: the one at or before the time asked for, and those of the next few seconds."""
    frame_ms: float | None
    """None for a file without video."""


async def cut_clip(path: str, start_ms: float, end_ms: float, ports: Ports) -> str:
    """The path of an exact cut in the clips folder. It is made only if it is not there."""
    if not 0 <= start_ms < end_ms:
        raise InvalidArgument("A clip must end after it starts.")
    async with Work(ports, "trim") as work, work.time_limit():
        located, _ = work.admit(path)
        name = f"{start_ms:.10g}-{end_ms:.10g}"
        media = await work.source(located)
        clip, exists = work.store.clip_path(located, name, clip_extension(media))
        if not exists:
            # Another call may be cutting the same clip; either result will do.
            staged = await work.stage(clip, overwrite=True, confined=False)
            await cut_into(staged, work, media, [Span(start_ms / 1000, end_ms / 1000)])
            await work.publish()
    return clip


async def loudness_of(path: str, ports: Ports) -> Loudness:
    """Of the first audio track as OBS plays it. Raises `MediaFailure` if there is none."""
    async with Work(ports, "loudness") as work, work.time_limit():
        media = await work.source(path)
        tracks = media.require_audio(1)
        [loudness] = await measure(work, media, tracks, Stage(media.duration))
    if tracks[0].channels == 1 and not loudness.silent:
        return loudness._replace(lufs=loudness.lufs + _MONO_ON_BOTH_SIDES_LU)
    return loudness


async def frame_index(path: str, around_ms: float, ports: Ports) -> FrameIndex:
    async with Work(ports, "index") as work, work.time_limit():
        located, _ = work.admit(path)
        span = Span(
            max(0.0, around_ms / 1000), max(0.0, around_ms / 1000) + _KEYFRAMES_AHEAD_SECONDS
        )
        media, packets = await probe_with_packets(work, located, work.source(located), span)
        if media.video is None:
            return FrameIndex(media, [], None)
        index = await index_of(work, media, span, packets)
    times = {max(0.0, round(1000 * index.seconds(index.packets[n].pts), 3)) for n in index.keys}
    if not any(time <= around_ms + 1 for time in times):
        times.add(0.0)  # Playing from the very start always works.
    return FrameIndex(media, sorted(times), float(1000 / media.video.frame_rate))
