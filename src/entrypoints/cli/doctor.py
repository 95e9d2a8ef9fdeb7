"""`scenewright doctor`: what works, how to mend what does not, and how to register."""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Awaitable, Callable

from scenewright.adapters.config import config_path
from scenewright.application.catalog import find_tool, published
from scenewright.domain.errors import Conflict, ScenewrightError
from scenewright.domain.safety.redaction import redact_text
from scenewright.domain.text_style import TextStyle
from scenewright.entrypoints.cli.display import printable
from scenewright.entrypoints.cli.running import Exit, configure, until_stopped
from scenewright.entrypoints.wiring import Wiring

_INSTALL_FFMPEG = {"win32": "winget install Gyan.FFmpeg", "darwin": "brew install ffmpeg"}


def doctor(options: argparse.Namespace) -> int:
    path = config_path(options.config, os.environ)
    try:
        config = configure(options)
        tools = len(list(published(config.server.toolsets, read_only=config.server.read_only)))
    except ScenewrightError as error:
        _say("FAIL", "config", str(error))
        return Exit.USAGE
    where = path if os.path.exists(path) else f"defaults, as there is no {path}"
    _say("ok", "config", f"{where}; {tools} tools")
    passed = until_stopped(_examine(Wiring(config), self_test=options.self_test))
    print("\n" + _registration(options.config and path))
    return Exit.OK if passed else Exit.FAILED


async def _examine(wiring: Wiring, *, self_test: bool) -> bool:
    async with wiring as ports:
        results = [await _check(name, check, ports) for name, check in _CHECKS.items()]
        if self_test and results[0]:
            from scenewright.entrypoints.cli.self_test import run_self_test

            async for name, fault in run_self_test(ports.config):
                _say("FAIL" if fault else "ok", "self-test", f"{name}: {fault}" if fault else name)
                results.append(not fault)
    return all(results)


async def _check(name: str, check: Callable[[Wiring], Awaitable[str]], ports: Wiring) -> bool:
    try:
        _say("ok", name, await check(ports))
    except ScenewrightError as error:
        _say("FAIL", name, str(error))
        return False
    return True


async def _obs(ports: Wiring) -> str:
    about = await ports.studio.about()
    versions = f"OBS {about['obsVersion']}, obs-websocket {about['obsWebSocketVersion']}"
    return f"{versions}, on {about['platform']} at {about['url']}"


async def _ffmpeg(ports: Wiring) -> str:
    tool = find_tool("ffmpeg")
    assert tool
    found = (await tool.call({"action": "version"}, ports)).data
    if missing := [program for program in ("ffmpeg", "ffprobe") if not found[program]]:
        command = _INSTALL_FFMPEG.get(sys.platform, "sudo apt install ffmpeg")
        raise Conflict(
            f"Cannot run {' or '.join(missing)}. Install it with `{command}`, or set FFMPEG_PATH "
            "and FFPROBE_PATH."
        )
    return str(found["ffmpeg"]).partition(" Copyright")[0]


async def _fonts(ports: Wiring) -> str:
    match = await ports.lettering.match(TextStyle("Aあ"))
    if match is None:
        raise Conflict("No fonts were found. Install one, such as fonts-dejavu-core.")
    east_asian = "; for East Asian text install Noto Sans CJK" if match.undrawable else ""
    return f"text defaults to {match.family}{east_asian}"


_CHECKS = {"obs": _obs, "ffmpeg": _ffmpeg, "fonts": _fonts}


def _say(verdict: str, name: str, text: str) -> None:
    print(f"{verdict:<5} {name:<10} {printable(redact_text(text))}", flush=True)


def _registration(config: str | None) -> str:
    # Desktop clients do not inherit a shell's PATH, so the program's path is spelled out.
    program = shutil.which(sys.argv[0]) if "scenewright" in os.path.basename(sys.argv[0]) else None
    command = [os.path.abspath(program)] if program else [sys.executable, "-m", "scenewright"]
    command += ["serve", *(["--config", config] if config else [])]
    server = {"command": command[0], "args": command[1:]}
    line = subprocess.list2cmdline(command) if sys.platform == "win32" else shlex.join(command)
    return "\n".join(
        [
            "Claude Code:",
            f"  claude mcp add --scope user scenewright -- {line}",
            "Claude Desktop (claude_desktop_config.json) and Cursor (~/.cursor/mcp.json):",
            "  " + json.dumps({"mcpServers": {"scenewright": server}}),
            "VS Code (.vscode/mcp.json):",
            "  " + json.dumps({"servers": {"scenewright": {"type": "stdio", **server}}}),
        ]
    )
