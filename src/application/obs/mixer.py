"""The audio mixer."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

import attrs

from scenewright.application.declaration import Param, declared, names_in
from scenewright.application.obs.choices import OfInput, given, pick, require_any
from scenewright.application.obs.editing import change_source
from scenewright.application.obs.lookup import find, read
from scenewright.application.obs.shapes import InputEcho, Level, echo, level
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.errors import Conflict, InvalidArgument, quoted
from scenewright.domain.levels import LOUDEST_FADER_DB
from scenewright.domain.scenes.directory import INPUTS
from scenewright.domain.scenes.model import Audio, Monitor, Ref, Source, multiplier


def audio_of(source: Source) -> Audio:
    if source.audio is None:
        raise Conflict(f"{quoted(source.name)} has no audio. audio_mixer_list shows what has.")
    return source.audio


@declared
class Volume:
    muted: Annotated[bool | None, Param("Silence it.", obvious=True)] = None
    volume_db: Annotated[
        float | None,
        Param("0 leaves the level as it is.", ge=-100, le=LOUDEST_FADER_DB, obvious=True),
    ] = None
    volume_mul: Annotated[float | None, Param("Instead of volumeDb.", ge=0, le=20)] = None

    def check(self) -> None:
        if len(given(self, "volume_db", "volume_mul")) > 1:
            raise InvalidArgument("Give volumeDb or volumeMul, not both.")

    def mixed(self, audio: Audio) -> Audio:
        values: dict[str, Any] = given(self, "muted", "volume_mul")
        if self.volume_db is not None:
            values["volume_mul"] = multiplier(self.volume_db)
        return attrs.evolve(audio, **values)


@declared
class Mixing(Volume):
    balance: Annotated[float | None, Param("0 left, 0.5 centre, 1 right.", ge=0, le=1)] = None
    sync_offset_ms: Annotated[
        int | None, Param("Delay of the sound.", ge=-950, le=20_000, obvious=True)
    ] = None
    monitor_type: Annotated[Monitor | None, Param("Where it is heard.", obvious=True)] = None
    tracks: Annotated[
        dict[Literal["1", "2", "3", "4", "5", "6"], bool] | None,
        Param('Such as {"2": false}; other tracks stay.'),
    ] = None

    def check(self) -> None:
        if self.tracks == {}:
            raise InvalidArgument("tracks must name at least one track.")

    def mixed(self, audio: Audio) -> Audio:
        values: dict[str, Any] = given(self, "balance", "sync_offset_ms")
        values["monitor"] = self.monitor_type or audio.monitor
        values["tracks"] = {**audio.tracks, **(self.tracks or {})}
        return attrs.evolve(super().mixed(audio), **values)


@declared
class InputLevel(Level, InputEcho):
    pass


@declared
class Channel(Level):
    input_id: str
    input_name: str
    input_kind: str
    balance: float
    sync_offset_ms: int
    monitor_type: str
    tracks: dict[str, bool]


def _channel(ref: Ref, audio: Audio) -> Channel:
    return Channel(
        input_id=ref.id,
        input_name=ref.name,
        input_kind=ref.kind,
        **level(audio),
        balance=audio.balance,
        sync_offset_ms=audio.sync_offset_ms,
        monitor_type=f"OBS_MONITORING_TYPE_{audio.monitor.name}",
        tracks=audio.tracks,
    )


async def _look(op: OfInput, ports: Ports) -> tuple[Ref, Audio]:
    ref, _ = await find(pick(op, "input"), INPUTS, ports)
    return ref, audio_of(await read(ref, ports))


async def mix(
    tool: str, op: OfInput, change: Callable[[Audio], Audio], ports: Ports
) -> tuple[Ref, Audio]:
    def mixed(source: Source) -> Source:
        return attrs.evolve(source, audio=change(audio_of(source)))

    source, _ = await change_source(tool, pick(op, "input"), INPUTS, mixed, ports)
    return source.ref, audio_of(source)


@declared
class GetLevel(OfInput):
    """Get an input's volume and mute."""


@operation("input_audio_get", Access.READ)
async def input_audio_get(op: GetLevel, ports: Ports) -> InputLevel:
    _, audio = await _look(op, ports)
    return InputLevel(**echo("input", pick(op, "input")), **level(audio))


@declared
class SetLevel(Volume, OfInput):
    """Set an input's volume or mute."""

    def check(self) -> None:
        require_any(self, *names_in(Volume))


@operation("input_audio_set", Access.WRITE)
async def input_audio_set(op: SetLevel, ports: Ports) -> InputLevel:
    _, audio = await mix("input_audio_set", op, op.mixed, ports)
    return InputLevel(**echo("input", pick(op, "input")), **level(audio))


@declared
class ListChannels:
    """List every input that has audio, with its mixer settings."""


@declared
class ChannelList:
    inputs: list[Channel]


@operation("audio_mixer_list", Access.READ)
async def audio_mixer_list(op: ListChannels, ports: Ports) -> ChannelList:
    refs = [each.ref for each in await ports.sources.inputs()]
    channels = zip(refs, await ports.mixer.channels(refs), strict=True)
    return ChannelList(inputs=[_channel(ref, audio) for ref, audio in channels if audio])


@declared
class GetChannel(OfInput):
    """Get all of an input's mixer settings."""


@operation("audio_mixer_get", Access.READ)
async def audio_mixer_get(op: GetChannel, ports: Ports) -> Channel:
    return _channel(*await _look(op, ports))


@declared
class SetChannel(Mixing, OfInput):
    """Set an input's volume, mute, balance, delay, monitoring or tracks."""

    def check(self) -> None:
        require_any(self, *names_in(Mixing))


@operation("audio_mixer_set", Access.WRITE)
async def audio_mixer_set(op: SetChannel, ports: Ports) -> Channel:
    return _channel(*await mix("audio_mixer_set", op, op.mixed, ports))


@declared
class ToggleMute(OfInput):
    """Mute an input that is live, or unmute one that is muted."""


@operation("audio_mixer_mute_toggle", Access.WRITE)
async def audio_mixer_mute_toggle(op: ToggleMute, ports: Ports) -> Channel:
    def toggled(audio: Audio) -> Audio:
        return attrs.evolve(audio, muted=not audio.muted)

    return _channel(*await mix("audio_mixer_mute_toggle", op, toggled, ports))
