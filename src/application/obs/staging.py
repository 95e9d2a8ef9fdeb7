"""New inputs are first made out of sight, proved to work and brought to rest."""

from collections.abc import Collection, Sequence
from typing import cast

import attrs

from scenewright.application.obs.transaction import Transaction
from scenewright.application.obs.trials import (
    FINISHED,
    Trial,
    examine,
    file_of,
    hidden_copy,
    sizes_of,
    try_out,
)
from scenewright.application.obs.waiting import until
from scenewright.application.ports import Ports
from scenewright.application.ports.playback import Action, Notes
from scenewright.domain.errors import MediaFailure, ObsFailure
from scenewright.domain.geometry import Size, Transform
from scenewright.domain.playback.deck import HANGS_UP_S
from scenewright.domain.playback.steps import Do
from scenewright.domain.scenes.changes import Change, Entity, added, edited, relinked
from scenewright.domain.scenes.directory import CONTAINERS, Directory
from scenewright.domain.scenes.model import MEDIA, SCENE, Item, Ref, Source

_OFF_CANVAS = Transform(x=-90_000, y=-90_000)
_SETTLES_S = 0.12
_FIRST_PICTURE_S = 1.0
_STOP_TIMEOUT_S = 4.0


class Staging:
    def __init__(self, transaction: Transaction, directory: Directory, *, prove: bool) -> None:
        self._transaction, self._directory, self._prove = transaction, directory, prove
        self._ports = transaction.ports
        self._staged: dict[str, Entity] = {}
        self._to_play: list[Ref] = []
        self._to_start: list[Ref] = []
        self.sizes: dict[str, Size] = {}
        """By source id: the sizes seen here, as stopped media reports none."""

    async def prepare(
        self, changes: Sequence[Change], autoplay: Collection[str], *, everything: bool
    ) -> list[Change]:
        """`changes`, one for one, with what is left to do. `everything` stages all new sources."""
        await self._examine_existing(changes)
        homes = {item.source.id: item for item in reversed(added(changes, Item))}
        covering = {item.source.id for item in added(changes, Item) if item.transform.clip}
        inputs = [
            source
            for source in added(changes, Source)
            if source.kind != SCENE
            and (everything or source.family == MEDIA or file_of(source) or source.id in covering)
        ]
        scenes = [s for s in added(changes, Source) if s.kind == SCENE and (inputs or everything)]
        plan = [Change(None, Source(scene.id, scene.name, SCENE)) for scene in scenes]
        for source in inputs:
            plan += hidden_copy(source, homes[source.id])
        await self._write([change.key for change in plan], plan)
        items = [cast(Item, self._staged[homes[source.id].key]) for source in inputs]
        trials = await examine(inputs, items, self._ports, covering)
        self._accept([item.source.id for item in items], trials)
        if media := [(source, homes[source.id]) for source in inputs if source.family == MEDIA]:
            await self._quiet(media, autoplay)
        return [self._remaining(change) for change in changes]

    async def start_media(self, items: list[Item]) -> None:
        """Call it with the written items: OBS starts only what it has begun to show."""
        ports = self._ports
        due = [i for i in items if i.source in self._to_play and not self.sizes[i.source.id].empty]

        async def rolling() -> bool:
            statuses, sizes = (
                await ports.playback.statuses(self._to_start),
                await sizes_of(due, ports),
            )
            return all(s.cursor_ms for s in statuses) and not any(s.empty for s in sizes.values())

        if self._to_start:
            await self._until_showing(self._to_start)
            await ports.playback.act(self._to_start, Action.RESTART)
        if self._to_play:  # So that a check, a screenshot or a command that follows finds it so.
            await until(rolling, ports.clock, _FIRST_PICTURE_S)

    async def _until_showing(self, refs: list[Ref]) -> None:
        async def showing() -> bool:
            return all(each.showing for each in await self._ports.sources.activity(refs))

        await until(showing, self._ports.clock)

    async def _write(self, keys: list[str], changes: list[Change]) -> None:
        self._staged |= zip(keys, await self._transaction.write(changes), strict=True)

    def _accept(self, source_ids: list[str], trials: list[Trial]) -> None:
        self.sizes |= {key: trial.size for key, trial in zip(source_ids, trials, strict=True)}
        if self._prove and (faults := [trial.fault for trial in trials if trial.fault]):
            raise MediaFailure("\n".join(faults))

    def _remaining(self, change: Change) -> Change:
        staged = self._staged.get(change.key)
        if self._transaction.aliases:
            change = relinked(change, self._transaction.aliases, {})
        before, after, implied = change
        if isinstance(after, Item) and after.source.id in self.sizes:
            after = attrs.evolve(after, size=self.sizes[after.source.id])
        if isinstance(staged, Item):
            before = attrs.evolve(staged, index=None)
        elif isinstance(staged, Source) and isinstance(after, Source):
            before, after = staged, attrs.evolve(after, audio=after.audio or staged.audio)
        return Change(before, after, implied)

    async def _examine_existing(self, changes: Sequence[Change]) -> None:
        """Try a source's next file on a copy, and find the size of what is to cover a box."""
        doubtful = {
            new.id: new
            for old, new in edited(changes, Source)
            if self._prove and file_of(new) and file_of(new) != file_of(old)
        }
        unsized = {
            new.source
            for old, new, _ in changes
            if isinstance(new, Item) and new.transform.clip and new.size.empty and old != new
        }
        if scenes := [ref.id for ref in unsized if ref.kind == SCENE]:
            self.sizes |= dict.fromkeys(scenes, (await self._ports.studio.video()).canvas)
        made = {source.id for source in added(changes, Source)}
        inputs = [ref for ref in unsized if ref.kind != SCENE and ref.id not in made]
        for item in await self._ports.scenes.placements(inputs, self._directory.all(CONTAINERS)):
            self.sizes[item.source.id] = item.size
        for source in await self._ports.sources.read(inputs):
            if source and file_of(source) and self.sizes.get(source.id, Size(0, 0)).empty:
                doubtful.setdefault(source.id, source)
        need_size = {ref.id for ref in unsized}
        trials = await try_out(list(doubtful.values()), self._directory, self._ports, need_size)
        self._accept(list(doubtful), trials)

    async def _quiet(self, media: list[tuple[Source, Item]], autoplay: Collection[str]) -> None:
        """Give staged media its real settings, and stop it so that nothing airs unasked."""
        scenes = await self._ports.sources.activity([home.scene for _, home in media])
        keys, steps, to_stop, parked = [], [], [], []
        for (wanted, home), scene in zip(media, scenes, strict=True):
            copy, item = cast(Source, self._staged[wanted.id]), cast(Item, self._staged[home.key])
            starts_when_shown = wanted.settings.get("restart_on_activate", True)
            if starts_when_shown and wanted.id not in autoplay and home.enabled and scene.active:
                # Being shown will start it, so let that happen where nobody sees it.
                parked.append(copy.ref)
                keys.append(home.key)
                steps.append(Change(item, attrs.evolve(item, transform=_OFF_CANVAS, enabled=True)))
            keys.append(wanted.id)
            steps.append(Change(copy, attrs.evolve(copy, settings=wanted.settings)))
            if wanted.id in autoplay and not starts_when_shown:
                self._to_play.append(Ref(copy.id, wanted.name, wanted.kind))
                if not (scene.showing and home.enabled and file_of(wanted)):
                    continue  # OBS restarts only what is showing, so this is left running.
                self._to_start.append(self._to_play[-1])
            to_stop.append((wanted, item))
        await self._write(keys, steps)
        if parked:
            await self._until_showing(parked)
            await self._ports.clock.sleep(_SETTLES_S)  # The start that this causes comes later.
        await _stop(to_stop, self._ports)


