"""Reading the packets around a part of a video, at a cost that follows the part, not the file."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from scenewright.application.media.work import Work
from scenewright.domain.editing.media import WHOLE, Media, Span
from scenewright.domain.editing.packets import ENTRIES, Packet, PacketIndex, read_packet
from scenewright.domain.editing.verdict import Expected
from scenewright.domain.errors import ScenewrightError
from scenewright.domain.safety.ffmpeg.inputs import opening
from scenewright.domain.timecode import LONGEST_SECONDS, decimal

_MARGIN_SECONDS = 1
_WIDENING = 12


class Reading(NamedTuple):
    packets: list[Packet]
    damaged: bool

    def of(self, media: Media) -> PacketIndex:
        return PacketIndex(media, media.require_video(), self.packets, damaged=self.damaged)


async def each_packet(
    work: Work, file: Sequence[str], intervals: str, take: Callable[[Packet], None]
) -> bool:
    """Of the first video stream of the file that these arguments open. True if it is damaged."""

    def read(line: str) -> None:
        if packet := read_packet(line):
            take(packet)

    part = ["-select_streams", "V:0", "-read_intervals", intervals]
    finished = await work.ffprobe([*part, "-show_entries", ENTRIES, "-of", "csv=p=0", *file], read)
    return bool(finished.errors)


async def _read(work: Work, path: str, demuxer: str | None, intervals: str) -> Reading:
    packets: list[Packet] = []
    damaged = await each_packet(work, opening(path, demuxer), intervals, packets.append)
    return Reading(packets, damaged)


def around(
    span: Span, origin: float, back: float = _MARGIN_SECONDS, ahead: float = _MARGIN_SECONDS
) -> str:
    """An interval as ffprobe takes it."""
    begin = decimal(origin + span.start - back) if span.start > back else ""
    return f"{begin}%{'' if span.end is None else decimal(origin + span.end + ahead)}"


async def index_of(
    work: Work, media: Media, span: Span, first: Reading | None = None
) -> PacketIndex:
    """Covers `span`, the keyframe that it depends on, and the frame after it.

    `first` is what `probe_with_packets` read for this span.
    """
    back = ahead = _MARGIN_SECONDS
    while True:
        to_end = span.end is None or span.end + ahead > (media.duration or LONGEST_SECONDS)
        wanted = around(Span(span.start, None) if to_end else span, media.origin, back, ahead)
        reading = first or await _read(work, media.path, media.demuxer, wanted)
        index = await asyncio.to_thread(reading.of, media)
        begins = back >= span.start or index.key_at(span.start)
        ends = to_end or index.is_complete_to(span.end or 0)
        if begins and ends:
            return index
        first = None
        back *= 1 if begins else _WIDENING
        ahead *= 1 if ends else _WIDENING


async def probe_with_packets(
    work: Work, path: str, probing: Awaitable[Media], span: Span
) -> tuple[Media, Reading | None]:
    """Starting ffprobe is most of its cost, so the packets of a checked path are read meanwhile.

    That takes the file's clock to start at 0. If it does not, the reading is dropped.
    """

    async def guess() -> Reading | None:
        with suppress(ScenewrightError):  # The probe says what is wrong.
            return await _read(work, path, None, around(span, 0))
        return None

    reading = asyncio.create_task(guess())
    try:
        media = await probing
        fits = span == WHOLE or -_MARGIN_SECONDS / 2 < media.origin <= 0
        return media, await reading if media.video and fits else None
    finally:
        if not reading.done():
            if not reading.cancelling():
                reading.cancel()
            await asyncio.wait([reading])


async def inspect_frames(work: Work, path: str, expected: Expected) -> PacketIndex:
    """`Work.inspect`, with the output's packets."""
    media, reading = await probe_with_packets(work, path, work.inspect(path, expected), WHOLE)
    return await index_of(work, media, WHOLE, reading)


async def entry_point(work: Work, media: Media, seconds: float) -> float:
    """Where to seek so that decoding reaches this time. Without an index, a seek overshoots."""
    if not seconds or media.is_indexed or not (media.video and media.times_its_frames):
        return media.blind_entry(seconds)
    index = await index_of(work, media, Span(seconds, seconds))
    return index.seek_for(index.ticks(seconds))


async def keyframes_near(work: Work, media: Media, times: Sequence[float]) -> list[float]:
    """Where a seek to each time lands."""
    wanted = ",".join(f"{decimal(media.origin + time)}%+#1" for time in times)
    index = (await _read(work, media.path, media.demuxer, wanted)).of(media)
    return [index.seconds(packet.pts) for packet in index.packets if packet.key and packet.shown]
