import json

import pytest

from scenewright.adapters.obs import veil, veil_format
from scenewright.application.ports.playback import Notes
from scenewright.domain.errors import ObsFailure
from scenewright.domain.playback.records import RangeRecord, RangeState
from scenewright.domain.scenes.model import MEDIA, Filter, Source

RECORD = RangeRecord(
    "range", "run", RangeState.PLAYING, 1000, 2000, "pause", 50, "", last_cursor_ms=1066
)


def test_a_record_survives_being_stored():
    assert veil_format.range_in(veil_format.stored(Notes(range=RECORD), 0)) == RECORD


@pytest.mark.parametrize(
    "text", ["", "{", "[]", "7", '{"version": 1}', '{"version": 1, "state": "x"}']
)
def test_a_damaged_record_reads_as_none(text):
    assert veil_format.range_in({veil_format.RANGE_KEY: text}) is None


def test_a_newer_format_is_not_guessed_at():
    with pytest.raises(ObsFailure, match="Upgrade"):
        veil_format.range_in({veil_format.RANGE_KEY: json.dumps({"version": 2})})


@pytest.mark.parametrize(
    ("stored", "state", "cursor", "live_run", "seen"),
    [
        (RangeState.PLAYING, "playing", 1500, "run", RangeState.PLAYING),
        (RangeState.PLAYING, "playing", 1500, None, RangeState.FAILED),
        (RangeState.CUED, "paused", 1066, None, RangeState.CUED),
        (RangeState.CUED, "paused", 33, None, RangeState.INTERRUPTED),
        (RangeState.CUED, "playing", 1066, None, RangeState.INTERRUPTED),
        (RangeState.COMPLETED, "stopped", None, None, RangeState.COMPLETED),
    ],
)
def test_a_record_is_checked_against_the_source(stored, state, cursor, live_run, seen):
    assert RECORD._replace(state=stored).as_seen(state, cursor, live_run).state is seen


def test_other_code_sees_a_source_without_its_veil():
    filters = {name: Filter(kind, index=0) for name, (kind, _) in veil.FILTERS.items()}
    source = Source("id", "Clip", MEDIA, filters=filters | {"Own": Filter("gain_filter", index=3)})

    assert {name: each.index for name, each in veil.unveiled(source).filters.items()} == {"Own": 0}
