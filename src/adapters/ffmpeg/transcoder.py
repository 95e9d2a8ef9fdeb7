"""The real ffmpeg and ffprobe."""

import asyncio
import os
import shutil
import sys
from collections.abc import Sequence

from scenewright.adapters.config import Config
from scenewright.adapters.ffmpeg.process import run_process
from scenewright.adapters.ffmpeg.store import LocalStore
from scenewright.application.ports.transcoder import Finished, Listeners, Program
from scenewright.domain.errors import MediaFailure, quoted

STALL_SECONDS = 600

_FEWEST_SLOTS = 8
_ALWAYS = {
    "ffmpeg": ("-hide_banner", "-nostdin", "-nostats", "-progress", "pipe:1"),
    "ffprobe": ("-hide_banner",),
}


def _usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class FfmpegTranscoder:
    def __init__(self, config: Config, stall_seconds: float = STALL_SECONDS) -> None:
        self.store = LocalStore(config)
        self.cores = _usable_cores()
        self.timeout_ms = config.ffmpeg.timeout_ms
        self.max_jobs = config.ffmpeg.max_jobs
        self._stall_seconds = stall_seconds
        self._names = {"ffmpeg": config.ffmpeg.path, "ffprobe": config.ffmpeg.ffprobe_path}
        # A flood of calls queues up. Probes have their own queue, so encodes never hold them up.
        slots = max(_FEWEST_SLOTS, 2 * self.cores)
        self._slots = {program: asyncio.Semaphore(slots) for program in self._names}

    async def run(
        self,
        program: Program,
        args: Sequence[str],
        listeners: Listeners = Listeners(),  # noqa: B008 - immutable
        *,
        folder: str | None = None,
        stall_limit: bool = True,
    ) -> Finished:
        command = [self._find(program), *_ALWAYS[program], *args]
        async with self._slots[program]:
            try:
                return await run_process(
                    command,
                    listeners,
                    folder=folder,
                    is_ffmpeg=program == "ffmpeg",
                    stall_seconds=self._stall_seconds if stall_limit else None,
                )
            except OSError as error:
                raise MediaFailure(
                    f"Cannot start {quoted(command[0])}: {error.strerror}."
                ) from None

    async def draw_sheet(
        self, tiles: Sequence[tuple[str, str]], columns: int, preview: str, path: str | None
    ) -> None:
        def draw() -> None:
            from scenewright.adapters.ffmpeg.sheet import draw_sheet

            draw_sheet(tiles, columns, preview, path)

        try:
            await asyncio.to_thread(draw)
        except OSError as error:
            raise MediaFailure(f"Cannot save the sheet: {error.strerror or error}.") from None

    def _find(self, program: Program) -> str:
        name = self._names[program]
        if (found := shutil.which(os.path.expanduser(name))) is None:
            raise MediaFailure(
                f"The program {quoted(name)} was not found. Install ffmpeg 5.1 or later, "
                f"or set {program.upper()}_PATH."
            )
        if sys.platform == "win32" and found.lower().endswith((".bat", ".cmd")):
            raise MediaFailure(
                f"{quoted(found)} is a batch file, which would read file names as commands. "
                f"Set {program.upper()}_PATH to {program}.exe."
            )
        return os.path.abspath(found)
