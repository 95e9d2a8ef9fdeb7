"""Turn a declared result into JSON values."""

from enum import Enum
from functools import cache
from typing import Any, NamedTuple

from scenewright.application.declaration import INLINE, Naming, Picture, attributes_of, unwrap

_SCALARS = frozenset({str, int, float, bool, type(None)})


class ResultField(NamedTuple):
    name: str
    key: str
    type: Any
    inline: bool
    optional: bool


@cache
def result_fields(cls: type, naming: Naming) -> tuple[ResultField, ...]:
    fields = []
    for attribute in attributes_of(cls):
        inner, extras = unwrap(attribute.type)
        if inner is not Picture:
            key, optional = naming(attribute.name), attribute.default is None
            fields.append(ResultField(attribute.name, key, inner, INLINE in extras, optional))
    return tuple(fields)


def to_json(value: Any, naming: Naming) -> Any:
    """Dicts pass through untouched: they hold OBS's or ffprobe's own shapes."""
    kind: type = type(value)
    if kind in _SCALARS or kind is dict:
        return value
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, list | tuple):
        return [to_json(item, naming) for item in value]
    data: dict[str, Any] = {}
    for field in result_fields(kind, naming):
        part = getattr(value, field.name)
        if field.inline:
            data.update(to_json(part, naming) or {})
        elif part is not None or not field.optional:
            data[field.key] = to_json(part, naming)
    return data
