"""Reading a source's file. It saves a veil or a seek; without it, watching OBS has to do."""

import asyncio

from scenewright.application.media.for_obs import frame_index
from scenewright.application.media.work import Work
from scenewright.application.ports import Ports
from scenewright.domain.editing.media import Media
from scenewright.domain.errors import ScenewrightError
from scenewright.domain.playback.playhead import USUAL_PACKET_MS
from scenewright.domain.playback.steps import File

_PATIENCE_S = 1.0


async def read_file(path: str, around_ms: float, ports: Ports) -> File | None:
    """None if ffprobe is missing or slow, or the file is not here."""
    tasks = (
        asyncio.create_task(_probe(path, ports)),
        asyncio.create_task(frame_index(path, around_ms, ports)),
    )
    try:
        async with asyncio.timeout(_PATIENCE_S):
            media, index = await tasks[0], await tasks[1]
    except (ScenewrightError, TimeoutError):
        return None
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    return File(
        has_picture=index is not None,
        frame_ms=index.frame_ms if index else USUAL_PACKET_MS,
        origin_ms=max(0.0, 1000 * media.origin),
        keyframes_ms=tuple(index.keyframes_ms) if index else (),
        seeks_surely=media.is_indexed,
        has_cover=index is None and any(stream.kind == "cover" for stream in media.streams),
    )


async def _probe(path: str, ports: Ports) -> Media:
    async with Work(ports, "index") as work:
        return await work.source(path)
