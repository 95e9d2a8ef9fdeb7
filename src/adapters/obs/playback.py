"""The `Playback` port."""

from collections.abc import Sequence

from scenewright.adapters.obs.connection import Connection, Request
from scenewright.application.ports.playback import Action, Status
from scenewright.domain.scenes.model import Ref


class ObsPlayback:
    def __init__(self, obs: Connection) -> None:
        self._obs = obs

    async def statuses(self, media: Sequence[Ref]) -> list[Status]:
        requests = [Request("GetMediaInputStatus", {"inputName": ref.name}) for ref in media]
        return [
            Status(
                data["mediaState"].removeprefix("OBS_MEDIA_STATE_").lower(),
                data["mediaDuration"],
                data["mediaCursor"],
            )
            for data in (response.require() for response in await self._obs.batch(requests))
        ]

    async def act(self, media: Sequence[Ref], action: Action) -> None:
        word = f"OBS_WEBSOCKET_MEDIA_INPUT_ACTION_{action.name}"
        requests = [
            Request("TriggerMediaInputAction", {"inputName": ref.name, "mediaAction": word})
            for ref in media
        ]
        for response in await self._obs.batch(requests):
            response.require()
