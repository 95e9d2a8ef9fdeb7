from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Literal, NamedTuple, Protocol

Program = Literal["ffmpeg", "ffprobe"]


class Finished(NamedTuple):
    exit_code: int | None
    """None if it was killed."""
    signal: str | None = None
    stdout: str = ""
    stderr: str = ""
    """Like `stdout`, only the tail."""
    errors: tuple[str, ...] = ()
    """The first and last lines that were logged as errors."""
    stalled: bool = False


class Listeners(NamedTuple):
    """These hear everything, however much is cut from the tails."""

    log: Callable[[str], None] | None = None
    """Takes each line of stderr, of which only the warnings and errors are then kept."""
    output: Callable[[str], None] | None = None
    """Takes each line of stdout, which is then not kept."""
    progress: Callable[[float], Awaitable[None]] | None = None
    """Takes the seconds of media written so far."""


class Move(NamedTuple):
    staged: str
    target: str
    overwrite: bool


class Store(Protocol):
    """Where outputs are made and put."""

    def target(
        self, path: str, inputs: Sequence[str], *, overwrite: bool, confined: bool = True
    ) -> str:
        """The real path of an output that may be written. `confined` applies allow_roots."""

    def scratch(self, beside: str | None = None) -> AbstractAsyncContextManager[str]:
        """A folder that is removed afterwards: next to a target, or else a temporary one."""

    def write(self, path: str, text: str) -> None:
        """Make a file in a scratch folder."""

    def read(self, path: str, most_bytes: int) -> bytes:
        """The start of a file in a scratch folder."""

    def size_of(self, path: str) -> int: ...
    def names_in(self, folder: str) -> list[str]: ...

    async def publish(self, moves: Sequence[Move]) -> None:
        """Put staged files in place. Cancellation takes effect only once they all are."""

    def clip_path(self, source: str, cut: str, extension: str) -> tuple[str, bool]:
        """Where this cut of the source, as it is now, is kept, and whether it is there."""

    def pass_folder(self, key: str, *, last: bool) -> AbstractAsyncContextManager[str]:
        """A private folder for two-pass logs, which lasts until the last pass has succeeded."""


class Transcoder(Protocol):
    @property
    def store(self) -> Store: ...
    @property
    def cores(self) -> int: ...
    @property
    def timeout_ms(self) -> int | None:
        """The configured limit on a whole action."""

    @property
    def max_jobs(self) -> int: ...

    async def run(
        self,
        program: Program,
        args: Sequence[str],
        listeners: Listeners = ...,
        *,
        folder: str | None = None,
        stall_limit: bool = True,
    ) -> Finished:
        """Run to the end, in `folder`. Cancellation kills the program and its children.

        With `stall_limit`, so does a long time without progress.
        Raises `MediaFailure` if it cannot be started.
        """

    async def draw_sheet(
        self, tiles: Sequence[tuple[str, str]], columns: int, preview: str, path: str | None
    ) -> None:
        """Lay out pictures of one size, each with its label, in a small JPEG and in `path`."""
