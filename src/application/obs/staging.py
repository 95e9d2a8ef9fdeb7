"""New inputs are first made out of sight, under temporary names, and proved to work.

OBS reports success for any file, readable or not. What a dead process leaves here is known by
its name and swept up by the next edit.
"""

from collections.abc import Collection, Sequence
from typing import cast
from uuid import uuid4

import attrs

from scenewright.application.arguments import Faults
from scenewright.application.obs.transaction import Transaction
from scenewright.application.obs.waiting import STEP_TIMEOUT_S, until
from scenewright.application.ports import Ports
from scenewright.application.ports.playback import Action
from scenewright.domain.errors import MediaFailure, ObsFailure, quoted
from scenewright.domain.geometry import Size, Transform
from scenewright.domain.scenes.changes import Change, added, edited, relinked
from scenewright.domain.scenes.directory import CONTAINERS, SCENES, TEMPORARY_PREFIX, Directory
from scenewright.domain.scenes.model import IMAGE, MEDIA, SCENE, Audio, Item, Ref, Source

_OPEN_TIMEOUT_S = 8.0
_PICTURE_DUE_MS = 200  # A file that has played this long without a picture has none.
_OFF_CANVAS = Transform(x=-90_000, y=-90_000)
_FINISHED = ("stopped", "ended", "error", "none")
# With these, OBS opens the file at once although it is hidden, and keeps it open.
_EAGER = {
    IMAGE: {"unload": False},
    MEDIA: {"restart_on_activate": False, "close_when_inactive": False, "looping": True},
}


def file_of(source: Source) -> str | None:
    """The file that an image or media source shows."""
    if source.family == MEDIA and source.settings.get("is_local_file", True):
        return source.settings.get("local_file")
    file = source.settings.get("file") if source.family == IMAGE else None
    return None if str(file).startswith("data:") else file


