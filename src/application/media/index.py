"""Reading the packets around a part of a video, at a cost that follows the part, not the file."""

from collections.abc import Callable, Sequence

from scenewright.application.media.work import Work
from scenewright.domain.editing.media import Media, Span
from scenewright.domain.editing.packets import ENTRIES, Packet, PacketIndex, read_packet
from scenewright.domain.safety.ffmpeg.inputs import opening
from scenewright.domain.timecode import LONGEST_SECONDS, decimal

_FIRST_MARGIN_SECONDS = 1
_WIDENING = 12


async def each_packet(
    work: Work, media: Media, intervals: Sequence[str], take: Callable[[Packet], None]
) -> bool:
    """True if the file proved damaged there."""

    def read(line: str) -> None:
        if packet := read_packet(line):
            take(packet)

    stream = ["-select_streams", str(media.require_video().number)]
    part = ["-read_intervals", ",".join(intervals)]
    entries = ["-show_entries", ENTRIES, "-of", "csv=p=0"]
    # The streams are known, so ffprobe need not decode frames to learn about them.
    quick = ["-nofind_stream_info"] if media.demuxer == "mov" else []
    file = opening(media.path, media.demuxer)
    return bool((await work.ffprobe([*stream, *part, *entries, *quick, *file], read)).errors)


def interval(media: Media, start: float, end: float | None) -> str:
    begin = decimal(media.origin + start) if start > 0 else ""
    return f"{begin}%{'' if end is None else decimal(media.origin + end)}"


async def index_of(work: Work, media: Media, span: Span) -> PacketIndex:
    """Covers `span`, the keyframe that it depends on, and the frame after it."""
    back = ahead = _FIRST_MARGIN_SECONDS
    while True:
        last = span.end is None or span.end + ahead > (media.duration or LONGEST_SECONDS)
        wanted = interval(media, span.start - back, None if last else (span.end or 0) + ahead)
        packets: list[Packet] = []
        damaged = await each_packet(work, media, [wanted], packets.append)
        index = PacketIndex(media, media.require_video(), packets, damaged=damaged)
        begins = back >= span.start or index.key_at(span.start)
        ends = last or index.is_complete_to(span.end or 0)
        if begins and ends:
            return index
        back *= 1 if begins else _WIDENING
        ahead *= 1 if ends else _WIDENING


async def whole_index(work: Work, media: Media) -> PacketIndex:
    return await index_of(work, media, Span(0, None))


async def entry_point(work: Work, media: Media, seconds: float) -> float:
    """Where to seek so that decoding reaches this time. Without an index, a seek overshoots."""
    if not seconds or media.is_indexed or not (media.video and media.times_its_frames):
        return seconds
    index = await index_of(work, media, Span(seconds, seconds))
    return index.seek_for(index.ticks(seconds))


async def keyframes_near(work: Work, media: Media, times: Sequence[float]) -> list[float]:
    """Where a seek to each time lands."""
    packets: list[Packet] = []
    wanted = [f"{decimal(media.origin + time)}%+#1" for time in times]
    await each_packet(work, media, wanted, packets.append)
    index = PacketIndex(media, media.require_video(), packets)
    return [index.seconds(packet.pts) for packet in packets if packet.key and packet.shown]
