"""The `ffmpeg` tool."""

from scenewright.application.action_tool import ActionTool
from scenewright.application.media.job_actions import job_cancel, job_status
from scenewright.application.media.probe import probe, version
from scenewright.application.media.thumbnail import thumbnail

FFMPEG = ActionTool(
    "ffmpeg",
    "Inspect and edit local media files. Times are seconds or [hh:]mm:ss. Outputs are verified. "
    'After 50 s a call replies status "running" with a job_id, and goes on. Actions:',
    [probe, thumbnail, job_status, job_cancel, version],
)
