"""The one path of every ffmpeg run: check the files, run into a staged file, verify, publish."""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from scenewright.application.caller import CALLER
from scenewright.application.media.outcome import Output, summary_of
from scenewright.application.ports import Ports
from scenewright.application.ports.transcoder import Finished, Listeners, Move, Program
from scenewright.domain.editing.containers import (
    Container,
    container_of,
    extension_of,
    muxer_options,
    writing,
)
from scenewright.domain.editing.media import Media
from scenewright.domain.editing.verdict import (
    NOTHING_WRITTEN,
    Expected,
    cause_of,
    lost_a_write,
    shortfall,
)
from scenewright.domain.errors import MediaFailure, quoted
from scenewright.domain.safety.ffmpeg.inputs import SIGNATURE_BYTES, opening, picture_demuxer

if TYPE_CHECKING:
    from scenewright.domain.safety.ffmpeg.command import Command

T = TypeVar("T")

_REPORT = ("-show_format", "-show_streams", "-show_data_hash", "crc32", "-of", "json")
_FIRST_PACKET = ("-show_entries", "packet=stream_index", "-read_intervals", "%+#1")


class ProgramFailure(MediaFailure):
    def __init__(self, message: str, finished: Finished) -> None:
        super().__init__(message)
        self.finished = finished


class Stage(NamedTuple):
    """A part of the work, for the progress report."""

    seconds: float | None
    """How much media it writes."""
    begins: float = 0.0
    ends: float = 1.0


class Staged(NamedTuple):
    path: str
    folder: str
    """Also the place for parts and lists, which can be as large as the output."""
    target: str
    overwrite: bool
    container: Container

    @property
    def arguments(self) -> list[str]:
        return [*muxer_options(self.container), *writing(self.path, self.container)]


