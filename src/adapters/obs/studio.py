"""The `Studio` port."""

from typing import Any

from scenewright.adapters.obs.connection import Connection, Request
from scenewright.application.ports.studio import Abilities, Video
from scenewright.domain.geometry import Size


class ObsStudio:
    def __init__(self, obs: Connection) -> None:
        self._obs = obs

    @property
    def is_local(self) -> bool:
        return self._obs.address.local

    async def reach(self) -> None:
        await self._obs.session()

    async def about(self) -> dict[str, Any]:
        version = await self._obs.call("GetVersion")
        hello = dict((await self._obs.session()).hello)
        hello["serverRpcVersion"] = hello.pop("rpcVersion")
        return {"url": self._obs.address.shown, "connection": hello, **version}

    async def stats(self) -> dict[str, Any]:
        return await self._obs.call("GetStats")

    async def video(self) -> Video:
        video = await self._obs.call("GetVideoSettings")
        output = Size(video["outputWidth"], video["outputHeight"])
        return Video(_canvas(video), output, video["fpsNumerator"], video["fpsDenominator"])

    async def abilities(self) -> Abilities:
        kinds, video = await self._obs.batch(
            [Request("GetInputKindList", {}), Request("GetVideoSettings", {})]
        )
        return Abilities(tuple(kinds.require()["inputKinds"]), _canvas(video.require()))

    async def collection(self) -> str:
        return await self._obs.collection()

    async def is_live(self) -> bool:
        outputs = await self._obs.batch(
            [Request("GetStreamStatus", {}), Request("GetRecordStatus", {})]
        )
        return any(output.data.get("outputActive") for output in outputs)


def _canvas(video: dict[str, Any]) -> Size:
    return Size(video["baseWidth"], video["baseHeight"])
