"""Turn arguments as clients really send them into a declared class, or list every fault."""

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from functools import cache, partial
from typing import Any, Literal, TypeVar, get_args, get_origin

import cattrs
from cattrs.gen import make_dict_structure_fn, override

from scenewright.application.declaration import Naming, Param, alternatives, fields_of, has_fields
from scenewright.domain.errors import InvalidArgument, quoted, suggestion

T = TypeVar("T")
Reader = Callable[[Any], Any]

MAX_NESTING = 16
MAX_VALUES = 500_000
MAX_FAULTS_SHOWN = 50
_LARGEST_NUMBER = 2**53
_UNSENDABLE = re.compile("[\x00\ud800-\udfff]")


class Faults(InvalidArgument):
    """Everything wrong with one call, each fault with its place."""

    def __init__(self, faults: list[tuple[str, str]]) -> None:
        self.faults = faults
        lines = [f"{place}: {text}" if place else text for place, text in faults]
        if len(lines) > MAX_FAULTS_SHOWN:
            lines[MAX_FAULTS_SHOWN:] = [f"... and {len(lines) - MAX_FAULTS_SHOWN} more."]
        super().__init__("\n".join(lines))


def faults_at(place: str, error: Exception) -> list[tuple[str, str]]:
    """The faults of `error`, placed under `place`."""
    inner = error.faults if isinstance(error, Faults) else [("", str(error))]
    return [
        (place + ("." if place and within and within[0] != "[" else "") + within, text)
        for within, text in inner
    ]


def parse(cls: type[T], given: Any, naming: Naming) -> T:
    """Raises `Faults`. A null counts as not given."""
    given = {key: value for key, value in _mapping(given).items() if value is not None}
    declaration: type = cls
    known, structure = _structurer(declaration, naming)
    unknown = [key for key in given if key not in known]
    faults = [
        ("", f"Unknown argument {quoted(key)}. {suggestion(key, known, 'Arguments')}")
        for key in unknown[:MAX_FAULTS_SHOWN]
    ]
    try:
        parsed: T = structure(given, cls)
    except cattrs.ClassValidationError as group:
        raise Faults(faults + list(_field_faults(group, naming))) from None
    if faults:
        raise Faults(faults)
    for check in _checks(declaration):
        try:
            check(parsed)
        except InvalidArgument as error:
            faults += faults_at("", error)
    if faults:
        raise Faults(faults)
    return parsed


def choices_of(annotation: Any) -> dict[str, Any] | None:
    """The words that an enum or literal accepts, with the value of each."""
    if get_origin(annotation) is Literal:
        return {word: word for word in get_args(annotation)}
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return {member.value: member for member in annotation}
    return None


@cache
def _checks(cls: type) -> list[Callable[[Any], None]]:
    return [vars(base)["check"] for base in cls.__mro__ if "check" in vars(base)]


@cache
def _structurer(cls: type, naming: Naming) -> tuple[dict[str, None], Callable[[Any, Any], Any]]:
    overrides: dict[str, Any] = {
        field.name: override(
            rename=naming(field.name),
            struct_hook=partial(_apply, reader(field.type, field.param, naming)),
        )
        for field in fields_of(cls)
    }
    known = dict.fromkeys(naming(name) for name in overrides)
    return known, make_dict_structure_fn(cls, _converter(), **overrides)


@cache
def _converter() -> cattrs.BaseConverter:
    return cattrs.BaseConverter()


def _apply(read: Reader, value: Any, _type: Any) -> Any:
    return read(value)


def _field_faults(group: cattrs.ClassValidationError, naming: Naming) -> Iterator[tuple[str, str]]:
    of_fields, others = group.group_exceptions()
    if others:
        raise others[0]
    for error, note in of_fields:
        if isinstance(error, KeyError):
            yield naming(note.name), "is required."
        elif isinstance(error, InvalidArgument):
            yield from faults_at(naming(note.name), error)
        else:
            raise error


def reader(annotation: Any, param: Param, naming: Naming) -> Reader:
    """A strict converter for one value; it raises `InvalidArgument`."""
    members = alternatives(annotation)
    if len(members) > 1:
        readers = {member: reader(member, param, naming) for member in members}
        return partial(_text_or_number, readers.pop(str), *readers.values())
    if (choices := choices_of(annotation)) is not None:
        return partial(_choice, choices)
    if annotation is bool:
        return _boolean
    if annotation in (int, float):
        return partial(_number, annotation, param)
    if annotation is str:
        return partial(_text, param)
    if annotation is Any:
        return _plain_json
    if has_fields(annotation):
        return lambda value: parse(annotation, value, naming)
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin in (list, tuple):
        return partial(_sequence, origin, reader(inner[0], param, naming), param)
    if origin is dict:
        return partial(_object, *(reader(part, param, naming) for part in inner))
    raise TypeError(f"No reader for {annotation!r}")


