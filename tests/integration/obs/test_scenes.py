import pytest

from tests.integration.raw_obs import wait_for

RED = {"color": "#FF0000", "width": 100, "height": 50}


async def test_status_reports_the_running_obs(tools, obs, sandbox):
    status = await tools.obs_status()

    assert status["obsVersion"] == obs("GetVersion")["obsVersion"]
    assert status["url"] == sandbox.url
    assert status["connection"]["negotiatedRpcVersion"] == 1
    assert status["connection"]["serverRpcVersion"] == 1
    assert status["activeRanges"] == []
    assert sandbox.password not in str(status)
    assert (await tools.stats_get())["renderTotalFrames"] > 0
    assert await tools.video_settings_get() == {
        "baseWidth": 1280, "baseHeight": 720, "outputWidth": 1280, "outputHeight": 720,
        "fpsNumerator": 30, "fpsDenominator": 1, "fps": 30,
    }  # fmt: skip


async def test_a_scene_keeps_its_id_through_a_rename_in_obs(tools, obs):
    made = await tools.scene_create(sceneName="Intro")
    obs("SetSceneName", sceneName="Intro", newSceneName="Opening")

    result = await tools.scene_rename(sceneId=made["sceneId"], newSceneName="配信")

    assert result == {"renamed": True, "newSceneName": "配信", "sceneUuid": made["sceneId"]}
    listed = (await tools.scene_list())["scenes"]
    assert {"sceneId": made["sceneId"], "sceneName": "配信", "sceneIndex": 0} in listed


async def test_a_reused_name_does_not_inherit_the_id_of_its_first_owner(tools, obs):
    obs("CreateScene", sceneName="A")
    await tools.scene_list()
    obs("SetSceneName", sceneName="A", newSceneName="B")
    obs("CreateScene", sceneName="A")

    assert len({scene["sceneId"] for scene in (await tools.scene_list())["scenes"]}) == 3


async def test_switching_returns_once_program_shows_the_scene(tools, obs):
    await tools.scene_create(sceneName="Next")

    assert await tools.scene_set_current(sceneName="Next") == {"current": True, "sceneName": "Next"}
    assert obs("GetSceneList")["currentProgramSceneName"] == "Next"
    assert 'Did you mean "Next"?' in await tools.error("scene_set_current", sceneName="Nxet")
    assert "Studio Mode" in await tools.error("scene_set_current", sceneName="Main", preview=True)


async def test_studio_mode_previews_takes_and_says_what_is_not_on_air(tools, obs):
    await tools.scene_create(sceneName="Next")
    await tools.scene_create(sceneName="Spare")
    obs("SetStudioModeEnabled", studioModeEnabled=True)

    await tools.scene_set_current(sceneName="Next", preview=True)
    listing = await tools.scene_list()
    assert (listing["currentProgramSceneName"], listing["currentPreviewSceneName"]) == (
        "Main",
        "Next",
    )
    added = await tools.color_add(sceneName="Main", colorName="Bar", **RED)
    assert "next transition" in added["notes"][0]
    assert "notes" not in await tools.color_set(colorName="Bar", color="#00FF00")
    assert "notes" not in await tools.color_add(sceneName="Spare", **RED)

    assert (await tools.scene_set_current())["sceneName"] == "Next"
    assert obs("GetSceneList")["currentProgramSceneName"] == "Next"


@pytest.mark.parametrize("on_program", [False, True])
async def test_a_deleted_scene_frees_its_name_and_its_inputs_names_at_once(tools, obs, on_program):
    for _ in range(3):
        await tools.scene_create(sceneName="Break")
        await tools.color_add(sceneName="Break", colorName="Card", **RED)
        if on_program:
            await tools.scene_set_current(sceneName="Break")
        assert (await tools.scene_delete(sceneName="Break"))["removed"] is True

    wait_for(lambda: obs.scenes() == ["Main"] and obs.inputs() == [])


async def test_deleting_a_nested_scene_takes_it_out_of_its_parent(tools, obs):
    for name in ("Parent", "Child"):
        await tools.scene_create(sceneName=name)
    await tools.scene_item_add_existing(sceneName="Parent", sourceName="Child")

    await tools.scene_delete(sceneName="Child")

    assert obs.names("Parent") == []


async def test_the_last_scene_cannot_be_deleted(tools, obs):
    assert "last scene" in await tools.error("scene_delete", sceneName="Main")
    assert obs.scenes() == ["Main"]


async def test_inputs_and_scenes_share_their_names(tools):
    await tools.color_add(sceneName="Main", colorName="Bar", **RED)

    assert "taken by a color_source" in await tools.error("scene_create", sceneName="Bar")


async def test_while_recording_what_is_on_air_needs_force_to_go(tools, obs):
    await tools.scene_create(sceneName="Spare")
    for scene, name in (("Main", "Live"), ("Main", "Hidden"), ("Spare", "Idle")):
        await tools.color_add(sceneName=scene, colorName=name, **RED)
    await tools.scene_item_enabled_set(sceneName="Main", sceneItemId="Hidden", enabled=False)
    obs.record(True)

    assert "force" in await tools.error("color_remove", colorName="Live")
    assert "force" in await tools.error("scene_item_remove", sceneName="Main", sceneItemId="Live")
    assert "force" in await tools.error("scene_delete", sceneName="Main")
    await tools.color_remove(colorName="Hidden")
    await tools.color_remove(colorName="Idle")
    assert obs.names() == ["Live"]

    await tools.scene_delete(sceneName="Main", force=True)
    assert obs("GetSceneList")["currentProgramSceneName"] == "Spare"
