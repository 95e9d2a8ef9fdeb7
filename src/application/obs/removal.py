"""What a removal entails. OBS destroys an input with its last item, so each such input is
either recorded whole, for undo to rebuild, or kept alive in the holding scene.
"""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple
from uuid import uuid4

import attrs

from scenewright.application.ports import Ports
from scenewright.domain.errors import Conflict, quoted
from scenewright.domain.safety.settings import can_rebuild
from scenewright.domain.scenes.changes import Change, added, label, removed
from scenewright.domain.scenes.directory import (
    CONTAINERS,
    HELD_PREFIX,
    HOLDING_SCENE,
    SCENES,
    Directory,
    is_held,
    refuse_held,
)
from scenewright.domain.scenes.model import GROUP, SCENE, Item, Ref, Source


class Removal(NamedTuple):
    changes: list[Change]
    held: list[Ref]


async def entailed(changes: Sequence[Change], directory: Directory, ports: Ports) -> Removal:
    """`changes`, in their order, followed by what else they bring about."""
    deleted = {refuse_held(source.ref).id: source for source in removed(changes, Source)}
    gone = {item.key: item for item in removed(changes, Item)}
    _check(deleted, gone, directory)
    spared = {key for key, source in deleted.items() if not can_rebuild(source)}
    scenes = [source.ref for source in deleted.values() if source.kind == SCENE]
    for scene, items in zip(scenes, await ports.scenes.items(scenes), strict=True):
        if any(item.source.kind == GROUP for item in items):
            spared.add(scene.id)
        elif scene.id not in spared:
            gone |= {item.key: item for item in items}

    losing = {item.source for item in gone.values() if item.source.kind != SCENE}
    losing |= {source.ref for source in deleted.values()}
    remaining, extra = [], []
    for item in await ports.scenes.placements(list(losing), directory.all(CONTAINERS)):
        if item.source.id not in deleted or item.scene.name == HOLDING_SCENE:
            remaining += [] if item.key in gone else [item]
        elif item.scene.kind == GROUP:
            # No request takes an item out of a group, or could put it back.
            remaining.append(item)
            extra.append(Change(item, attrs.evolve(item, enabled=False)))
        else:
            gone[item.key] = item
    anchored = {item.source.id for item in (*remaining, *added(changes, Item))}
    rebuildable = {item.source.id for item in gone.values()} | {scene.id for scene in scenes}
    spared |= {key for key in deleted if key in anchored or key not in rebuildable}

    held = [deleted[key].ref for key in spared - anchored]
    orphans = [ref for ref in losing if ref.id not in anchored and ref.id not in deleted]
    for source in filter(None, await ports.sources.read(orphans)):
        if can_rebuild(source):
            extra.append(Change(source, None, implied=True))
        else:
            held.append(source.ref)
    asked = {change.key for change in changes}
    extra += [Change(item, None) for key, item in gone.items() if key not in asked]
    own = [_set_aside(c, directory) if c.key in spared else c for c in changes]
    return Removal(
        [*own, *extra, *_holding(held, directory)],
        [*held, *(deleted[key].ref for key in spared & anchored)],
    )


async def refuse_on_air(changes: Sequence[Change], directory: Directory, ports: Ports) -> None:
    if not await ports.studio.is_live():
        return
    shown = [item for item in removed(changes, Item) if item.enabled]
    subjects: list[Source | Item] = [*removed(changes, Source), *shown]
    refs = [each.scene if isinstance(each, Item) else each.ref for each in subjects]
    for subject, ref, state in zip(subjects, refs, await ports.sources.activity(refs), strict=True):
        if state.active or ref.name == directory.program:
            raise Conflict(
                f"OBS is streaming or recording, and {label(subject)} is on program. "
                "Pass force to remove it anyway."
            )


async def needless_holds(directory: Directory, ports: Ports) -> list[Change]:
    """The holding scene lets go of what is in use again, and goes when it is empty."""
    holding = directory.refs[HOLDING_SCENE]
    [items] = await ports.scenes.items([holding])
    others = [ref for ref in directory.all(CONTAINERS) if ref != holding]
    placed = await ports.scenes.placements([item.source for item in items], others)
    in_use = {item.source for item in placed}
    changes = [
        Change(item, None)
        for item in items
        if not is_held(item.source.name) and (item.source.kind == SCENE or item.source in in_use)
    ]
    if len(changes) == len(items) and HOLDING_SCENE not in (directory.program, directory.preview):
        changes.append(Change(Source(holding.id, holding.name, SCENE), None))
    return changes


def other_scene(leaving: set[str], directory: Directory) -> Ref | None:
    """The topmost scene in OBS's list that stays, and may go on program."""
    usable = [s for s in directory.all(SCENES) if s.id not in leaving and not is_held(s.name)]
    return usable[-1] if usable else None


def _check(deleted: dict[str, Source], gone: dict[str, Item], directory: Directory) -> None:
    if any(s.kind == SCENE for s in deleted.values()) and not other_scene(set(deleted), directory):
        raise Conflict("The last scene cannot be deleted. Create another one first.")
    for item in gone.values():
        if item.scene.kind == GROUP:
            raise Conflict(
                f"OBS lets no client remove an item from the group {quoted(item.scene.name)}. "
                "Hide it with scene_item_enabled_set, or remove it in OBS itself."
            )


def _set_aside(change: Change, directory: Directory) -> Change:
    """Rename instead of deleting, so that the name is free all the same."""
    source = change.before
    assert isinstance(source, Source)
    names = (f"{HELD_PREFIX}{source.name}{f' {n}' if n > 1 else ''}" for n in count(1))
    name = next(name for name in names if name not in (*directory.refs, HOLDING_SCENE))
    return Change(source, attrs.evolve(source, name=name))


def _holding(held: list[Ref], directory: Directory) -> list[Change]:
    changes = []
    scene = directory.refs.get(HOLDING_SCENE)
    if held and scene is None:
        changes.append(Change(None, Source(str(uuid4()), HOLDING_SCENE, SCENE)))
        scene = Ref(changes[0].key, HOLDING_SCENE, SCENE)
    for number, ref in enumerate(held, 1):
        assert scene
        changes.append(Change(None, Item(scene, -number, ref, enabled=False)))
    return changes
