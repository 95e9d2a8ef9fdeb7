"""Measuring audio, and setting it by measurement."""

from typing import Annotated, Literal

import attrs

from scenewright.application.declaration import Param, declared
from scenewright.application.obs.choices import OfInput, pick
from scenewright.application.obs.lookup import find, read
from scenewright.application.obs.mixer import audio_of, mix
from scenewright.application.obs.shapes import Noted
from scenewright.application.obs.trials import file_of
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.errors import Conflict, quoted
from scenewright.domain.levels import CLIPPING_DB, QUIET_DB, Levels, fader_for, levels_of
from scenewright.domain.safety.settings import VIDEO_FILTER_RULES
from scenewright.domain.scenes.directory import INPUTS
from scenewright.domain.scenes.model import Source, multiplier

_Seconds = Annotated[float, Param("How long to listen.", ge=0.2, le=25, obvious=True)]
_DEFAULT_TARGETS = {"LUFS": -16.0, "dB RMS": -20.0}


@declared
class MeasureAudio(OfInput):
    """Listen to OBS's meters: RMS, peak, silence and clipping of one input or all."""

    seconds: _Seconds = 3


@declared
class Measured:
    input_id: str
    input_name: str
    active: bool
    muted: bool
    rms_db: float
    peak_db: float
    silent: bool
    clipping: bool


@declared
class Measurement:
    seconds: float
    inputs: list[Measured]


@operation("audio_measure", Access.READ)
async def audio_measure(op: MeasureAudio, ports: Ports) -> Measurement:
    if any(selector := pick(op, "input", required=False)):
        refs = [(await find(selector, INPUTS, ports))[0]]
        audio_of(await read(refs[0], ports))
    else:
        refs = [each.ref for each in await ports.sources.inputs()]
    channels = await ports.mixer.channels(refs)
    readings = await ports.mixer.listen(op.seconds)
    measured = []
    for ref, audio in zip(refs, channels, strict=True):
        levels = levels_of(readings.get(ref.name, ()))
        if audio:
            measured.append(
                Measured(
                    input_id=ref.id,
                    input_name=ref.name,
                    active=ref.name in readings,
                    muted=audio.muted,
                    rms_db=levels.rms_db,
                    peak_db=levels.peak_db,
                    silent=levels.peak_db <= QUIET_DB,
                    clipping=levels.peak_db > CLIPPING_DB,
                )
            )
    return Measurement(seconds=op.seconds, inputs=measured)


@declared
class SetAudioLevel(OfInput):
    """Set an input's fader to reach a level: a media file by its LUFS, anything else by RMS."""

    target: Annotated[float | None, Param("Default: -16 LUFS or -20 dB RMS.", ge=-70, le=0)] = None
    seconds: _Seconds = 3


@declared
class LevelSet(Noted):
    input_id: str
    input_name: str
    method: Literal["lufs", "rms"]
    target: float
    before: float
    after: float
    peak_db: float
    volume_db: float


@operation("audio_level_set", Access.WRITE)
async def audio_level_set(op: SetAudioLevel, ports: Ports) -> LevelSet:
    source = await read((await find(pick(op, "input"), INPUTS, ports))[0], ports)
    old_db = audio_of(source).volume_db
    gain_db = _plain_gain(source)
    file = file_of(source) if ports.studio.is_local and gain_db is not None else None
    unit = "LUFS" if file else "dB RMS"
    target = _DEFAULT_TARGETS[unit] if op.target is None else op.target
    if file:
        from scenewright.application.media.for_obs import loudness_of

        loudness = await loudness_of(file, ports)
        level, peak_db = loudness.lufs + (gain_db or 0), loudness.true_peak_db + (gain_db or 0)
    else:
        heard = await _listen(source, op.seconds, ports)
        level, peak_db = heard.rms_db - old_db, heard.peak_before_fader_db
    try:
        volume = multiplier(fader_for(target, level, peak_db, unit))
    except Conflict as error:
        raise Conflict(f"{quoted(source.name)} was not changed. {error}") from None
    _, audio = await mix("audio_level_set", op, lambda a: attrs.evolve(a, volume_mul=volume), ports)
    # A file's loudness follows the fader exactly; a live input may have changed meanwhile.
    after = level + audio.volume_db, peak_db + audio.volume_db
    if not file:
        after = levels_of((await ports.mixer.listen(op.seconds)).get(source.name, ()))[:2]
    return LevelSet(
        input_id=source.id,
        input_name=source.name,
        method="lufs" if file else "rms",
        target=target,
        before=round(level + old_db, 1),
        after=round(after[0], 1),
        peak_db=round(after[1], 1),
        volume_db=round(audio.volume_db, 1),
        notes=["It is muted, so it will not be heard."] if audio.muted else None,
    )


def _plain_gain(source: Source) -> float | None:
    """What the source's filters add, in dB; None if one of them may do more than that."""
    heard = [f for f in source.filters.values() if f.enabled and f.kind not in VIDEO_FILTER_RULES]
    if any(each.kind != "gain_filter" for each in heard):
        return None
    return float(sum(each.settings.get("db", 0) for each in heard))


async def _listen(source: Source, seconds: float, ports: Ports) -> Levels:
    audio = audio_of(source)
    if audio.muted or not audio.volume_mul:
        raise Conflict(f"{quoted(source.name)} is muted or faded out, so it cannot be measured.")
    readings = (await ports.mixer.listen(seconds)).get(source.name)
    if not readings:
        raise Conflict(
            f"{quoted(source.name)} is silent: OBS meters only what is playing on program."
        )
    return levels_of(readings)
