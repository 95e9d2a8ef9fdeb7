"""Rules that differ on Windows, checked on every system."""

import errno
import os
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

import pytest

from scenewright.adapters.config import Config
from scenewright.adapters.ffmpeg.lifetime import JobObject
from scenewright.adapters.ffmpeg.store import LocalStore
from scenewright.application.ports.transcoder import Move
from scenewright.domain.errors import Conflict, MediaFailure, Refused
from scenewright.domain.safety.ffmpeg.inputs import listing
from scenewright.domain.safety.paths import (
    require_inside,
    require_ordinary_name,
    require_plain_path,
)


def refused(check: Any, *args: Any) -> bool:
    try:
        check(*args)
    except Refused:
        return True
    return False


@pytest.mark.parametrize(
    ("path", "plain"),
    [
        *((p, True) for p in (r"C:\a.mp4", "c:/a.mp4", r"\\nas\share\a.mp4", r"\\?\C:\a.mp4")),
        *((p, True) for p in (r"\\?\UNC\nas\a.mp4", "./a:b.mp4", "-a.mp4", "/a/b:c.mp4")),
        *((p, False) for p in ("C:a.mp4", "http://x/a.mp4", r"\\.\pipe\a.mp4", "//./COM1")),
    ],
)
def test_drives_and_shares_are_files_but_protocols_and_devices_are_not(
    path: str, plain: bool
) -> None:
    assert refused(require_plain_path, path) is not plain


@pytest.mark.parametrize(
    ("path", "root", "inside"),
    [
        (PureWindowsPath(r"c:\CLIPS\a.mp4"), PureWindowsPath("C:/clips"), True),
        (PureWindowsPath(r"D:\clips\a.mp4"), PureWindowsPath(r"C:\clips"), False),
        (PureWindowsPath(r"C:\clips2\a.mp4"), PureWindowsPath(r"C:\clips"), False),
        (PureWindowsPath(r"\\nas\clips\a.mp4"), PureWindowsPath(r"\\NAS\clips"), True),
        (PureWindowsPath(r"\\other\clips\a.mp4"), PureWindowsPath(r"\\nas\clips"), False),
        (PurePosixPath("/clips/a/b.mp4"), PurePosixPath("/clips"), True),
        (PurePosixPath("/CLIPS/a.mp4"), PurePosixPath("/clips"), False),
        (PurePosixPath("/clips2/a.mp4"), PurePosixPath("/clips"), False),
    ],
)
def test_roots_follow_each_systems_rules(path: Any, root: Any, inside: bool) -> None:
    assert refused(require_inside, path, [root], "roots") is not inside


@pytest.mark.parametrize("name", ["NUL.mp4", "com1.wav", "notes.txt:a.mp4"])
def test_device_and_stream_names_are_refused_on_windows_only(name: str) -> None:
    assert refused(require_ordinary_name, PureWindowsPath("C:/clips") / name)
    assert not refused(require_ordinary_name, PurePosixPath("/clips") / name)
    assert not refused(require_ordinary_name, PureWindowsPath("C:/clips/console.mp4"))


def test_a_list_keeps_backslashes_and_apostrophes() -> None:
    assert listing([(r"\\nas\it's.mp4", 1.5)]).splitlines()[1:] == [
        r"file 'file:\\nas\it'\''s.mp4'",
        "duration 1.500000",
    ]


def failing(number: int) -> Any:
    def fail(*_: object) -> None:
        raise OSError(number, os.strerror(number))

    return fail


@pytest.fixture
def move(tmp_path: Path) -> Move:
    (tmp_path / "staged").write_text("new")
    return Move(str(tmp_path / "staged"), str(tmp_path / "a.mp4"), overwrite=False)


async def test_a_file_that_is_open_elsewhere_is_left_as_it_was(
    move: Move, monkeypatch: pytest.MonkeyPatch
) -> None:
    Path(move.target).write_text("old")
    monkeypatch.setattr(os, "replace", failing(errno.EACCES))

    with pytest.raises(MediaFailure, match="open in a program such as OBS"):
        await LocalStore(Config()).publish([move._replace(overwrite=True)])

    assert Path(move.target).read_text() == "old"


async def test_a_disk_without_hard_links_still_never_overwrites(
    move: Move, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(os, "link", failing(errno.EPERM))
    store = LocalStore(Config())

    await store.publish([move])
    Path(move.staged).write_text("newer")
    with pytest.raises(Conflict):
        await store.publish([move])

    assert Path(move.target).read_text() == "new"


class Kernel:
    """Records calls, and answers each with a new handle."""

    def __init__(self) -> None:
        self.calls: list[tuple[str, list[Any]]] = []

    def __getattr__(self, name: str) -> Any:
        def call(*args: Any) -> int:
            self.calls.append((name, [getattr(arg, "value", arg) for arg in args]))
            return len(self.calls)

        return call


def test_a_windows_child_is_put_in_a_job_that_kills_on_close() -> None:
    kernel = Kernel()

    job = JobObject(kernel, gives_way=True)
    job.adopt(4242)
    job.kill()

    _, (_, limits), (_, opened), *rest = kernel.calls
    assert (limits[1], limits[2][4], opened[2]) == (9, 0x2000, 4242)
    assert rest == [
        ("AssignProcessToJobObject", [1, 3]),
        ("CloseHandle", [3]),
        ("CloseHandle", [1]),
    ]
