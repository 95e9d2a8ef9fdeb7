"""How the history stores changes. Any change to this, or to the model, is a new version."""

import json
from functools import cache
from typing import Any

import cattrs
from cattrs.gen import make_dict_unstructure_fn, override

from scenewright.domain.geometry import Transform
from scenewright.domain.scenes.changes import Change, Entity
from scenewright.domain.scenes.model import Item, Source

FORMAT_VERSION = 1


def encode(changes: list[Change]) -> str:
    rows = [
        {
            "type": "item" if isinstance(change.subject, Item) else "source",
            "before": _converter().unstructure(change.before),
            "after": _converter().unstructure(change.after),
        }
        for change in changes
    ]
    return json.dumps(rows, separators=(",", ":"))


def decode(text: str) -> list[Change]:
    def entity(row: dict[str, Any], side: str) -> Entity | None:
        if row[side] is None:
            return None
        if row["type"] == "item":
            return _converter().structure(row[side], Item)
        return _converter().structure(row[side], Source)

    return [Change(entity(row, "before"), entity(row, "after")) for row in json.loads(text)]


@cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter()
    # Settings are JSON already.
    converter.register_unstructure_hook_func(lambda kind: kind == dict[str, Any], lambda raw: raw)
    converter.register_unstructure_hook(Transform, make_dict_unstructure_fn(Transform, converter))
    converter.register_unstructure_hook(
        Item, make_dict_unstructure_fn(Item, converter, reported=override(omit=True))
    )
    return converter
