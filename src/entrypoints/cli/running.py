"""Run a tool for the CLI: progress on stderr, the result on stdout, and an exit code."""

import argparse
import asyncio
import gc
import json
import os
import sys
from collections.abc import Coroutine, Mapping
from enum import IntEnum
from typing import Any, TypeVar

from scenewright.adapters.config import Config, load_config
from scenewright.adapters.log import set_level
from scenewright.application.caller import Caller
from scenewright.application.catalog import reading_part
from scenewright.application.operation import Tool
from scenewright.domain.errors import InvalidArgument, ObsUnreachable, Refused
from scenewright.entrypoints.calling import Outcome, run_tool
from scenewright.entrypoints.cli.display import printable, readable
from scenewright.entrypoints.signals import on_stop
from scenewright.entrypoints.wiring import Wiring

T = TypeVar("T")


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    USAGE = 2
    UNREACHABLE = 3


def configure(options: argparse.Namespace) -> Config:
    config = load_config(options.config, os.environ)
    set_level(config.server.log_level)
    return config


def until_stopped(work: Coroutine[Any, Any, T]) -> T:
    """Run `work`. A signal cancels it, lets it clean up, then raises `KeyboardInterrupt`."""

    async def main() -> T:
        task = asyncio.current_task()
        assert task
        on_stop(task.cancel)
        asyncio.get_running_loop().call_later(1, gc.enable)
        return await work

    try:
        return asyncio.run(main())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


def execute(tool: Tool, given: Mapping[str, Any], config: Config) -> Outcome:
    offered = reading_part(tool) if config.server.read_only else tool
    if offered is None:
        raise Refused(f"{tool.name} changes OBS, and the configuration says read_only.")

    async def call() -> Outcome:
        bar = _ProgressBar()
        try:
            async with Wiring(config) as ports:
                return await run_tool(offered, given, ports, Caller(bar.show, waits=True))
        finally:
            bar.close()

    return until_stopped(call())


def report(outcome: Outcome, *, as_json: bool) -> int:
    if as_json:
        failure = {"ok": False, "error": outcome.message} if outcome.error else None
        print(json.dumps(failure or outcome.envelope or outcome.reply.data, indent=2))
    elif outcome.error:
        print(f"error: {printable(outcome.message)}", file=sys.stderr)
    elif outcome.reply.failed and (cause := outcome.reply.data.get("error")):
        print(f"error: {printable(cause)}", file=sys.stderr)
    else:
        print(readable(outcome.reply.data))
    if isinstance(outcome.error, InvalidArgument):
        return Exit.USAGE
    if isinstance(outcome.error, ObsUnreachable):
        return Exit.UNREACHABLE
    return Exit.FAILED if outcome.reply.failed else Exit.OK


class _ProgressBar:
    _bar: Any = None

    async def show(self, done: float, total: float | None, message: str) -> None:
        if not sys.stderr.isatty():
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(leave=False, bar_format="{l_bar}{bar}| {elapsed}<{remaining}")
        self._bar.total = total
        self._bar.n = min(done, total or done)
        self._bar.set_description(printable(message))

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
