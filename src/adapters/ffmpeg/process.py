"""Runs one program: bounded output, progress, a limit on silence, and no survivor."""

import asyncio
import codecs
import os
import re
import signal
import sys
from collections import deque
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress

from scenewright.adapters.ffmpeg.lifetime import new_family
from scenewright.application.ports.transcoder import Finished, Listeners

STDERR_KEPT = 16_384
STDOUT_KEPT = 8 << 20

_CHUNK_BYTES = 1 << 15
_LONGEST_LINE = 1 << 20
_ERRORS_KEPT = 8
_LEVEL = re.compile(r"((?:\[[^\]]* @ \w+\] )*)\[(panic|fatal|error|warning|info|verbose|debug)\] ")
_PROGRESS = re.compile(
    r"(frame|fps|stream_\d+_\d+_\w+|bitrate|total_size|out_time(?:_us|_ms)?|dup_frames"
    r"|drop_frames|speed|progress)=(.*)"
)
_SIGNS_OF_WORK = ("frame", "total_size", "out_time_us")


class Tail:
    """The last characters of a text that arrives in pieces."""

    def __init__(self, kept: int) -> None:
        self._kept = kept
        self._pieces: deque[str] = deque()
        self._length = 0

    def add(self, piece: str) -> None:
        self._pieces.append(piece)
        self._length += len(piece)
        while self._length - len(self._pieces[0]) >= self._kept:
            self._length -= len(self._pieces.popleft())

    def __str__(self) -> str:
        return "".join(self._pieces)[-self._kept :]


async def lines_of(pipe: asyncio.StreamReader) -> AsyncIterator[list[str]]:
    """Whole lines, a chunk's worth at a time, with no character split between chunks."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    rest = ""
    while chunk := await pipe.read(_CHUNK_BYTES):
        *lines, rest = (rest + decoder.decode(chunk)).split("\n")
        if len(rest) > _LONGEST_LINE:
            lines, rest = [*lines, rest], ""
        yield [line.removesuffix("\r") for line in lines]
        await asyncio.sleep(0)  # A full pipe never blocks, and would hold up other calls.
    if rest := rest + decoder.decode(b"", final=True):
        yield [rest]


class _Reader:
    def __init__(self, listeners: Listeners, reports_progress: bool) -> None:
        self.listeners = listeners
        self.reports_progress = reports_progress
        self.stdout = Tail(STDOUT_KEPT)
        self.stderr = Tail(STDERR_KEPT)
        self.first_errors: list[str] = []
        self.last_errors: deque[str] = deque(maxlen=_ERRORS_KEPT)
        self.state: dict[str, str] = {}

    async def read_log(self, pipe: asyncio.StreamReader) -> None:
        routine = False  # A message's later lines do not repeat its level.
        async for lines in lines_of(pipe):
            for line in lines:
                if level := _LEVEL.match(line):
                    line = level[1] + line[level.end() :]
                    routine = level[2] == "info"
                    if level[2] in ("panic", "fatal", "error"):
                        early = len(self.first_errors) < _ERRORS_KEPT
                        (self.first_errors if early else self.last_errors).append(line)
                if not (routine and self.listeners.log):
                    self.stderr.add(line + "\n")
                if self.listeners.log:
                    self.listeners.log(line)

    async def read_output(
        self, pipe: asyncio.StreamReader, stall: asyncio.Timeout, patience: float | None
    ) -> None:
        async for lines in lines_of(pipe):
            before = [self.state.get(key) for key in _SIGNS_OF_WORK]
            printed = False
            for line in lines:
                if self.reports_progress and (report := _PROGRESS.fullmatch(line)):
                    self.state[report[1]] = report[2]
                    continue
                printed = True
                if self.listeners.output:
                    self.listeners.output(line)
                else:
                    self.stdout.add(line + "\n")
            advanced = before != [self.state.get(key) for key in _SIGNS_OF_WORK]
            if patience is not None and (printed or advanced) and not stall.expired():
                stall.reschedule(asyncio.get_running_loop().time() + patience)
            microseconds = self.state.get("out_time_us", "")
            if advanced and self.listeners.progress and microseconds.isdecimal():
                await self.listeners.progress(int(microseconds) / 1e6)


async def run_process(
    command: Sequence[str],
    listeners: Listeners,
    *,
    folder: str | None = None,
    is_ffmpeg: bool = False,
    stall_seconds: float | None = None,
) -> Finished:
    """Raises `OSError` if it cannot be started."""
    reader = _Reader(listeners, is_ffmpeg)
    # FFREPORT makes ffmpeg write a log file. Colour codes would hide the log levels.
    environment = {k: v for k, v in os.environ.items() if k != "FFREPORT"}
    family, process, stalled = new_family(gives_way=is_ffmpeg), None, False
    try:
        process = await asyncio.create_subprocess_exec(
            *command,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
            cwd=folder,
            env=environment | {"AV_LOG_FORCE_NOCOLOR": "1"},
            **family.spawn_options,
        )
        family.adopt(process.pid)
        assert process.stdout and process.stderr
        async with asyncio.timeout(stall_seconds) as stall, asyncio.TaskGroup() as group:
            group.create_task(reader.read_log(process.stderr))
            group.create_task(reader.read_output(process.stdout, stall, stall_seconds))
            await process.wait()
    except TimeoutError:
        stalled = True
    finally:
        family.kill()
        if process is not None:
            if sys.platform == "win32" and process.returncode is None:
                with suppress(OSError):  # Windows may have refused to put it in the job.
                    process.kill()
            await process.communicate()  # Its pipes close only once they are drained.
    code = process.returncode if process else None
    return Finished(
        None if stalled or code is None or code < 0 else code,
        _signal_name(-code) if code and code < 0 else None,
        str(reader.stdout),
        str(reader.stderr),
        (*reader.first_errors, *reader.last_errors),
        stalled,
    )


def _signal_name(number: int) -> str:
    with suppress(ValueError):
        return signal.Signals(number).name
    return f"signal {number}"
