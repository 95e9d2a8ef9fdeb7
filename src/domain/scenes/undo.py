"""What takes a step back, given how things stand now. Others' later edits are never lost."""

from collections.abc import Mapping, Sequence

import attrs

from scenewright.domain.errors import Conflict
from scenewright.domain.safety.redaction import redact_settings
from scenewright.domain.scenes.changes import (
    Change,
    Entity,
    Path,
    added,
    differences,
    has_value,
    label,
    removed,
    value_at,
    with_value,
)
from scenewright.domain.scenes.directory import Directory
from scenewright.domain.scenes.model import Item, Source

# These move as a side effect of other work, so they do not stop the undoing of an add.
_INCIDENTAL = {("index",), ("settings", "speed_percent")}


def taking_back(change: Change, now: Entity | None) -> Change | None:
    """None if the thing already is as it was. Raises `Conflict` if someone changed it since."""
    before, after, _ = change
    if after is None:
        unmade = attrs.evolve(before, id=-abs(before.id)) if isinstance(before, Item) else before
        return None if now else Change(None, unmade)
    if before is None:
        for path, left, _ in differences(after, now) if now else ():
            if now and path not in _INCIDENTAL:
                raise _changed_since(now, path, left)
        return Change(now, None) if now else None
    if now is None:
        raise Conflict(f"{label(after)} has since been removed.")
    wanted = now
    for path, left, earlier in differences(after, before):
        if has_value(now, path, left) and value_at(now, path[:-1]) is not None:
            wanted = with_value(wanted, path, earlier)
        elif not has_value(now, path, earlier):
            raise _changed_since(now, path, left)
    return Change(now, wanted)


def check_room(changes: Sequence[Change], directory: Directory, attached: Sequence[Item]) -> None:
    """`attached` are the items that show, or lie in, a source that `changes` remove."""
    leaving = {item.key for item in removed(changes, Item)}
    for item in attached:
        if item.key not in leaving:
            raise Conflict(f"{label(item)} has since been added, and would be lost.")
    freed = {old.name for old, new, _ in changes if isinstance(old, Source) and old != new}
    for _, new, _ in changes:
        holder = directory.refs.get(new.name) if isinstance(new, Source) else None
        if new and holder and holder.id != new.id and holder.name not in freed:
            raise Conflict(f"The name {label(new)} has since been given to a {holder.kind}.")
    present = {ref.id for ref in directory.refs.values()} | {s.id for s in added(changes, Source)}
    for item in added(changes, Item):
        for ref in (item.scene, item.source):
            if ref.id not in present:
                raise Conflict(f'"{ref.name}" has since been removed.')


def _changed_since(now: Entity, path: Path, left: object) -> Conflict:
    def shown(value: object) -> str:
        value = getattr(value, "value", getattr(value, "kind", value))
        safe: Mapping[str, object] = redact_settings({path[-1]: value})
        return "unset" if value is None else str(safe[path[-1]])[:80]

    return Conflict(
        f"{'.'.join(path)} of {label(now)} has since been changed from {shown(left)} "
        f"to {shown(value_at(now, path))}."
    )
