"""What is in a file, and which ffmpeg is installed."""

import asyncio
import re
from typing import Any

from scenewright.application.declaration import declared, snake_case
from scenewright.application.media.action import Reads
from scenewright.application.media.work import ProgramFailure, Work
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.application.ports.transcoder import Program
from scenewright.domain.editing.media import Stream
from scenewright.domain.errors import MediaFailure, NotFound

PROBE_SECONDS = 60
VERSION_SECONDS = 10

_FORMAT_KEYS = "filename format_name format_long_name duration size bit_rate nb_streams tags"
_STREAM_KEYS = """
    index codec_type codec_name codec_long_name profile width height coded_width coded_height
    display_aspect_ratio sample_aspect_ratio pix_fmt color_space color_range color_transfer
    color_primaries field_order r_frame_rate avg_frame_rate nb_frames sample_rate channels
    channel_layout bit_rate duration time_base disposition tags
"""


@declared
class Probe(Reads):
    """Format, streams and chapters of input."""


@declared
class Answer:
    ok: bool
    error: str | None = None

    @property
    def failed(self) -> bool:
        return not self.ok


@declared
class Probed(Answer):
    format: dict[str, Any] | None = None
    streams: list[dict[str, Any]] | None = None
    chapters: list[dict[str, Any]] | None = None
    exit_code: int | None = None
    stderr: str | None = None
    raw: str | None = None


@operation("probe", Access.READ, naming=snake_case)
async def probe(op: Probe, ports: Ports) -> Probed:
    try:
        async with asyncio.timeout(PROBE_SECONDS), Work(ports, "probe") as work:
            media = await work.source(op.input)
    except TimeoutError:
        return Probed(ok=False, error=f"ffprobe gave no answer in {PROBE_SECONDS} s.")
    except ProgramFailure as error:
        ended = error.finished
        if ended.exit_code == 0:
            return Probed(ok=False, error=str(error), raw=ended.stdout[:2000])
        return Probed(ok=False, error=str(error), exit_code=ended.exit_code, stderr=ended.stderr)
    except (MediaFailure, NotFound) as error:
        return Probed(ok=False, error=str(error), exit_code=1, stderr=str(error))
    return Probed(
        ok=True,
        format=_picked(media.report["format"], _FORMAT_KEYS),
        streams=[_stream(stream) for stream in media.streams],
        chapters=media.report.get("chapters", []),
    )


def _picked(report: Any, keys: str) -> dict[str, Any]:
    return {key: report[key] for key in keys.split() if key in report}


def _stream(stream: Stream) -> dict[str, Any]:
    turned = {"rotation": stream.rotation} if stream.rotation else {}
    return _picked(stream.report, _STREAM_KEYS) | turned


@declared
class Version:
    """Of ffmpeg and ffprobe."""


@declared
class Versions(Answer):
    ffmpeg: str | None
    ffprobe: str | None
    ffmpeg_exit: int | None
    ffprobe_exit: int | None


@operation("version", Access.READ, naming=snake_case)
async def version(op: Version, ports: Ports) -> Versions:
    (ffmpeg, ffmpeg_exit, fault), (ffprobe, ffprobe_exit, other_fault) = await asyncio.gather(
        _version_of("ffmpeg", ports), _version_of("ffprobe", ports)
    )
    return Versions(
        ok=not (fault or other_fault),
        error=fault or other_fault,
        ffmpeg=ffmpeg,
        ffprobe=ffprobe,
        ffmpeg_exit=ffmpeg_exit,
        ffprobe_exit=ffprobe_exit,
    )


async def major_version(ports: Ports) -> int | None:
    """None for a build that is named after a date or a commit."""
    line, _, _ = await _version_of("ffmpeg", ports)
    numbered = re.match(r"ffmpeg version n?(\d+)\.", line or "")
    return int(numbered[1]) if numbered else None


async def _version_of(program: Program, ports: Ports) -> tuple[str | None, int | None, str | None]:
    """The first line, the exit code, and what went wrong."""
    try:
        async with asyncio.timeout(VERSION_SECONDS):
            finished = await ports.transcoder.run(program, ["-version"])
    except TimeoutError:
        return None, None, f"{program} gave no answer in {VERSION_SECONDS} s."
    except MediaFailure as error:
        return None, None, str(error)
    line = finished.stdout.partition("\n")[0] or None
    works = finished.exit_code == 0 and line
    fault = None if works else f"{program} does not run: {finished.stderr.strip()[-400:]}"
    return line, finished.exit_code, fault
