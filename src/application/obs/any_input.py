"""What images, colours, text and media share: adding, looking at, changing and removing."""

from collections.abc import Callable
from typing import Annotated, NamedTuple, cast
from uuid import uuid4

import attrs

from scenewright.application.declaration import Param, declared
from scenewright.application.obs.choices import MAX_NAME_LENGTH, InScene, pick
from scenewright.application.obs.editing import editing
from scenewright.application.obs.lookup import (
    Found,
    described,
    find,
    members_of,
    placements_of,
    read,
)
from scenewright.application.obs.placing import Position
from scenewright.application.obs.shapes import Seen, placement, shown_settings
from scenewright.application.ports import Ports
from scenewright.application.ports.studio import Abilities
from scenewright.domain.errors import Conflict, NotFound, quoted
from scenewright.domain.geometry import Transform
from scenewright.domain.scenes.changes import Change
from scenewright.domain.scenes.directory import (
    CONTAINERS,
    SCENES,
    Directory,
    Selector,
    Sort,
    is_held,
    refuse_held,
)
from scenewright.domain.scenes.model import IMAGE, Item, Settings, Source, family

OptionalName = Annotated[
    str | None, Param("Made up if not given.", max_length=MAX_NAME_LENGTH, obvious=True)
]


class Workshop(NamedTuple):
    """What it takes to turn arguments into a source."""

    ports: Ports
    abilities: Abilities
    notes: list[str]
    folder: str | None = None
    """Where relative paths start, if not in the working folder."""
    unseen: set[str] | None = None
    """Collects the files that only OBS can vouch for."""

    def newest_kind(self, wanted: str) -> str | None:
        kinds = [kind for kind in self.abilities.input_kinds if family(kind) == wanted]
        return max(kinds, key=lambda kind: (len(kind), kind), default=None)

    def of_family(self, source: Source, wanted: str) -> Source:
        """A new source gets the newest kind of that family. An existing one keeps its own."""
        kind = source.kind or self.newest_kind(wanted)
        if kind is None:
            raise Conflict(f"This OBS has no {wanted} plug-in.")
        return attrs.evolve(source, kind=kind)


@declared
class Content(Position):
    """The arguments that say what one kind of input shows, and where."""

    async def compose(self, source: Source, workshop: Workshop) -> Source:
        """`source` with the given arguments applied. A new one has no kind yet."""
        raise NotImplementedError

    def realigned(self, transform: Transform) -> Transform:
        """What the content itself asks of each of its placements."""
        return transform

    @property
    def stem(self) -> str:
        """The start of a made-up name."""
        raise NotImplementedError


@declared
class WhichPlacement(InScene):
    scene_item_id: Annotated[int | str | None, Param("Which placement to move.", ge=0)] = None


class Kind(NamedTuple):
    sort: Sort
    confirm: Callable[[Source], None] = lambda _source: None
    """Raises for a source that only its settings or notes show to be of another kind."""


def sort_of(noun: str, *families: str) -> Sort:
    unversioned = set(families) <= {IMAGE}
    return Sort(noun, lambda ref: family(ref.kind) in families, families if unversioned else None)


def blank(name: str) -> Source:
    return Source(str(uuid4()), name, "")


def with_settings(source: Source, asked: Settings, defaults: Settings) -> Source:
    """None means not given. A value that an existing source already has by default is no change."""
    now = defaults | source.settings if source.settings else {}
    changed = {key: value for key, value in asked.items() if value not in (None, now.get(key))}
    return attrs.evolve(source, settings=source.settings | changed)


async def add_input(
    tool: str, op: Content, name: str | None, ports: Ports, *, autoplay: bool = False
) -> tuple[Source, Item, list[str] | None]:
    selector = pick(op, "scene")
    workshop = Workshop(ports, await ports.studio.abilities(), [])
    source = await op.compose(blank(name or f"{op.stem} [{uuid4().hex[:8]}]".strip()), workshop)
    transform = op.realigned(op.applied(Transform(), workshop.abilities.canvas))
    async with editing(tool, (), ports) as edit:
        scene = refuse_held(edit.directory.find(selector, SCENES))
        edit.directory.require_free(source.name)
        changes = [Change(None, source), Change(None, Item(scene, -1, source.ref, transform))]
        made, item = await edit.commit(changes, autoplay=[source.id] if autoplay else ())
    return cast(Source, made), cast(Item, item), workshop.notes + edit.notes or None


async def inspect_input(selector: Selector, kind: Kind, ports: Ports) -> tuple[Source, Seen]:
    ref, directory = await find(selector, kind.sort, ports)
    source = await read(ref, ports)
    kind.confirm(source)
    return source, await _seen(source, directory, ports)


async def change_input(
    tool: str, op: Content, selector: Selector, kind: Kind, ports: Ports
) -> tuple[Source, Seen, list[str] | None]:
    """`op` is also a `WhichPlacement`."""
    where = pick(op, "scene", required=False)
    async with editing(tool, [selector], ports) as edit:
        source = await read(refuse_held(edit.directory.find(selector, kind.sort)), ports)
        kind.confirm(source)
        workshop = Workshop(ports, await ports.studio.abilities(), edit.notes)
        changes = [Change(source, await op.compose(source, workshop))]
        items = await placements_of(source.ref, edit.directory, ports)
        wanted = {item.key: item for item in items}
        if op.moves:
            found = await _one_placement(op, where, source, items, edit.directory, ports)
            transform = op.applied(found.transform, workshop.abilities.canvas)
            wanted[found.item.key] = found.moved(transform)
        for item in items:
            moved = wanted[item.key]
            moved = attrs.evolve(moved, transform=op.realigned(moved.transform))
            changes += [Change(item, moved)] if moved != item else []
        source = cast(Source, (await edit.commit(changes))[0])
        return source, await _seen(source, edit.directory, ports), edit.notes or None


async def remove_input(
    tool: str, selector: Selector, kind: Kind, ports: Ports, *, force: bool
) -> tuple[Source, list[str] | None]:
    async with editing(tool, [selector], ports) as edit:
        source = await read(edit.directory.find(selector, kind.sort), ports)
        kind.confirm(source)
        await edit.commit([Change(source, None)], force=force)
    return source, edit.notes or None


async def _seen(source: Source, directory: Directory, ports: Ports) -> Seen:
    [activity] = await ports.sources.activity([source.ref])
    items = await placements_of(source.ref, directory, ports)
    return Seen(
        input_kind=source.kind,
        video_active=activity.active,
        video_showing=activity.showing,
        placements=[placement(item) for item in items if not is_held(item.scene.name)],
        settings=shown_settings(source.settings),
    )


async def _one_placement(
    op: Content,
    where: Selector,
    source: Source,
    items: list[Item],
    directory: Directory,
    ports: Ports,
) -> Found:
    options = [Found(item) for item in items if not is_held(item.scene.name)]
    if any(where):
        scene = directory.find(where, CONTAINERS)
        [own] = await ports.scenes.items([scene])
        inside = [*map(Found, own), *await members_of(own, ports)]
        options = [found for found in inside if found.item.source == source.ref]
    choice = cast(WhichPlacement, op).scene_item_id
    if choice is not None and choice != source.name:
        options = [found for found in options if str(found.item.id) == str(choice)]
    if len(options) > 1:
        raise Conflict(
            f"{quoted(source.name)} is placed more than once. Say which with sceneName and "
            f"sceneItemId: {described([found.item for found in options])}."
        )
    if not options:
        places = described(items) or "none"
        raise NotFound(f"{quoted(source.name)} has no such placement. Its placements: {places}.")
    return options[0]
