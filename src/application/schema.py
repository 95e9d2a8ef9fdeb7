"""Plain JSON Schema for a declared class: no `$ref`, no root union, no list-valued `type`."""

from typing import Any, get_args, get_origin

from scenewright.application.arguments import choices_of
from scenewright.application.declaration import (
    MAX_LIST_LENGTH,
    Field,
    Naming,
    Param,
    alternatives,
    fields_of,
    has_fields,
)

Schema = dict[str, Any]

_SCALARS = {bool: "boolean", int: "integer", float: "number", str: "string"}


def object_schema(cls: type, naming: Naming, *, brief: bool = False) -> Schema:
    """`brief` leaves out the descriptions that only repeat a name."""
    fields = fields_of(cls)
    schema: Schema = {
        "type": "object",
        "properties": {naming(f.name): field_schema(f, naming, brief=brief) for f in fields},
        "additionalProperties": False,
    }
    if required := [naming(field.name) for field in fields if field.required]:
        schema["required"] = required
    return schema


def field_schema(field: Field, naming: Naming, *, brief: bool = False) -> Schema:
    schema = _type_schema(field.type, field.param, naming, brief)
    if not (brief and field.param.obvious):
        schema["description"] = field.param.text
    if field.shown_default is not None:
        schema["default"] = field.shown_default
    return schema


def _type_schema(annotation: Any, param: Param, naming: Naming, brief: bool) -> Schema:
    members = alternatives(annotation)
    if len(members) > 1:
        return {"anyOf": [_type_schema(member, param, naming, brief) for member in members]}
    if (choices := choices_of(annotation)) is not None:
        return {"type": "string", "enum": list(choices)}
    if annotation in _SCALARS:
        limits = {"minimum": param.ge, "exclusiveMinimum": param.gt, "maximum": param.le}
        set_limits = {key: limit for key, limit in limits.items() if limit is not None}
        return {"type": _SCALARS[annotation], **(set_limits if annotation in (int, float) else {})}
    if has_fields(annotation):
        return object_schema(annotation, naming, brief=brief)
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin in (list, tuple):
        schema: Schema = {"type": "array", "items": _type_schema(inner[0], param, naming, brief)}
        if param.min_items:
            schema["minItems"] = param.min_items
        if param.max_items < MAX_LIST_LENGTH:
            schema["maxItems"] = param.max_items
        return schema
    if origin is dict:
        if inner[1] is Any:
            return {"type": "object"}
        values = _type_schema(inner[1], param, naming, brief)
        return {"type": "object", "additionalProperties": values}
    raise TypeError(f"No schema for {annotation!r}")
