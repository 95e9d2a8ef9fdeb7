"""The `Writer` port: run a script, wait until OBS shows it, and read everything back."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import attrs

from scenewright.adapters.obs import versions
from scenewright.adapters.obs.connection import Connection, Request, Response
from scenewright.adapters.obs.deleting import refusals, see_off
from scenewright.adapters.obs.scenes import ObsScenes
from scenewright.adapters.obs.script import Script
from scenewright.adapters.obs.sources import ObsSources
from scenewright.adapters.obs.studio import ObsStudio
from scenewright.adapters.obs.window import remove_items
from scenewright.application.ports.writer import Written
from scenewright.domain.errors import Conflict, ObsUnreachable, OutcomeUnknown, ScenewrightError
from scenewright.domain.safety.settings import VIDEO_FILTER_RULES
from scenewright.domain.scenes.changes import Change, Entity, added, edited, removed
from scenewright.domain.scenes.directory import CONTAINERS
from scenewright.domain.scenes.model import FREETYPE_TEXT, GDI_TEXT, GROUP, MEDIA, Item, Ref, Source

_CANNOT_CREATE = (700, 703)
# A batch runs just before its frame's updates and ends at its last request, even a sleep.
_THROUGH_A_FRAME = [Request("Sleep", {"sleepFrames": 1})] * 2


class ObsWriter:
    def __init__(self, obs: Connection) -> None:
        self._obs = obs
        self._sources = ObsSources(obs)
        self._scenes = ObsScenes(obs)

    async def write(self, changes: Sequence[Change], *, in_one_frame: bool = False) -> Written:
        can_clip = await self._obs.speaks(versions.CROP_TO_BOUNDS)
        script = await self._script(changes, can_clip)
        responses = await self._obs.batch(script.requests, halt=True, in_one_frame=in_one_frame)
        script.record(responses)
        try:
            failure = _first_failure(responses) or await self._remove(script, changes)
            reshaped = _reshaped_sources(changes)
            opening = any(source.family == MEDIA for source in added(changes, Source))
            if reshaped or opening or _touches_groups(changes):
                await self._obs.batch(_THROUGH_A_FRAME, in_one_frame=True)
            if reshaped and not can_clip:
                await self._clip_again(
                    [script.sources[key] for key in reshaped & {*script.sources}]
                )
            return Written(await self._read_back(script, changes), failure)
        except OutcomeUnknown:
            raise
        except ObsUnreachable as error:
            raise OutcomeUnknown(f"A change was sent but could not be read back. {error}") from None

    async def discard(self, leftovers: Sequence[Ref]) -> None:
        containers = (await self._sources.directory((), CONTAINERS)).all(CONTAINERS)
        items = await self._scenes.placements(leftovers, containers)
        sources = [Change(Source(r.id, r.name, r.kind), None, implied=True) for r in leftovers]
        changes = [*sources, *(Change(item, None) for item in items)]
        script = Script(changes, has_uuids=False, can_clip=True)
        await remove_items(self._obs, script.removals, script.dying)
        await see_off(self._obs, leftovers, leftovers, nested=bool(items))

    async def _script(self, changes: Sequence[Change], can_clip: bool) -> Script:
        """OBS crashes if the only item of a scene is given an index above 0."""
        write = partial(
            Script,
            changes,
            has_uuids=await self._obs.speaks(versions.UUIDS),
            can_clip=can_clip,
            live=bool(added(changes, Item)) and await ObsStudio(self._obs).is_live(),
        )
        script = write()
        known = Counter(c.subject.scene for c in changes if isinstance(c.subject, Item))
        doubtful = list({i.key: i for i in script.moved if known[i.scene] == 1}.values())
        lists = await self._scenes.items([item.scene for item in doubtful])
        alone = {
            item.key
            for item, present in zip(doubtful, lists, strict=True)
            if all(other.id == item.id for other in present)
        }
        return write(alone=alone) if alone else script

    async def _remove(self, script: Script, changes: Sequence[Change]) -> ScenewrightError | None:
        if declined := refusals(await remove_items(self._obs, script.removals, script.dying)):
            return _first_failure(declined)
        going = [script.sources[source.id] for source in removed(changes, Source)]
        # An input that only lost its last item is left to whatever else still holds it.
        doomed = {
            script.sources.pop(source.id)
            for source in removed([change for change in changes if not change.implied], Source)
        }
        nested = any(item.source.has_items for item in removed(changes, Item))
        return _first_failure(await see_off(self._obs, going, doomed, nested=nested))

    async def _clip_again(self, sources: list[Ref]) -> None:
        """A crop that stands in for `clip` fits one source size only."""
        containers = (await self._sources.directory((), CONTAINERS)).all(CONTAINERS)
        changes = [
            Change(attrs.evolve(item, size=item.size._replace(width=0)), item)
            for item in await self._scenes.placements(sources, containers)
            if item.transform.clip
        ]
        await self._obs.batch(Script(changes, has_uuids=False, can_clip=False).requests)

    async def _read_back(self, script: Script, changes: Sequence[Change]) -> list[Entity | None]:
        refs = script.sources
        sources = dict(zip(refs, await self._sources.read(list(refs.values())), strict=True))
        subjects = [change.subject for change in changes]
        planned = {subject.scene for subject in subjects if isinstance(subject, Item)}
        gone = {subject.id for subject in subjects if isinstance(subject, Source)} - refs.keys()
        scenes = {ref.id: refs.get(ref.id, ref) for ref in planned if ref.id not in gone}
        lists = await self._scenes.items(list(scenes.values()))
        items = {
            (key, item.id): item for key, found in zip(scenes, lists, strict=True) for item in found
        }
        return [
            items.get((subject.scene.id, script.item_ids.get(subject.key, subject.id)))
            if isinstance(subject, Item)
            else sources.get(subject.id)
            for subject in subjects
        ]


def _first_failure(responses: Sequence[Response]) -> ScenewrightError | None:
    try:
        for response in responses:
            if response.type == "CreateSceneItem" and response.code in _CANNOT_CREATE:
                raise Conflict(
                    "OBS would not place a source: a scene cannot lie inside itself, even by way "
                    "of others, and a source that has been deleted cannot be placed."
                )
            response.require()
    except ScenewrightError as error:
        return error
    return None


def _reshaped_sources(changes: Sequence[Change]) -> set[str]:
    """The sources whose size OBS works out only on its next frame."""

    def shape(source: Source) -> tuple[object, list[object]]:
        chain = [source.filters[name] for name in source.filter_order]
        return source.settings, [each for each in chain if each.kind in VIDEO_FILTER_RULES]

    return {new.id for old, new in edited(changes, Source) if shape(old) != shape(new)} | {
        source.id
        for source in added(changes, Source)
        if source.family in (FREETYPE_TEXT, GDI_TEXT) or shape(source)[1]
    }


def _touches_groups(changes: Sequence[Change]) -> bool:
    return any(old.scene.kind == GROUP for old, _ in edited(changes, Item))
