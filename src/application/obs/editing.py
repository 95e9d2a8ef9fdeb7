"""The one path for every edit: take the lock, write, read back, and record or take back."""

from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from typing import cast

import attrs

from scenewright.application.finishing import uninterrupted
from scenewright.application.obs import removal
from scenewright.application.obs.lookup import read
from scenewright.application.obs.program import awaits_transition, shows_several, switch
from scenewright.application.obs.staging import Staging
from scenewright.application.obs.transaction import Transaction
from scenewright.application.ports import Ports
from scenewright.domain.errors import (
    Conflict,
    ObsUnreachable,
    OutcomeUnknown,
    quoted,
)
from scenewright.domain.scenes.changes import (
    Change,
    Entity,
    added,
    edited,
    net,
    removed,
    summary,
)
from scenewright.domain.scenes.directory import (
    CONTAINERS,
    HOLDING_SCENE,
    SOURCES,
    Directory,
    Selector,
    Sort,
    refuse_held,
)
from scenewright.domain.scenes.model import GROUP, SCENE, Item, Source

_CHANGES_IN_A_SUMMARY = 3


class Edit:
    """One step of the history. `tool` names it there; None keeps it out, as for an undo."""

    def __init__(
        self, tool: str | None, collection: str, directory: Directory, ports: Ports
    ) -> None:
        self.collection, self.directory = collection, directory
        self.notes: list[str] = []
        """What the caller should know beyond success."""
        self._tool, self._ports = tool, ports
        self._transaction = Transaction(ports)

    @property
    def has_written(self) -> bool:
        return bool(self._transaction.done)

    async def commit(
        self,
        changes: Sequence[Change],
        *,
        force: bool = False,
        autoplay: Collection[str] = (),
        leave_program: bool = False,
    ) -> list[Entity]:
        """Make all of `changes` or none. Returns their subjects as they now are.

        `force` allows removing what is on air. `autoplay` holds the ids of new media to play.
        `leave_program` allows switching away from a scene that is being deleted.
        """
        planned = list(changes)
        if any(change.after is None for change in changes):
            planned, held = await removal.entailed(changes, self.directory, self._ports)
            if not force:
                await removal.refuse_on_air(changes, self.directory, self._ports)
            await self._leave(removed(changes, Source), leave_program)
            self.notes += [
                f"{quoted(ref.name)} could not be rebuilt, so OBS keeps it, inactive, for undo."
                for ref in held
            ]
        planned += await self._bystanders(planned)
        if await awaits_transition(planned, self.directory, self._ports):
            self.notes.append("Studio mode: this airs with the next transition to its scene.")
        return (await uninterrupted(self._write(planned, autoplay)))[: len(changes)]

    async def _write(self, changes: list[Change], autoplay: Collection[str]) -> list[Entity]:
        # Recorded first, so that a removal can be undone even if no answer ever comes.
        provisional = self._record([c for c in changes if c.before], "unconfirmed: ")
        staging = Staging(self._transaction, self.directory, prove=self._tool is not None)
        try:
            together = await shows_several(changes, self.directory, self._ports)
            steps = await staging.prepare(changes, autoplay, everything=together)
            states = await self._transaction.write(steps, in_one_frame=together)
        except ObsUnreachable:
            raise
        except Exception as error:
            if not await self._transaction.roll_back():
                raise OutcomeUnknown(f"{error} Taking the edit back failed too.") from None
            self._forget(provisional)
            raise
        self._forget(provisional)
        self._record(_as_recorded(self._transaction.done, changes))
        await staging.start_media([state for state in states if isinstance(state, Item)])
        await self._tidy_holds(changes)
        return [
            attrs.evolve(state, size=staging.sizes.get(state.source.id, state.size))
            if isinstance(state, Item) and state.size.empty
            else state
            for state in states
        ]

    def _record(self, changes: list[Change], prefix: str = "") -> bool:
        changes = [change for change in net(changes) if not _is_holding(change.subject)]
        if not self._tool or not changes:
            return False
        text = "; ".join(map(summary, changes[:_CHANGES_IN_A_SUMMARY]))
        if (more := len(changes) - _CHANGES_IN_A_SUMMARY) > 0:
            text += f"; and {more} more"
        time = self._ports.clock.now().isoformat(timespec="seconds")
        self._ports.journal.push(self.collection, time, self._tool, prefix + text, changes)
        return True

    def _forget(self, recorded: bool) -> None:
        if recorded:
            self._ports.journal.pop(self.collection, {})

    async def _leave(self, deleted: list[Source], leave_program: bool) -> None:
        """Left to itself, OBS could put the holding scene on program."""
        names = {source.name for source in deleted if source.kind == SCENE}
        other = removal.other_scene({source.id for source in deleted}, self.directory)
        if other and self.directory.program in names:
            if not leave_program:
                raise Conflict("Its scene is on program. Switch to another scene first.")
            await switch(other, self._ports)
            self.notes.append(f"Program switched to {quoted(other.name)}.")
        if (
            other
            and self.directory.preview
            and (await self._ports.scenes.listing()).preview in [source.ref for source in deleted]
        ):
            await switch(other, self._ports, in_preview=True)

    async def _bystanders(self, changes: list[Change]) -> list[Change]:
        """Moving a group's member makes OBS shift the group and the other members."""
        groups = list({
            old.scene
            for old, new in edited(changes, Item)
            if old.scene.kind == GROUP and old.transform != new.transform
        })  # fmt: skip
        if not groups:
            return []
        items = await self._ports.scenes.placements(groups, self.directory.all(CONTAINERS))
        items += [item for members in await self._ports.scenes.items(groups) for item in members]
        known = {change.key for change in changes}
        return [Change(item, item) for item in items if item.key not in known]

    async def _tidy_holds(self, changes: list[Change]) -> None:
        renamed = any(old.name != new.name for old, new in edited(changes, Source))
        if HOLDING_SCENE in self.directory.refs and (renamed or added(changes, Item)):
            directory = await self._ports.sources.directory((), CONTAINERS)
            await Transaction(self._ports).write(
                await removal.needless_holds(directory, self._ports)
            )


