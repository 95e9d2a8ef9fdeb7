"""Reading the packets around a part of a video, at a cost that follows the part, not the file."""

from collections.abc import Callable, Sequence

from scenewright.application.media.work import Work
from scenewright.domain.editing.media import Media, Span
from scenewright.domain.editing.packets import ENTRIES, Packet, PacketIndex, read_packet
from scenewright.domain.timecode import decimal

_LOOKS_BACK_SECONDS = (1, 12, 120)
_LOOK_AHEAD_SECONDS = 2
"""Packets are stored out of order, so those shown before the end can lie after it."""


async def each_packet(
    work: Work, media: Media, intervals: Sequence[str], take: Callable[[Packet], None]
) -> None:
    def read(line: str) -> None:
        if packet := read_packet(line):
            take(packet)

    stream = ["-select_streams", str(media.require_video().number)]
    part = ["-read_intervals", ",".join(intervals)]
    entries = ["-show_entries", ENTRIES, "-of", "csv=p=0"]
    # The streams are known, so ffprobe need not decode frames to learn about them.
    quick = ["-nofind_stream_info"] if media.demuxer == "mov" else []
    await work.ffprobe([*stream, *part, *entries, *media.input(*quick)], read)


def interval(media: Media, start: float, end: float | None) -> str:
    begin = decimal(media.origin + start) if start > 0 else ""
    return f"{begin}%{'' if end is None else decimal(media.origin + end + _LOOK_AHEAD_SECONDS)}"


async def index_of(work: Work, media: Media, span: Span) -> PacketIndex:
    """Covers `span` and reaches back to the keyframe that it depends on."""
    for back in (*_LOOKS_BACK_SECONDS, span.start):
        packets: list[Packet] = []
        wanted = interval(media, span.start - back, span.end)
        await each_packet(work, media, [wanted], packets.append)
        index = PacketIndex(media, media.require_video(), packets)
        if back >= span.start or index.key_at(span.start):
            break
    return index


async def keyframes_near(work: Work, media: Media, times: Sequence[float]) -> list[float]:
    """Where a seek to each time lands."""
    packets: list[Packet] = []
    wanted = [f"{decimal(media.origin + time)}%+#1" for time in times]
    await each_packet(work, media, wanted, packets.append)
    index = PacketIndex(media, media.require_video(), packets)
    return [index.seconds(packet.pts) for packet in packets if packet.key and packet.shown]
