from asyncio import gather, to_thread

import pytest

from tests.integration.raw_obs import RawObs, state_of, wait_for

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
BAR = {"sceneName": "Main", "sceneItemId": "Bar"}
PICTURE = {"sceneName": "Main", "sceneItemId": "Picture"}


def corners(box):
    return box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]


@pytest.fixture
async def bar(tools):
    return await tools.color_add(
        sceneName="Main", colorName="Bar", color="#FF0000", width=200, height=100
    )


@pytest.fixture
async def picture(tools, files):
    return await tools.image_add(
        sceneName="Main", imageName="Picture", file=str(files / "wide.png")
    )


@pytest.mark.parametrize(
    "placing",
    [
        {"x": 30, "y": 40},
        {"x": 100, "y": 100, "width": 200, "height": 200},
        {"x": 100, "y": 100, "width": 200, "height": 200, "fit": "cover"},
        {"x": 100, "y": 100, "width": 200, "height": 200, "fit": "stretch"},
        {"x": 300, "y": 100, "rotation": 30, "cropLeft": 50, "cropTop": 20, "scaleX": 1.5},
        {"x": 500, "y": 300, "scaleX": -1, "scaleY": -0.5},
        {"x": 400, "y": 100, "width": 150, "height": 300, "fit": "cover", "rotation": 90},
        {"anchor": "bottom-right", "margin": 40},
        {"anchor": "top-right", "margin": 40, "width": 200, "height": 200},
        {"anchor": "center", "width": 300, "height": 300, "fit": "cover", "cropRight": 200},
    ],
    ids=str,
)
async def test_box_is_the_rectangle_that_is_really_drawn(tools, obs, picture, placing):
    result = await tools.scene_item_transform_set(**PICTURE, **placing)

    assert obs.drawn() == pytest.approx(corners(result["box"]), abs=1.5)
    assert result["transform"] == obs.items()[0]["sceneItemTransform"]
    assert (await tools.scene_item_transform_get(**PICTURE))["box"] == result["box"]


@pytest.mark.parametrize("fit", ["contain", "cover", "stretch"])
async def test_a_mirrored_picture_stays_in_its_box(tools, obs, picture, fit):
    box = {"x": 300, "y": 100, "width": 300, "height": 100, "fit": fit}
    outcome = await tools.outcome("scene_item_transform_set", **PICTURE, **box, scaleX=-1)

    if obs("GetVersion")["obsVersion"] < "30.2":
        assert "cannot mirror" in outcome.message
        assert obs.drawn() == (0, 0, 400, 100)
    else:
        assert obs.drawn() == corners(outcome.reply.data["box"])
        assert obs.picture().getpixel((310, 150)) == BLUE


async def test_an_anchor_puts_the_picture_itself_against_the_margin(tools, obs, picture):
    await tools.scene_item_transform_set(
        **PICTURE, anchor="bottom-right", margin=40, width=200, height=200
    )

    assert obs.drawn() == (1040, 630, 1240, 680)


async def test_cover_stays_in_its_box_and_undistorted_when_the_source_changes(tools, obs, files):
    box = {"x": 100, "y": 100, "width": 200, "height": 200, "fit": "cover"}
    await tools.image_add(
        sceneName="Main", imageName="Picture", file=str(files / "wide.png"), **box
    )

    def shows_only_the_green_middle():
        shown = obs.picture()
        edges = [(104, 200), (296, 200), (200, 104), (200, 296)]
        return obs.drawn() == (100, 100, 300, 300) and {shown.getpixel(at) for at in edges} == {
            GREEN
        }

    assert shows_only_the_green_middle()
    await tools.image_set(imageName="Picture", file=str(files / "tall.png"))
    assert shows_only_the_green_middle()
    await tools.filter_add(
        sourceName="Picture", filterName="Cut", filterKind="crop_filter", settings={"top": 200}
    )
    assert obs.drawn() == (100, 100, 300, 300)
    assert [obs.picture().getpixel((200, y)) for y in (110, 290)] == [GREEN, BLUE]
    await tools.undo()
    assert shows_only_the_green_middle()

    obs("SetInputSettings", inputName="Picture", inputSettings={"file": str(files / "wide.png")})
    left, top, right, bottom = obs.drawn() or (100, 100, 300, 300)
    assert min(left, top) >= 100
    assert max(right, bottom) <= 300


async def test_leaving_cover_shows_the_whole_picture_again(tools, obs, picture):
    await tools.scene_item_transform_set(**PICTURE, width=200, height=200, fit="cover")
    await tools.scene_item_transform_set(**PICTURE, width=200, height=200, fit="contain")

    assert obs.drawn() == (0, 0, 200, 50)
    assert obs.picture().getpixel((10, 25)) == RED


