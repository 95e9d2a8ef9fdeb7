"""The `Playback` port."""

from collections.abc import Sequence

from scenewright.adapters.obs import veil, veil_format, versions
from scenewright.adapters.obs.connection import Connection, Request, Response
from scenewright.adapters.obs.ids import private_request, private_write
from scenewright.adapters.obs.session import Json
from scenewright.application.ports.playback import Action, Answer, Notes, Setup, Standing, Status
from scenewright.domain.playback.steps import Command, Do, Seek, SetSpeed
from scenewright.domain.scenes.model import Ref

_LONGEST_SILENCE_S = 3
_SLOWEST_FPS = 30
_SWITCH_FILTER = "SetSourceFilterEnabled"  # Switching a veil on proves that it is there.
_STATS = Request("GetStats", {})
# These are declined when there is nothing to do: no picture to draw, or the filter as wanted.
_MAY_BE_DECLINED = ("GetSourceScreenshot", "CreateSourceFilter", "RemoveSourceFilter")


class ObsPlayback:
    def __init__(self, obs: Connection) -> None:
        self._obs = obs
        self._frame = 0
        """OBS's count of frames is the one clock that all its clients share."""

    async def statuses(self, media: Sequence[Ref]) -> list[Status]:
        replies = await self._obs.batch([_status_request(ref) for ref in media])
        return [_status(reply.require()) for reply in replies]

    async def act(self, media: Sequence[Ref], action: Action) -> None:
        requests = [veil.action_request(ref.name, action.name) for ref in media]
        for response in await self._obs.batch(requests):
            response.require()

    async def standings(self, media: Sequence[Ref]) -> list[Standing | None]:
        if not media:
            return []
        reads = [[private_request(ref.name), _status_request(ref)] for ref in media]
        *replies, [stats] = await self._obs.batches([*reads, [_STATS]])
        self._frame = stats.require()["renderTotalFrames"]
        patience = _LONGEST_SILENCE_S * max(stats.data["activeFps"], _SLOWEST_FPS)
        return [self._standing(private, status, patience) for private, status in replies]

    async def setup(self, media: Ref) -> Setup:
        replies = await self._obs.batch(
            [
                Request("GetInputSettings", {"inputName": media.name}),
                _activity_request(media),
                Request("GetVideoSettings", {}),
            ]
        )
        settings, activity, video = (reply.require() for reply in replies)
        tick_ms = 1000 * video["fpsDenominator"] / video["fpsNumerator"]
        return Setup(
            settings["inputSettings"], activity["videoActive"], activity["videoShowing"], tick_ms
        )

    async def perform(
        self, media: Ref, commands: Sequence[Command], notes: Notes, *, on_tick: bool = False
    ) -> Answer:
        if not await self._obs.speaks(versions.PROMPT_RECONNECT):
            # Reconnecting would freeze the program until OBS's own next try, up to 10 s away.
            commands = [each for each in commands if each not in (Do.STAY_STOPPED, Do.RECONNECT)]
        requests = [private_request(media.name), _activity_request(media)]
        if values := veil_format.stored(notes, self._frame):
            requests.append(private_write(media.name, values))
        requests += [request for command in commands for request in _requests(media, command)]
        requests += [_STATS] if notes.beat else []
        replies = await self._obs.batch([*requests, _status_request(media)], in_one_frame=on_tick)
        veils = Do.VEIL in commands or Do.SILENCE in commands
        for reply in replies:
            if reply.type not in _MAY_BE_DECLINED and (veils or reply.type != _SWITCH_FILTER):
                reply.require()
        if notes.beat:
            self._frame = replies[-2].data["renderTotalFrames"]
        claim = veil_format.claim_in(replies[0].data["sourceSettings"])
        return Answer(_status(replies[-1].data), replies[1].data["videoActive"], claim)

    def _standing(self, private: Response, status: Response, patience: float) -> Standing | None:
        if not (private.ok and status.ok):
            return None
        stored = private.data["sourceSettings"]
        beat = veil_format.beat_in(stored)
        alive = beat is not None and 0 <= self._frame - beat <= patience
        return Standing(
            _status(status.data),
            veil_format.range_in(stored),
            veil_format.claim_in(stored) if alive else None,
            veil_format.intent_in(stored),
        )


def _status_request(media: Ref) -> Request:
    return Request("GetMediaInputStatus", {"inputName": media.name})


def _activity_request(media: Ref) -> Request:
    return Request("GetSourceActive", {"sourceName": media.name})


def _status(data: Json) -> Status:
    duration_ms = data["mediaDuration"]
    return Status(
        data["mediaState"].removeprefix("OBS_MEDIA_STATE_").lower(),
        duration_ms and max(duration_ms, 0),  # Hugely negative while unknown.
        data["mediaCursor"],
    )


def _requests(media: Ref, command: Command) -> list[Request]:
    name = media.name
    match command:
        case Seek(to_ms):
            return [Request("SetMediaInputCursor", {"inputName": name, "mediaCursor": int(to_ms)})]
        case SetSpeed(percent):
            settings = {"speed_percent": percent}
            return [Request("SetInputSettings", {"inputName": name, "inputSettings": settings})]
        case Do.STAY_STOPPED:  # OBS leaves an open stream alone, and a pause opens it.
            return [veil.action_request(name, action) for action in ("PAUSE", "STOP")]
        case Do.RECONNECT:
            return [Request("SetInputSettings", {"inputName": name, "inputSettings": {}})]
        case Do.VEIL:
            return veil.veil_requests(name, *veil.FILTERS)
        case Do.SILENCE:
            return veil.veil_requests(name, veil.SOUND)
        case Do.LET_SOUND:
            return veil.switch_requests(name, veil.SOUND, enabled=False)
        case Do.LET_PICTURE:
            return veil.switch_requests(name, veil.PICTURE, veil.HDR_PICTURE, enabled=False)
        case Do.UNVEIL:
            return veil.unveil_requests(name)
        case Do.NEXT_TICK:
            return [Request("Sleep", {"sleepFrames": 1})]
        case Do.DRAW:
            tiny = {"imageFormat": "bmp", "imageWidth": 8, "imageHeight": 8}
            return [Request("GetSourceScreenshot", {"sourceName": name, **tiny})]
        case _:
            return [veil.action_request(name, command.name)]
