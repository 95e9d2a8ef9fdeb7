"""Undo, and the list of what can be undone."""

from typing import Annotated
from uuid import uuid4

from scenewright.application.declaration import Param, declared
from scenewright.application.finishing import uninterrupted
from scenewright.application.obs.choices import Force
from scenewright.application.obs.editing import Edit, editing
from scenewright.application.obs.shapes import Noted
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.application.ports.journal import Heading, Step
from scenewright.domain.errors import Conflict, ScenewrightError
from scenewright.domain.scenes.changes import (
    Change,
    Entity,
    added,
    follow,
    key_of,
    relinked,
    removed,
)
from scenewright.domain.scenes.directory import CONTAINERS, HOLDING_SCENE, Directory
from scenewright.domain.scenes.model import Item, Source
from scenewright.domain.scenes.undo import check_room, taking_back


@declared
class Entry:
    step: int
    time: str
    tool: str
    summary: str


def _entry(heading: Heading) -> Entry:
    return Entry(step=heading.number, time=heading.time, tool=heading.tool, summary=heading.summary)


@declared
class ListHistory:
    """List the edits that undo can take back, newest first."""

    limit: Annotated[int, Param("How many to list.", ge=1, obvious=True)] = 20


@declared
class History:
    total: int
    steps: list[Entry]


@operation("history_list", Access.READ)
async def history_list(op: ListHistory, ports: Ports) -> History:
    headings = ports.journal.headings(await ports.studio.collection())
    return History(total=len(headings), steps=list(map(_entry, headings[: op.limit])))


@declared
class Undo:
    """Take back the latest edits, deletions included. Refuses if someone changed the same thing."""

    steps: Annotated[int, Param("How many.", ge=1, le=1000, obvious=True)] = 1
    discard: Annotated[bool, Param("Forget the steps instead, to get past one that refuses.")] = (
        False
    )
    force: Force = False


@declared
class Rebuilt:
    name: str
    old_id: str
    new_id: str


@declared
class Undone(Noted):
    undone: list[Entry]
    discarded: list[Entry] | None = None
    rebuilt: list[Rebuilt]
    remaining: int


@operation("undo", Access.DESTRUCTIVE)
async def undo(op: Undo, ports: Ports) -> Undone:
    entries: list[Entry] = []
    rebuilt: list[Rebuilt] = []
    notes: list[str] = []
    async with editing(None, None, ports) as edit:
        collection = edit.collection
        available = len(ports.journal.headings(collection))
        if available < op.steps:
            raise Conflict(f"The history has {available} steps, so {op.steps} cannot be undone.")
        while len(entries) < op.steps and (step := ports.journal.latest(collection)):
            if op.discard:
                ports.journal.pop(collection, {})
            else:
                edit = (
                    Edit(None, collection, await ports.sources.directory(), ports)
                    if entries
                    else edit
                )
                try:
                    rebuilt += await uninterrupted(_undo(step, edit, op.force, ports))
                except ScenewrightError as error:
                    raise type(error)(_stopped_at(step.heading, error, len(entries))) from None
                notes += edit.notes
            entries.append(_entry(step.heading))
    return Undone(
        undone=[] if op.discard else entries,
        discarded=entries if op.discard else None,
        rebuilt=rebuilt,
        remaining=available - len(entries),
        notes=list(dict.fromkeys(notes)) or None,
    )


def _stopped_at(heading: Heading, error: ScenewrightError, undone: int) -> str:
    way_out = (
        " Put that right, or pass discard to skip this step." if type(error) is Conflict else ""
    )
    done = f" {undone} later steps were undone." if undone else ""
    return f"Cannot undo {heading.tool} ({heading.summary}): {error}{way_out}{done}"


async def _undo(step: Step, edit: Edit, force: bool, ports: Ports) -> list[Rebuilt]:
    names = {ref.id: ref.name for ref in edit.directory.refs.values()}
    recorded = [relinked(change, step.aliases, names) for change in step.changes]
    present = await _present(recorded, edit.directory, ports)
    plan = {
        follow(step.aliases, stored.key): back
        for stored, change in zip(step.changes, recorded, strict=True)
        if (back := taking_back(change, present.get(change.key)))
    }
    fresh_ids = {source.id: str(uuid4()) for source in added(plan.values(), Source)}
    changes = [relinked(change, fresh_ids, {}) for change in plan.values()]
    check_room(changes, edit.directory, await _attached(changes, edit.directory, ports))
    states = dict(zip(plan, await edit.commit(changes, force=force), strict=True))
    remade = {old: state for old, state in states.items() if plan[old].before is None}
    ports.journal.pop(edit.collection, {old: key_of(new) for old, new in remade.items()})
    return [
        Rebuilt(name=new.name, old_id=old, new_id=new.id)
        for old, new in remade.items()
        if isinstance(new, Source)
    ]


async def _present(changes: list[Change], directory: Directory, ports: Ports) -> dict[str, Entity]:
    subjects = [change.subject for change in changes]
    source_ids = {each.id for each in subjects if isinstance(each, Source)}
    scene_ids = {each.scene.id for each in subjects if isinstance(each, Item)}
    refs = directory.refs.values()
    sources = await ports.sources.read([ref for ref in refs if ref.id in source_ids])
    lists = await ports.scenes.items([ref for ref in refs if ref.id in scene_ids])
    things: list[Entity] = [*filter(None, sources), *(item for items in lists for item in items)]
    return {key_of(thing): thing for thing in things}


async def _attached(changes: list[Change], directory: Directory, ports: Ports) -> list[Item]:
    going = [source.ref for source in removed(changes, Source)]
    items = await ports.scenes.placements(going, directory.all(CONTAINERS))
    for contents in await ports.scenes.items([ref for ref in going if ref.has_items]):
        items += contents
    return [item for item in items if item.scene.name != HOLDING_SCENE]
