"""The `Mixer` port, and the requests that read and write one input's audio."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from scenewright.adapters.obs.connection import Connection, Request, Response
from scenewright.adapters.obs.session import Json
from scenewright.domain.errors import ObsUnreachable
from scenewright.domain.levels import Reading
from scenewright.domain.scenes.model import (
    COLOR,
    FREETYPE_TEXT,
    GDI_TEXT,
    GROUP,
    IMAGE,
    SCENE,
    Audio,
    Monitor,
    Ref,
    family,
)

_METER_EVENTS = 1 << 16
# The first peaks of a new meter come from memory that OBS has not initialised.
_WARM_UP_REPORTS = 3
_REPORT_EVERY_S = 0.05
_MONITOR_PREFIX = "OBS_MONITORING_TYPE_"
_SILENT_FAMILIES = frozenset({SCENE, GROUP, COLOR, IMAGE, GDI_TEXT, FREETYPE_TEXT})
# Our field -> the end of OBS's Get and Set requests, and their field.
_PROPERTIES = {
    "muted": ("InputMute", "inputMuted"),
    "volume_mul": ("InputVolume", "inputVolumeMul"),
    "balance": ("InputAudioBalance", "inputAudioBalance"),
    "sync_offset_ms": ("InputAudioSyncOffset", "inputAudioSyncOffset"),
    "monitor": ("InputAudioMonitorType", "monitorType"),
    "tracks": ("InputAudioTracks", "inputAudioTracks"),
}


def audio_reads(ref: Ref) -> list[Request]:
    """Before 31.1, OBS tells whether an input has audio only by declining these."""
    if family(ref.kind) in _SILENT_FAMILIES:
        return []
    return [Request(f"Get{suffix}", {"inputName": ref.name}) for suffix, _ in _PROPERTIES.values()]


def audio_from(responses: Sequence[Response]) -> Audio | None:
    if not responses or not all(response.ok for response in responses):
        return None
    values = {
        name: response.data[field]
        for (name, (_, field)), response in zip(_PROPERTIES.items(), responses, strict=True)
    }
    values["monitor"] = Monitor[values["monitor"].removeprefix(_MONITOR_PREFIX)]
    return Audio(**values)


def audio_writes(name: str, before: Audio | None, after: Audio) -> Iterator[Request]:
    # Muting comes first and unmuting last, so that nothing is heard at a passing level.
    names = list(_PROPERTIES) if after.muted else list(reversed(_PROPERTIES))
    for ours in names:
        value = getattr(after, ours)
        if value != getattr(before or Audio(), ours):
            suffix, field = _PROPERTIES[ours]
            value = _MONITOR_PREFIX + value.name if isinstance(value, Monitor) else value
            yield Request(f"Set{suffix}", {"inputName": name, field: value})


class ObsMixer:
    def __init__(self, obs: Connection) -> None:
        self._obs = obs

    async def channels(self, inputs: Sequence[Ref]) -> list[Audio | None]:
        return [audio_from(part) for part in await self._obs.batches(map(audio_reads, inputs))]

    async def listen(self, seconds: float) -> dict[str, list[Reading]]:
        readings: dict[str, list[Reading]] = defaultdict(list)
        reports: Counter[str] = Counter()

        def collect(_event: str, data: Json) -> None:
            for meter in data.get("inputs", ()):
                name, channels = meter["inputName"], meter["inputLevelsMul"]
                reports[name] += bool(channels)
                trusted = channels if channels and reports[name] > _WARM_UP_REPORTS else [(0, 0, 0)]
                readings[name].append(Reading(*map(max, zip(*trusted, strict=True))))

        async with self._obs.listening(_METER_EVENTS, collect) as session:
            await asyncio.sleep(seconds + _WARM_UP_REPORTS * _REPORT_EVERY_S)
            if not session.alive:
                raise ObsUnreachable("The connection to OBS dropped while measuring.")
        await self._obs.call("GetVersion")  # A frozen OBS sends no levels; that is not silence.
        return dict(readings)
