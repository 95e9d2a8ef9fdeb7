"""Where a video's frames and keyframes are, read from its packets without decoding."""

import math
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from scenewright.domain.editing.media import Media, Stream

ENTRIES = "packet=pts,dts,size,flags"

_ROUNDING_SECONDS = 0.0005
"""Times are often given, and in Matroska stored, to the millisecond."""
_UNINDEXED_MARGIN_SECONDS = 0.5


class Packet(NamedTuple):
    pts: int
    dts: int | None
    size: int
    key: bool
    shown: bool
    """False for one that an edit list hides."""


def read_packet(line: str) -> Packet | None:
    """From one CSV line of `ENTRIES`. None for other lines, and packets without a time."""
    fields = line.split(",")
    if len(fields) < 4 or not fields[0].lstrip("-").isdecimal():
        return None
    pts, dts, size, flags = fields[:4]
    return Packet(
        int(pts), None if dts == "N/A" else int(dts), int(size), "K" in flags, "D" not in flags
    )


class PacketIndex:
    """A run of one stream's packets, in decoding order."""

    def __init__(
        self, media: Media, video: Stream, packets: list[Packet], *, damaged: bool = False
    ) -> None:
        self.media = media
        self.video = video
        self.packets = packets
        self.damaged = damaged
        self.frames = sorted(packet.pts for packet in packets if packet.shown)
        self.keys = [place for place, packet in enumerate(packets) if packet.key]
        self._key_times = [packets[place].pts for place in self.keys]
        self._tick = float(video.time_base)

    def seconds(self, pts: int) -> float:
        return pts * self._tick - self.media.origin

    def ticks(self, seconds: float) -> int:
        """The lowest timestamp that counts as at or after this time."""
        return math.ceil((seconds + self.media.origin - _ROUNDING_SECONDS) / self._tick)

    def frames_before(self, seconds: float) -> int:
        return bisect_left(self.frames, self.ticks(seconds))

    def is_complete_to(self, seconds: float) -> bool:
        """Frames are stored out of order, but none is shown before it is decoded."""
        last = self.packets[-1].dts if self.packets else None
        return last is not None and last >= self.ticks(seconds)

    def key_for(self, pts: int) -> Packet | None:
        """The keyframe that decoding has to start from, to show this frame."""
        count = bisect_right(self._key_times, pts)
        return self.packets[self.keys[count - 1]] if count else None

    def key_at(self, seconds: float) -> Packet | None:
        """The last keyframe at or before this time."""
        return self.key_for(self.ticks(seconds + 2 * _ROUNDING_SECONDS) - 1)

    def seek_for(self, pts: int) -> float:
        """Where to seek, so that this frame can be decoded."""
        key = self.key_for(pts)
        if key is None:
            return 0.0
        if self.media.is_indexed:
            return max(0.0, self.seconds(key.pts))
        decoded = key.pts if key.dts is None else key.dts
        return max(0.0, self.seconds(decoded) - _UNINDEXED_MARGIN_SECONDS)