async def test_a_new_item_is_shown_only_once_it_is_in_place(tools, obs, sandbox, files):
    watcher = RawObs(sandbox.url, sandbox.password, events=1 << 7)
    seen = []

    def watch():
        while not seen or not seen[-1]["sceneItemEnabled"]:
            seen.extend(watcher.items())

    await gather(
        to_thread(watch), tools.image_add(sceneName="Main", file=str(files / "wide.png"), x=500)
    )
    watcher.close()

    assert seen[-1]["sceneItemTransform"]["positionX"] == 500


async def test_visibility_order_lock_and_blend(tools, obs, bar):
    await tools.color_add(sceneName="Main", colorName="Top", color="#0000FF", width=200, height=100)
    top = {"sceneName": "Main", "sceneItemId": "Top"}
    assert obs.picture().getpixel((5, 5)) == BLUE

    assert (await tools.scene_item_blend_set(**top, blendMode="additive"))[
        "obsBlendMode"
    ] == "OBS_BLEND_ADDITIVE"
    assert (await tools.scene_item_blend_get(**top))["blendMode"] == "additive"
    assert obs.picture().getpixel((5, 5)) == (255, 0, 255, 255)

    assert (await tools.scene_item_index_set(**BAR, index=99))["index"] == 1
    assert obs.picture().getpixel((5, 5)) == RED

    await tools.scene_item_lock_set(**BAR, locked=True)
    assert (await tools.scene_item_lock_get(**BAR))["locked"] is True
    assert obs.items()[1]["sceneItemLocked"] is True

    result = await tools.scene_item_enabled_set(
        sceneName="Main", sceneItemId=str(bar["sceneItemId"]), enabled="false"
    )
    assert result == {"sceneName": "Main", "sceneItemId": bar["sceneItemId"], "enabled": False}
    assert obs.picture().getpixel((5, 5))[:3] == BLUE[:3]
    listed = (await tools.scene_item_list(sceneName="Main"))["sceneItems"]
    assert [(item["sourceName"], item["sceneItemEnabled"]) for item in listed] == [
        ("Top", True),
        ("Bar", False),
    ]
    assert listed[1]["sourceUuid"] == bar["colorId"]


async def test_a_duplicate_goes_to_the_scene_that_was_named_by_id(tools, obs, bar):
    other = await tools.scene_create(sceneName="Other")
    await tools.scene_item_transform_set(**BAR, x=50, cropLeft=100)

    copy = await tools.scene_item_duplicate(**BAR, destinationSceneId=other["sceneId"])

    assert (copy["sceneUuid"], copy["sourceSceneItemId"]) == (other["sceneId"], bar["sceneItemId"])
    assert obs.names() == ["Bar"]
    assert obs.drawn("Other") == (50, 0, 150, 100)


async def test_a_name_that_is_placed_twice_lists_both_and_a_wrong_one_the_nearest(tools, bar):
    second = await tools.scene_item_add_existing(sceneName="Main", sourceId=bar["colorId"], x=300)

    both = await tools.error("scene_item_remove", **BAR)
    assert f"id {bar['sceneItemId']} " in both
    assert f"id {second['sceneItemId']} " in both
    assert "more than once" in await tools.error("color_set", colorName="Bar", x=1)
    assert 'Did you mean "Bar"?' in await tools.error(
        "scene_item_remove", sceneName="Main", sceneItemId="Barr"
    )
    moved = await tools.color_set(colorName="Bar", sceneItemId=second["sceneItemId"], y=7)
    assert [place["box"]["y"] for place in moved["placements"]] == [0, 7]


async def test_an_input_stays_until_its_last_item_goes(tools, obs, bar):
    await tools.scene_create(sceneName="Other")
    await tools.scene_item_add_existing(
        sceneName="Other", sourceName="Bar", width=50, height=50, fit="cover"
    )

    await tools.scene_item_remove(**BAR)
    assert (obs.inputs(), obs.drawn(), obs.drawn("Other")) == (["Bar"], None, (0, 0, 50, 50))

    await tools.scene_item_remove(sceneName="Other", sceneItemId="Bar")
    assert wait_for(lambda: obs.inputs() == [])


async def test_a_scene_cannot_be_put_inside_itself(tools, obs):
    await tools.scene_create(sceneName="Inner")
    await tools.scene_item_add_existing(
        sceneName="Main", sourceName="Inner", width=640, height=640, fit="cover"
    )
    before = state_of(obs)

    for scene in ("Inner", "Main"):
        assert "inside itself" in await tools.error(
            "scene_item_add_existing", sceneName=scene, sourceName="Main"
        )
    assert state_of(obs) == before
