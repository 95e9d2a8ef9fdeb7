"""GDI+ text, and the turns of the protocol that a real OBS will not take on request."""

import asyncio

import pytest

from scenewright.domain.errors import OutcomeUnknown, Refused
from tests.integration.servers import wiring_for
from tests.stand_in import PASSWORD, StandIn
from tests.tools import Tools


@pytest.fixture
async def windows():
    async with StandIn().listening() as stand_in:
        yield stand_in


@pytest.fixture
def environment(windows, tmp_path):
    return {
        "OBS_WEBSOCKET_URL": windows.url,
        "OBS_WEBSOCKET_PASSWORD": PASSWORD,
        "OBS_MCP_CONFIG": str(tmp_path / "none.toml"),
        "SCENEWRIGHT_STATE_DIR": str(tmp_path),
    }


@pytest.fixture
async def tools(environment):
    async with wiring_for(environment) as ports:
        yield Tools(ports)


async def test_on_windows_every_style_goes_to_gdi_plus(tools, windows):
    added = await tools.text_add(
        sceneName="Main", textName="Title", text="配信 Live", fontSize=64, bold=True,
        strikeout=True,
        textColor="#102030", textOpacity=80, backgroundColor="18212f", outlineColor="#000080",
        outlineSize=3, align="center", verticalAlign="bottom", antialiasing=False,
    )  # fmt: skip

    assert (added["renderer"], added["inputKind"]) == ("gdiplus", "text_gdiplus_v3")
    assert windows.inputs["Title"]["inputSettings"] == {
        "text": "配信 Live",
        "font": {"face": "Arial", "style": "", "size": 64, "flags": 9},
        "color": 0x302010,
        "opacity": 80,
        "bk_color": 0x2F2118,
        "bk_opacity": 100,
        "outline": True,
        "outline_color": 0x800000,
        "outline_size": 3,
        "align": "center",
        "valign": "bottom",
        "antialiasing": False,
    }
    assert added["outline"] == {"enabled": True, "size": 3, "color": "#000080", "opacity": 100}


async def test_gdi_plus_text_keeps_what_a_change_leaves_out(tools, windows):
    added = await tools.text_add(sceneName="Main", textName="Title", text="Hi")
    assert (added["font"]["name"], added["font"]["size"], added["textColor"]) == (
        None,
        None,
        "#FFFFFF",
    )
    windows.inputs["Title"]["inputSettings"]["gradient"] = True

    await tools.text_set(textName="Title", fontStyle="Italic")
    changed = await tools.text_set(textId=added["textId"], fontSize=40, backgroundColor="#FF0000")

    assert changed["settings"] == {
        "text": "Hi", "gradient": True, "bk_color": 0xFF,
        "font": {"face": "Arial", "style": "Italic", "size": 40, "flags": 2},
    }  # fmt: skip
    assert changed["backgroundOpacity"] == 0
    assert "crash" in await tools.error("text_set", textName="Title", fontName="𠮷" * 16)
    assert (await tools.input_list())["inputs"][0]["inputKindCaps"] == 1


async def test_not_ready_is_waited_out_and_a_large_reply_arrives(tools, windows):
    windows.not_ready_for, windows.padding = 4, "x" * 12_000_000

    status = await tools.obs_status()

    assert len(status["padding"]) == 12_000_000
    assert status["connection"]["obsStudioVersion"] == "31.1.0"


async def test_a_write_without_an_answer_is_reported_as_unknown_and_not_repeated(
    environment, windows
):
    windows.silent_on = {"CreateInput"}
    async with wiring_for(environment, OBS_WEBSOCKET_REQUEST_TIMEOUT_MS="700") as ports:
        with pytest.raises(OutcomeUnknown, match="may or may not"):
            await Tools(ports).text_add(sceneName="Main", text="Hi")

        assert len((await Tools(ports).input_list())["inputs"]) == 1
    assert windows.received.count("CreateInput") == 1


async def test_overlapping_calls_share_one_connection_and_a_kick_is_respected(tools, windows):
    await asyncio.gather(*(tools.scene_list() for _ in range(10)))
    [link] = windows.links

    await link.close(4011)
    await tools.outcome("scene_list")

    assert "operator closed" in await tools.error("scene_list")
    assert len(windows.links) == 1


async def test_the_connection_sends_nothing_outside_its_list(tools, windows):
    for request in ("StartStream", "GetStreamServiceSettings", "TriggerHotkeyByName"):
        with pytest.raises(Refused):
            await tools.ports.obs.call(request)

    assert windows.received == []
