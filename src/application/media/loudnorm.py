"""Levelling sound to a loudness target. What counts is the loudness of the encoded file."""

import math
from collections.abc import Callable
from functools import partial
from typing import Annotated

from scenewright.application.declaration import Param, declared
from scenewright.application.media.action import AudioChoices, Transforms, media_action
from scenewright.application.media.outcome import Outcome
from scenewright.application.media.work import Stage, Staged, Work, together
from scenewright.domain.editing import loudness
from scenewright.domain.editing.encoding import (
    NO_VIDEO,
    Selection,
    audio_encoding,
    filtering,
    is_lossless,
    select,
    video_copying,
)
from scenewright.domain.editing.loudness import Goal, Loudness, MeterLog, Setting
from scenewright.domain.editing.media import Media, Stream
from scenewright.domain.errors import InvalidArgument, MediaFailure, quoted

_MOST_ENCODES = 8


@declared
class Loudnorm(AudioChoices, Transforms):
    """Level every track to target_i LUFS, under target_tp dBTP."""

    target_i: Annotated[float, Param("Loudness, LUFS.", ge=-69, le=-5, obvious=True)] = -16
    target_tp: Annotated[float, Param("True-peak ceiling, dBTP.", ge=-9, le=0, obvious=True)] = -1.5
    target_lra: Annotated[
        float, Param("A wider loudness range, in LU, is reported.", ge=1, le=50, obvious=True)
    ] = 11

    def check(self) -> None:
        if self.audio_codec == "copy":
            raise InvalidArgument("audio_codec: levelled sound cannot be a copy.")


@declared
class Reading:
    lufs: float
    true_peak_db: float | None
    """Null for digital silence."""
    range_lu: float


@declared
class LevelledTrack:
    track: int
    before: Reading
    after: Reading
    gain_db: float
    limited: bool


@declared
class Levelled(Outcome):
    measured: dict[str, float]
    target: dict[str, float]
    before: Reading
    after: Reading
    gain_db: float
    limited: bool
    tracks: list[LevelledTrack] | None = None
    """When there are several. The fields above describe the first that is not silent."""


def reading_of(measured: Loudness) -> Reading:
    peak = measured.true_peak_db if math.isfinite(measured.true_peak_db) else None
    return Reading(lufs=measured.lufs, true_peak_db=peak, range_lu=measured.range_lu)


async def measure(
    work: Work, media: Media, tracks: list[Stream], stage: Stage | None = None, prepare: str = ""
) -> list[Loudness]:
    """`prepare` is filters, ending in a comma, for the sound to pass first."""
    loud, peaks = MeterLog(), MeterLog()

    async def listen(meter: Callable[[int], str], log: MeterLog, stage: Stage | None) -> None:
        graph = ";".join(f"[0:{t.number}]{prepare}{meter(n)}" for n, t in enumerate(tracks))
        args = [*media.input(), "-filter_complex", graph, "-vn", "-sn", "-dn", "-f", "null", "-"]
        await work.ffmpeg(args, stage, log=log.hear, aside=True)

    # The two meters take about as long as each other, and one ffmpeg would run them in turn.
    passes = [(loudness.loudness_meter, loud, None), (loudness.peak_meter, peaks, stage)]
    await together((partial(listen, *each) for each in passes), len(passes))
    return [loud.reading(number, peaks.peaks.get(number)) for number in range(len(tracks))]