def _shown(value: Any) -> str:
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, list | tuple | Mapping):
        return "an object" if isinstance(value, Mapping) else "a list"
    if isinstance(value, int) and abs(value) > _LARGEST_NUMBER:
        return "a huge number"
    return json.dumps(value, default=str)


def _text_or_number(read_text: Reader, read_number: Reader, value: Any) -> Any:
    return read_text(value) if isinstance(value, str) else read_number(value)


def _choice(choices: dict[str, Any], value: Any) -> Any:
    if isinstance(value, str) and value in choices:
        return choices[value]
    hint = suggestion(value if isinstance(value, str) else "", choices, "Choices")
    raise InvalidArgument(f"{_shown(value)} is not a choice. {hint}")


def _boolean(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and (word := value.strip().lower()) in ("true", "false"):
        return word == "true"
    raise InvalidArgument(f"must be true or false, got {_shown(value)}.")


def _number(kind: type, param: Param, value: Any) -> float:
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number) or (kind is int and not number.is_integer()):
        wanted = "a whole number" if kind is int else "a number"
        raise InvalidArgument(f"must be {wanted}, got {_shown(value)}.")
    lowest = -_LARGEST_NUMBER if param.ge is None else param.ge
    highest = _LARGEST_NUMBER if param.le is None else param.le
    if param.gt is not None and number <= param.gt:
        raise InvalidArgument(f"must be above {param.gt}, got {_shown(value)}.")
    if number < lowest:
        raise InvalidArgument(f"must be at least {lowest}, got {_shown(value)}.")
    if number > highest:
        raise InvalidArgument(f"must be at most {highest}, got {_shown(value)}.")
    return int(number) if number.is_integer() else number


def _text(param: Param, value: Any) -> str:
    if type(value) is int and abs(value) <= _LARGEST_NUMBER:
        value = str(value)  # A scene called 2027 often arrives as a number.
    if not isinstance(value, str):
        raise InvalidArgument(f"must be a string, got {_shown(value)}.")
    if not value and not param.allow_empty:
        raise InvalidArgument("must not be empty.")
    if len(value) > param.max_length:
        raise InvalidArgument(f"must be at most {param.max_length} characters, got {len(value)}.")
    return _sendable(value)


def _sendable(text: str) -> str:
    # OBS cuts a name at NUL and drops the connection at a lone surrogate.
    if bad := _UNSENDABLE.search(text):
        raise InvalidArgument(f"holds U+{ord(bad.group()):04X}, which is not text.")
    return text


def _decoded(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        return value


def _mapping(value: Any) -> Mapping[str, Any]:
    decoded = _decoded(value)
    if not isinstance(decoded, Mapping):
        raise InvalidArgument(f"must be a JSON object, got {_shown(value)}.")
    return decoded


def _each(read: Reader, placed: Iterator[tuple[str, Any]]) -> list[Any]:
    values, faults = [], []
    for place, value in placed:
        try:
            values.append(read(value))
        except InvalidArgument as error:
            faults += faults_at(place, error)
    if faults:
        raise Faults(faults)
    return values


def _sequence(container: type, read: Reader, param: Param, value: Any) -> Any:
    items = _decoded(value)
    if not isinstance(items, list | tuple):
        raise InvalidArgument(f"must be a JSON array, got {_shown(value)}.")
    if not param.min_items <= len(items) <= param.max_items:
        wanted = " to ".join(map(str, sorted({param.min_items, param.max_items})))
        raise InvalidArgument(f"must have {wanted} items, got {len(items)}.")
    return container(_each(read, ((f"[{index}]", item) for index, item in enumerate(items))))


def _object(read_key: Reader, read: Reader, value: Any) -> dict[str, Any]:
    entries = _plain_json(_mapping(value))
    keys = [read_key(key) for key in entries]
    return dict(zip(keys, _each(read, iter(entries.items())), strict=True))


def _plain_json(value: Any) -> Any:
    """Free-form data is passed on only if it is bounded and every receiver can decode it."""
    level, count = [value], 0
    for _ in range(MAX_NESTING):
        deeper: list[Any] = []
        for part in level:
            if isinstance(part, Mapping):
                deeper += [*part, *part.values()]
            elif isinstance(part, list | tuple):
                deeper += part
            elif isinstance(part, str):
                _sendable(part)
            elif isinstance(part, int | float) and not abs(part) <= _LARGEST_NUMBER:
                raise InvalidArgument(f"holds {_shown(part)}, which is out of range.")
        if not deeper:
            return value
        level, count = deeper, count + len(deeper)
        if count > MAX_VALUES:
            raise InvalidArgument(f"holds more than {MAX_VALUES} values.")
    raise InvalidArgument(f"is nested more than {MAX_NESTING} levels deep.")
