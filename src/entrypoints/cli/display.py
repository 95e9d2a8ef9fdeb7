"""Results as a person reads them. Names and text cannot send control codes to the terminal."""

from collections.abc import Iterator
from typing import Any

_INDENT = "  "
_ONLY_IF_SET = ("exit_code", "signal", "stdout", "stderr", "timed_out")
# In a list of items, `box` says in one cell what these say in thirty. `--json` has them all.
_NOT_IN_LISTS = ("transform", "sceneItemTransform", "sourceType", "sourceUuid", "isGroup")


def printable(text: str) -> str:
    """Keeps line breaks; every other control character is spelled out."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def readable(data: dict[str, Any]) -> str:
    return "\n".join(_lines({k: v for k, v in data.items() if v or k not in _ONLY_IF_SET}))


def _lines(data: dict[str, Any]) -> Iterator[str]:
    for key, value in data.items():
        if isinstance(value, str) and "\n" in value:
            body: Iterator[str] = map(_cell, value.splitlines())
        elif _is_flat(value):
            yield f"{_cell(key)}: {_cell(value)}"
            continue
        else:
            body = _lines(value) if isinstance(value, dict) else _list_lines(value)
        yield f"{_cell(key)}:"
        yield from (_INDENT + line for line in body)


def _brief(item: Any) -> Any:
    if not isinstance(item, dict) or "box" not in item:
        return item
    box = "{x:g},{y:g} {width:g}x{height:g}".format_map(item["box"])
    kept = {key: value for key, value in item.items() if key not in _NOT_IN_LISTS}
    return (
        {key: kept[key] for key in ("sceneItemId", "sourceName") if key in kept}
        | kept
        | {"box": box}
    )


def _list_lines(items: list[Any]) -> Iterator[str]:
    items = list(map(_brief, items))
    if all(isinstance(item, dict) and all(map(_is_flat, item.values())) for item in items):
        columns = list(dict.fromkeys(key for item in items for key in item))
        rows = [columns, *([item.get(column) for column in columns] for item in items)]
        cells = [[_cell(value) for value in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for row in cells:
            yield "  ".join(map(str.ljust, row, widths)).rstrip()
        return
    for item in items:
        lines = _lines(item) if isinstance(item, dict) else [_cell(item)]
        for number, line in enumerate(lines):
            yield (_INDENT if number else "- ") + line


def _is_flat(value: Any) -> bool:
    if isinstance(value, list):
        return not any(isinstance(part, dict | list) for part in value)
    return not (isinstance(value, dict) and value)


def _cell(value: Any) -> str:
    if value is None or value in ([], {}):
        return "-"
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{round(value, 3):.12g}"
    text = str(value)
    return text if text.isprintable() else printable(text).replace("\n", "\\n")
