"""Reading a source's file. It saves a veil or a seek; without it, watching OBS has to do."""

import asyncio

from scenewright.application.media.for_obs import frame_index
from scenewright.application.ports import Ports
from scenewright.domain.errors import ScenewrightError
from scenewright.domain.playback.playhead import USUAL_PACKET_MS
from scenewright.domain.playback.steps import File

_PATIENCE_S = 2.0


async def read_file(path: str, around_ms: float, ports: Ports) -> File | None:
    """None if ffprobe is missing or slow, or the file is not here."""
    try:
        async with asyncio.timeout(_PATIENCE_S):
            media, keyframes_ms, frame_ms = await frame_index(path, around_ms, ports)
    except (ScenewrightError, TimeoutError):
        return None
    return File(
        has_picture=frame_ms is not None,
        frame_ms=frame_ms or USUAL_PACKET_MS,
        origin_ms=max(0.0, 1000 * media.origin),
        keyframes_ms=tuple(keyframes_ms),
        seeks_surely=media.is_indexed,
        has_cover=frame_ms is None and any(stream.kind == "cover" for stream in media.streams),
    )