@media_action("loudnorm")
async def loudnorm(op: Loudnorm, work: Work) -> Levelled:
    media = await work.source(op.input)
    staged = await work.stage(op.output, op.overwrite)
    media.require_audio()
    if not staged.container.audio:
        raise InvalidArgument(f"output: the format of {quoted(op.output)} holds no sound.")
    kept = select(media, staged.container)
    seconds = media.length_of(kept.timed)
    resampled = f"aresample={loudness.SAMPLE_RATE},"
    before = await measure(work, media, kept.audio, Stage(seconds, 0, 0.25), resampled)
    audible = [place for place, reading in enumerate(before) if not reading.silent]
    if not audible:
        raise MediaFailure(
            f"{quoted(media.path)} is silent, or shorter than 0.4 s: it has no loudness to adjust."
        )
    goal = Goal(op.target_i, op.target_tp)
    settings = [Setting(0.0) if b.silent else loudness.first_setting(b, goal) for b in before]
    tries: list[list[tuple[Setting, Loudness]]] = [[] for _ in before]
    for attempt in range(_MOST_ENCODES):
        written, after = await _encode(op, work, media, staged, kept, settings, before, attempt)
        missed = [n for n in audible if not loudness.meets(after[n], goal)]
        if not missed:
            break
        for place in missed:
            tries[place].append((settings[place], after[place]))
            settings[place] = loudness.next_setting(tries[place], goal)
    else:
        closest = after[missed[0]]
        raise MediaFailure(
            f"Track {missed[0] + 1} cannot reach {goal.lufs} LUFS under {goal.ceiling_db} dBTP: "
            f"it ended at {closest.lufs} LUFS and {closest.true_peak_db} dBTP. "
            "Lower target_i, or raise audio_bitrate."
        )

    tracks = []
    for place, (setting, was, now) in enumerate(zip(settings, before, after, strict=True)):
        if was.silent:
            work.warn(f"Track {place + 1} is silent, and was left so.")
        elif now.range_lu > op.target_lra:
            work.warn(
                f"Track {place + 1} has a loudness range of {now.range_lu} LU, over target_lra. "
                "Its dynamics were not compressed."
            )
        tracks.append(
            LevelledTrack(
                track=place + 1,
                before=reading_of(was),
                after=reading_of(now),
                gain_db=round(setting.gain_db, 2),
                limited=setting.limit_db is not None,
            )
        )
    main, source = tracks[audible[0]], before[audible[0]]
    return Levelled(
        output=work.accept(staged, written),
        dropped=kept.dropped or None,
        measured={
            "input_i": source.lufs,
            "input_tp": source.true_peak_db,
            "input_lra": source.range_lu,
            "input_thresh": source.threshold,
            "target_offset": round(goal.lufs - main.after.lufs, 2),
        },
        target={"I": op.target_i, "TP": op.target_tp, "LRA": op.target_lra},
        before=main.before,
        after=main.after,
        gain_db=main.gain_db,
        limited=main.limited,
        tracks=tracks if len(tracks) > 1 else None,
    )


async def _encode(
    op: Loudnorm,
    work: Work,
    media: Media,
    staged: Staged,
    kept: Selection,
    settings: list[Setting],
    before: list[Loudness],
    attempt: int,
) -> tuple[Media, list[Loudness]]:
    """Always from the source, so that tries do not add up their losses."""
    container = staged.container
    video = video_copying(kept.video, container) if kept.video else NO_VIDEO
    work.warn(*video.warnings)
    sound = audio_encoding(kept.audio, container, op.audio_codec, op.audio_bitrate)
    # A plain gain into a lossless codec moves the peaks by just that gain. The loudness can then
    # be metered on the way, and the costly true-peak pass over the output is spared.
    transparent = all(setting.limit_db is None for setting in settings) and is_lossless(
        op.audio_codec or container.audio or ""
    )
    args = [*media.input(), *kept.maps(), *filtering("-vf", video.filters), *video.options, *sound]
    for place, setting in enumerate(settings):
        meter = [loudness.loudness_meter(place)] if transparent else []
        args += filtering(f"-filter:a:{place}", [*loudness.levelling(setting), *meter])
    args += [*kept.extra_codecs(container), *staged.arguments]

    seconds = media.length_of(kept.timed)
    left = 0.75 * 0.25**attempt
    log = MeterLog()
    encoding = Stage(seconds, 1 - left, 1 - left * (0.05 if transparent else 0.4))
    await work.ffmpeg(args, encoding, log=log.hear if transparent else None)
    written = await work.inspect(staged.path, kept.expecting(seconds))
    if not transparent:
        checking = Stage(seconds, encoding.ends, 1 - left * 0.25)
        return written, await measure(work, written, written.audio, checking)
    return written, [
        log.reading(place, was.true_peak_db + setting.gain_db)
        for place, (was, setting) in enumerate(zip(before, settings, strict=True))
    ]
