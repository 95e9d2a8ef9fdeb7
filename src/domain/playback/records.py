"""What is kept in OBS about playback, so that every process sees the same."""

from enum import Enum
from typing import NamedTuple

from scenewright.domain.playback.steps import PAUSED

_CUE_DRIFT_MS = 2


class RangeState(Enum):
    PRE_ROLLING = "pre_rolling"
    CUED = "cued"
    PLAYING = "playing"
    COMPLETED = "completed"
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"
    FAILED = "failed"


class RangeRecord(NamedTuple):
    """The newest range of a source. Playing from a given start is a range with no end."""

    id: str
    run: str
    """The run that looks after it. A cue is made by one run and taken by another."""
    state: RangeState
    start_ms: float
    end_ms: float | None
    end_action: str
    poll_interval_ms: int
    started_at: str
    actual_start_ms: float | None = None
    blank_ms: float = 0.0
    last_cursor_ms: int | None = None
    last_state: str | None = None
    last_error: str | None = None
    duration_ms: int | None = None
    """With the next three: what was learnt of the file, for as long as it has that length."""
    has_picture: bool | None = None
    frame_ms: float | None = None
    origin_ms: float = 0.0
    cue_seek_ms: float | None = None

    @property
    def watched(self) -> bool:
        return self.state in (RangeState.PRE_ROLLING, RangeState.PLAYING)

    @property
    def active(self) -> bool:
        return self.watched or self.state is RangeState.CUED

    def ended(self, state: RangeState, why: str | None = None) -> "RangeRecord":
        return self._replace(state=state, last_error=why)

    def as_seen(self, state: str, cursor_ms: int | None, live_run: str | None) -> "RangeRecord":
        """Corrected for what no process was there to write down."""
        if not self.active:
            return self
        now = self._replace(last_state=state, last_cursor_ms=cursor_ms)
        if self.watched and live_run != self.run:
            return now.ended(
                RangeState.FAILED, "The process that was playing it ended or lost OBS."
            )
        held = (
            state == PAUSED and abs((cursor_ms or 0) - (self.last_cursor_ms or 0)) <= _CUE_DRIFT_MS
        )
        if self.state is RangeState.CUED and not held:
            return now.ended(
                RangeState.INTERRUPTED, "The cue was lost: OBS played, moved or stopped it."
            )
        return now


class Intent(NamedTuple):
    """Where a veiled source is heading. To its callers it is there already."""

    start_ms: float | None
    state: str
