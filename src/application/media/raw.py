"""Raw ffmpeg and ffprobe arguments, whose files get the same checks as any input and output."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from scenewright.application.media.work import Work
from scenewright.domain.editing.containers import CONTAINERS, extension_of
from scenewright.domain.errors import NotFound, Refused, quoted
from scenewright.domain.safety.ffmpeg.inputs import opening
from scenewright.domain.safety.paths import sequence_names

if TYPE_CHECKING:
    from scenewright.domain.safety.ffmpeg.command import Command, File

RawArguments = tuple[str, ...]

_FONT_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"ttcf", b"true", b"wOFF", b"wOF2")


def is_sequence(path: str) -> bool:
    """Whether this names numbered pictures, such as `shot%03d.png`."""
    container = CONTAINERS.get(extension_of(path))
    pictures = container is not None and (container.is_picture or container.muxer == "webp")
    return pictures and sequence_names(os.path.basename(path)) is not None


def in_pattern(folder: str, name: str) -> str:
    """Only the name is a pattern: a `%` in the folder stays itself."""
    return os.path.join(folder.replace("%", "%%"), name)


def font_checker(work: Work) -> Callable[[str], str]:
    def check(path: str) -> str:
        located = work.ports.files.locate(path)
        if work.ports.files.read(located, 4) not in _FONT_SIGNATURES:
            raise Refused(f"fontfile: {quoted(located)} is not a font.")
        return located

    return check


def opened_inputs(work: Work, command: Command) -> list[str]:
    from scenewright.domain.safety.ffmpeg.command import rendered

    words = []
    for file in command.inputs:
        options = [option for option in file.options if option.name != "pattern_type"]
        words += [*rendered(options, font_checker(work)), *_opened(work, file)]
    return words


def _opened(work: Work, file: File) -> list[str]:
    path = file.path or ""
    literal = any(option[:3] == ("pattern_type", "", "none") for option in file.options)
    if is_sequence(path) and not literal:
        pattern = work.ports.files.locate(path)
        if members := work.ports.files.numbered(pattern):
            for member in members:
                if work.admit(member)[1] is None:
                    raise Refused(f"{quoted(member)} is not a picture.")
            sequence = opening(in_pattern(*os.path.split(pattern)), "image2")
            return ["-pattern_type", "sequence", *sequence]
        try:
            work.admit(path)
        except NotFound:
            raise NotFound(f"No file matches {quoted(pattern)}.") from None
    located, picture = work.admit(path)
    # A forced format could make ffmpeg take any file for media, so the content decides.
    return opening(located, picture)
