"""`doctor --self-test`: each kind of source and a range, in a scene that stays off program."""

import io
import os
import tempfile
from collections.abc import AsyncIterator
from typing import Any
from uuid import uuid4

from PIL import Image

from scenewright.adapters.config import Config, FilesConfig
from scenewright.application.caller import CALLER, Caller
from scenewright.application.catalog import find_tool
from scenewright.application.operation import Reply
from scenewright.domain.errors import MediaFailure, ObsFailure, ScenewrightError
from scenewright.entrypoints.wiring import Wiring

_BOX = {"x": 0, "y": 0, "width": 96, "height": 96}
_RED, _GREEN, _BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
_CHANNEL_SLACK = 60
# One second each of red, green and blue, with a keyframe only at the start.
_CLIP = (
    "color=0xFF0000:s=96x96:d=1[r];color=0x00FF00:s=96x96:d=1[g];color=0x0000FF:s=96x96:d=1[b];"
    "[r][g][b]concat=3,format=yuv420p"
)


async def run_self_test(config: Config) -> AsyncIterator[tuple[str, str | None]]:
    """Yields the name of each test, with its fault if it failed."""
    CALLER.set(Caller(waits=True))
    with tempfile.TemporaryDirectory(prefix="scenewright-", ignore_cleanup_errors=True) as folder:
        # A history of its own keeps these steps out of the user's.
        own = Config(
            obs=config.obs,
            server=config.server,
            ffmpeg=config.ffmpeg,
            files=FilesConfig(state_dir=folder),
        )
        async with Wiring(own) as ports:
            rehearsal = _Rehearsal(ports, folder)
            tests = {
                "colour": rehearsal.color,
                "OBS's own text": lambda: rehearsal.text("auto"),
                "drawn text, covering a box": lambda: rehearsal.text("image", fit="cover"),
            }
            if ports.studio.is_local:
                tests |= {"image file": rehearsal.image, "media range": rehearsal.range}
            await rehearsal.call("scene_create", sceneName=rehearsal.scene)
            try:
                for name, test in (tests | {"undo": rehearsal.undo}).items():
                    try:
                        await test()
                    except ScenewrightError as error:
                        yield name, str(error)
                    else:
                        yield name, None
            finally:
                await rehearsal.call("scene_delete", sceneName=rehearsal.scene)


class _Rehearsal:
    def __init__(self, ports: Wiring, folder: str) -> None:
        self.scene = f"scenewright self-test {uuid4().hex[:6]}"
        self._ports, self._folder = ports, folder
        self._source = ""

    async def color(self) -> None:
        await self._show("color", color="#FF0000")
        await self._expect(_RED)

    async def text(self, renderer: str, **more: str) -> None:
        await self._show(
            "text", text="H", fontSize=96, textColor="#00FF00", renderer=renderer, **more
        )
        await self._expect(_GREEN)

    async def image(self) -> None:
        file = os.path.join(self._folder, "blue.png")
        Image.new("RGB", (200, 50), _BLUE).save(file)
        await self._show("image", file=file, fit="cover")
        await self._expect(_BLUE)

    async def range(self) -> None:
        file = os.path.join(self._folder, "clip.mp4")
        arguments = ["-filter_complex", _CLIP, "-c:v", "mpeg4", "-g", "300", "-sc_threshold", "1e9"]
        if (await self._ports.transcoder.run("ffmpeg", [*arguments, f"file:{file}"])).exit_code:
            raise MediaFailure("ffmpeg could not make the test clip.")
        await self._show("media", source=file)
        await self.call(
            "media_play_range", mediaName=self._source, startMs=1200, endMs=1800, cue=True
        )
        await self._expect(_GREEN)
        await self.call("media_play", mediaName=self._source)
        await self._expect(_GREEN)

    async def undo(self) -> None:
        await self.color()
        await self.call("color_remove", colorName=self._source)
        await self.call("undo")
        await self._expect(_RED)

    async def call(self, name: str, **arguments: Any) -> Reply:
        tool = find_tool(name)
        assert tool
        return await tool.call(arguments, self._ports)

    async def _show(self, kind: str, **arguments: Any) -> None:
        """Make this the only thing in the scene."""
        self._source = f"{self.scene} {uuid4().hex[:4]}"
        item = {"name": self._source, "type": kind, **_BOX, **arguments}
        await self.call("scene_apply", scenes=[{"name": self.scene, "items": [item]}], prune=True)

    async def _expect(self, color: tuple[int, int, int]) -> None:
        canvas = (await self._ports.studio.video()).canvas
        size = {"width": min(canvas.width, 4096), "height": min(canvas.height, 4096)}
        shot = (await self.call("screenshot", sourceName=self.scene, format="png", **size)).picture
        assert shot
        picture = Image.open(io.BytesIO(shot.data)).convert("RGBA")
        drawn = picture.getchannel("A").getbbox()
        if drawn is None or max(drawn) > _BOX["width"] + 1:
            raise ObsFailure(f"It should be drawn within 96x96, and OBS drew {drawn or 'nothing'}.")
        solid = [pixel for pixel in _pixels(picture.crop(drawn)) if pixel[3] == 255]
        right = [
            p
            for p in solid
            if max(abs(a - b) for a, b in zip(p, color, strict=False)) < _CHANNEL_SLACK
        ]
        if len(right) <= len(solid) / 2:
            raise ObsFailure(f"It should be {color}, and OBS drew {[tuple(p) for p in solid[:1]]}.")


def _pixels(picture: Image.Image) -> list[bytes]:
    raw = picture.tobytes()
    return [raw[start : start + 4] for start in range(0, len(raw), 4)]
