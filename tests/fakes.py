"""The ports, in memory. `port_contract` holds these and the real adapters to the same tests."""

import asyncio
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from itertools import count

import attrs

from scenewright.application.ports.journal import Heading, Step
from scenewright.application.ports.scenes import SceneList
from scenewright.application.ports.sources import Activity, ListedInput
from scenewright.application.ports.studio import Abilities, Video
from scenewright.application.ports.writer import Written
from scenewright.domain.errors import ObsFailure
from scenewright.domain.geometry import Size
from scenewright.domain.scenes.changes import added, edited, removed
from scenewright.domain.scenes.directory import TEMPORARY_PREFIX, Directory
from scenewright.domain.scenes.model import MEDIA, SCENE, Audio, Item, Source

CANVAS = Size(1280, 720)


class FakeObs:
    """Studio, Sources, Scenes, Writer and Mixer over one state."""

    is_local = True

    def __init__(self):
        self.by_id = {"main": Source("main", "Main", SCENE)}
        self.placed = {"main": []}
        self.program = "main"
        self.live = False
        self.declines = lambda change: False
        """Whether OBS declines a change, and with it those after it."""
        self.ignores = lambda change: False
        """Whether OBS confirms a change without making it."""
        self._numbers = count(1)

    async def reach(self):
        pass

    async def abilities(self):
        return Abilities(("color_source_v3", "image_source", MEDIA), CANVAS)

    async def video(self):
        return Video(CANVAS, CANVAS, 30, 1)

    async def collection(self):
        return "Untitled"

    async def is_live(self):
        return self.live

    async def directory(self, about=None, only=None):
        refs = {source.name: source.ref for source in reversed(self.by_id.values())}
        leftovers = tuple(refs.pop(n) for n in list(refs) if n.startswith(TEMPORARY_PREFIX))
        return Directory(refs, self.by_id[self.program].name, None, leftovers)

    async def inputs(self):
        return [ListedInput(r) for r in (await self.directory()).refs.values() if not r.has_items]

    async def read(self, refs):
        return [self.by_id.get(ref.id) for ref in refs]

    async def channels(self, inputs):
        return [self.by_id[ref.id].audio for ref in inputs]

    async def activity(self, refs):
        shown = {self.program, *(i.source.id for i in self.placed[self.program] if i.enabled)}
        return [Activity(ref.id in shown, ref.id in shown) for ref in refs]

    async def listing(self):
        scenes = [self.by_id[key].ref for key in reversed(self.placed)]
        return SceneList(scenes, self.by_id[self.program].ref, None)

    async def show(self, scene, *, in_preview=False):
        self.program = scene.id

    async def items(self, containers):
        return [[*map(self._seen, count(), self.placed.get(ref.id, []))] for ref in containers]

    async def placements(self, sources, containers):
        return [
            item for own in await self.items(containers) for item in own if item.source in sources
        ]

    async def discard(self, leftovers):
        for ref in leftovers:
            self._delete(ref.id)

    async def write(self, changes, *, in_one_frame=False):
        stop = next((n for n, change in enumerate(changes) if self.declines(change)), len(changes))
        made = [change for change in changes[:stop] if not self.ignores(change)]
        for source in [*added(made, Source), *(new for _, new in edited(made, Source))]:
            filters = {
                n: attrs.evolve(f, index=i) for i, (n, f) in enumerate(source.filters.items())
            }
            audio = source.audio or (Audio() if source.kind == MEDIA else None)
            self.by_id[source.id] = attrs.evolve(source, filters=filters, audio=audio)
            if source.kind == SCENE:
                self.placed.setdefault(source.id, [])
        ids = {item.key: next(self._numbers) for item in added(made, Item)}
        self._place(made, ids)
        for source in removed(made, Source):
            self._delete(source.id)
        for key in [*self.by_id.keys() - self.placed.keys()]:
            if not any(item.source.id == key for own in self.placed.values() for item in own):
                del self.by_id[key]
        states = [await self._state(change.subject, ids) for change in changes]
        return Written(states, ObsFailure("OBS declined.") if stop < len(changes) else None)

    def _place(self, changes, ids):
        new = [attrs.evolve(item, id=ids[item.key]) for item in added(changes, Item)]
        changed = {item.key: item for _, item in edited(changes, Item)}
        moving = new + [item for old, item in edited(changes, Item) if old.index != item.index]
        lifted = {item.key for item in moving + removed(changes, Item)}
        for key, own in self.placed.items():
            self.placed[key] = [
                changed.get(item.key, item) for item in own if item.key not in lifted
            ]
        for item in sorted(moving, key=lambda item: (item.index is None, item.index)):
            own = self.placed[item.scene.id]
            own.insert(len(own) if item.index is None else item.index, item)

    def _delete(self, key):
        self.by_id.pop(key, None)
        self.placed.pop(key, None)
        for own in self.placed.values():
            own[:] = [item for item in own if item.source.id != key]

    async def _state(self, subject, ids):
        if isinstance(subject, Source):
            return self.by_id.get(subject.id)
        [own] = await self.items([subject.scene])
        return next((item for item in own if item.id == ids.get(subject.key, subject.id)), None)

    def _seen(self, index, item):
        source, scene = self.by_id[item.source.id], self.by_id[item.scene.id]
        size = Size(source.settings.get("width", 0), source.settings.get("height", 0))
        return attrs.evolve(
            item,
            index=index,
            source=source.ref,
            scene=scene.ref,
            size=size,
            reported={"sceneItemTransform": {}},
        )


class FakeJournal:
    def __init__(self):
        self._steps = {}
        self._lock = asyncio.Lock()

    @asynccontextmanager
    async def exclusive(self):
        async with self._lock:
            yield

    def push(self, collection, time, tool, summary, changes):
        steps = self._steps.setdefault(collection, [])
        steps.append(Step(Heading(len(steps) + 1, time, tool, summary), changes, {}))

    def latest(self, collection):
        return next(reversed(self._steps.get(collection, [])), None)

    def pop(self, collection, aliases):
        popped = self._steps[collection].pop()
        if before := self.latest(collection):
            before.aliases.update({**popped.aliases, **aliases})

    def headings(self, collection):
        return [step.heading for step in reversed(self._steps.get(collection, []))]


class FakeClock:
    """Sleeping only moves its own time. freezegun decides the time of day."""

    elapsed = 0.0

    def now(self):
        return datetime.now(UTC)

    def monotonic(self):
        return self.elapsed

    async def sleep(self, seconds):
        self.elapsed += seconds
        await asyncio.sleep(0)


class NothingPlaying:
    async def statuses(self, media):
        assert not media
        return []

    async def act(self, media, action):
        assert not media


class FakePorts:
    def __init__(self):
        self.obs = self.studio = self.sources = self.scenes = self.writer = self.mixer = FakeObs()
        self.journal = FakeJournal()
        self.clock = FakeClock()
        self.playback = NothingPlaying()
