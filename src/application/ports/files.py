from typing import Protocol


class Files(Protocol):
    """This machine's files, as far as the configuration lets them be read."""

    def locate(self, path: str, base: str | None = None) -> str:
        """The absolute form of `path`: `~` expanded, relative to `base` or the working folder.

        Raises `Refused` for a URL or a path outside the read roots. The file need not exist.
        """

    def read(self, path: str, most_bytes: int) -> bytes:
        """The start of a located regular file. Raises `NotFound` or `MediaFailure`."""

    def identity(self, path: str) -> str:
        """The same for every spelling of one file, and perhaps for names that differ in case."""

    def numbered(self, pattern: str) -> list[str]:
        """The located files that a located name such as `shot%03d.png` stands for."""
