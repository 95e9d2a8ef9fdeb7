import random
import stat

import pytest

from scenewright.adapters import journal
from scenewright.domain.errors import ScenewrightError
from tests.integration.raw_obs import state_of, wait_for
from tests.integration.servers import wiring_for
from tests.tools import Tools

BAR = {"sceneName": "Main", "colorName": "Bar", "color": "#FF0000", "width": 200, "height": 100}
HOLDING = "[held] by scenewright"


def random_edit(pick, obs, files):
    scenes = sorted(name for name in obs.scenes() if "temporary" not in name)
    scene = pick.choice(scenes)
    name, fresh = pick.choice(obs.inputs() or ["none"]), f"N{pick.randrange(12)}"
    ids = [item["sceneItemId"] for item in obs.items(scene)] or [0]
    item = {"sceneName": scene, "sceneItemId": pick.choice(ids)}
    place = {"x": pick.randrange(900), "y": pick.randrange(500)}
    box = {"width": pick.randrange(20, 400), "height": pick.randrange(20, 400)}
    fit = {"fit": pick.choice(["contain", "cover", "stretch"])}
    color = f"#{pick.randrange(1 << 24):06X}"
    on_filter = {"sourceName": name, "filterName": pick.choice("AB")}
    entry = {"name": fresh, "type": "color", "color": color, **box}
    return pick.choice(
        [
            ("scene_create", {"sceneName": fresh}),
            ("scene_rename", {"sceneName": scene, "newSceneName": fresh}),
            ("scene_delete", {"sceneName": scene}),
            ("color_add", {"sceneName": scene, "colorName": fresh, "color": color, **box, **place}),
            ("image_add", {"sceneName": scene, "file": str(files / "wide.png"), **box, **fit}),
            (
                "text_add",
                {
                    "sceneName": scene,
                    "text": fresh,
                    "fontSize": 40,
                    "underline": pick.random() < 0.5,
                },
            ),
            ("color_set", {"colorName": name, "color": color, "width": box["width"]}),
            ("image_set", {"imageName": name, "file": str(files / "tall.png")}),
            ("text_set", {"textName": name, "text": color}),
            *(
                (f"{kind}_remove", {f"{kind}Name": name})
                for kind in ("color", "image", "text", "media")
            ),
            ("input_rename", {"inputName": name, "newInputName": fresh}),
            ("scene_item_add_existing", {"sceneName": scene, "sourceName": name, **place}),
            (
                "scene_item_add_existing",
                {"sceneName": scene, "sourceName": pick.choice(scenes)},
            ),
            ("scene_item_duplicate", item),
            ("scene_item_remove", item),
            ("scene_item_transform_set", item | place | box | fit),
            ("scene_item_transform_set", item | {"rotation": pick.randrange(90), "cropTop": 5}),
            ("scene_item_enabled_set", item | {"enabled": pick.random() < 0.5}),
            ("scene_item_index_set", item | {"index": pick.randrange(len(ids))}),
            ("scene_item_lock_set", item | {"locked": True}),
            ("scene_item_blend_set", item | {"blendMode": "screen"}),
            ("filter_add", on_filter | {"filterKind": "color_filter", "settings": {"opacity": 60}}),
            ("filter_set", on_filter | {"settings": {"gamma": 0.5}, "overlay": False}),
            ("filter_enable", on_filter | {"enabled": False}),
            ("filter_remove", on_filter),
            (
                "audio_mixer_set",
                {"inputName": name, "volumeDb": -pick.randrange(30), "muted": True},
            ),
            (
                "scene_apply",
                {
                    "scenes": [
                        {"name": scene, "items": [entry, {"name": name, "type": "existing"}]}
                    ],
                    "prune": pick.random() < 0.4,
                },
            ),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
async def test_fifty_random_edits_are_all_undone(tools, obs, files, seed):
    obs("CreateScene", sceneName="Work")
    obs.add("Camera", "v4l2_input", "Work")
    obs.add("Card", "color_source_v3", "Work", color=0xFF203040, width=900, height=500)
    obs.add("Logo", "image_source", "Work", file=str(files / "wide.png"))
    await tools.media_add(sceneName="Work", mediaName="Clip", source=str(files / "clip.mp4"))
    for name in "AB":
        obs("CreateSourceFilter", sourceName="Logo", filterName=name, filterKind="color_filter_v2")
    first, picture = state_of(obs), obs.picture("Work")
    pick = random.Random(seed)

    while (await tools.history_list())["total"] < 51:
        tool, arguments = random_edit(pick, obs, files)
        program = obs("GetSceneList")["currentProgramSceneName"]
        if not (tool == "scene_delete" and arguments["sceneName"] == program):
            error = (await tools.outcome(tool, **arguments)).error
            assert error is None or isinstance(error, ScenewrightError)
            assert "did not apply" not in str(error)
    result = await tools.undo(steps=50)

    assert result["remaining"] == 1
    wait_for(lambda: obs.inputs() == sorted(first["inputs"]) and len(obs.scenes()) == 2)
    assert state_of(obs) == first
    assert obs.picture("Work").tobytes() == picture.tobytes()


async def test_a_rebuilt_source_has_a_new_id_which_older_steps_follow(tools, obs, environment):
    added = await tools.color_add(**BAR)
    await tools.color_set(colorName="Bar", color="#00FF00", x=50)
    await tools.color_remove(colorName="Bar")

    [rebuilt] = (await tools.undo())["rebuilt"]

    assert rebuilt["oldId"] == added["colorId"] != rebuilt["newId"]
    assert (await tools.color_info(colorId=rebuilt["newId"]))["color"] == "#00FF00"
    async with wiring_for(environment) as ports:
        assert [step["tool"] for step in (await Tools(ports).history_list())["steps"]] == [
            "color_set",
            "color_add",
        ]
        await Tools(ports).undo()
    assert (obs.drawn(), obs.picture().getpixel((0, 0))) == ((0, 0, 200, 100), (255, 0, 0, 255))


async def test_undo_keeps_others_changes_and_refuses_to_overwrite_them(tools, obs):
    await tools.color_add(**BAR)
    await tools.color_set(colorName="Bar", width=300)
    obs("SetInputSettings", inputName="Bar", inputSettings={"height": 7})

    await tools.undo()
    assert obs.drawn() == (0, 0, 200, 7)

    refusal = await tools.error("undo")
    assert 'settings.height of "Bar" has since been changed from 100 to 7' in refusal
    assert (await tools.undo(discard=True))["remaining"] == 0
    assert obs.inputs() == ["Bar"]


async def test_undo_does_not_delete_a_scene_that_others_filled_or_that_is_on_program(tools, obs):
    await tools.scene_create(sceneName="New")
    obs.switch("New")
    assert "on program" in await tools.error("undo")

    obs.switch("Main")
    obs.add("Theirs", "color_source_v3", "New")
    assert "would be lost" in await tools.error("undo")
    assert obs.names("New") == ["Theirs"]


@pytest.mark.parametrize("removal", ["item", "scene", "prune"])
async def test_a_camera_is_held_inactive_and_comes_back_as_itself(tools, obs, removal, monkeypatch):
    obs("CreateScene", sceneName="Desk")
    obs.add("Camera", "v4l2_input", "Desk", device_id="/dev/none")
    [camera] = (await tools.input_list())["inputs"]
    tool, arguments = {
        "item": ("scene_item_remove", {"sceneName": "Desk", "sceneItemId": "Camera"}),
        "scene": ("scene_delete", {"sceneName": "Desk"}),
        "prune": ("scene_apply", {"scenes": [{"name": "Desk"}], "prune": True}),
    }[removal]

    assert "keeps it" in (await getattr(tools, tool)(**arguments))["notes"][0]
    assert [(i["sourceName"], i["sceneItemEnabled"]) for i in obs.items(HOLDING)] == [
        ("Camera", False)
    ]
    for blocked in ("scene_set_current", "scene_delete"):
        assert "kept only" in await tools.error(blocked, sceneName=HOLDING)

    await tools.undo()
    assert obs.names("Desk") == ["Camera"]
    assert (await tools.input_list())["inputs"] == [camera]
    assert wait_for(lambda: HOLDING not in obs.scenes())


async def test_an_image_with_a_foreign_filter_is_held_but_frees_its_name(
    tools, obs, files, monkeypatch
):
    monkeypatch.setattr(journal, "MAX_STEPS", 2)
    await tools.image_add(sceneName="Main", imageName="Logo", file=str(files / "wide.png"))
    obs("CreateSourceFilter", sourceName="Logo", filterName="Delay", filterKind="gpu_delay")

    await tools.image_remove(imageName="Logo")
    await tools.color_add(**BAR | {"colorName": "Logo"})
    await tools.undo(steps=2)
    assert (await tools.filter_list(sourceName="Logo"))["filters"][0]["filterKind"] == "gpu_delay"

    await tools.image_remove(imageName="Logo")
    for name in "ABC":
        await tools.scene_create(sceneName=name)
    assert (await tools.history_list())["total"] == 2
    assert obs.names(HOLDING) == ["[held] Logo"]


async def test_the_history_is_private_and_kept_per_collection(tools, obs, tmp_path):
    await tools.color_add(**BAR)
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "state").iterdir()}
    assert modes == {0o600}

    assert tools.ports.journal.headings("Another show") == []
    assert "cannot be undone" in await tools.error("undo", steps=2)
    assert obs.inputs() == ["Bar"]


async def test_an_item_comes_back_to_a_scene_that_others_have_emptied(tools, obs):
    """Restoring its index would crash OBS."""
    theirs = obs.add("Theirs", "color_source_v3")
    await tools.color_add(**BAR)
    await tools.color_remove(colorName="Bar")
    obs("RemoveSceneItem", sceneName="Main", sceneItemId=theirs)

    await tools.undo()

    assert obs.names() == ["Bar"]


@pytest.mark.parametrize("taken_meanwhile", [False, True])
async def test_in_studio_mode_a_removal_is_undone_before_or_after_it_airs(
    tools, obs, taken_meanwhile
):
    await tools.color_add(**BAR)
    obs("SetStudioModeEnabled", studioModeEnabled=True)
    await tools.scene_item_remove(sceneName="Main", sceneItemId="Bar")
    if taken_meanwhile:
        await tools.scene_set_current()
        wait_for(lambda: obs.inputs() == [])

    await tools.undo()

    assert obs.drawn() == (0, 0, 200, 100)
    await tools.color_remove(colorName="Bar")
    await tools.color_add(**BAR)
    assert obs.names() == ["Bar"]
