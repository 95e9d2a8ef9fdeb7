import socket

import pytest

from tests.integration.raw_obs import state_of, wait_for
from tests.integration.servers import wiring_for
from tests.tools import Tools

BAR = {"sceneName": "Main", "colorName": "Bar", "color": "#FF0000", "width": 200, "height": 100}


async def test_a_colour_keeps_what_a_change_does_not_mention(tools, obs):
    added = await tools.color_add(**BAR | {"color": "1a2b3c"}, opacity=50, x=10, y=20)
    assert (added["color"], added["opacity"], added["inputKind"]) == (
        "#1A2B3C",
        50,
        "color_source_v3",
    )
    assert obs.settings("Bar")["color"] == 0x803C2B1A

    changed = await tools.color_set(colorId=added["colorId"], color="#00FF00", width=50)
    assert (changed["opacity"], changed["height"]) == (50, 100)
    assert changed["placements"][0]["box"] == {"x": 10, "y": 20, "width": 50, "height": 100}

    await tools.color_set(colorName="Bar", opacity=100)
    assert obs.drawn() == (10, 20, 60, 120)
    assert obs.picture().getpixel((30, 30)) == (0, 255, 0, 255)
    info = await tools.color_info(colorName="Bar")
    assert (info["color"], info["videoActive"], info["placements"][0]["sceneName"]) == (
        "#00FF00",
        True,
        "Main",
    )


async def test_an_image_resolves_relative_and_home_paths(tools, obs, files, monkeypatch):
    monkeypatch.chdir(files)
    monkeypatch.setenv("HOME", str(files))

    added = await tools.image_add(sceneName="Main", file="wide.png", unloadWhenNotShowing=True)
    assert added["file"] == str(files / "wide.png")
    assert added["imageName"].startswith("wide.png [")
    assert wait_for(obs.drawn) == (0, 0, 400, 100)

    await tools.image_set(imageId=added["imageId"], file="~/tall.png", linearAlpha=True, x=5)
    assert obs.drawn() == (5, 0, 105, 400)
    info = await tools.image_info(imageId=added["imageId"])
    assert (info["unloadWhenNotShowing"], info["linearAlpha"]) == (True, True)


@pytest.mark.parametrize("content", [None, b"", b"not a picture"], ids=["missing", "empty", "junk"])
async def test_an_unreadable_image_changes_nothing(tools, obs, files, tmp_path, content):
    bad = tmp_path / "bad.png"
    if content is not None:
        bad.write_bytes(content)
    await tools.image_add(sceneName="Main", imageName="Good", file=str(files / "wide.png"))
    before = state_of(obs)

    assert "bad.png" in await tools.error(
        "image_add", sceneName="Main", file=str(bad), unloadWhenNotShowing=True
    )
    assert "bad.png" in await tools.error("image_set", imageName="Good", file=str(bad), x=50)

    wait_for(lambda: state_of(obs) == before)
    assert (await tools.history_list())["total"] == 1


async def test_on_another_host_only_obs_can_say_whether_a_file_opens(
    tools, obs, files, monkeypatch
):
    monkeypatch.setattr(type(tools.ports.studio), "is_local", False)

    assert "absolute path" in await tools.error("image_add", sceneName="Main", file="wide.png")
    assert "cannot open" in await tools.error("image_add", sceneName="Main", file="C:\\show\\a.png")
    assert "cannot open" in await tools.error("media_add", sceneName="Main", source="/show/a.mp4")
    await tools.image_add(sceneName="Main", imageName="Good", file=str(files / "wide.png"))
    assert obs.names() == ["Good"]


async def test_read_roots_bind_what_obs_is_given(environment, files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "link.png").symlink_to(files / "wide.png")
    async with wiring_for(environment, SCENEWRIGHT_READ_ROOTS=str(tmp_path)) as ports:
        for file in (files / "wide.png", tmp_path / "link.png", "C:\\private\\a.png"):
            assert "read_roots" in await Tools(ports).error(
                "image_add", sceneName="Main", file=str(file)
            )


@pytest.mark.parametrize("scene", ["Main", "Off air"])
async def test_a_removed_name_is_free_at_once(tools, obs, files, scene):
    await tools.scene_create(sceneName="Off air")
    kinds = {
        "color": {"color": "#FF0000", "width": 9, "height": 9},
        "image": {"file": str(files / "wide.png")},
        "text": {"text": "Hi", "fontSize": 20},
        "media": {"source": str(files / "clip.mp4")},
    }
    for kind, content in [*kinds.items(), *kinds.items()]:
        added = await getattr(tools, f"{kind}_add")(
            sceneName=scene, **{f"{kind}Name": "Same"}, **content
        )
        await tools.scene_item_duplicate(sceneName=scene, sceneItemId="Same")
        removed = await getattr(tools, f"{kind}_remove")(**{f"{kind}Name": "Same"})
        assert removed == {"removed": True, f"{kind}Id": added[f"{kind}Id"], f"{kind}Name": "Same"}
        assert obs.items(scene) == []

    assert (await tools.input_list())["inputs"] == []


