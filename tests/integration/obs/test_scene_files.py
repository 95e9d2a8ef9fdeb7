import asyncio
import json
import shutil
import tomllib

import pytest

from scenewright.adapters.obs.connection import Connection
from tests.integration.raw_obs import RawObs, state_of, wait_for

SHOW = """\
version = 1

[[scenes]]
name = "Show"

[[scenes.items]]
name = "Backdrop"
type = "color"
color = "#10243E"
width = 1280
height = 720
locked = true

[[scenes.items]]
name = "Logo"
type = "image"
file = 'art\\wide.png'
anchor = "top-right"
margin = 40
width = 200
height = 200
filters = [{ name = "Fade", kind = "color_filter", settings = { opacity = 80 } }]

[[scenes.items]]
name = "Title"
type = "text"
text = "Starting \\"soon\\"\\n配信"
fontSize = 60
backgroundColor = "#202020"
anchor = "center"

[[scenes.items]]
name = "Clip"
type = "media"
source = "art/clip.mp4"
autoplay = true
loop = true
volumeDb = -6
x = 20
y = 500
"""


def color(name, **more):
    return {"name": name, "type": "color", "color": "#FF0000", "width": 50, "height": 50} | more


def main(*items):
    return [{"name": "Main", "items": list(items)}]


@pytest.fixture
def show(tmp_path, files):
    shutil.copytree(files, tmp_path / "art")
    (tmp_path / "show.toml").write_text(SHOW)
    return tmp_path / "show.toml"


async def test_a_file_builds_its_scene_once_and_is_one_step(tools, obs, show):
    before = state_of(obs)
    rehearsal = await tools.scene_apply(file=str(show), dryRun=True)
    assert state_of(obs) == before

    result = await tools.scene_apply(file=str(show))

    assert result["changes"] == rehearsal["changes"]
    assert [(c["action"], c["name"]) for c in result["changes"]] == [
        ("add", name) for name in ("Show", "Backdrop", "Logo", "Title", "Clip")
    ]
    assert result["problems"] == []
    picture = obs.picture("Show")
    assert picture.getpixel((5, 5)) == (0x10, 0x24, 0x3E, 255)
    assert picture.getpixel((1230, 50))[2] > 200
    assert obs("GetInputVolume", inputName="Clip")["inputVolumeDb"] == pytest.approx(-6)
    show.write_bytes(b"\xef\xbb\xbf" + SHOW.replace("\n", "\r\n").encode())
    assert (await tools.scene_apply(file=str(show)))["changes"] == []

    await tools.undo()
    wait_for(lambda: (obs.scenes(), obs.inputs()) == (["Main"], []))


async def test_an_update_keeps_ids_playback_and_what_it_does_not_mention(tools, obs, show):
    await tools.scene_apply(file=str(show))
    ids = await tools.input_list()
    await tools.color_set(colorName="Backdrop", opacity=90)
    await tools.scene_item_enabled_set(sceneName="Show", sceneItemId="Logo", enabled=False)
    obs.add("Theirs", "color_source_v3", "Show", width=5, height=5)
    cursor = wait_for(lambda: obs("GetMediaInputStatus", inputName="Clip")["mediaCursor"])
    show.write_text(SHOW.replace("x = 20", "x = 60").replace("Starting", "Ending"))

    result = await tools.scene_apply(file=str(show))

    assert [(c["action"], c["name"]) for c in result["changes"]] == [
        ("change", "Title"),
        ("change", "Clip"),
    ]
    assert obs("GetMediaInputStatus", inputName="Clip")["mediaCursor"] >= cursor
    assert (await tools.color_info(colorName="Backdrop"))["opacity"] == 90
    assert obs.items("Show")[1]["sceneItemEnabled"] is False
    pruned = await tools.scene_apply(file=str(show), prune=True)
    assert pruned["changes"] == [{"action": "remove", "name": "Theirs", "scene": "Show"}]
    assert await tools.input_list() == ids


@pytest.mark.parametrize(
    ("listed", "prune", "order"),
    [
        ("CBA", False, "CxBA"),
        ("ANB", False, "AxNBC"),
        ("NCMA", False, "NCxBMA"),
        ("CNA", True, "CNA"),
        ("NAC", True, "NAC"),
    ],
)
async def test_listed_items_take_the_listed_order_and_undo_restores_it(
    tools, obs, listed, prune, order
):
    await tools.scene_apply(scenes=main(*map(color, "AxBC")))

    await tools.scene_apply(scenes=main(*map(color, listed)), prune=prune)
    assert "".join(obs.names()) == order

    await tools.undo()
    assert "".join(obs.names()) == "AxBC"


async def test_every_fault_is_reported_with_its_place_before_anything_changes(tools, obs):
    obs.add("Taken", "image_source")
    before = state_of(obs)
    scenes = main(
        color("Good"),
        color("A", color="red", widht=5),
        {"name": "B", "type": "image", "file": "/nowhere/logo.png"},
        {"name": "C", "type": "existing"},
        {"name": "D", "type": "txet"},
        color("Taken"),
        color("Good"),
        color("E", volumeDb=-3),
        {"name": "Main", "type": "existing"},
    )

    faults = await tools.error("scene_apply", scenes=scenes)

    for number in range(1, 8):
        assert f"scenes[0].items[{number}] (" in faults
    assert 'Did you mean "width"?' in faults
    assert "inside itself" in faults
    wait_for(lambda: state_of(obs) == before)


