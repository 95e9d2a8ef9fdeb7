"""Playing media: the eight tools. docs/playback.md says what each situation leads to."""

from typing import Annotated, Literal

from scenewright.application.declaration import Param, declared
from scenewright.application.obs.any_input import inspect_input
from scenewright.application.obs.choices import OfMedia, pick
from scenewright.application.obs.lookup import find
from scenewright.application.obs.media import MEDIA_SOURCES, media_arguments
from scenewright.application.obs.playback.desk import desk_for, finish, standing_of
from scenewright.application.obs.playback.goals import (
    finish_if_need_be,
    goal_of,
    is_exact,
    new_range,
    notes_on_landing,
    position_reached,
    require_running,
    resume,
)
from scenewright.application.obs.playback.looking import (
    MediaInfo,
    MediaStatus,
    Named,
    Playing,
    VideoSize,
    named,
    playing,
    ranges,
)
from scenewright.application.obs.playback.ranges import Range, range_fields, shown_range
from scenewright.application.obs.shapes import Level, Noted, level
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.errors import InvalidArgument
from scenewright.domain.playback.steps import PAUSED, PLAYING, RUNNING, Goal, Then

_LONGEST_MS = 1_000_000_000
_USUAL_POLL_MS = 50

Speed = Annotated[int, Param("100 is normal.", ge=1, le=200, obvious=True)]
Time = Annotated[float, Param("Milliseconds into the file.", ge=0, le=_LONGEST_MS, obvious=True)]
Cue = Annotated[bool, Param("Hold the first frame until media_play.")]
ExactStart = Annotated[bool, Param("false starts at once, from the keyframe before.")]
ExactPlace = Annotated[
    bool | None, Param("Blank until the exact frame, not a keyframe. Default: off program only.")
]


@declared
class GetMediaStatus(OfMedia):
    """A media source's state, cursor and range, or how its last range ended."""


@operation("media_status", Access.READ)
async def media_status(op: GetMediaStatus, ports: Ports) -> MediaStatus:
    media, _ = await find(pick(op, "media"), MEDIA_SOURCES.sort, ports)
    standing = await standing_of(media, ports)
    return MediaStatus(**named(media), **playing(standing.status), **ranges(standing, media))


@declared
class GetMediaInfo(OfMedia):
    """A media source's file, settings, playback, size, volume and placements."""


@operation("media_info", Access.READ)
async def media_info(op: GetMediaInfo, ports: Ports) -> MediaInfo:
    source, seen = await inspect_input(pick(op, "media"), MEDIA_SOURCES, ports)
    standing, stored, audio = (
        await standing_of(source.ref, ports),
        media_arguments(source),
        source.audio,
    )
    transform = seen.placements[0].transform if seen.placements else {}
    same = (
        "source_mode",
        "source",
        "speed_percent",
        "loop",
        "restart_on_activate",
        "clear_on_media_end",
    )
    return MediaInfo(
        **named(source.ref),
        **{name: stored[name] for name in same},
        **ranges(standing, source.ref),
        seekable=stored["source_mode"] == "local" or stored["network_seekable"],
        playback=Playing(**playing(standing.status)),
        video=VideoSize(
            source_width=transform.get("sourceWidth"), source_height=transform.get("sourceHeight")
        ),
        audio=Level(**level(audio)) if audio else None,
        seen=seen,
    )


@declared
class PlayMedia(OfMedia):
    """Play from startMs, or else resume, restart or take the cue."""

    start_ms: Time | None = None
    speed_percent: Speed | None = None
    exact: ExactStart | None = None
    cue: Cue = False

    def check(self) -> None:
        if self.cue and self.start_ms is None:
            raise InvalidArgument("A cue needs startMs.")


@declared
class Played(Noted, Playing, Named):
    speed_percent: int
    actual_start_ms: int | None
    blank_ms: int
    range: Range | None = None


@operation("media_play", Access.WRITE)
async def media_play(op: PlayMedia, ports: Ports) -> Played:
    async with desk_for(op, ports) as desk:
        if op.start_ms is None:
            run = await resume(desk, op.speed_percent, op.exact)
        else:
            record = new_range(op.start_ms, None, "pause", _USUAL_POLL_MS, ports)
            goal = goal_of(record, op.speed_percent, op.exact is not False, op.cue)
            run = await desk.begin(goal, record)
    await finish_if_need_be(run, ports)
    shown = shown_range(run.record, run.media)
    return Played(
        **named(run.media),
        **playing(run.status),
        speed_percent=op.speed_percent or desk.clip.speed_percent,
        actual_start_ms=position_reached(run),
        blank_ms=round(run.machine.blank_ms),
        range=shown if shown and (op.cue or shown.end_ms is not None) else None,
        notes=desk.notes or None,
    )


@declared
class PlayRange(OfMedia):
    """Air exactly startMs up to endMs. The picture follows after blankMs; MCP does not wait."""

    start_ms: Time
    end_ms: Time
    speed_percent: Speed | None = None
    end_action: Annotated[
        Literal["pause", "stop"], Param("pause holds the last frame.", obvious=True)
    ] = "pause"
    exact: ExactStart = True
    cue: Cue = False
    poll_interval_ms: Annotated[int, Param("Has no effect.", ge=25, le=2000)] = _USUAL_POLL_MS

    def check(self) -> None:
        if self.end_ms <= self.start_ms:
            raise InvalidArgument("endMs must be after startMs.")


