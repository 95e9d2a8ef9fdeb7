"""No request makes a group, so these tests start OBS on a saved collection that has one."""

import json

import pytest

from tests.integration.raw_obs import RawObs, wait_for
from tests.integration.servers import running_obs

HOLDING = "[held] by scenewright"


def item(name, number, x, y, scale=1.0):
    place = {"pos": {"x": x, "y": y}, "scale": {"x": scale, "y": scale}}
    return {"name": name, "id": number, "visible": True, "align": 5, **place}


def container(name, kind, items, **settings):
    return {"name": name, "id": kind, "settings": {"id_counter": 9, "items": items, **settings}}


def color(name, value):
    settings = {"color": value, "width": 50, "height": 50}
    return {
        "name": name,
        "id": "color_source",
        "versioned_id": "color_source_v3",
        "settings": settings,
    }


def save_collection(folder):
    members = [item("Red", 1, 0, 0), item("Blue", 2, 50, 50)]
    collection = {
        "name": "Untitled",
        "current_scene": "Main",
        "current_program_scene": "Main",
        "scene_order": [{"name": "Main"}, {"name": "Spare"}],
        "sources": [
            color("Red", 0xFF0000FF),
            color("Blue", 0xFFFF0000),
            container("Main", "scene", [item("Pair", 5, 100, 100, scale=2.0)]),
            container("Spare", "scene", []),
        ],
        "groups": [container("Pair", "group", members, custom_size=True, cx=100, cy=100)],
    }
    (folder / "basic" / "scenes").mkdir()
    (folder / "basic" / "scenes" / "Untitled.json").write_text(json.dumps(collection))


@pytest.fixture
def sandbox(program):
    with running_obs(program, prepare=save_collection) as running:
        yield running


@pytest.fixture
def obs(sandbox):
    client = RawObs(sandbox.url, sandbox.password)
    wait_for(lambda: client.drawn() == (100, 100, 300, 300))
    yield client
    client.close()


async def test_members_are_found_and_moved_in_the_named_scenes_coordinates(tools, obs):
    assert await tools.group_list() == {"groups": ["Pair"]}
    [group] = (await tools.scene_item_list(sceneName="Main"))["sceneItems"]
    members = (await tools.group_item_list(groupId=group["sourceUuid"]))["sceneItems"]
    assert [member["sourceName"] for member in members] == ["Red", "Blue"]
    assert (await tools.color_info(colorName="Red"))["placements"][0]["sceneName"] == "Pair"
    first = obs.picture()

    moved = await tools.scene_item_transform_set(sceneName="Main", sceneItemId="Red", x=500, y=20)
    assert (moved["groupName"], moved["box"]) == (
        "Pair",
        {"x": 500, "y": 20, "width": 100, "height": 100},
    )
    assert obs.drawn() == (200, 20, 600, 300)

    await tools.color_set(colorName="Blue", sceneName="Main", anchor="bottom-left")
    assert obs.drawn() == (0, 20, 600, 720)
    await tools.scene_item_enabled_set(sceneName="Pair", sceneItemId=2, enabled=False)
    assert obs.drawn() == (500, 20, 600, 120)
    assert (await tools.scene_check())["problems"] == []

    await tools.undo(steps=3)
    assert obs.picture().tobytes() == first.tobytes()


async def test_removals_that_involve_a_group_lose_nothing(tools, obs):
    first = obs.picture().tobytes()
    assert "Hide it" in await tools.error("scene_item_remove", sceneName="Main", sceneItemId="Red")

    await tools.color_remove(colorName="Red")
    assert obs.drawn() == (200, 200, 300, 300)
    await tools.color_add(sceneName="Spare", colorName="Red", color="#FF0000", width=1, height=1)
    await tools.undo(steps=2)
    assert obs.picture().tobytes() == first

    await tools.scene_item_remove(sceneName="Main", sceneItemId="Pair")
    assert (obs.drawn(), obs.names(HOLDING)) == (None, ["Pair"])
    await tools.undo()
    assert obs.picture().tobytes() == first

    await tools.scene_delete(sceneName="Main")
    listing = await tools.scene_list()
    assert [scene["sceneName"] for scene in listing["scenes"]] == ["Spare"]
    assert "last scene" in await tools.error("scene_delete", sceneName="Spare")
    assert "undo" in await tools.error("scene_set_current", sceneName="[held] Main")
    await tools.undo()
    assert obs.picture().tobytes() == first
    assert wait_for(lambda: sorted(obs.scenes()) == ["Main", "Spare"])
    assert obs("GetSceneList")["currentProgramSceneName"] == "Spare"
    assert "group" in (await tools.scene_export())["exceptions"][0]["reason"]
