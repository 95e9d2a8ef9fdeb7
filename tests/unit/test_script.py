"""The order of requests, where OBS is unforgiving about it."""

import pytest

from scenewright.adapters.obs.script import Script
from scenewright.domain.scenes.changes import Change
from scenewright.domain.scenes.model import MEDIA, SCENE, Filter, Item, Ref, Source

MAIN = Ref("main", "Main", SCENE)


def requests_to_add(source, **options):
    changes = [Change(None, source), Change(None, Item(MAIN, -1, source.ref, enabled=False))]
    return Script(changes, has_uuids=True, can_clip=True, **options).requests


@pytest.mark.parametrize("key", ["local_file", "input"])
def test_media_has_its_filters_before_it_has_anything_to_play(key):
    filters = {"Quiet": Filter("gain_filter", {"db": -30})}
    source = Source("clip", "Clip", MEDIA, {key: "somewhere", "looping": True}, filters=filters)

    assert [(r.type, r.data.get("inputSettings")) for r in requests_to_add(source)] == [
        ("CreateInput", {"looping": True}),
        ("CreateSourceFilter", None),
        ("SetInputSettings", {key: "somewhere"}),
    ]


@pytest.mark.parametrize(("live", "first"), [(True, "Sleep"), (False, "CreateInput")])
def test_an_add_waits_for_obss_window_only_during_a_show(live, first):
    assert requests_to_add(Source("bar", "Bar", "color_source_v3"), live=live)[0].type == first