@declared
class PlayedRange(Noted, Range):
    speed_percent: int | None


@operation("media_play_range", Access.WRITE)
async def media_play_range(op: PlayRange, ports: Ports) -> PlayedRange:
    async with desk_for(op, ports) as desk:
        record = new_range(op.start_ms, op.end_ms, op.end_action, op.poll_interval_ms, ports)
        run = await desk.begin(goal_of(record, op.speed_percent, op.exact, op.cue), record)
    await finish_if_need_be(run, ports)
    record = run.record or record
    if op.end_ms > (record.duration_ms or op.end_ms):
        desk.notes.append(f"The file ends at {record.duration_ms} ms, and so does the range.")
    return PlayedRange(
        **range_fields(record, run.media),
        speed_percent=op.speed_percent,
        notes=desk.notes or None,
    )


@declared
class ControlMedia(OfMedia):
    """Play, pause, stop or restart a media source."""

    action: Annotated[
        Literal["play", "pause", "stop", "restart"], Param("What to do.", obvious=True)
    ]


@declared
class Controlled(Noted, Playing, Named):
    action: str


@operation("media_control", Access.WRITE)
async def media_control(op: ControlMedia, ports: Ports) -> Controlled:
    async with desk_for(op, ports) as desk:
        if op.action == "play":
            run = await resume(desk)
        elif op.action == "pause":
            require_running(desk, "paused")
            run = await desk.begin(Goal(Then.HOLD))
        else:
            run = await desk.begin(Goal(Then.STOP) if op.action == "stop" else Goal(Then.PLAY, 0.0))
    await finish_if_need_be(run, ports)
    return Controlled(
        **named(run.media), **playing(run.status), action=op.action, notes=desk.notes or None
    )


@declared
class SeekMedia(OfMedia):
    """Move the position, staying playing or paused. positionMs is where it landed."""

    milliseconds: Annotated[
        float, Param("Where, or how far.", ge=-_LONGEST_MS, le=_LONGEST_MS, obvious=True)
    ]
    mode: Annotated[
        Literal["absolute", "relative"], Param("From 0, or from here.", obvious=True)
    ] = "absolute"
    exact: ExactPlace = None

    def check(self) -> None:
        if self.mode == "absolute" and self.milliseconds < 0:
            raise InvalidArgument('milliseconds must be at least 0, unless mode is "relative".')


@declared
class Moved(Noted, Playing, Named):
    position_ms: int | None


@operation("media_seek", Access.WRITE)
async def media_seek(op: SeekMedia, ports: Ports) -> Moved:
    async with desk_for(op, ports) as desk:
        target_ms = op.milliseconds
        desk.require_positions()
        if desk.on_program or op.mode == "relative":
            require_running(desk, "moved")
        if op.mode == "relative":
            last_ms = (desk.standing.status.duration_ms or _LONGEST_MS) - 1
            target_ms = min(max(0.0, await desk.position_ms() + target_ms), last_ms)
        then = Then.PLAY if desk.state == PLAYING else Then.HOLD
        run = await desk.begin(Goal(then, target_ms, exact=is_exact(op.exact, desk)))
    await finish(run, ports)
    return Moved(
        **named(run.media),
        **playing(run.status),
        position_ms=position_reached(run),
        notes=notes_on_landing(desk, run),
    )


@declared
class SetMediaSpeed(OfMedia):
    """Change the speed, keeping the state and position."""

    speed_percent: Speed
    exact: ExactPlace = None


@declared
class SpeedSet(Moved):
    speed_percent: int


@operation("media_speed_set", Access.WRITE)
async def media_speed_set(op: SetMediaSpeed, ports: Ports) -> SpeedSet:
    async with desk_for(op, ports) as desk:
        then = {PLAYING: Then.PLAY, PAUSED: Then.HOLD}.get(desk.state, Then.STOP)
        if desk.clip.rewinds and not desk.clip.showing:
            then = Then.STOP
        exact = is_exact(op.exact, desk)
        run = await desk.begin(Goal(then, speed_percent=op.speed_percent, exact=exact))
    await finish(run, ports)
    return SpeedSet(
        **named(run.media),
        **playing(run.status),
        speed_percent=op.speed_percent,
        position_ms=position_reached(run),
        notes=notes_on_landing(desk, run),
    )


@declared
class CancelRange(OfMedia):
    """Cancel a source's range or cue."""

    pause: Annotated[bool, Param("false lets it play on.")] = True


@declared
class Cancelled(Named):
    cancelled: bool
    previous_range: Range | None


@operation("media_range_cancel", Access.WRITE)
async def media_range_cancel(op: CancelRange, ports: Ports) -> Cancelled:
    async with desk_for(op, ports) as desk:
        cancelled = bool(desk.range and desk.range.active)
        run = None
        if desk.state in RUNNING and (cancelled or op.pause):
            then = Then.HOLD if op.pause or desk.state == PAUSED else Then.PLAY
            run = await desk.begin(Goal(then))
        elif cancelled:
            run = await desk.begin(Goal(Then.STOP))
    if run:
        await finish_if_need_be(run, ports)
    previous = shown_range(desk.range, desk.media) if cancelled else None
    return Cancelled(**named(desk.media), cancelled=cancelled, previous_range=previous)
