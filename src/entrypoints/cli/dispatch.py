"""Find the command that the leading words name, loading no more than it needs."""

import io
import sys
from itertools import takewhile

from scenewright import __version__
from scenewright.application.catalog import find_tool
from scenewright.application.operation import Operation
from scenewright.domain.errors import ScenewrightError
from scenewright.entrypoints.calling import Outcome
from scenewright.entrypoints.cli import tool_command
from scenewright.entrypoints.cli.builtins import BUILTINS, SHORT_NAMES
from scenewright.entrypoints.cli.flags import Parser
from scenewright.entrypoints.cli.running import Exit, report

_MOST_WORDS = 4


def dispatch(words: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows defaults to a code page that lacks most of the world's letters.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return _run(words)
    except ScenewrightError as error:
        return report(Outcome(enveloped=True, error=error), as_json="--json" in words)


def _run(words: list[str]) -> int:
    if words == ["--version"]:
        print(f"scenewright {__version__}")
        return Exit.OK
    leading, words = _split_leading_flags(words)
    names = list(takewhile(lambda word: not word.startswith("-"), words[:_MOST_WORDS]))
    if names and (builtin := BUILTINS.get(names[0])):
        parser = Parser(prog=f"scenewright {names[0]}", description=builtin.summary)
        builtin.add_flags(parser)
        return builtin.run(parser.read(words[1:] + leading))
    for count in range(len(names), 0, -1):
        name = "_".join(names[:count]).replace("-", "_")
        tool = find_tool(SHORT_NAMES.get(name, name))
        operation = tool
        if tool and not isinstance(tool, Operation):
            action = "".join(names[count : count + 1]).replace("-", "_")
            operation, count = getattr(tool, "actions", {}).get(action), count + 1
        if tool and isinstance(operation, Operation):
            parser = Parser(prog=" ".join(["scenewright", *names[:count]]))
            tool_command.describe(parser, operation)
            return tool_command.run(tool, operation, parser.read(leading + words[count:]))
    from scenewright.entrypoints.cli.overview import explain

    return explain(names, asked=bool({"-h", "--help"} & set(words)) or names == ["help"])


def _split_leading_flags(words: list[str]) -> tuple[list[str], list[str]]:
    """`--json` and `--config` may also come before the command."""
    count = 0
    while count < len(words) and words[count].partition("=")[0] in ("--json", "--config"):
        count += 2 if words[count] == "--config" else 1
    return words[:count], words[count:]
