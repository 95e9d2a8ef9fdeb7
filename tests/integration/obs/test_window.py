"""From OBS 30.2, destroying an input as its row leaves the window's list can crash OBS."""

import pytest

from tests.integration.raw_obs import RawObs, state_of

BAR = {"colorName": "Bar", "color": "#FF0000", "width": 20, "height": 10}
SCENE_ITEM_EVENTS = 1 << 7


@pytest.mark.parametrize("other", ["off air", "nested", "absent"])
async def test_an_input_outlives_its_row_and_leaves_nothing(tools, obs, sandbox, other):
    if other != "absent":
        obs("CreateScene", sceneName="Other")
    if other == "nested":
        obs("CreateSceneItem", sceneName="Main", sourceName="Other")
    before = state_of(obs)
    await tools.color_add(sceneName="Main", **BAR)
    watcher = RawObs(sandbox.url, sandbox.password, SCENE_ITEM_EVENTS)

    await tools.color_remove(colorName="Bar")

    assert state_of(obs) == before
    version = watcher("GetVersion")["obsVersion"]
    watcher.close()
    shelters = [data["sceneName"] for kind, data in watcher.events if kind == "SceneItemCreated"]
    expected = "Other" if other == "off air" else "[scenewright temporary] "
    assert [name[:24] for name in shelters] == ([] if version < "30.2" else [expected])
