"""The changes that make OBS match a scene file, or every fault that stands in the way."""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from itertools import count

import attrs

from scenewright.application.arguments import faults_at
from scenewright.application.declaration import names_in
from scenewright.application.obs.any_input import Workshop, blank
from scenewright.application.obs.choices import given
from scenewright.application.obs.mixer import Mixing, audio_of
from scenewright.application.obs.scene_files.format import (
    TYPES,
    Document,
    FileFilter,
    FileItem,
    ItemSpec,
    Place,
    SceneSpec,
)
from scenewright.domain.errors import Conflict, ObsUnreachable, ScenewrightError, quoted
from scenewright.domain.safety.settings import (
    AUDIO_FILTER_RULES,
    filter_settings,
    input_settings,
    new_filter,
)
from scenewright.domain.scenes.changes import Change, differences
from scenewright.domain.scenes.directory import SCENES, SOURCES, Directory, Selector, refuse_held
from scenewright.domain.scenes.model import MEDIA, SCENE, Audio, Filter, Item, Source
from scenewright.domain.scenes.ordering import arranged


class Planner:
    def __init__(self, document: Document, directory: Directory, workshop: Workshop) -> None:
        self.faults = list(document.faults)
        self.autoplay: set[str] = set()
        self.places: dict[str, Place] = {}
        """By name: where the file defines each source."""
        self._document, self._directory, self._workshop = document, directory, workshop
        self._present: dict[str, Source] = {}
        self._wanted: dict[str, Source] = {}

    async def plan(self, *, prune: bool) -> list[Change]:
        specs, ports = self._document.scenes, self._workshop.ports
        refs = self._directory.refs
        named = [refs[name] for name in names_in_document(self._document) if name in refs]
        self._present = {
            source.name: source for source in await ports.sources.read(named) if source
        }
        self._wanted = dict(self._present)
        for spec in specs:
            with self._faults_of(spec.place):
                self._define_scene(spec)
        entries = [entry for spec in specs for entry in spec.items]
        # An `existing` item may name what the file defines further down.
        for entry in sorted(entries, key=lambda entry: entry.item.type == "existing"):
            with self._faults_of(entry.place):
                await self._define_source(entry)
        self._refuse_cycles()
        changes = [
            Change(self._present.get(name), source)
            for name, source in self._wanted.items()
            if any(differences(self._present.get(name), source))
        ]
        scenes = [self._present[s.scene.name].ref for s in specs if s.scene.name in self._present]
        current = dict(zip(scenes, await ports.scenes.items(scenes), strict=True))
        for spec in [] if self.faults else specs:
            changes += self._lay_out(
                spec, current.get(self._wanted[spec.scene.name].ref, []), prune
            )
        return changes

    @contextmanager
    def _faults_of(self, place: Place) -> Iterator[None]:
        try:
            yield
        except ObsUnreachable:
            raise
        except ScenewrightError as error:
            self.faults += faults_at(place, error)

    def _claim(self, name: str, place: Place, advice: str) -> None:
        if self.places.setdefault(name, place) != place:
            raise Conflict(f"{self.places[name]} has that name too. {advice}")
        if name in self._present:
            refuse_held(self._present[name].ref)
        else:
            self._directory.require_free(name)

    def _define_scene(self, spec: SceneSpec) -> None:
        name = spec.scene.name
        self._claim(name, spec.place, "List a scene's items in one place.")
        if name in self._present:
            self._directory.find(Selector(name=name), SCENES)
        scene = self._present.get(name) or attrs.evolve(blank(name), kind=SCENE)
        self._wanted[name] = _filtered(scene, spec.scene.filters)

    async def _define_source(self, entry: ItemSpec) -> None:
        item, name = entry.item, entry.item.name
        if item.type == "existing":
            if name not in self._wanted:
                if name in self.places or name in self._document.faulty_names:
                    return  # Its own fault has been reported.
                self._directory.find(Selector(name=name), SOURCES)
            source = self._wanted[name]
            refuse_held(source.ref)
        else:
            self._claim(name, entry.place, 'To show one source twice, use type = "existing".')
            if name in self._present:
                kind = TYPES[item.type][1]
                self._directory.find(Selector(name=name), kind.sort)
                kind.confirm(self._present[name])
                source = await entry.as_change.compose(self._present[name], self._workshop)
            else:
                source = await item.compose(blank(name), self._workshop)
                if source.family == MEDIA:
                    source = attrs.evolve(source, audio=Audio())
                    self.autoplay |= {source.id} if getattr(item, "autoplay", False) else set()
        if item.settings:
            source = attrs.evolve(
                source, settings=input_settings(source, item.settings, overlay=True)
            )
        if given(item, *_MIXER_FIELDS):
            source = attrs.evolve(source, audio=item.mixed(audio_of(source)))
        self._wanted[name] = _filtered(source, item.filters)

    def _refuse_cycles(self) -> None:
        shows = {
            spec.scene.name: [
                entry.item.name for entry in spec.items if entry.item.type == "existing"
            ]
            for spec in self._document.scenes
        }
        try:
            TopologicalSorter(shows).prepare()
        except CycleError as error:
            circle = " in ".join(map(quoted, error.args[1]))
            self.faults.append(("", f"A scene cannot lie inside itself: {circle}."))

    def _lay_out(self, spec: SceneSpec, current: list[Item], prune: bool) -> list[Change]:
        scene = self._wanted[spec.scene.name].ref
        unclaimed: dict[str, deque[Item]] = defaultdict(deque)
        for item in current:
            unclaimed[item.source.name].append(item)
        new_ids = count(-1, -1)
        listed = []
        for entry in spec.items:
            queue = unclaimed[entry.item.name]
            source = self._wanted[entry.item.name].ref
            item = queue.popleft() if queue else Item(scene, next(new_ids), source)
            listed.append(self._dressed(item, entry.item))
        pruned = {item.id for queue in unclaimed.values() for item in queue} if prune else set()
        before = {item.id: item for item in current}
        changes = [
            Change(before.get(item.id), item)
            for item in arranged(current, listed, pruned)
            if any(differences(before.get(item.id), item))
        ]
        return changes + [Change(item, None) for item in current if item.id in pruned]

    def _dressed(self, item: Item, spec: FileItem) -> Item:
        return attrs.evolve(
            item,
            transform=spec.placed(item.transform, self._workshop.abilities.canvas),
            enabled=item.enabled if spec.enabled is None else spec.enabled,
            locked=item.locked if spec.locked is None else spec.locked,
            blend=spec.blend_mode or item.blend,
        )


_MIXER_FIELDS = names_in(Mixing)


def names_in_document(document: Document) -> list[str]:
    items = [entry.item.name for spec in document.scenes for entry in spec.items]
    return list(dict.fromkeys([*(spec.scene.name for spec in document.scenes), *items]))


def _filtered(source: Source, specs: tuple[FileFilter, ...]) -> Source:
    filters = dict(source.filters)
    if len({spec.name for spec in specs}) < len(specs):
        raise Conflict("Two of its filters have the same name.")
    for spec in specs:
        old, kind, settings = filters.get(spec.name), spec.kind, spec.settings or {}
        if old is None or old.kind != kind:
            kind, settings = new_filter(kind, settings)
        if old is None:
            if kind in AUDIO_FILTER_RULES:
                audio_of(source)
            old = Filter(kind)
        elif old.kind != kind:
            raise Conflict(
                f"Its filter {quoted(spec.name)} is a {old.kind}. Remove that one first."
            )
        filters[spec.name] = attrs.evolve(
            old,
            settings=filter_settings(kind, old.settings, settings, overlay=True),
            enabled=old.enabled if spec.enabled is None else spec.enabled,
        )
    return attrs.evolve(source, filters=filters).with_filters_in_order([s.name for s in specs])
