"""What needs every command at once: the help overview and shell completion."""

from collections import defaultdict
from textwrap import fill
from typing import Any

from scenewright.application.action_tool import ActionTool
from scenewright.application.catalog import published
from scenewright.application.operation import Operation
from scenewright.domain.errors import InvalidArgument, quoted, suggestion
from scenewright.entrypoints.cli import tool_command
from scenewright.entrypoints.cli.builtins import BUILTINS, SHORT_NAMES
from scenewright.entrypoints.cli.flags import Parser
from scenewright.entrypoints.cli.running import Exit

Verbs = dict[str, Operation[Any, Any]]

_USAGE = """\
usage: scenewright GROUP VERB [--flags] [--json] [--config FILE]

Edit OBS Studio scenes, play media and process files with ffmpeg."""
_CLOSING = """\
Add --help to a group or a command for more.
Exit codes: 0 done, 1 failed, 2 bad usage, 3 OBS unreachable, 130 interrupted."""


def command_groups() -> dict[str, Verbs]:
    """A command of one word is its group's only verb, the empty one."""
    groups: dict[str, Verbs] = defaultdict(dict)
    for tool in published():
        if isinstance(tool, ActionTool):
            groups[tool.name] = {name.replace("_", "-"): op for name, op in tool.actions.items()}
        elif isinstance(tool, Operation):
            short = [word for word, name in SHORT_NAMES.items() if name == tool.name]
            for name in (tool.name, *short):
                group, _, verb = name.partition("_")
                groups[group][verb.replace("_", "-")] = tool
    return dict(groups)


def explain(names: list[str], *, asked: bool) -> int:
    """Answer words that name no command."""
    groups = command_groups()
    if not names or names == ["help"]:
        rows = {name: builtin.summary for name, builtin in BUILTINS.items()} | {
            group: _first_sentence(verbs[""]) if "" in verbs else ", ".join(verbs)
            for group, verbs in groups.items()
        }
        print(_USAGE, _table(rows), _CLOSING, sep="\n\n")
    elif len(names) == 1 and names[0] in groups:
        rows = {verb: _first_sentence(op) for verb, op in groups[names[0]].items()}
        print(f"usage: scenewright {names[0]} VERB [--flags]", _table(rows), sep="\n\n")
    else:
        known = [f"{names[0]} {verb}" for verb in groups.get(names[0], ())]
        typed = " ".join(names) if known else names[0]
        hint = suggestion(typed, known or [*BUILTINS, *groups], "Commands")
        raise InvalidArgument(f"Unknown command {quoted(typed)}. {hint}")
    return Exit.OK if asked else Exit.USAGE


def completion_script(shell: str) -> str:
    import shtab

    root = Parser(prog="scenewright")
    commands = root.add_subparsers()
    for name, builtin in BUILTINS.items():
        builtin.add_flags(commands.add_parser(name, help=builtin.summary))
    for group, verbs in command_groups().items():
        parser = commands.add_parser(group, help=group)
        if "" in verbs:
            tool_command.describe(parser, verbs[""])
            continue
        choices = parser.add_subparsers()
        for verb, operation in verbs.items():
            summary = _first_sentence(operation).replace("%", "%%")
            tool_command.describe(choices.add_parser(verb, help=summary), operation)
    return shtab.complete(root, shell)


def _first_sentence(operation: Operation[Any, Any]) -> str:
    return operation.description.split(". ")[0].rstrip(".") + "."


def _table(rows: dict[str, str]) -> str:
    width = max(map(len, rows)) + 4
    return "\n".join(
        fill(
            text,
            width=100,
            initial_indent=f"  {name}".ljust(width),
            subsequent_indent=" " * width,
            break_on_hyphens=False,
        )
        for name, text in rows.items()
    )
