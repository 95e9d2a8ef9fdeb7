"""Reading this machine's files within the configured roots."""

import os
import stat
from collections.abc import Sequence
from pathlib import Path

from scenewright.domain.errors import MediaFailure, NotFound, Refused, quoted
from scenewright.domain.safety.paths import (
    is_absolute_anywhere,
    require_inside,
    require_plain_path,
    sequence_names,
)


def real(path: str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


class LocalFiles:
    def __init__(self, read_roots: Sequence[str]) -> None:
        self._read_roots = [real(root) for root in read_roots]

    def locate(self, path: str, base: str | None = None) -> str:
        require_plain_path(path)
        absolute = os.path.abspath(os.path.join(base or "", os.path.expanduser(path)))
        if self._read_roots:
            if is_absolute_anywhere(path) and not os.path.isabs(path):
                raise Refused(f"{quoted(path)} is another system's path, outside read_roots.")
            require_inside(real(absolute), self._read_roots, "read_roots")
        return absolute

    def read(self, path: str, most_bytes: int) -> bytes:
        try:
            # Opening a pipe or a device could block for ever.
            if not stat.S_ISREG(os.stat(path).st_mode):
                raise MediaFailure(f"{quoted(path)} is a folder or a device, not a file.")
            with open(path, "rb") as file:
                return file.read(most_bytes)
        except FileNotFoundError:
            raise NotFound(f"There is no file {quoted(path)}.") from None
        except OSError as error:
            raise MediaFailure(f"Cannot read {quoted(path)}: {error.strerror}.") from None

    def identity(self, path: str) -> str:
        return str(real(path)).casefold()

    def numbered(self, pattern: str) -> list[str]:
        folder, name = os.path.split(pattern)
        if not (names := sequence_names(name)) or not os.path.isdir(folder):
            return []
        try:
            found = sorted(filter(names.fullmatch, os.listdir(folder)))
        except OSError as error:
            raise MediaFailure(f"Cannot list {quoted(folder)}: {error.strerror}.") from None
        return [self.locate(os.path.join(folder, entry)) for entry in found]
