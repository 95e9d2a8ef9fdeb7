"""Filter graphs: parsed through both levels of quoting, checked, and written out afresh.

What ffmpeg gets is our spelling of what we understood, so no quoting trick can mean more to it.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from scenewright.domain.errors import InvalidArgument, Refused, quoted
from scenewright.domain.safety.ffmpeg.filters import FONT_KEY, require_allowed

_BLANKS = " \n\t\r"
_LABELS = re.compile(r"(?:[ \n\t\r]*\[[\w:.+-]+\])*[ \n\t\r]*", re.ASCII)
_NAME = re.compile(r"([a-z0-9_]+)(@\w+)?", re.ASCII)
_KEY = re.compile(r"[ \n\t\r]*([\w./-]+)[ \n\t\r]*=", re.ASCII)
_SPECIAL_IN_VALUE = re.compile(r"[\\':= \n\t\r]")
_SPECIAL_IN_GRAPH = re.compile(r"[\\'\[\],; \n\t\r]")


class Filter(NamedTuple):
    name: str
    arguments: tuple[tuple[str | None, str], ...] = ()
    """Key and value. A positional value has no key."""
    instance: str = ""
    inputs: str = ""
    outputs: str = ""
    separator: str = ""
    """What follows it: a comma, a semicolon or the end."""


Graph = tuple[Filter, ...]


def parse_graph(text: str) -> Graph:
    """Raises `Refused` for a filter or a key that is not allowed."""
    filters, at = [], 0
    while True:
        inputs, at = _labels(text, at)
        word, at = _token(text, at, "=,;[")
        if not (name := _NAME.fullmatch(word)):
            raise InvalidArgument(f"Expected the name of a filter, but found {quoted(word)}.")
        raw = ""
        if text.startswith("=", at):
            raw, at = _token(text, at + 1, "[],;")
        arguments = _arguments(raw)
        require_allowed(name[1], arguments)
        outputs, at = _labels(text, at)
        separator = text[at : at + 1]
        if separator not in ("", ",", ";"):
            raise InvalidArgument(f"The filter graph makes no sense at {quoted(text[at:])}.")
        at += 1
        last = not separator or (separator == ";" and _LABELS.fullmatch(text, at) is not None)
        filters.append(
            Filter(name[1], arguments, name[2] or "", inputs, outputs, "" if last else separator)
        )
        if last:
            return tuple(filters)


def graph_text(graph: Graph, font: Callable[[str], str] = str) -> str:
    """`font` checks a font file's path, and returns the path to use."""
    parts = []
    for item in graph:
        values = [
            (f"{key}=" if key else "")
            + (_escaped(font(value) if key == FONT_KEY else value, _SPECIAL_IN_VALUE) or "''")
            for key, value in item.arguments
        ]
        arguments = "=" + _escaped(":".join(values), _SPECIAL_IN_GRAPH) if values else ""
        parts += [item.inputs, item.name, item.instance, arguments, item.outputs, item.separator]
    return "".join(parts)


def _escaped(text: str, special: re.Pattern[str]) -> str:
    return special.sub(r"\\\g<0>", text)


def _labels(text: str, at: int) -> tuple[str, int]:
    found = _LABELS.match(text, at)
    assert found  # It matches nothing, too.
    return "".join(found[0].split()), found.end()


def _token(text: str, at: int, stops: str) -> tuple[str, int]:
    """Up to an unquoted stop, less one level of quoting and any unquoted blanks around it."""
    taken: list[str] = []
    solid = 0
    while at < len(text) and text[at] in _BLANKS:
        at += 1
    while at < len(text) and (character := text[at]) not in stops:
        if character == "\\" and at + 1 < len(text):
            taken.append(text[at + 1])
            at += 2
        elif character == "'":
            # An apostrophe that is never closed would swallow the rest without a word.
            if (close := text.find("'", at + 1)) < 0:
                raise InvalidArgument(
                    f"A quote is never closed in {quoted(text[at:])}. In a filter's text, "
                    "write an apostrophe as \\\\\\' outside quotes, or use \u2019."
                )
            taken.append(text[at + 1 : close])
            at = close + 1
        else:
            taken.append(character)
            at += 1
            if character in _BLANKS:
                continue
        solid = len(taken)
    return "".join(taken[:solid]), at


def _arguments(text: str) -> tuple[tuple[str | None, str], ...]:
    arguments: list[tuple[str | None, str]] = []
    at = 0
    while at < len(text):
        key = _KEY.match(text, at)
        value, at = _token(text, key.end() if key else at, ":")
        if not key and arguments and arguments[-1][0]:
            raise Refused(
                f"{quoted(value)} follows a named filter option but has no name. "
                "Write a colon inside a value as \\: within quotes."
            )
        arguments.append((key[1] if key else None, value))
        at += 1
    return tuple(arguments)
