"""The commands that are not tools. Each imports its work only when it runs."""

import argparse
import json
import sys
from collections.abc import Callable
from typing import NamedTuple

from scenewright.application.catalog import find_tool, published
from scenewright.domain.errors import InvalidArgument, quoted, suggestion
from scenewright.entrypoints.cli import tool_command
from scenewright.entrypoints.cli.running import Exit, configure

SHORT_NAMES = {"apply": "scene_apply", "export": "scene_export"}


class Builtin(NamedTuple):
    summary: str
    run: Callable[[argparse.Namespace], int]
    add_flags: Callable[[argparse.ArgumentParser], object] = lambda _parser: None


def _serve(options: argparse.Namespace) -> int:
    config = configure(options)
    from scenewright.entrypoints.mcp.stdio import serve

    serve(config)
    return Exit.OK


def _call_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tool", help="The tool's MCP name.")
    parser.add_argument("arguments", nargs="?", default="{}", help="A JSON object, or - for stdin.")
    tool_command.add_json_flag(parser)


def _call(options: argparse.Namespace) -> int:
    tool = find_tool(options.tool)
    if tool is None:
        hint = suggestion(options.tool, (tool.name for tool in published()), "Tools")
        raise InvalidArgument(f"Unknown tool {quoted(options.tool)}. {hint}")
    try:
        given = json.loads(
            sys.stdin.buffer.read() if options.arguments == "-" else options.arguments
        )
    except (ValueError, RecursionError) as error:
        raise InvalidArgument(f"The arguments are not valid JSON: {error}.") from None
    if not isinstance(given, dict):
        raise InvalidArgument("The arguments must be a JSON object.")
    return tool_command.call(tool, given, options)


def _doctor_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--self-test",
        action="store_true",
        help="Also try each kind of source and a range, in a scratch scene that stays off program.",
    )


def _doctor(options: argparse.Namespace) -> int:
    from scenewright.entrypoints.cli.doctor import doctor

    return doctor(options)


def _sandbox_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--size", default="1920x1080", help="Canvas size. Default: %(default)s.")
    parser.add_argument("--obs", default="obs", metavar="PROGRAM", help="The OBS program to run.")
    parser.add_argument(
        "command", nargs="*", help="After --: a command to run against it, after which it stops."
    )


def _sandbox(options: argparse.Namespace) -> int:
    from scenewright.entrypoints.cli.sandbox import sandbox

    return sandbox(options)


def _completion(options: argparse.Namespace) -> int:
    from scenewright.entrypoints.cli.overview import completion_script

    print(completion_script(options.shell))
    return Exit.OK


BUILTINS = {
    "serve": Builtin("Serve the tools to an MCP client over stdio.", _serve),
    "call": Builtin("Call a tool by its MCP name, with JSON arguments.", _call, _call_flags),
    "doctor": Builtin("Check the set-up and show how to register.", _doctor, _doctor_flags),
    "sandbox": Builtin("Run a throwaway OBS to rehearse on (Linux).", _sandbox, _sandbox_flags),
    "completion": Builtin(
        "Print a shell completion script.",
        _completion,
        lambda parser: parser.add_argument("shell", choices=["bash", "zsh", "tcsh"]),
    ),
}
