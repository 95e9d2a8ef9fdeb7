"""OBS as a whole."""

from typing import Annotated

from scenewright.application.declaration import INLINE, declared
from scenewright.application.obs.playback.ranges import Range, active_ranges
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.scenes.model import Settings


@declared
class GetStatus:
    """Check the connection: OBS's version, platform and the ranges that are playing."""


@declared
class Status:
    about: Annotated[Settings, INLINE]
    live: bool
    active_ranges: list[Range]


@operation("obs_status", Access.READ)
async def obs_status(op: GetStatus, ports: Ports) -> Status:
    return Status(
        about=await ports.studio.about(),
        live=await ports.studio.is_live(),
        active_ranges=await active_ranges(ports),
    )


@declared
class GetStats:
    """OBS's CPU, memory, disk, frame rate and skipped frames."""


@declared
class Stats:
    stats: Annotated[Settings, INLINE]


@operation("stats_get", Access.READ)
async def stats_get(op: GetStats, ports: Ports) -> Stats:
    return Stats(stats=await ports.studio.stats())


@declared
class GetVideoSettings:
    """Canvas size, output size and frame rate."""


@declared
class VideoSettings:
    base_width: float
    base_height: float
    output_width: float
    output_height: float
    fps_numerator: int
    fps_denominator: int
    fps: float


@operation("video_settings_get", Access.READ)
async def video_settings_get(op: GetVideoSettings, ports: Ports) -> VideoSettings:
    video = await ports.studio.video()
    return VideoSettings(
        base_width=video.canvas.width,
        base_height=video.canvas.height,
        output_width=video.output.width,
        output_height=video.output.height,
        fps_numerator=video.fps_numerator,
        fps_denominator=video.fps_denominator,
        fps=video.fps_numerator / video.fps_denominator,
    )
