"""Starting an OBS for a test, and pointing scenewright at it and at nothing else."""

import asyncio
import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from signal import Signals

import pytest
from mcp import Client, StdioServerParameters

from scenewright.adapters.config import VARIABLES, load_config
from scenewright.adapters.sandbox import Sandbox
from scenewright.entrypoints.wiring import Wiring

OTHER_ROOT = os.environ.get("SCENEWRIGHT_TEST_ROOT")
BUILDS = ["host", "root"] if OTHER_ROOT else ["host"]
COMMAND = [sys.executable, "-m", "scenewright"]
RUNNING = []

# A sandbox ends with the thread that started it, so one thread that lasts starts them all.
_starter = ThreadPoolExecutor(1)


class ObsCrashed(Exception):
    pass


def crash_of(sandbox):
    """The signal that ended OBS, unless it is the one that a test kills it with."""
    code = sandbox.process.poll() or 0
    return Signals(-code).name if code < 0 and -code != Signals.SIGKILL else None


@contextmanager
def naming_a_crash(sandboxes):
    try:
        yield
    except Exception as error:
        time.sleep(0.5 * bool(sandboxes))  # Its sockets close before its process is seen to end.
        for crash in filter(None, map(crash_of, sandboxes)):
            raise ObsCrashed(crash) from error
        raise


def obs_program(build, folder):
    if not (shutil.which("obs") and shutil.which("Xvfb")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("OBS and Xvfb are not installed")
    if build == "host":
        return "obs"
    (folder / "root").write_text(OTHER_ROOT)
    (folder / "obs").symlink_to(Path(__file__).with_name("obs_in_root"))
    return str(folder / "obs")


def start(sandbox):
    _starter.submit(lambda: asyncio.run(sandbox.start())).result()


@contextmanager
def running_obs(program, size=(1280, 720), prepare=lambda settings_folder: None):
    with Sandbox(*size, program) as sandbox:
        prepare(sandbox.home / ".config" / "obs-studio")
        start(sandbox)
        RUNNING.append(sandbox)
        try:
            with naming_a_crash([sandbox]):
                yield sandbox
        finally:
            RUNNING.remove(sandbox)


def environment_for(sandbox, folder):
    """The whole environment of a scenewright process, with private state under `folder`."""
    inherited = {name: value for name, value in os.environ.items() if name not in VARIABLES}
    return (
        inherited
        | sandbox.environment
        | {
            "OBS_MCP_CONFIG": str(folder / "no-config.toml"),
            "SCENEWRIGHT_STATE_DIR": str(folder / "state"),
            "SCENEWRIGHT_CLIPS_DIR": str(folder / "clips"),
        }
    )


def wiring_for(environment, **variables):
    return Wiring(load_config(None, environment | variables))


def mcp_client(environment, command=COMMAND, **options):
    server = StdioServerParameters(
        command=command[0], args=[*command[1:], "serve"], env=environment
    )
    return Client(server, **options)