@pytest.mark.parametrize("scene", ["Main", "Off air"])
async def test_a_refusal_midway_puts_everything_back(tools, obs, files, monkeypatch, scene):
    await tools.scene_apply(scenes=[{"name": scene, "items": [*map(color, "ABC")]}])
    before, batch, spoiled = state_of(obs), Connection.batch, []

    def spoil_the_first_showing(self, requests, **options):
        kinds = [request.type for request in requests]
        if "SetSceneItemEnabled" in kinds and not spoiled:
            spoiled.append(at := len(kinds) - 1)
            requests = [*requests[:at], requests[at]._replace(data={"sceneName": "gone"})]
        return batch(self, requests, **options)

    monkeypatch.setattr(Connection, "batch", spoil_the_first_showing)
    logo = {"name": "Logo", "type": "image", "file": str(files / "wide.png")}
    scenes = [
        {"name": scene, "items": [color("C", x=9, color="#0000FF"), logo, color("A")]},
        {"name": "New", "items": [color("D")]},
    ]

    assert "OBS declined" in await tools.error("scene_apply", scenes=scenes, prune=True)

    wait_for(lambda: (obs.inputs(), len(obs.scenes())) == (["A", "B", "C"], len(before["scenes"])))
    assert state_of(obs) == before
    assert (await tools.history_list())["total"] == 1


async def test_viewers_see_the_old_scene_or_the_new_one_and_nothing_between(tools, obs, sandbox):
    await tools.scene_apply(scenes=main(*(color(f"Old {n}") for n in range(10))))
    watcher, counts = RawObs(sandbox.url, sandbox.password), set()

    def watch_each_frame():
        while 40 not in counts:
            [reply] = watcher.batch([("GetSceneItemList", {"sceneName": "Main"})], execution=1)
            counts.add(sum(item["sceneItemEnabled"] for item in reply["sceneItems"]))

    watching = asyncio.create_task(asyncio.to_thread(watch_each_frame))
    await asyncio.to_thread(wait_for, lambda: counts)
    await tools.scene_apply(scenes=main(*(color(f"New {n}") for n in range(40))), prune=True)
    await watching
    watcher.close()

    assert counts == {10, 40}


async def test_an_export_gives_the_same_pixels_in_an_empty_obs(tools, obs, show, files):
    await tools.scene_apply(file=str(show))
    await tools.scene_item_add_existing(
        sceneName="Main", sourceName="Show", width=500, height=500, fit="cover"
    )
    await tools.scene_item_add_existing(
        sceneName="Main", sourceName="Logo", x=700, y=90, rotation=12.5
    )
    await tools.scene_item_blend_set(sceneName="Main", sceneItemId="Logo", blendMode="screen")
    font = {"face": "DejaVu Serif", "size": 48, "flags": 1}
    odd = obs.add(
        'It\'s "odd"\n]]',
        "text_ft2_source_v2",
        text="a\\b",
        font=font,
        color2=0xFF0000FF,
        drop_shadow=True,
    )
    transform = {
        "alignment": 0,
        "positionX": 900,
        "positionY": 500,
        "cropLeft": 3,
        "boundsType": "OBS_BOUNDS_SCALE_TO_WIDTH",
        "boundsWidth": 333.3,
        "boundsHeight": 20,
    }
    obs("SetSceneItemTransform", sceneName="Main", sceneItemId=odd, sceneItemTransform=transform)
    wait_for(lambda: obs.drawn()[3] > 550)
    picture = obs.picture()

    exported = await tools.scene_export(sceneName="Main")
    show.write_text(exported["text"])

    assert exported["exceptions"] == []
    assert 'anchor = "top-right"\nmargin = 40\n' in exported["text"]
    assert (await tools.scene_apply(file=str(show)))["changes"] == []
    obs.reset()
    await tools.scene_apply(file=str(show))
    wait_for(lambda: obs.picture().tobytes() == picture.tobytes())


async def test_what_cannot_be_exported_is_listed_and_named_as_existing(tools, obs):
    obs.add("Camera", "v4l2_input", device_id="/dev/none")
    obs.add("Ticker", "text_ft2_source_v2", from_file=True, text_file="/nowhere.txt")
    obs.add("Inline", "image_source", file="data:image/png;base64," + "A" * 200)

    exported = await tools.scene_export()

    assert [each["name"] for each in exported["exceptions"]] == ["Camera", "Ticker", "Inline"]
    assert tomllib.loads(exported["text"])["scenes"][0]["items"] == [
        {"name": name, "type": "existing", "x": 0, "y": 0}
        for name in ("Camera", "Ticker", "Inline")
    ]


async def test_filters_take_the_listed_order_and_undo_gives_the_old_one_back(tools, obs, files):
    crop = {"name": "Crop", "kind": "crop_filter", "settings": {"left": 100}}
    half = {"name": "Half", "kind": "scale_filter", "settings": {"resolution": "200x50"}}
    sharp = {"name": "Sharp", "kind": "sharpness_filter"}

    async def apply(*filters):
        logo = {"name": "Logo", "type": "image", "file": str(files / "wide.png")}
        scenes = [{"name": "Main", "items": [logo | {"filters": filters}]}]
        return (await tools.scene_apply(scenes=json.dumps(scenes)))["changes"]

    def order():
        return [f["filterName"] for f in obs("GetSourceFilterList", sourceName="Logo")["filters"]]

    await apply(crop, half)
    obs("CreateSourceFilter", sourceName="Logo", filterName="Own", filterKind="color_filter_v2")
    assert obs.drawn() == (0, 0, 200, 50)

    assert await apply(half, crop)
    assert (order(), obs.drawn()) == (["Half", "Crop", "Own"], (0, 0, 100, 50))
    assert await apply(half, crop) == []
    await apply(sharp, half, crop)
    assert order() == ["Sharp", "Half", "Own", "Crop"]

    await tools.undo(steps=2)
    assert (order(), obs.drawn()) == (["Crop", "Half", "Own"], (0, 0, 200, 50))
