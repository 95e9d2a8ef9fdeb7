import asyncio

import pytest
from freezegun import freeze_time

from scenewright.domain.errors import ObsUnreachable, OutcomeUnknown
from scenewright.domain.scenes.model import Item
from tests.fakes import FakePorts
from tests.tools import Tools

BAR = {"sceneName": "Main", "colorName": "Bar", "color": "#FF0000", "width": 20, "height": 10}


@pytest.fixture
async def tools():
    tools = Tools(FakePorts())
    await tools.color_add(**BAR)
    return tools


def is_item(change):
    return isinstance(change.subject, Item)


async def test_a_declined_step_takes_back_the_steps_before_it(tools):
    before = await tools.color_info(colorName="Bar")
    tools.ports.obs.declines = is_item

    assert "declined" in await tools.error("color_set", colorName="Bar", color="#00FF00", x=5)

    assert await tools.color_info(colorName="Bar") == before
    assert (await tools.history_list())["total"] == 1


async def test_a_confirmed_write_that_did_not_happen_is_an_error(tools):
    tools.ports.obs.ignores = is_item

    assert "did not apply, the transform.x" in await tools.error(
        "color_set", colorName="Bar", width=7, x=5
    )
    assert (await tools.color_info(colorName="Bar"))["width"] == 20


async def test_a_removal_that_was_never_confirmed_can_still_be_undone(tools, monkeypatch):
    write = tools.ports.obs.write

    async def lose_the_reply(changes, **options):
        await write(changes, **options)
        raise OutcomeUnknown("dropped")

    with monkeypatch.context() as patch:
        patch.setattr(tools.ports.obs, "write", lose_the_reply)
        await tools.error("color_remove", colorName="Bar")

    assert (await tools.undo())["undone"][0]["summary"].startswith("unconfirmed: removed")
    assert (await tools.color_info(colorName="Bar"))["color"] == "#FF0000"


async def test_losing_obs_after_a_write_does_not_pass_for_nothing_having_happened(
    tools, monkeypatch
):
    async def gone(refs):
        raise ObsUnreachable("dropped")

    monkeypatch.setattr(tools.ports.obs, "activity", gone)

    with pytest.raises(OutcomeUnknown, match="edit was made"):
        await tools.color_set(colorName="Bar", width=7)


async def test_a_cancelled_call_finishes_and_records_the_write_it_began(tools, monkeypatch):
    write, writing = tools.ports.obs.write, asyncio.Event()

    async def slow(changes, **options):
        writing.set()
        for _ in range(5):
            await asyncio.sleep(0)
        return await write(changes, **options)

    monkeypatch.setattr(tools.ports.obs, "write", slow)
    call = asyncio.create_task(tools.scene_create(sceneName="New"))
    await writing.wait()
    call.cancel()

    with pytest.raises(asyncio.CancelledError):
        await call
    assert (await tools.history_list())["steps"][0]["summary"] == 'added "New"'


async def test_a_step_is_stamped_in_utc_and_a_change_to_nothing_is_no_step(tools):
    with freeze_time("2027-03-04 05:06:07", real_asyncio=True):
        await tools.color_set(colorName="Bar", width=30)
        await tools.color_set(colorName="Bar", width=30)

    history = await tools.history_list(limit=1)
    assert history["total"] == 2
    assert history["steps"] == [
        {
            "step": 2,
            "time": "2027-03-04T05:06:07+00:00",
            "tool": "color_set",
            "summary": 'changed settings.width of "Bar"',
        }
    ]


async def test_undo_needs_force_to_take_something_off_air(tools):
    tools.ports.obs.live = True

    assert "force" in await tools.error("undo")
    await tools.undo(force=True)
    assert (await tools.input_list())["inputs"] == []


async def test_undo_refuses_when_the_name_has_been_taken(tools):
    await tools.color_remove(colorName="Bar")
    await tools.color_add(**BAR)
    await tools.undo(discard=True)

    assert "has since been given" in await tools.error("undo")


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("color_info", {}, "Give colorId or colorName."),
        ("color_info", {"colorId": "1", "colorName": "Bar"}, "not both"),
        ("color_info", {"colorName": "Main"}, "is no colour source"),
        ("color_set", {"colorName": "Bar"}, "at least one"),
        ("color_set", {"colorName": "Bar", "anchor": "top", "x": 1}, "not both"),
        ("color_set", {"colorName": "Bar", "margin": 1}, "needs anchor"),
        ("scene_item_transform_set", {"sceneName": "Main", "sceneItemId": 1, "width": 5}, "both"),
        ("scene_create", {"sceneName": "[held] mine"}, "own names"),
        ("scene_create", {"sceneName": "  "}, "blank"),
        ("audio_mixer_set", {"inputName": "Bar", "volumeDb": 0, "volumeMul": 1}, "not both"),
        ("audio_mixer_set", {"inputName": "Bar", "tracks": {"7": True}}, "not a choice"),
        ("scene_apply", {"file": "/etc/passwd"}, ".toml"),
        *(
            ("media_add", {"sceneName": "Main", **arguments}, message)
            for arguments, message in [
                ({"source": "concat:a.mp4|b.mp4"}, "protocol"),
                ({"source": "subfile,,start,0,end,0,,:a.mp4"}, "protocol"),
                ({"source": "list.m3u8"}, "does not end in"),
                ({"source": "file:///etc/passwd"}, "does not end in"),
                ({"source": "file:///etc/passwd", "sourceMode": "network"}, "does not end in"),
                ({"source": "testsrc", "sourceMode": "network", "inputFormat": "lavfi"}, "URL"),
                ({"source": "srt://obs.invalid", "inputFormat": "lavfi"}, "not allowed"),
                ({"source": "ftp://obs.invalid/a.mp4"}, "begins with"),
                ({"source": "http://obs.invalid/a.mp4", "sourceMode": "local"}, "is a URL"),
                ({"source": "a.mp4", "startMs": 5}, "needs endMs"),
            ]
        ),
    ],
)
async def test_a_bad_call_is_refused_with_its_cause(tools, tool, arguments, message):
    assert message in await tools.error(tool, **arguments)
    assert (await tools.history_list())["total"] == 1


async def test_a_write_is_finished_however_often_its_call_is_cancelled(tools, monkeypatch):
    write, begun, go_on = tools.ports.obs.write, asyncio.Event(), asyncio.Event()

    async def slowly(changes, **options):
        begun.set()
        await go_on.wait()
        return await write(changes, **options)

    monkeypatch.setattr(tools.ports.obs, "write", slowly)
    call = asyncio.create_task(tools.color_set(colorName="Bar", width=7))
    await begun.wait()
    for _ in range(3):
        call.cancel()
        await asyncio.sleep(0)
    go_on.set()

    with pytest.raises(asyncio.CancelledError):
        await call
    assert (await tools.color_info(colorName="Bar"))["width"] == 7
    assert (await tools.history_list())["steps"][0]["summary"].startswith("changed")
