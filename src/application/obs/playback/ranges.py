"""Ranges as results show them. They are read from OBS, whichever process began them."""

from typing import Any

from scenewright.application.declaration import declared
from scenewright.application.ports import Ports
from scenewright.application.ports.playback import Standing
from scenewright.domain.playback.records import RangeRecord
from scenewright.domain.scenes.directory import MEDIA_INPUTS, is_held
from scenewright.domain.scenes.model import Ref


@declared
class Range:
    range_id: str
    media_id: str
    media_name: str
    state: str
    start_ms: float
    actual_start_ms: int | None
    end_ms: float | None
    blank_ms: int
    end_action: str
    poll_interval_ms: int
    started_at: str
    last_cursor_ms: int | None
    last_state: str | None
    last_error: str | None


def obs_state(state: str) -> str:
    return f"OBS_MEDIA_STATE_{state.upper()}"


def range_fields(record: RangeRecord, media: Ref) -> dict[str, Any]:
    actual_start_ms = record.actual_start_ms
    return {
        "range_id": record.id,
        "media_id": media.id,
        "media_name": media.name,
        "state": record.state.value,
        "start_ms": record.start_ms,
        "actual_start_ms": None if actual_start_ms is None else round(actual_start_ms),
        "end_ms": record.end_ms,
        "blank_ms": round(record.blank_ms),
        "end_action": record.end_action,
        "poll_interval_ms": record.poll_interval_ms,
        "started_at": record.started_at,
        "last_cursor_ms": record.last_cursor_ms,
        "last_state": record.last_state and obs_state(record.last_state),
        "last_error": record.last_error,
    }


def shown_range(record: RangeRecord | None, media: Ref) -> Range | None:
    return Range(**range_fields(record, media)) if record else None


def newest_range(standing: Standing | None) -> RangeRecord | None:
    if standing is None or standing.range is None:
        return None
    status = standing.status
    return standing.range.as_seen(status.state, status.cursor_ms, standing.live_run)


async def active_ranges(ports: Ports) -> list[Range]:
    directory = await ports.sources.directory(None, MEDIA_INPUTS)
    media = [ref for ref in directory.all(MEDIA_INPUTS) if not is_held(ref.name)]
    records = map(newest_range, await ports.playback.standings(media))
    return [
        Range(**range_fields(record, ref))
        for ref, record in zip(media, records, strict=True)
        if record and record.active
    ]