@asynccontextmanager
async def editing(
    tool: str | None, about: Sequence[Selector] | None, ports: Ports, only: Sort = SOURCES
) -> AsyncIterator[Edit]:
    """Between reading and committing, no other scenewright on this machine edits that OBS."""
    await ports.studio.reach()  # Calls that wait for the lock must not each time out in turn.
    async with ports.journal.exclusive():
        directory = await ports.sources.directory(about, only)
        if directory.leftovers:
            await ports.writer.discard(directory.leftovers)
        edit = Edit(tool, await ports.studio.collection(), directory, ports)
        try:
            yield edit
        except ObsUnreachable as error:
            if isinstance(error, OutcomeUnknown) or not edit.has_written:
                raise
            raise OutcomeUnknown(f"{error} Some or all of the edit was made: look first.") from None


async def change_source(
    tool: str, selector: Selector, sort: Sort, change: Callable[[Source], Source], ports: Ports
) -> tuple[Source, list[str] | None]:
    """An edit of one source alone. Returns the source as it then is, and any notes."""
    async with editing(tool, [selector], ports) as edit:
        source = await read(refuse_held(edit.directory.find(selector, sort)), ports)
        [changed] = await edit.commit([Change(source, change(source))])
    return cast(Source, changed), edit.notes or None


def _as_recorded(done: list[Change], planned: list[Change]) -> list[Change]:
    """What happened, less side effects that undoing the edit reverses by itself."""
    unmoved = {old.key for old, new in edited(planned, Item) if old.index == new.index}
    recorded = []
    for before, after, implied in done:
        if implied:
            after = None  # It may linger for now, as on studio mode's copy of the program.
        elif isinstance(before, Item) and isinstance(after, Item) and after.key in unmoved:
            after = attrs.evolve(after, index=before.index)
        recorded.append(Change(before, after, implied))
    return recorded


def _is_holding(subject: Entity) -> bool:
    return (subject.scene if isinstance(subject, Item) else subject).name == HOLDING_SCENE
