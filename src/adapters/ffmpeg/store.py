"""Outputs are made in a hidden folder beside their target, and moved into place when whole."""

import asyncio
import os
import shutil
import stat
import tempfile
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from scenewright.adapters.config import Config
from scenewright.adapters.ffmpeg.lifetime import removed_if_killed
from scenewright.adapters.files import real
from scenewright.application.finishing import uninterrupted
from scenewright.application.ports.transcoder import Move
from scenewright.domain.editing.containers import container_of
from scenewright.domain.errors import Conflict, MediaFailure, NotFound, Refused, quoted
from scenewright.domain.safety.paths import (
    require_inside,
    require_ordinary_name,
    require_plain_path,
)

_PASS_LOG_LIFE_SECONDS = 24 * 3600
_CLIP_STEM_LENGTH = 40


class LocalStore:
    def __init__(self, config: Config) -> None:
        self._files = config.files
        self._roots = [real(root) for root in config.ffmpeg.allow_roots]

    def target(
        self, path: str, inputs: Sequence[str], *, overwrite: bool, confined: bool = True
    ) -> str:
        require_plain_path(path)
        target = real(path)
        require_ordinary_name(target)
        if confined:
            require_inside(target, self._roots, "FFMPEG_MCP_ALLOW_ROOTS (allow_roots)")
        container_of(path)
        container = container_of(str(target))  # A link may lead to something else.
        with _explained(str(target)):
            if not target.parent.is_dir():
                raise NotFound(f"There is no folder {quoted(str(target.parent))}. Create it first.")
            if not target.exists():
                return str(target)
            if any(os.path.exists(source) and target.samefile(source) for source in inputs):
                raise Refused(f"{quoted(path)} is also an input. Write to another file.")
            if not target.is_file():
                raise Refused(f"{quoted(path)} is a folder or a device, not a file.")
            if not overwrite:
                raise _exists(str(target))
            if container.muxer == "mpegts" and not _is_transport_stream(target):
                raise Refused(f"{quoted(path)} is not a media file, so it is not replaced.")
        return str(target)

    @asynccontextmanager
    async def scratch(self, beside: str | None = None) -> AsyncIterator[str]:
        parent = os.path.dirname(beside) if beside else tempfile.gettempdir()
        folder = os.path.join(parent, f".scenewright-{os.urandom(6).hex()}")
        with removed_if_killed(folder):
            with _explained(parent):
                # On Windows, an output would take a private folder's access rules with it.
                os.mkdir(folder, 0o777 if beside else 0o700)
            try:
                yield folder
            finally:
                # In a thread, as freeing a large file takes long.
                await uninterrupted(asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True))

    def write(self, path: str, text: str) -> None:
        with _explained(path):
            Path(path).write_bytes(os.fsencode(text))  # It lists paths.

    def read(self, path: str, most_bytes: int) -> bytes:
        with open(path, "rb") as file:
            return file.read(most_bytes)

    def size_of(self, path: str) -> int:
        return os.path.getsize(path)

    def names_in(self, folder: str) -> list[str]:
        return sorted(os.listdir(folder))

    async def publish(self, moves: Sequence[Move]) -> None:
        moving = asyncio.get_running_loop().run_in_executor(None, _move_all, moves)
        try:
            await uninterrupted(moving)
        finally:
            moving.result()  # A failure outranks a cancellation, which the caller takes for done.

    def clip_path(self, source: str, cut: str, extension: str) -> tuple[str, bool]:
        from platformdirs import user_data_path

        chosen = self._files.clips_dir
        folder = real(chosen) if chosen else user_data_path("scenewright", False) / "clips"
        with _explained(str(folder)):
            folder.mkdir(parents=True, exist_ok=True)
            status = os.stat(source)
        key = _digest(f"{real(source)}|{status.st_size}|{status.st_mtime_ns}|{cut}")
        clip = folder / f"{Path(source).stem[:_CLIP_STEM_LENGTH]}-{cut}-{key}{extension}"
        return str(clip), clip.is_file()

    @asynccontextmanager
    async def pass_folder(self, key: str, *, last: bool) -> AsyncIterator[str]:
        from platformdirs import user_cache_path

        chosen = self._files.state_dir
        passes = (real(chosen) if chosen else user_cache_path("scenewright", False)) / "passes"
        folder = passes / _digest(key)
        with _explained(str(folder)):
            for old in passes.glob("*"):
                with suppress(FileNotFoundError):
                    if time.time() - old.stat().st_mtime > _PASS_LOG_LIFE_SECONDS:
                        shutil.rmtree(old, ignore_errors=True)
            folder.mkdir(0o700, parents=True, exist_ok=True)
        yield str(folder)
        if last:
            shutil.rmtree(folder, ignore_errors=True)


def _digest(text: str) -> str:
    return sha256(os.fsencode(text)).hexdigest()[:12]


def _exists(path: str) -> Conflict:
    return Conflict(f"{quoted(path)} already exists. Pass overwrite (in run, -y) to replace it.")


def _is_transport_stream(path: Path) -> bool:
    """`.ts` and `.mts` are TypeScript's extensions too."""
    with path.open("rb") as file:
        start = file.read(200)
    return not start or b"GG" in (start[0:189:188], start[4:197:192])


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MediaFailure(f"Cannot write to {quoted(path)}: {error.strerror}.") from None


def _move_all(moves: Sequence[Move]) -> None:
    for move in moves:
        if not move.overwrite and os.path.lexists(move.target):
            raise _exists(move.target)
    for move in moves:
        with _explained(move.target):
            (_replace if move.overwrite else _create)(move.staged, move.target)


def _replace(staged: str, target: str) -> None:
    with suppress(OSError):  # A private file stays private, where the disk has modes at all.
        os.chmod(staged, stat.S_IMODE(os.stat(target).st_mode) | stat.S_IWUSR)
    try:
        os.replace(staged, target)
    except PermissionError:
        raise MediaFailure(
            f"Cannot replace {quoted(target)}: it is read-only, or open in a program such as OBS. "
            "It is unchanged. Close it there, or write to another file."
        ) from None


def _create(staged: str, target: str) -> None:
    try:
        os.link(staged, target)  # Unlike a rename, this fails if another writer came first.
    except FileExistsError:
        raise _exists(target) from None
    except OSError:  # exFAT and many network shares have no hard links.
        os.rename(staged, target)
