"""The `Screen` port."""

import asyncio
from base64 import b64decode
from collections.abc import Mapping, Sequence

from scenewright.adapters import pictures
from scenewright.adapters.obs import versions
from scenewright.adapters.obs.connection import Connection, Request, Response
from scenewright.application.ports.screen import Label, Pixel, Shot
from scenewright.domain.errors import Conflict, quoted
from scenewright.domain.geometry import Rect, Size, fit_within
from scenewright.domain.scenes.model import SCENE, Ref

_SMALLEST_SIDE = 8
_CANNOT_RENDER, _BAD_VALUE = 702, 400
_REPLY_BUDGET = 745_000  # Bytes that stay under 1 MB as base64, with room for the text.
_SURELY_SIMPLE = 40_000  # A JPEG this small is of a picture that is worth trying as PNG.
_JPEG_QUALITIES = (85, 60, 30, 10)
_QUICK_PNG = 80  # For PNG, Qt reads a higher quality as less effort.
_SAMPLING_BOX = Size(640, 640)


class ObsScreen:
    def __init__(self, obs: Connection, max_bytes: int) -> None:
        self._obs = obs
        self._max_bytes = max_bytes

    async def capture(
        self,
        source: Ref,
        size: Size,
        box: Size,
        image_format: str | None = None,
        quality: int = -1,
        labels: Sequence[Label] = (),
    ) -> Shot:
        budget = min(_REPLY_BUDGET, self._max_bytes)
        if labels or not await self._obs_can_fit(source, size, box):
            scale = _scaling(size, box) if source.kind == SCENE else {}
            raw = await self._take(source, "png", 100, scale)
            data = await asyncio.to_thread(
                pictures.redraw, raw, size, box, labels, image_format, quality, budget
            )
        elif image_format:
            effort = _QUICK_PNG if image_format == "png" and quality < 0 else quality
            data = await self._take(source, image_format, effort, _scaling(size, box))
        else:
            data = await self._smallest_faithful(source, _scaling(size, box), quality, budget)
        if len(data) > self._max_bytes:
            raise Conflict(
                f"The picture takes {len(data)} bytes, over the limit of {self._max_bytes} "
                "(OBS_MCP_MAX_IMAGE_BYTES). Ask for JPEG or a smaller size."
            )
        return pictures.identify(data)

    async def sample(
        self, areas: Mapping[Ref, Sequence[Rect]], canvas: Size
    ) -> dict[Ref, list[list[Pixel]]]:
        scale = _scaling(canvas, _SAMPLING_BOX)
        replies = await self._obs.batch([_request(ref, "png", _QUICK_PNG, scale) for ref in areas])
        return {
            scene: await asyncio.to_thread(pictures.sample, _bytes(reply), canvas, areas[scene])
            for scene, reply in zip(areas, replies, strict=True)
        }

    async def opaque(self, sources: Sequence[Ref]) -> list[bool]:
        small = {"imageWidth": 64, "imageHeight": 64}
        replies = await self._obs.batch([_request(ref, "png", 100, small) for ref in sources])
        return [reply.ok and pictures.is_opaque(_bytes(reply)) for reply in replies]

    async def _obs_can_fit(self, source: Ref, size: Size, box: Size) -> bool:
        if size.empty or min(fit_within(size, box)) < 1:
            return False
        if source.kind == SCENE or await self._obs.speaks(versions.UNPADDED_SCREENSHOTS):
            return True
        # Older versions pad a picture that a filter has cropped to its size before the filter.
        return not (await self._obs.call("GetSourceFilterList", {"sourceName": source.name}))[
            "filters"
        ]

    async def _smallest_faithful(
        self, source: Ref, scale: dict[str, int], quality: int, budget: int
    ) -> bytes:
        """PNG takes OBS up to 20 times as long as JPEG, so the JPEG tells whether to try."""
        qualities = _JPEG_QUALITIES if quality < 0 else (quality,)
        jpeg = await self._take(source, "jpeg", qualities[0], scale)
        if (
            len(jpeg) < _SURELY_SIMPLE
            or await asyncio.to_thread(pictures.png_estimate, jpeg) < budget
        ):
            png = await self._take(source, "png", _QUICK_PNG, scale)
            if len(png) <= budget:
                return png
        for lower in qualities[1:]:
            if len(jpeg) > budget:
                jpeg = await self._take(source, "jpeg", lower, scale)
        return jpeg

    async def _take(
        self, source: Ref, image_format: str, quality: int, scale: dict[str, int]
    ) -> bytes:
        [reply] = await self._obs.batch([_request(source, image_format, quality, scale)])
        if reply.code == _BAD_VALUE and image_format == "webp":  # Not in every build of OBS.
            png = await self._take(source, "png", 100, scale)
            return await asyncio.to_thread(pictures.convert, png, image_format, quality)
        if reply.code == _CANNOT_RENDER:
            raise Conflict(
                f"{quoted(source.name)} has no picture: it is sound only, stopped or unloaded."
            )
        return _bytes(reply)


def _scaling(size: Size, box: Size) -> dict[str, int]:
    """Given both sides OBS would stretch, so they are worked out here to keep the shape."""
    width, height = (round(side) for side in fit_within(size, box))
    sides = {"imageWidth": width, "imageHeight": height}
    return {key: side for key, side in sides.items() if side >= _SMALLEST_SIDE}


def _request(source: Ref, image_format: str, quality: int, scale: dict[str, int]) -> Request:
    data = {"sourceName": source.name, "imageFormat": image_format, **scale}
    return Request("GetSourceScreenshot", data | {"imageCompressionQuality": quality})


def _bytes(reply: Response) -> bytes:
    return b64decode(reply.require()["imageData"].partition(",")[2])
