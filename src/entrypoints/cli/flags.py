"""An operation's arguments as command-line flags, and the flags back as arguments."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn, get_origin

from scenewright.application.arguments import choices_of
from scenewright.application.declaration import Field, fields_of
from scenewright.application.operation import Operation
from scenewright.domain.errors import InvalidArgument, quoted, suggestion

_PREFIX = "argument:"


class Parser(argparse.ArgumentParser):
    """Raises `InvalidArgument` where argparse would exit. Every command takes `--config`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options, allow_abbrev=False)
        self.add_argument("--config", metavar="FILE", help="Config file to use.")

    def error(self, message: str) -> NoReturn:
        raise InvalidArgument(f"{message}. See `{self.prog} --help`.")

    def read(self, words: Sequence[str]) -> argparse.Namespace:
        options, unknown = self.parse_known_args(words)
        if unknown:
            word = unknown[0].partition("=")[0]
            flags = [flag for flag in self._option_string_actions if flag.startswith("--")]
            raise InvalidArgument(
                f"Unknown flag {quoted(word)}. {suggestion(word, flags, 'Flags')}"
            )
        return options


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_flags(parser: argparse.ArgumentParser, operation: Operation[Any, Any]) -> None:
    """Values stay strings: the same code converts and checks them as it does for MCP."""
    for field in fields_of(operation.arguments):
        common: dict[str, Any] = {
            "dest": _PREFIX + operation.naming(field.name),
            "default": argparse.SUPPRESS,
        }
        shape: dict[str, Any] = {"metavar": _placeholder(field)}
        if field.type is bool:
            shape |= {"nargs": "?", "const": True}
        elif get_origin(field.type) in (list, tuple):
            shape |= {"nargs": "+"}
        parser.add_argument(flag_of(field.name), help=_help(field), **common, **shape)
        if field.type is bool:
            negative = flag_of(f"no_{field.name}")
            parser.add_argument(
                negative, action="store_const", const=False, help=argparse.SUPPRESS, **common
            )


def arguments_of(options: argparse.Namespace) -> dict[str, Any]:
    given = {}
    for dest, value in vars(options).items():
        if dest.startswith(_PREFIX):
            whole_array = isinstance(value, list) and len(value) == 1 and _is_array(value[0])
            given[dest.removeprefix(_PREFIX)] = value[0] if whole_array else value
    return given


def _is_array(word: str) -> bool:
    return word.lstrip().startswith("[") and word.rstrip().endswith("]")


def _placeholder(field: Field) -> str:
    if choices := choices_of(field.type):
        return "|".join(choices)
    known: dict[Any, str] = {bool: "true|false", int: "N", float: "N", str: "TEXT", dict: "JSON"}
    return known.get(get_origin(field.type) or field.type, "VALUE")


def _help(field: Field) -> str:
    default = field.shown_default
    notes = [field.param.text]
    if field.param.ge is not None and field.param.le is not None:
        notes.append(f"From {field.param.ge} to {field.param.le}.")
    if field.required:
        notes.append("Required.")
    elif default is not None:
        notes.append(f"Default: {str(default).lower() if field.type is bool else default}.")
    return " ".join(notes).replace("%", "%%")
