"""`scenewright sandbox`."""

import argparse
import asyncio
import os
import re
import sys
from contextlib import suppress

from scenewright.adapters.sandbox import Sandbox
from scenewright.domain.errors import InvalidArgument, NotFound, ObsUnreachable, quoted
from scenewright.entrypoints.cli.running import Exit, until_stopped

_SMALLEST, _LARGEST = 32, 4096


def sandbox(options: argparse.Namespace) -> int:
    size = re.fullmatch(r"(\d{1,4})x(\d{1,4})", options.size)
    if not size or not all(_SMALLEST <= int(side) <= _LARGEST for side in size.groups()):
        raise InvalidArgument(f"--size must be like 1920x1080, each {_SMALLEST} to {_LARGEST}.")
    with Sandbox(int(size[1]), int(size[2]), options.obs) as box:
        if options.command:
            return until_stopped(_run_command(box, options.command))
        with suppress(KeyboardInterrupt):
            until_stopped(_keep_running(box))
    return Exit.OK


async def _run_command(box: Sandbox, command: list[str]) -> int:
    await box.start()
    try:
        child = await asyncio.create_subprocess_exec(*command, env=os.environ | box.environment)
    except OSError as error:
        raise NotFound(f"Cannot run {quoted(command[0])}: {error.strerror}.") from None
    try:
        return await child.wait()
    finally:
        if child.returncode is None:
            child.terminate()
            await child.wait()


async def _keep_running(box: Sandbox) -> None:
    await box.start()
    print("OBS is running. Paste this into another shell; Ctrl-C here ends it.", file=sys.stderr)
    for name, value in box.environment.items():
        print(f"export {name}={value}", flush=True)
    while box.process.poll() is None:
        await asyncio.sleep(0.5)
    raise ObsUnreachable("The sandbox's OBS ended by itself.")