async def _stop(media: list[tuple[Source, Item]], ports: Ports) -> None:
    """OBS says "stopped" at once, yet loses a stop that comes while it is opening the file."""
    files = [item.source for source, item in media if file_of(source)]
    clearing = [item for source, item in media if source.settings.get("clear_on_media_end", True)]

    async def opened() -> bool:
        statuses = await ports.playback.statuses(files)
        return all(each.cursor_ms or each.state in FINISHED for each in statuses)

    async def all_in(*states: str) -> bool:
        return all(each.state in states for each in await ports.playback.statuses(files))

    async def stopped() -> bool:
        await ports.playback.act([item.source for _, item in media], Action.STOP)
        # Before 30, OBS goes on to say "ended" once its decoder is at rest. Later ones never do.
        await until(lambda: all_in("ended"), ports.clock, _SETTLES_S)
        sizes = await sizes_of(clearing, ports)
        return await all_in(*FINISHED) and all(size.empty for size in sizes.values())

    await until(opened, ports.clock, _FIRST_PICTURE_S)
    if not await until(stopped, ports.clock, _STOP_TIMEOUT_S):
        raise ObsFailure("OBS did not stop the new media before showing it.")
    streams = [item.source for source, item in media if not file_of(source)]
    for wait_s in HANGS_UP_S if streams else ():
        await ports.clock.sleep(wait_s)
        for stream in streams:
            await ports.playback.perform(stream, [Do.STAY_STOPPED], Notes(), on_tick=True)
