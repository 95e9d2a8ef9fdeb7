"""Tests here run once for each build of ffmpeg, in an empty working folder."""

import os
import shlex
import shutil
from collections.abc import AsyncIterator
from pathlib import Path

import pytest

from tests.integration.media.studio import Build, Studio

_OTHER_RELEASE = os.environ.get("SCENEWRIGHT_TEST_ROOT")
_ONLY_FOLDER = os.environ.get("SCENEWRIGHT_TEST_FFMPEG_DIR")
BUILDS = ["chosen"] if _ONLY_FOLDER else ["system", *(["other"] if _OTHER_RELEASE else [])]


def _wrap(root: Path, program: str, folder: Path) -> None:
    """Runs a program of another Debian release's tree, on that tree's own libraries."""
    loader = next(root.glob("usr/lib/*-linux-gnu*/ld-linux*.so.*"))
    parts = ("", "pulseaudio", "blas", "lapack", "libproxy")
    libraries = ":".join(str(loader.parent / part) for part in parts)
    command = shlex.join([str(loader), "--library-path", libraries, f"{root}/usr/bin/{program}"])
    (folder / program).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    (folder / program).chmod(0o755)


@pytest.fixture(scope="session", params=BUILDS)
def build(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Build:
    folder = tmp_path_factory.mktemp("ffmpeg")
    search = _ONLY_FOLDER
    if request.param == "other":
        search = str(folder)
        for program in ("ffmpeg", "ffprobe"):
            _wrap(Path(_OTHER_RELEASE or ""), program, folder)
    ffmpeg, ffprobe = (shutil.which(name, path=search) for name in ("ffmpeg", "ffprobe"))
    if not (ffmpeg and ffprobe):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("ffmpeg is not installed")
    return Build(str(ffmpeg), str(ffprobe), folder)


@pytest.fixture
async def studio(
    build: Build, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> AsyncIterator[Studio]:
    async with Studio(build, tmp_path) as opened:
        monkeypatch.chdir(opened.folder)
        monkeypatch.setattr("tempfile.tempdir", str(opened.temporary))
        yield opened
    assert not list(tmp_path.rglob(".scenewright-*")), "a scratch folder was left behind"
