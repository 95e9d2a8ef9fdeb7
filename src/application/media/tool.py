"""The `ffmpeg` tool."""

from typing import Any

from scenewright.application.action_tool import ActionTool
from scenewright.application.media.action import MediaAction
from scenewright.application.media.analyze import analyze
from scenewright.application.media.batch import batch_of
from scenewright.application.media.concat import concat
from scenewright.application.media.convert import convert, extract_audio
from scenewright.application.media.effects import speed, watermark
from scenewright.application.media.job_actions import job_cancel, job_status
from scenewright.application.media.loudnorm import loudnorm
from scenewright.application.media.probe import probe, version
from scenewright.application.media.run import run
from scenewright.application.media.thumbnail import thumbnail
from scenewright.application.media.trim import trim

_JOBS: list[MediaAction[Any]] = [
    *(convert, trim, concat, extract_audio, thumbnail),
    *(watermark, loudnorm, speed, analyze, run),
]

FFMPEG = ActionTool(
    "ffmpeg",
    "Inspect and edit local media files. Times are seconds or [hh:]mm:ss. Outputs are verified. "
    'After 50 s a call replies status "running" with a job_id, and goes on. Actions:',
    [probe, *_JOBS, batch_of(_JOBS), job_status, job_cancel, version],
)
