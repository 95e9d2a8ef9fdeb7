import pytest

from scenewright.domain.safety.settings import AUDIO_FILTER_RULES, FILTER_RULES
from tests.integration.raw_obs import state_of

FADE = {"sourceName": "Bar", "filterName": "Fade"}


@pytest.fixture(autouse=True)
async def bar(tools):
    await tools.color_add(sceneName="Main", colorName="Bar", color="#00FF00", width=200, height=100)


def alpha(obs):
    return obs.picture().getpixel((5, 5))[3]


async def test_an_opacity_written_for_the_old_filter_keeps_its_meaning(tools, obs):
    added = await tools.filter_add(**FADE, filterKind="color_filter", settings={"opacity": 50})
    assert (added["filterKind"], added["filterSettings"]) == ("color_filter_v2", {"opacity": 0.5})
    assert alpha(obs) == pytest.approx(128, abs=2)

    await tools.filter_set(**FADE, settings={"opacity": 25})
    assert alpha(obs) == pytest.approx(64, abs=2)

    await tools.filter_enable(**FADE, enabled=False)
    assert alpha(obs) == 255
    assert (await tools.filter_info(**FADE))["filterEnabled"] is False

    await tools.filter_set(**FADE, settings={"gamma": 0}, overlay=False)
    assert (await tools.filter_list(sourceName="Bar"))["filters"][0]["filterSettings"] == {
        "gamma": 0
    }
    assert (await tools.filter_remove(**FADE))["filterKind"] == "color_filter_v2"
    assert obs("GetSourceFilterList", sourceName="Bar")["filters"] == []


async def test_an_obsolete_filter_is_edited_in_its_own_units(tools, obs):
    obs("CreateSourceFilter", **FADE, filterKind="color_filter")

    await tools.filter_set(**FADE, settings={"opacity": 50})

    assert obs("GetSourceFilter", **FADE)["filterSettings"] == {"opacity": 50}
    assert 0 < alpha(obs) < 255


async def test_a_chroma_key_removes_green(tools, obs):
    await tools.filter_add(
        **FADE, filterKind="chroma_key_filter", settings={"key_color_type": "green"}
    )

    assert obs.drawn() is None


async def test_the_allowlist_names_only_keys_that_obs_reads(obs):
    defaults = {
        kind: obs("GetSourceFilterDefaultSettings", filterKind=kind) for kind in FILTER_RULES
    }

    for kind, reply in defaults.items():
        for key, value in reply["defaultFilterSettings"].items():
            assert key not in FILTER_RULES[kind] or FILTER_RULES[kind][key].accepts(value), (
                kind,
                key,
            )


async def test_every_allowed_kind_attaches(tools, obs, files):
    await tools.media_add(sceneName="Main", mediaName="Clip", source=str(files / "clip.mp4"))
    kinds = [kind for kind in FILTER_RULES if f"{kind}_v2" not in FILTER_RULES]

    for kind in kinds:
        source = "Clip" if kind in AUDIO_FILTER_RULES else "Bar"
        await tools.filter_add(sourceName=source, filterName=kind, filterKind=kind)

    attached = [obs("GetSourceFilterList", sourceName=name)["filters"] for name in ("Bar", "Clip")]
    assert [each["filterKind"] for filters in attached for each in filters] == kinds


async def test_a_filter_that_obs_does_not_attach_is_an_error(tools, obs):
    obs.add("Microphone", "pulse_input_capture")
    before = state_of(obs)

    assert "no audio" in await tools.error("filter_add", **FADE, filterKind="gain_filter")
    assert "did not apply" in await tools.error(
        "filter_add", sourceName="Microphone", filterName="Crop", filterKind="crop_filter"
    )
    assert state_of(obs) == before


async def test_other_filters_can_be_seen_but_not_touched(tools, obs):
    obs(
        "CreateSourceFilter",
        **FADE,
        filterKind="mask_filter_v2",
        filterSettings={"api_key": "PLANTED"},
    )
    before = state_of(obs)

    info = await tools.filter_info(**FADE)
    assert (info["safeForMutation"], info["filterSettings"]) == (False, {"api_key": "[redacted]"})
    for tool, more in [
        ("filter_set", {"settings": {}}),
        ("filter_enable", {"enabled": False}),
        ("filter_remove", {}),
        ("filter_add", {"filterName": "New", "filterKind": "clut_filter"}),
    ]:
        assert "cannot be changed from here" in await tools.error(tool, **FADE | more)
    assert state_of(obs) == before
