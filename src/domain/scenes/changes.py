"""An edit is a list of changes, each a thing before and after. Reversed, it is the undo."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

import attrs

from scenewright.domain.scenes.model import GROUP, Item, Ref, Source

Entity = Source | Item
E = TypeVar("E", Source, Item)
Path = tuple[str, ...]
Aliases = Mapping[str, str]
"""Old key -> new key, for things that OBS gave another id when it made them."""

FILTER_ORDER = ("filter_order",)
_IN_PIXELS = frozenset({"x", "y", "box"})
_PIXEL_SLACK = 0.26  # OBS 31 and later round positions and boxes to half pixels.


class Change(NamedTuple):
    before: Entity | None
    after: Entity | None
    implied: bool = False
    """The source goes because its last item does. Whatever else holds it may keep it."""

    @property
    def subject(self) -> Entity:
        subject = self.after or self.before
        assert subject
        return subject

    @property
    def key(self) -> str:
        return key_of(self.subject)


class Difference(NamedTuple):
    path: Path
    before: Any
    after: Any


def key_of(entity: Entity) -> str:
    return entity.key if isinstance(entity, Item) else entity.id


def label(entity: Entity) -> str:
    if isinstance(entity, Item):
        return f'"{entity.source.name}" in "{entity.scene.name}"'
    return f'"{entity.name}"'


def added(changes: Iterable[Change], kind: type[E]) -> list[E]:
    return [new for old, new, _ in changes if old is None and isinstance(new, kind)]


def removed(changes: Iterable[Change], kind: type[E]) -> list[E]:
    return [old for old, new, _ in changes if new is None and isinstance(old, kind)]


def edited(changes: Iterable[Change], kind: type[E]) -> list[tuple[E, E]]:
    return [(a, b) for a, b, _ in changes if isinstance(a, kind) and isinstance(b, kind)]


def differences(before: Any, after: Any, path: Path = ()) -> Iterator[Difference]:
    """The smallest parts that differ by more than OBS's rounding. A missing key reads as None."""
    if before == after:
        return
    if path == FILTER_ORDER:  # A filter that comes or goes reorders no other.
        old, new = [n for n in before if n in after], [n for n in after if n in before]
        yield from [Difference(path, old, new)] if old != new else []
    elif isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from differences(before.get(key), after.get(key), (*path, key))
    elif type(before) is type(after) and attrs.has(type(before)):
        for field in attrs.fields(type(before)):
            if field.eq:
                parts = getattr(before, field.name), getattr(after, field.name)
                yield from differences(*parts, (*path, field.name))
    elif not _close(before, after, path):
        yield Difference(path, before, after)


def value_at(entity: Any, path: Path) -> Any:
    for step in path:
        entity = entity.get(step) if isinstance(entity, dict) else getattr(entity, step, None)
    return entity


def has_value(entity: Any, path: Path, value: Any) -> bool:
    return not any(differences(value_at(entity, path), value, path))


def with_value(entity: Any, path: Path, value: Any) -> Any:
    if not path:
        return value
    if path == FILTER_ORDER and isinstance(entity, Source):
        return entity.with_filters_in_order(value)
    part = with_value(value_at(entity, path[:1]), path[1:], value)
    if not isinstance(entity, dict):
        return attrs.evolve(entity, **{path[0]: part})
    return {key: kept for key, kept in (entity | {path[0]: part}).items() if kept is not None}


def unmet(change: Change, actual: Entity | None) -> list[str]:
    """Which parts of a written change OBS does not show."""
    before, wanted, implied = change
    if wanted is None or actual is None:
        return [] if wanted is actual or implied else ["removal" if actual else "creation"]
    if before is None:
        before = (
            Item(wanted.scene, wanted.id, wanted.source, enabled=False)
            if isinstance(wanted, Item)
            else Source(wanted.id, "", wanted.kind)
        )
    return [
        ".".join(path)
        for path, old, value in differences(before, wanted)
        if not has_value(actual, path, value) and not _obs_adjusts(wanted, path, old)
    ]


def net(changes: Iterable[Change]) -> list[Change]:
    """Successive changes to one thing as one, leaving out those that came to nothing."""
    merged: dict[str, Change] = {}
    for change in changes:
        first = merged.get(change.key, change)
        merged[change.key] = change._replace(before=first.before)
    return [change for change in merged.values() if any(differences(change.before, change.after))]


def relinked(change: Change, aliases: Aliases, names: Mapping[str, str]) -> Change:
    """`change` with ids followed through `aliases`, and references named as in `names` (by id)."""

    def ref(old: Ref) -> Ref:
        new_id = follow(aliases, old.id)
        return Ref(new_id, names.get(new_id, old.name), old.kind)

    def entity(old: Entity | None) -> Entity | None:
        if isinstance(old, Item):
            scene = ref(old.scene)
            scene_id, _, number = follow(aliases, old.key).rpartition("/")
            # A rebuilt scene numbers its items afresh, so an old number means nothing there.
            item_id = int(number) if scene_id == scene.id else -abs(int(number))
            return attrs.evolve(old, scene=scene, id=item_id, source=ref(old.source))
        return old and attrs.evolve(old, id=follow(aliases, old.id))

    return Change(entity(change.before), entity(change.after), change.implied)


def reversed_changes(changes: Iterable[Change]) -> list[Change]:
    return [Change(after, before) for before, after, _ in changes]


def summary(change: Change) -> str:
    before, after, _ = change
    if before is None or after is None:
        verbs = ("placed", "took out") if isinstance(change.subject, Item) else ("added", "removed")
        return f"{verbs[after is None]} {label(change.subject)}"
    return f"changed {', '.join(changed_parts(change))} of {label(after)}"


def changed_parts(change: Change) -> list[str]:
    paths = (path[:2] for path, _, _ in differences(change.before, change.after))
    return list(dict.fromkeys(map(".".join, paths)))


def follow(aliases: Aliases, key: str) -> str:
    for _ in aliases:
        if key not in aliases:
            break
        key = aliases[key]
    return key


def _obs_adjusts(wanted: Entity, path: Path, old: Any) -> bool:
    if path == ("index",):
        return old is None  # A new item stops at the front, however high its index.
    # A group keeps its members packed against its corner, and moves itself to make up for it.
    in_group = isinstance(wanted, Item) and GROUP in (wanted.scene.kind, wanted.source.kind)
    return in_group and path[-1] in ("x", "y")


def _close(one: Any, other: Any, path: Path) -> bool:
    if isinstance(one, tuple) and isinstance(other, tuple):
        return all(_close(a, b, path) for a, b in zip(one, other, strict=True))
    if type(one) in (int, float) and type(other) in (int, float) and "settings" not in path:
        slack = _PIXEL_SLACK if path[-1] in _IN_PIXELS else 1e-7
        return math.isclose(one, other, rel_tol=1e-6, abs_tol=slack)
    return False