class Staging:
    def __init__(self, transaction: Transaction, directory: Directory, *, prove: bool) -> None:
        self._transaction, self._directory, self._prove = transaction, directory, prove
        self._ports = transaction.ports
        self.sizes: dict[str, Size] = {}
        """By source id: the sizes seen here, as stopped media reports none."""
        self._to_start: list[Ref] = []

    async def prepare(
        self, changes: Sequence[Change], autoplay: Collection[str], *, everything: bool
    ) -> list[Change]:
        """`changes`, one for one, with what is left to do. `everything` stages all new sources."""
        await self._measure_existing(changes)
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
            plan += _hidden_copy(source, homes[source.id])
        states = await self._transaction.write(plan)
        staged = {change.key: state for change, state in zip(plan, states, strict=True)}
        items = [cast(Item, staged[homes[source.id].key]) for source in inputs]
        await self._load(inputs, items, covering)
        for source, item in zip(inputs, items, strict=True):
            if source.family == MEDIA:
                home, copy = homes[source.id], cast(Source, staged[source.id])
                staged[source.id], staged[home.key] = await self._quiet(
                    source, home, copy, item, autoplay=source.id in autoplay
                )
        return [self._remaining(change, staged.get(change.key)) for change in changes]

    async def start_media(self) -> None:
        """Call it once the edit is written: OBS starts only what it has begun to show."""

        async def showing() -> bool:
            return all(each.showing for each in await self._ports.sources.activity(self._to_start))

        if self._to_start:
            await until(showing, self._ports.clock)
            await self._ports.playback.act(self._to_start, Action.RESTART)

    def _remaining(self, change: Change, staged: Source | Item | None) -> Change:
        if self._transaction.aliases:
            change = relinked(change, self._transaction.aliases, {})
        before, after, implied = change
        if isinstance(after, Item) and after.source.id in self.sizes:
            after = attrs.evolve(after, size=self.sizes[after.source.id])
        if isinstance(staged, Item):
            before = attrs.evolve(staged, index=None)
        elif isinstance(staged, Source) and isinstance(after, Source):
            before, after = (
                staged,
                attrs.evolve(after, audio=after.audio or (staged.audio and Audio())),
            )
        return Change(before, after, implied)

    async def _measure_existing(self, changes: Sequence[Change]) -> None:
        """Try a source's next file on a copy, and find the size of what is to cover a box."""
        trials = {
            new.id: new
            for old, new in edited(changes, Source)
            if self._prove and file_of(new) and file_of(new) != file_of(old)
        }
        made = {source.id for source in added(changes, Source)}
        unsized = {
            new.source
            for old, new, _ in changes
            if isinstance(new, Item) and new.transform.clip and new.size.empty and old != new
        }
        for ref in [ref for ref in unsized if ref.kind == SCENE]:
            self.sizes[ref.id] = (await self._ports.studio.abilities()).canvas
        inputs = [ref for ref in unsized if ref.kind != SCENE and ref.id not in made]
        for item in await self._ports.scenes.placements(inputs, self._directory.all(CONTAINERS)):
            self.sizes[item.source.id] = item.size
        for source in await self._ports.sources.read(inputs):
            if source and file_of(source) and self.sizes.get(source.id, Size(0, 0)).empty:
                trials.setdefault(source.id, source)
        if not trials:
            return
        scene = self._directory.all(SCENES)[0]
        copies = [attrs.evolve(source, id=str(uuid4())) for source in trials.values()]
        plan = [c for n, s in enumerate(copies, 1) for c in _hidden_copy(s, Item(scene, -n, s.ref))]
        trial = Transaction(self._ports)
        try:
            items = cast(list[Item], (await trial.write(plan))[1::2])
            await self._load(list(trials.values()), items, {ref.id for ref in unsized})
        finally:
            await trial.roll_back()
        self.sizes |= {key: self.sizes[i.source.id] for key, i in zip(trials, items, strict=True)}

    async def _load(self, sources: list[Source], items: list[Item], covering: set[str]) -> None:
        unreadable = []
        for source, item in zip(sources, items, strict=True):
            size: Size | None = item.size
            if source.family == MEDIA and (file_of(source) or source.id in covering):
                size = await _opened(item, self._ports, needs_picture=source.id in covering)
            elif item.size.empty and file_of(source):
                size = None
            self.sizes[item.source.id] = size or item.size
            if size is None and self._prove and (file := file_of(source)):
                unreadable.append(
                    f"OBS cannot open {quoted(file)} for {quoted(source.name)}. The file is "
                    "missing on OBS's machine, damaged, or not what its name says."
                )
        if unreadable:
            raise MediaFailure(str(Faults([("", text) for text in unreadable])))

    async def _quiet(
        self, wanted: Source, home: Item, copy: Source, item: Item, *, autoplay: bool
    ) -> tuple[Source, Item]:
        """Give staged media its real settings, and stop it so that nothing airs unasked."""
        [scene] = await self._ports.sources.activity([item.scene])
        starts_when_shown = wanted.settings.get("restart_on_activate", True)
        ready, parked = attrs.evolve(copy, settings=wanted.settings), item
        if starts_when_shown and not autoplay and home.enabled and scene.active:
            # Being shown will start it, so let that happen where nobody sees or hears it.
            ready = attrs.evolve(ready, audio=Audio(muted=True))
            parked = attrs.evolve(item, transform=_OFF_CANVAS, enabled=True, index=None)
        steps = [Change(copy, ready), Change(attrs.evolve(item, index=parked.index), parked)]
        ready, parked = cast(tuple[Source, Item], await self._transaction.write(steps))
        if autoplay and not starts_when_shown:
            # OBS restarts only what is showing. Anything else has to be left running.
            if not (scene.showing and home.enabled and file_of(wanted)):
                return ready, parked
            self._to_start.append(Ref(ready.id, wanted.name, wanted.kind))
        await self._ports.playback.act([ready.ref], Action.STOP)

        async def stopped() -> bool:
            return (await self._ports.playback.statuses([ready.ref]))[0].state in _FINISHED

        if not await until(stopped, self._ports.clock) and file_of(wanted):
            raise ObsFailure(f"OBS did not stop {quoted(wanted.name)} before showing it.")
        return ready, parked


def _hidden_copy(source: Source, home: Item) -> list[Change]:
    opens_a_file = file_of(source) is not None
    settings = source.settings | (_EAGER[source.family] if opens_a_file else {})
    # Filters that cut or scale the picture count towards the size that is measured here.
    copy = attrs.evolve(source, name=TEMPORARY_PREFIX + uuid4().hex[:12], settings=settings)
    copy = attrs.evolve(copy, audio=None)
    return [Change(None, copy), Change(None, Item(home.scene, home.id, copy.ref, enabled=False))]


async def _opened(item: Item, ports: Ports, *, needs_picture: bool) -> Size | None:
    """The media's size, which is empty for sound alone. None if OBS cannot play it."""
    size, played = item.size, False
    patience_ms = STEP_TIMEOUT_S * 1000 if needs_picture else _PICTURE_DUE_MS
    playing_since = 0.0

    async def decided() -> bool:
        nonlocal size, played, playing_since
        [status] = await ports.playback.statuses([item.source])
        if not played:
            played, playing_since = bool(status.cursor_ms), ports.clock.monotonic()
        for placed in await ports.scenes.placements([item.source], [item.scene]):
            size = placed.size
        waited_ms = (ports.clock.monotonic() - playing_since) * 1000
        return not size.empty or status.state in _FINISHED or waited_ms > patience_ms

    await until(decided, ports.clock, _OPEN_TIMEOUT_S)
    return size if played or not size.empty else None
