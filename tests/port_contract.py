"""What the ports promise. Subclasses give a `ports` fixture with one empty scene, "Main"."""

from uuid import uuid4

import attrs

from scenewright.domain.geometry import Bounds, Crop, Size, Transform
from scenewright.domain.scenes.changes import Change
from scenewright.domain.scenes.directory import CONTAINERS, TEMPORARY_PREFIX
from scenewright.domain.scenes.model import SCENE, Audio, Blend, Filter, Item, Source


def color(name, **more):
    return Source(str(uuid4()), name, "color_source_v3", {"width": 40, "height": 20}, **more)


async def add(ports, *sources, **item):
    scene = (await ports.sources.directory()).refs["Main"]
    changes = [Change(None, source) for source in sources]
    changes += [Change(None, Item(scene, -n, s.ref, **item)) for n, s in enumerate(sources, 1)]
    states, failure = await ports.writer.write(changes)
    assert failure is None
    return states[: len(sources)], states[len(sources) :]


class PortContract:
    async def test_what_is_written_is_read_back(self, ports):
        wanted = color(
            "Bar",
            notes={"list": [1, None]},
            filters={"Soft": Filter("sharpness_filter_v2", {"sharpness": 0.5}, False)},
        )
        transform = Transform(x=5, crop=Crop(left=2), bounds=Bounds.CONTAIN, box=Size(80, 80))

        [source], [item] = await add(
            ports, wanted, transform=transform, locked=True, blend=Blend.SCREEN
        )

        assert source == wanted
        assert await ports.sources.read([source.ref]) == [source]
        assert (item.transform, item.size, item.index) == (transform, (40, 20), 0)
        assert (item.enabled, item.locked, item.blend) == (True, True, Blend.SCREEN)
        assert await ports.scenes.items([item.scene]) == [[item]]
        assert [each.ref for each in await ports.sources.inputs()] == [source.ref] == [item.source]

    async def test_an_id_outlives_a_rename_and_a_dropped_key_is_gone(self, ports):
        [source], _ = await add(ports, color("Bar"))

        await ports.writer.write(
            [Change(source, attrs.evolve(source, name="New", settings={"width": 9}))]
        )

        ref = (await ports.sources.directory()).refs["New"]
        assert ref.id == source.id
        assert (await ports.sources.read([ref]))[0].settings == {"width": 9}

    async def test_moved_items_land_at_their_index_and_the_rest_keep_their_order(self, ports):
        _, (a, b, _, d) = await add(ports, *map(color, "ABCD"))

        moves = [Change(a, attrs.evolve(a, index=1)), Change(b, attrs.evolve(b, index=2))]
        await ports.writer.write([*moves, Change(d, None)])

        assert [item.source.name for item in (await ports.scenes.items([a.scene]))[0]] == [*"CAB"]

    async def test_an_input_lives_as_long_as_one_of_its_items(self, ports):
        [source], [first] = await add(ports, color("Bar"))
        scene = Source(str(uuid4()), "Other", SCENE)
        (scene, second), _ = await ports.writer.write(
            [Change(None, scene), Change(None, Item(scene.ref, -1, source.ref))]
        )
        containers = (await ports.sources.directory()).all(CONTAINERS)
        assert {i.key for i in await ports.scenes.placements([source.ref], containers)} == {
            first.key,
            second.key,
        }

        await ports.writer.write([Change(first, None)])
        assert await ports.sources.read([source.ref]) == [source]

        written = await ports.writer.write(
            [Change(second, None), Change(source, None, implied=True)]
        )
        assert written.states == [None, None]
        assert (await ports.scenes.listing()).scenes == [scene.ref, first.scene]

    async def test_only_inputs_with_sound_have_a_channel(self, ports):
        audio = Audio(muted=True, volume_mul=0.5, sync_offset_ms=20)
        sources, _ = await add(
            ports, color("Bar"), Source(str(uuid4()), "Clip", "ffmpeg_source", audio=audio)
        )

        assert await ports.mixer.channels([source.ref for source in sources]) == [None, audio]

    async def test_temporary_sources_are_set_apart_and_can_be_discarded(self, ports):
        _, [item] = await add(ports, color(TEMPORARY_PREFIX + "1"))
        directory = await ports.sources.directory()
        assert list(directory.refs) == ["Main"]

        await ports.writer.discard(directory.leftovers)

        assert await ports.scenes.items([item.scene]) == [[]]

    async def test_the_journal_hands_aliases_down_to_older_steps(self, ports):
        [source], [item] = await add(ports, color("Bar", filters={"F": Filter("crop_filter")}))
        changes = [Change(None, source), Change(item, attrs.evolve(item, locked=True))]
        async with ports.journal.exclusive():
            for tool in ("first", "second", "third"):
                ports.journal.push("Show", "noon", tool, "did it", changes)
            ports.journal.pop("Show", {"a": "b"})
            ports.journal.pop("Show", {"b": "c"})

        step = ports.journal.latest("Show")
        assert (step.heading.tool, step.changes, step.aliases) == (
            "first",
            changes,
            {"a": "b", "b": "c"},
        )
        assert ports.journal.headings("Show") == [step.heading]
        assert ports.journal.latest("Another show") is None
