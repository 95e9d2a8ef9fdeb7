"""A throwaway OBS without a screen: its own settings, a free port and a random password."""

import asyncio
import os
import platform
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from scenewright.adapters.config import ObsConfig
from scenewright.adapters.obs.connection import Connection
from scenewright.domain.errors import Conflict, NotFound, ObsUnreachable

_START_TIMEOUT_S = 60

_GLOBAL_INI = """\
[General]
FirstRun=true
LastVersion=503447555
EnableAutoUpdates=false
[Basic]
Profile=Sandbox
ProfileDir=Sandbox
[BasicWindow]
PreviewEnabled=false
[OBSWebSocket]
FirstLoad=false
ServerEnabled=true
ServerPort={port}
AuthRequired=true
ServerPassword={password}
AlertsEnabled=false
"""

_PROFILE_INI = """\
[General]
Name=Sandbox
[Video]
BaseCX={width}
BaseCY={height}
OutputCX={width}
OutputCY={height}
FPSType=0
FPSCommon=30
"""


class Sandbox(ExitStack):
    """Entering it lays out the settings and starts the display; `start` then runs OBS."""

    def __init__(self, width: int = 1920, height: int = 1080, program: str = "obs") -> None:
        super().__init__()
        self._canvas = {"width": width, "height": height}
        self._program = program
        self.port = _free_port()
        self.password = secrets.token_hex(16)
        self.url = f"ws://127.0.0.1:{self.port}"

    def __enter__(self) -> Self:
        if platform.system() != "Linux":
            raise Conflict(
                "The sandbox runs on Linux only. To rehearse here, make a spare scene collection "
                "in OBS, or run `scenewright doctor --self-test`."
            )
        for program in (self._program, "Xvfb", "setpriv"):
            if not shutil.which(program):
                raise NotFound(f"The sandbox needs {program}. Install obs-studio and xvfb.")
        self.home = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="scenewright-")))
        settings = self.home / ".config" / "obs-studio"
        profile = settings / "basic" / "profiles" / "Sandbox"
        profile.mkdir(parents=True)
        (profile / "basic.ini").write_text(_PROFILE_INI.format(**self._canvas))
        (settings / "global.ini").write_text(
            _GLOBAL_INI.format(port=self.port, password=self.password)
        )
        self._log = self.enter_context((self.home / "output.log").open("ab"))
        display = self._spawn(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x600x24"],
            stop_with="TERM",  # Only then does it remove its socket.
            stdout=subprocess.PIPE,
        )
        assert display.stdout
        self._display = ":" + display.stdout.readline().decode().strip()
        return self

    @property
    def environment(self) -> dict[str, str]:
        """What points scenewright at this OBS, with a history that ends with it."""
        return {
            "OBS_WEBSOCKET_URL": self.url,
            "OBS_WEBSOCKET_PASSWORD": self.password,
            "SCENEWRIGHT_STATE_DIR": str(self.home / "state"),
        }

    async def start(self) -> None:
        """Run OBS, or run it again after it has ended, and wait until it has a scene."""
        # After an unclean end, OBS 30 would wait at a dialog that offers safe mode.
        (self.home / ".config" / "obs-studio" / "safe_mode").unlink(missing_ok=True)
        self.process = self._spawn(
            [self._program, "--multi", "--disable-missing-files-check", "--websocket_ipv4_only"],
            stop_with="KILL",
            DISPLAY=self._display,
            LIBGL_ALWAYS_SOFTWARE="1",
            QT_QPA_PLATFORM="xcb",
        )
        connection = Connection(ObsConfig(url=self.url, password=self.password))
        deadline = asyncio.get_running_loop().time() + _START_TIMEOUT_S
        try:
            while self.process.poll() is None and asyncio.get_running_loop().time() < deadline:
                if await _has_scene(connection):
                    return
                await asyncio.sleep(0.1)
        finally:
            await connection.aclose()
        output = (self.home / "output.log").read_text(errors="replace")[-600:]
        raise ObsUnreachable(f"The sandbox's OBS did not start. It said:\n{output}")

    def _spawn(
        self, command: list[str], *, stop_with: str, stdout: int | None = None, **variables: str
    ) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            ["setpriv", "--pdeathsig", stop_with, *command],
            env={"PATH": os.environ["PATH"], "HOME": str(self.home), "LANG": "C.UTF-8"} | variables,
            stdin=subprocess.DEVNULL,
            stdout=stdout or self._log,
            stderr=self._log,
            start_new_session=True,
        )
        self.enter_context(process)
        self.callback(process.kill if stop_with == "KILL" else process.terminate)
        return process


async def _has_scene(connection: Connection) -> bool:
    try:
        return bool((await connection.call("GetSceneList")).get("currentProgramSceneName"))
    except ObsUnreachable:
        return False


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port: int = probe.getsockname()[1]
        return port
