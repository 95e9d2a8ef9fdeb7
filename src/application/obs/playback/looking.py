"""The results that describe a media source."""

from typing import Annotated, Any

from scenewright.application.declaration import INLINE, declared
from scenewright.application.obs.playback.ranges import Range, newest_range, obs_state, shown_range
from scenewright.application.obs.shapes import Level, Seen
from scenewright.application.ports.playback import Standing, Status
from scenewright.domain.scenes.model import Ref


@declared
class Playing:
    media_state: str
    media_duration: int | None
    media_cursor: int | None


def playing(status: Status) -> dict[str, Any]:
    return {
        "media_state": obs_state(status.state),
        "media_duration": status.duration_ms,
        "media_cursor": status.cursor_ms,
    }


@declared
class Named:
    media_id: str
    media_name: str


def named(media: Ref) -> dict[str, Any]:
    return {"media_id": media.id, "media_name": media.name}


@declared
class Ranges:
    active_range: Range | None
    last_range: Range | None = None
    """The newest range, once it is over."""


def ranges(standing: Standing, media: Ref) -> dict[str, Any]:
    record = newest_range(standing)
    shown = shown_range(record, media)
    if record and record.active:
        return {"active_range": shown}
    return {"active_range": None, "last_range": shown}


@declared
class MediaStatus(Ranges, Playing, Named):
    pass


@declared
class VideoSize:
    source_width: float | None
    source_height: float | None


@declared
class MediaInfo(Ranges, Named):
    source_mode: str
    source: str
    speed_percent: int
    loop: bool
    seekable: bool
    restart_on_activate: bool
    clear_on_media_end: bool
    playback: Playing
    video: VideoSize
    audio: Level | None
    seen: Annotated[Seen, INLINE]