async def test_inputs_are_listed_and_renamed_under_one_id(tools, obs):
    obs.add("Old", "color_source_v3")
    obs.add("Camera", "v4l2_input")
    [listed] = (await tools.input_list(inputKind="color_source"))["inputs"]

    renamed = await tools.input_rename(inputId=listed["inputId"], newInputName="New")

    assert renamed == {"inputId": listed["inputId"], "oldInputName": "Old", "inputName": "New"}
    assert listed["unversionedInputKind"] == "color_source"
    assert obs.inputs() == ["Camera", "New"]
    assert (await tools.color_info(colorName="New"))["colorId"] == listed["inputId"]


async def test_replacing_settings_keeps_the_file(tools, obs, files):
    await tools.image_add(
        sceneName="Main", imageName="Logo", file=str(files / "wide.png"), linearAlpha=True
    )

    result = await tools.input_settings_set(
        inputName="Logo", settings='{"unload": false}', overlay=False
    )

    assert result["settings"] == {"file": str(files / "wide.png"), "unload": False}
    assert obs.drawn() == (0, 0, 400, 100)
    assert await tools.input_settings_get(inputName="Logo") == {
        "inputName": "Logo", "inputKind": "image_source", "settings": result["settings"],
    }  # fmt: skip


async def test_raw_settings_cannot_cross_the_boundary(tools, obs):
    await tools.color_add(**BAR)
    obs.add("Camera", "v4l2_input")
    obs.add("Logo", "image_source")
    before = state_of(obs)

    for name, settings, cause in [
        ("Bar", {"color": "red"}, "whole number"),
        ("Bar", {"width": 9, "heigth": 9}, 'Did you mean "height"?'),
        ("Logo", {"file": "/etc/passwd"}, "cannot be set"),
        ("Camera", {"device_id": "x"}, "cannot be changed"),
    ]:
        assert cause in await tools.error("input_settings_set", inputName=name, settings=settings)
    assert state_of(obs) == before


async def test_a_streams_secrets_appear_nowhere_and_survive_edits(tools, obs):
    with socket.create_server(("127.0.0.1", 0)) as silent_server:
        url = f"rtmp://user:hunter2@127.0.0.1:{silent_server.getsockname()[1]}/live/sk_PLANTED?t=PLANTED"
        added = await tools.media_add(sceneName="Main", source=url)
    name = "Feed"  # OBS 29 holds an edit back until its next try to connect.
    obs.add(name, "ffmpeg_source", is_local_file=False, input=url, reconnect_delay_sec=1)
    shown = (await tools.input_settings_get(inputName=name))["settings"]
    texts = [
        added,
        shown,
        await tools.input_settings_set(inputName=name, settings={"seekable": True}, overlay=False),
        await tools.media_list(includeSettings=True),
        await tools.scene_export(),
        await tools.scene_check(),
        await tools.history_list(),
        await tools.error("input_settings_set", inputName=name, settings=shown),
        await tools.error("media_add", sceneName="Main", source=added["source"]),
        await tools.error("image_add", sceneName="Main", file=url),
    ]

    assert not [text for text in texts if "PLANTED" in str(text) or "hunter2" in str(text)]
    assert added["sourceMode"] == "network"
    assert obs.settings(name)["input"] == url


async def test_a_read_only_server_writes_nothing_not_even_ids(environment, obs):
    obs.add("Bar", "color_source_v3")
    async with wiring_for(environment, SCENEWRIGHT_READ_ONLY="true") as ports:
        tools = Tools(ports)
        [listed] = (await tools.input_list())["inputs"]
        assert (await tools.color_info(colorId=listed["inputId"]))["colorName"] == "Bar"
        assert "does not send" in await tools.error("scene_create", sceneName="New")

    assert obs("GetSourcePrivateSettings", sourceName="Bar") == {"sourceSettings": {}}


async def test_a_copy_made_in_obs_does_not_share_its_originals_id(tools, obs):
    original = await tools.color_add(**BAR)
    obs.add("Copy", "color_source_v3")
    obs(
        "SetSourcePrivateSettings",
        sourceName="Copy",
        **obs("GetSourcePrivateSettings", sourceName="Bar"),
    )

    assert (await tools.color_info(colorName="Copy"))["colorId"] != original["colorId"]
    assert (await tools.color_info(colorId=original["colorId"]))["colorName"] == "Bar"


async def test_the_ghost_that_another_client_left_can_be_removed(tools, obs):
    obs("CreateScene", sceneName="Off air")
    obs.add("Bar", "color_source_v3", "Off air")
    obs("RemoveInput", inputName="Bar")

    await tools.color_remove(colorName="Bar")
    await tools.color_add(**BAR)

    assert (obs.names("Off air"), obs.names()) == ([], ["Bar"])
