"""Encoding many ranges or files into one output, in bounded memory.

One ffmpeg holds a decoder and an index for each of its inputs. So a long list is encoded a few
at a time, with lossless sound, and the pieces are then joined.
"""

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

from scenewright.application.media.work import Stage, Staged, Work
from scenewright.domain.editing.encoding import Selection, audio_encoding, track_tags
from scenewright.domain.editing.media import Media
from scenewright.domain.safety.ffmpeg.inputs import listing, opening_list

T = TypeVar("T")

INPUTS_AT_ONCE = 8
ON_TIME = ("-af", "aresample=async=1:min_hard_comp=0.005:first_pts=0")
"""Keeps the sound of joined pieces on their timestamps."""


async def opened_pieces(
    work: Work,
    staged: Staged,
    items: Sequence[T],
    command: Callable[[Sequence[T]], list[str]],
    length: Callable[[T], float] | None,
) -> list[str]:
    """Writes the pieces, and returns the arguments that open them as one input.

    `length` is given where it is exact.
    """
    # Both state their length exactly. QuickTime also keeps frame times, but cannot hold VP9.
    extension, demuxer = ("mkv", "matroska") if staged.container.muxer == "webm" else ("mov", "mov")
    entries = []
    for first in range(0, len(items), INPUTS_AT_ONCE):
        group = items[first : first + INPUTS_AT_ONCE]
        path = os.path.join(staged.folder, f"piece{first}.{extension}")
        entries.append((path, sum(map(length, group)) if length else None))
        share = 0.9 / len(items)
        stage = Stage(entries[-1][1] or 1, first * share, (first + len(group)) * share)
        args = [*command(group), "-c:a", "pcm_s24le", "-map_chapters", "-1"]
        work.note_damage(await work.ffmpeg([*args, f"file:{path}"], stage))
    list_path = os.path.join(staged.folder, "pieces.txt")
    work.store.write(list_path, listing(entries))
    return opening_list(list_path, {demuxer})


async def encode_joined(
    work: Work,
    staged: Staged,
    first: Media,
    kept: Selection,
    items: Sequence[T],
    command: Callable[[Sequence[T]], list[str]],
    length: Callable[[T], float] | None,
    seconds: float | None,
) -> None:
    """`command` gives the arguments for some of the items, less the sound's codec."""
    container = staged.container
    ending = [*audio_encoding(kept.audio, container), "-map_chapters", "-1", *staged.arguments]
    # Pieces can carry neither the video of old formats nor WebM's transparency.
    in_one_go = kept.video and (not container.variable_rate or kept.video.has_alpha)
    if len(items) <= INPUTS_AT_ONCE or in_one_go:
        await work.ffmpeg([*command(items), *ending], Stage(seconds))
        return
    pieces = await opened_pieces(work, staged, items, command, length)
    tags = ["-map_metadata", "1", *track_tags(kept.audio)]
    joining = [
        *pieces,
        *first.input(),
        "-map",
        "0:v?",
        "-map",
        "0:a?",
        "-c:v",
        "copy",
        *ON_TIME,
        *tags,
    ]
    await work.ffmpeg([*joining, *ending], Stage(seconds, 0.9))
