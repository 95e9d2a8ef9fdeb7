import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scenewright.domain.editing.cuts import (
    Unspliceable,
    frame_cut,
    require_faithful,
    splice_of,
    starts_afresh,
)
from scenewright.domain.editing.media import Media, Span
from scenewright.domain.editing.packets import Packet, PacketIndex, read_packet
from scenewright.domain.errors import MediaFailure

CLOSED_GROUP = [0, 3, 1, 2, 6, 4, 5, 9, 7, 8]
OPEN_GROUPS = [0, 3, 1, 2, 6, 4, 5, 9, 7, 8, 12, 10, 11, 15, 13, 14, 18, 16, 17]


def index_of(order: list[int], keys: set[int], codec: str = "h264") -> PacketIndex:
    """Ten frames a second, numbered by their timestamps, in this decoding order."""
    video = {"index": 0, "codec_type": "video", "codec_name": codec}
    video |= {"time_base": "1/10", "r_frame_rate": "10/1"}
    container = {"format_name": "mov", "duration": (max(order) + 1) / 10}
    media = Media("a.mp4", {"format": container, "streams": [video]})
    packets = [Packet(pts, None, 100 * pts, pts in keys, True) for pts in order]
    return PacketIndex(media, media.streams[0], packets)


def closed(groups: int = 5) -> PacketIndex:
    order = [10 * group + pts for group in range(groups) for pts in CLOSED_GROUP]
    return index_of(order, set(range(0, 10 * groups, 10)))


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(0, 49), st.integers(1, 60))
def test_head_middle_and_tail_are_the_range_and_the_middle_is_every_whole_group(
    first: int, count: int
) -> None:
    wanted = list(range(first, min(50, first + count)))

    splice = splice_of(frame_cut(closed(), Span(first / 10, (first + count) / 10)))

    middle = sorted(packet.pts for packet in splice.middle)
    assert splice.head + middle + splice.tail == wanted
    assert middle == [n for n in wanted if {n // 10 * 10, n // 10 * 10 + 9} <= set(wanted)]


def test_a_time_rounded_to_the_millisecond_still_means_its_frame() -> None:
    assert frame_cut(closed(), Span(0.3004, 0.5004)).frames == [3, 4]
    assert frame_cut(closed(), Span(0.301, 0.501)).frames == [4, 5]


def test_a_range_between_two_frames_is_an_error() -> None:
    with pytest.raises(MediaFailure, match="No frame begins"):
        frame_cut(closed(), Span(0.31, 0.39))


def test_open_groups_are_spliced_in_hevc_but_not_in_h264() -> None:
    span, keys = Span(0.1, 1.7), {0, 6, 15}

    splice = splice_of(frame_cut(index_of(OPEN_GROUPS, keys, "hevc"), span))

    assert (splice.head, splice.tail) == ([1, 2, 3, 4, 5], [13, 14, 15, 16])
    with pytest.raises(Unspliceable, match="open groups"):
        splice_of(frame_cut(index_of(OPEN_GROUPS, keys), span))


def test_the_right_number_of_the_wrong_frames_is_noticed() -> None:
    cut = frame_cut(closed(), Span(1, 3))
    right = closed(2)
    right.packets[:] = [packet._replace(size=packet.size + 1006) for packet in right.packets]

    require_faithful(right, [cut], [splice_of(cut)])
    with pytest.raises(Unspliceable, match="wrong frames"):
        require_faithful(closed(2), [cut], [splice_of(cut)])
    with pytest.raises(Unspliceable, match="10 of 20"):
        require_faithful(closed(1), [cut], [splice_of(cut)])


def test_only_an_idr_starts_afresh() -> None:
    parameter_sets = b"\0\0\0\1\x67abc\0\0\1\x68d"

    assert starts_afresh(parameter_sets + b"\0\0\1\x65")
    assert not starts_afresh(parameter_sets + b"\0\0\1\x41\0\0\1\x65")


def test_packets_are_read_from_ffprobes_lines() -> None:
    lines = ["-512,N/A,90,KD,", "N/A,3,90,__", "", "side_data,"]

    assert [read_packet(line) for line in lines] == [
        Packet(-512, None, 90, True, False),
        *[None] * 3,
    ]