class Work(AsyncExitStack):
    """One action's runs and files. Leaving its `async with` removes all that is unpublished."""

    def __init__(self, ports: Ports, label: str, timeout_ms: int | None = None) -> None:
        super().__init__()
        self.ports = ports
        self.store = ports.transcoder.store
        self.cores = ports.transcoder.cores
        self.label = label
        self.inputs: list[str] = []
        self.moves: list[Move] = []
        self.warnings: list[str] = []
        self.last: Finished | None = None
        self._timeout_ms = timeout_ms or ports.transcoder.timeout_ms
        self._real_names: dict[str, str] = {}
        self._reported = 0.0

    @asynccontextmanager
    async def time_limit(self) -> AsyncIterator[None]:
        """Bounds everything inside, if a timeout is set. If not, each run has a limit on stalls."""
        try:
            async with asyncio.timeout(self._timeout_ms and self._timeout_ms / 1000):
                yield
        except TimeoutError:
            message = f"Stopped at the time limit of {self._timeout_ms} ms."
            raise ProgramFailure(message, Finished(None, "SIGKILL", stalled=True)) from None

    def admit(self, path: str) -> tuple[str, str | None]:
        """Check an input. Returns its absolute path, and its demuxer if it is a picture."""
        located = self.ports.files.locate(path)
        start = self.ports.files.read(located, SIGNATURE_BYTES)
        if not start:
            raise MediaFailure(f"{quoted(located)} is empty.")
        self.inputs.append(located)
        return located, picture_demuxer(start)

    async def source(self, path: str) -> Media:
        located, demuxer = self.admit(path)
        failure = f"Cannot read {quoted(located)}"
        media = await self._probe(located, demuxer, ["-show_chapters"], failure)
        if not media.streams or (media.video and not media.video.width):
            raise MediaFailure(f"{quoted(located)} is cut short or damaged: nothing in it decodes.")
        return media

    async def sources(self, paths: Sequence[str]) -> list[Media]:
        distinct = list(dict.fromkeys(paths))
        steps = (partial(self.source, path) for path in distinct)
        found = dict(zip(distinct, await together(steps, self.cores), strict=True))
        return [found[path] for path in paths]

    async def stage(self, path: str, overwrite: bool, *, confined: bool = True) -> Staged:
        """Call this after every input has been admitted."""
        target = self.store.target(path, self.inputs, overwrite=overwrite, confined=confined)
        folder = await self.scratch(target)
        staged = os.path.join(folder, "output" + extension_of(path))
        self._real_names[staged] = target
        return Staged(staged, folder, target, overwrite, container_of(path))

    async def scratch(self, beside: str | None = None) -> str:
        return await self.enter_async_context(self.store.scratch(beside))

    async def pass_folder(self, command: "Command") -> str | None:
        """Where a two-pass command runs, and so keeps its log."""
        if command.pass_number is None:
            return None
        key = "|".join([*self.inputs, command.value("passlogfile") or ""])
        last = command.pass_number == "2"
        return await self.enter_async_context(self.store.pass_folder(key, last=last))

    async def ffmpeg(
        self,
        args: Sequence[str],
        stage: Stage | None = None,
        *,
        log: Callable[[str], None] | None = None,
        level: str | None = None,
        folder: str | None = None,
        aside: bool = False,
    ) -> Finished:
        """Raises `ProgramFailure`. It can write only in scratch folders, hence `-y`.

        The reply shows the output of the last run that was not `aside`.
        """

        async def progress(seconds: float) -> None:
            if stage is not None and stage.seconds:
                share = min(1.0, seconds / stage.seconds)
                await self._report(100 * (stage.begins + share * (stage.ends - stage.begins)), 100)
            elif stage is not None and stage == Stage(None):
                await self._report(seconds, None)

        verbosity = f"repeat+level+{level or ('info' if log else 'warning')}"
        listeners = Listeners(log=log, progress=progress)
        finished = await self._run("ffmpeg", ["-y", "-v", verbosity, *args], listeners, folder)
        self.last = self.last if aside else finished
        return finished

    async def ffprobe(
        self,
        args: Sequence[str],
        output: Callable[[str], None] | None = None,
        *,
        level: str = "error",
        failure: str = "ffprobe failed",
    ) -> Finished:
        args = ["-v", f"level+{level}", *args]
        return await self._run("ffprobe", args, Listeners(output=output), failure=failure)

    async def inspect(self, path: str, expected: Expected) -> Media:
        """Read back a file that was just written. Raises `MediaFailure` if it falls short."""
        folder, name = os.path.split(path)
        if name not in self.store.names_in(folder):
            raise MediaFailure(NOTHING_WRITTEN)
        demuxer = picture_demuxer(self.store.read(path, SIGNATURE_BYTES))
        failure = "ffmpeg wrote nothing that can be read back"
        media = await self._probe(path, demuxer, _FIRST_PACKET, failure)
        if not media.report.get("packets"):
            raise MediaFailure(NOTHING_WRITTEN)
        if fault := shortfall(media, expected):
            raise MediaFailure(f"The output was discarded: {fault}.")
        return media

    async def verify(self, staged: Staged, expected: Expected) -> Output:
        return self.accept(staged, await self.inspect(staged.path, expected))

    def accept(self, staged: Staged, media: Media) -> Output:
        """Mark an inspected file for publishing."""
        if self.last:
            self.note_damage(self.last)
        self.moves.append(Move(staged.path, staged.target, staged.overwrite))
        return summary_of(media, staged.target)

    def note_damage(self, finished: Finished) -> None:
        if cause := cause_of(finished.errors):
            self.warn(f"The input may be damaged. ffmpeg reported: {cause}")

    async def publish(self) -> None:
        if self.moves:
            await self.store.publish(self.moves)

    def warn(self, *warnings: str) -> None:
        self.warnings += [warning for warning in warnings if warning not in self.warnings]

    async def _probe(
        self, path: str, demuxer: str | None, sections: Sequence[str], failure: str
    ) -> Media:
        args = [*_REPORT, *sections, *opening(path, demuxer)]
        finished = await self.ffprobe(args, failure=failure)
        try:
            return Media(path, json.loads(finished.stdout, strict=False))
        except ValueError:
            raise ProgramFailure(f"{failure}: ffprobe's report is not JSON.", finished) from None

    async def _run(
        self,
        program: Program,
        args: Sequence[str],
        listeners: Listeners,
        folder: str | None = None,
        failure: str = "ffmpeg failed",
    ) -> Finished:
        finished = await self.ports.transcoder.run(
            program, args, listeners, folder=folder, stall_limit=self._timeout_ms is None
        )
        finished = finished._replace(
            stderr=self._with_real_names(finished.stderr),
            errors=tuple(map(self._with_real_names, finished.errors)),
        )
        if finished.stalled:
            cause = "it made no progress for 10 minutes and was stopped."
        elif finished.signal:
            cause = f"it was killed by {finished.signal}."
        elif finished.exit_code != 0 or lost_a_write(finished.errors):
            last_words = finished.stderr.splitlines()[-1:]
            cause = cause_of(finished.errors or last_words) or f"exit code {finished.exit_code}."
        else:
            return finished
        raise ProgramFailure(f"{failure}: {cause}", finished)

    def _with_real_names(self, text: str) -> str:
        for staged, target in self._real_names.items():
            text = text.replace(staged, target)
        return text

    async def _report(self, done: float, total: float | None) -> None:
        # MCP wants progress to rise, though stages overlap and can be repeated.
        if (done := round(done, 1)) > self._reported:
            self._reported = done
            await CALLER.get().progress(done, total, self.label)


async def together(steps: Iterable[Callable[[], Awaitable[T]]], at_once: int) -> list[T]:
    """Results in order. The first failure stops the others, and is raised as itself."""
    slots = asyncio.Semaphore(at_once)

    async def in_turn(step: Callable[[], Awaitable[T]]) -> T:
        async with slots:
            return await step()

    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(in_turn(step)) for step in steps]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]
