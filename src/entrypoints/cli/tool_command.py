"""A tool as a command. `screenshot`, `apply` and `export` also take or write a file."""

import argparse
import sys
from typing import Any

from scenewright.application.operation import Operation, Tool
from scenewright.domain.errors import InvalidArgument
from scenewright.entrypoints.cli.display import printable
from scenewright.entrypoints.cli.flags import add_flags, arguments_of
from scenewright.entrypoints.cli.running import Exit, configure, execute, report
from scenewright.entrypoints.cli.saving import (
    PICTURE_FORMATS,
    check_target,
    save,
    with_picture_saved,
)


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="Print the result as MCP gives it.")


def describe(parser: argparse.ArgumentParser, operation: Operation[Any, Any]) -> None:
    parser.description = operation.description.replace("%", "%%")
    add_flags(parser, operation)
    add_json_flag(parser)
    if operation.name == "scene_apply":
        parser.add_argument("path", nargs="?", metavar="FILE", help="The same as --file.")
    if operation.name in ("screenshot", "scene_export"):
        parser.add_argument("-o", "--output", metavar="FILE", help="File to write.")
        parser.add_argument("--overwrite", action="store_true", help="Replace an existing file.")


def run(tool: Tool, operation: Operation[Any, Any], options: argparse.Namespace) -> int:
    given = arguments_of(options)
    if operation is not tool:
        given["action"] = operation.name
    if getattr(options, "path", None):
        given["file"] = options.path
    if tool.name == "scene_export":
        return _export(tool, given, options)
    if output := getattr(options, "output", None):
        extension = check_target(output, PICTURE_FORMATS, overwrite=options.overwrite)
        image_format = PICTURE_FORMATS[extension]
        if PICTURE_FORMATS.get(f".{given.setdefault('format', image_format)}") != image_format:
            raise InvalidArgument("--format does not match the extension of --output.")
    return call(tool, given, options)


def call(tool: Tool, given: dict[str, Any], options: argparse.Namespace) -> int:
    outcome = execute(tool, given, configure(options))
    if not given.get("output"):
        stem = given.get("action") or tool.name
        outcome = with_picture_saved(outcome, getattr(options, "output", None), stem)
    return report(outcome, as_json=options.json)


def _export(tool: Tool, given: dict[str, Any], options: argparse.Namespace) -> int:
    if options.output:
        check_target(options.output, [".toml"], overwrite=options.overwrite)
    outcome = execute(tool, given, configure(options))
    result = outcome.reply.data
    if options.output and not outcome.error:
        result["file"] = save(options.output, result.pop("text").encode())
    if options.output or options.json or outcome.error:
        return report(outcome, as_json=options.json)
    sys.stdout.write(result["text"])
    for exception in result["exceptions"]:
        print(printable(f"{exception['name']}: {exception['reason']}"), file=sys.stderr)
    return Exit.OK
