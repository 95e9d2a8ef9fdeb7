"""How playback's records are stored in a source's private settings: see docs/playback.md."""

import json
from typing import Any

from scenewright.adapters.obs.session import Json
from scenewright.adapters.obs.veil import BEAT_KEY, CLAIM_KEY, VEIL_KEY
from scenewright.application.ports.playback import Notes
from scenewright.domain.errors import ObsFailure
from scenewright.domain.playback.records import Intent, RangeRecord, RangeState

RANGE_KEY = "scenewright_range"
_VERSION = 1


def stored(notes: Notes, frame: int) -> dict[str, str]:
    values = {}
    if notes.claim is not None:
        values[CLAIM_KEY] = notes.claim and _dump({"run": notes.claim})
    if notes.beat:
        values[BEAT_KEY] = _dump({"frame": frame})
    if notes.range:
        values[RANGE_KEY] = _dump(notes.range._asdict() | {"state": notes.range.state.value})
    if notes.intent:
        values[VEIL_KEY] = _dump(notes.intent._asdict())
    return values


def claim_in(private: Json) -> str | None:
    return _load(private, CLAIM_KEY).get("run")


def beat_in(private: Json) -> int | None:
    return _load(private, BEAT_KEY).get("frame")


def intent_in(private: Json) -> Intent | None:
    if not private.get(VEIL_KEY):
        return None
    fields = _load(private, VEIL_KEY)
    return Intent(fields.get("start_ms"), fields.get("state", "stopped"))


def range_in(private: Json) -> RangeRecord | None:
    fields = _load(private, RANGE_KEY)
    known = {name: fields[name] for name in RangeRecord._fields if name in fields}
    try:
        return RangeRecord(**known)._replace(state=RangeState(fields["state"]))
    except (KeyError, TypeError, ValueError):
        return None


def _dump(fields: Json) -> str:
    return json.dumps({"version": _VERSION, **fields})


def _load(private: Json, key: str) -> dict[str, Any]:
    """Empty for a record that is absent or damaged: the next one written replaces it."""
    try:
        fields: Json = json.loads(private[key])
        newer = fields["version"] > _VERSION
    except (KeyError, TypeError, ValueError):
        return {}
    if newer:
        raise ObsFailure("A newer scenewright has played this source. Upgrade this one.")
    return fields
