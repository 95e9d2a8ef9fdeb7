"""How arguments and results are declared. Schemas, validation, flags and docs read these."""

from collections.abc import Callable
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    NamedTuple,
    TypeVar,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
)

import attrs

T = TypeVar("T")
Naming = Callable[[str], str]

MAX_TEXT_LENGTH = 4096
MAX_LIST_LENGTH = 10_000


class Param(NamedTuple):
    """Describes one argument, inside `Annotated`. Limits on a list bind each of its items."""

    text: str
    ge: float | None = None
    gt: float | None = None
    le: float | None = None
    allow_empty: bool = False
    max_length: int = MAX_TEXT_LENGTH
    min_items: int = 0
    max_items: int = MAX_LIST_LENGTH
    obvious: bool = False
    """The name says it all, so `text` stays out of the MCP schema, where bytes cost tokens."""


class Field(NamedTuple):
    name: str
    type: Any
    """Without `Annotated` and without `| None`."""
    param: Param
    default: Any

    @property
    def required(self) -> bool:
        return self.default is attrs.NOTHING

    @property
    def shown_default(self) -> str | float | None:
        """The default as JSON has it, if there is a plain one."""
        default = self.default.value if isinstance(self.default, Enum) else self.default
        return default if isinstance(default, str | int | float) and not self.required else None


class Picture(NamedTuple):
    """In a result field named `picture`: sent as an image block, or saved by the CLI."""

    data: bytes
    mime_type: str


INLINE = "inline"
"""In a result field's `Annotated`: its keys are merged into the enclosing result."""


_unbuilt: set[type] = set()


@dataclass_transform(kw_only_default=True, frozen_default=True)
def declared(cls: type[T]) -> type[T]:
    """Make a class of arguments or a result. Such classes combine by inheritance.

    Arguments: the docstring is the tool's description. A `check` method, in any base, raises
    `InvalidArgument` for rules that span fields.
    Results: a field whose default is None is left out while None. A true `failed` property
    marks the reply as an error.
    """

    def first_init(self: T, **values: Any) -> None:
        attributes_of(cls)
        cls.__init__(self, **values)

    # attrs compiles code for each class. Putting that off shortens every start-up.
    _unbuilt.add(cls)
    cls.__init__ = first_init  # type: ignore[assignment, method-assign]
    return cls


def attributes_of(cls: type) -> tuple["attrs.Attribute[Any]", ...]:
    """`attrs.fields`, for a class that may be declared and not yet used."""
    for base in reversed(cls.__mro__):
        if base in _unbuilt:
            _unbuilt.remove(base)
            attrs.frozen(
                base, init=True, kw_only=True, slots=False, eq=False, repr=False, match_args=False
            )
    return tuple(attrs.fields(cls))


def has_fields(annotation: Any) -> bool:
    return annotation in _unbuilt or attrs.has(annotation)


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def snake_case(name: str) -> str:
    return name


def alternatives(annotation: Any) -> tuple[Any, ...]:
    """The members of a union apart from None, or the type itself."""
    if get_origin(annotation) in (Union, UnionType):
        return tuple(member for member in get_args(annotation) if member is not NoneType)
    return (annotation,)


def unwrap(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    """Split an annotation into its type, less `| None`, and its `Annotated` extras."""
    members = alternatives(annotation)
    if len(members) > 1:
        return Union[members], ()  # noqa: UP007 - built at run time
    if get_origin(members[0]) is Annotated:
        inner, *extras = get_args(members[0])
        return unwrap(inner)[0], tuple(extras)
    return members[0], ()


def fields_of(cls: type) -> tuple[Field, ...]:
    return _fields_of(cls)


@cache
def _fields_of(cls: type) -> tuple[Field, ...]:
    fields = []
    for attribute in attributes_of(cls):
        inner, extras = unwrap(attribute.type)
        param = next((extra for extra in extras if isinstance(extra, Param)), None)
        if param is None:
            raise TypeError(f"{cls.__name__}.{attribute.name} lacks a Param")
        fields.append(Field(attribute.name, inner, param, attribute.default))
    return tuple(fields)


def names_in(cls: type) -> list[str]:
    return [field.name for field in fields_of(cls)]
