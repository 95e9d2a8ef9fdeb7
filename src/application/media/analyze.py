"""Listening to and scanning a file, for those who can do neither."""

from functools import partial
from typing import Annotated, Any, Literal, get_args

from scenewright.application.declaration import Param, declared
from scenewright.application.media.action import Ranged, Reads, Timed, Track, media_action
from scenewright.application.media.index import around, each_packet, entry_point
from scenewright.application.media.loudnorm import Reading, reading_of
from scenewright.application.media.outcome import Outcome
from scenewright.application.media.work import Stage, Work, together
from scenewright.application.operation import Access
from scenewright.domain.editing.findings import MOST_LISTED, DetectorLog, Listing, silence_detector
from scenewright.domain.editing.loudness import MeterLog, loudness_meter, peak_meter
from scenewright.domain.editing.media import Media, Span, length_within
from scenewright.domain.editing.packets import Packet, PacketIndex
from scenewright.domain.errors import MediaFailure, quoted
from scenewright.domain.safety.ffmpeg.inputs import opening
from scenewright.domain.timecode import decimal

Finding = Literal["loudness", "silences", "scenes", "black", "keyframes"]

_OF_SOUND = {"loudness", "silences"}
_SCAN_WIDTH = 320


@declared
class Analyze(Track, Ranged, Timed, Reads):
    """Find loudness, silences (and the sounds between), scene cuts, black, keyframes."""

    find: Annotated[tuple[Finding, ...] | None, Param("Default: all.", min_items=1)] = None
    silence_db: Annotated[
        float, Param("Quieter than this is silence.", ge=-120, le=0, obvious=True)
    ] = -40
    min_duration: Annotated[float, Param("Of a silence or black stretch.", gt=0, le=3600)] = 0.5
    scene_threshold: Annotated[
        float, Param("Lower finds more cuts.", gt=0, le=100, obvious=True)
    ] = 10

    def files(self) -> tuple[list[str], list[str]]:
        return [self.input], []


@declared
class Analysis(Outcome):
    duration: float | None
    loudness: Reading | None = None
    silences: list[list[float]] | None = None
    sounds: list[list[float]] | None = None
    """The stretches between the silences, as trim's ranges takes them."""
    scenes: list[float] | None = None
    black: list[list[float]] | None = None
    keyframes: list[float] | None = None
    totals: dict[str, int] | None = None
    """The full count of each list that was cut short."""


@media_action("analyze", Access.READ)
async def analyze(op: Analyze, work: Work) -> Analysis:
    media = await work.source(op.input)
    span = op.span()
    media.require_within(span.start)
    wanted = set(op.find or ()) or {
        name for name in get_args(Finding) if (media.audio if name in _OF_SOUND else media.video)
    }
    if not wanted:
        raise MediaFailure(f"{quoted(media.path)} has neither video nor audio.")
    meters, found, keyframes = MeterLog(), DetectorLog(span.start), Listing[float]()
    steps = []
    if wanted - {"keyframes"}:
        steps.append(partial(_scan, op, work, media, wanted, meters, found))
    if "keyframes" in wanted:
        steps.append(partial(_list_keyframes, work, media, span, keyframes))
    await together(steps, len(steps))

    everything: dict[str, Listing[Any]] = {
        "silences": found.silences,
        "sounds": found.sounds,
        "scenes": found.scenes,
        "black": found.black,
        "keyframes": keyframes,
    }
    lists = {
        name: listing
        for name, listing in everything.items()
        if ("silences" if name == "sounds" else name) in wanted
    }
    totals = {name: each.count for name, each in lists.items() if each.count > MOST_LISTED}
    if totals:
        work.warn(f"Lists stop at {MOST_LISTED} entries. Pass start to see what follows.")
    if wanted & _OF_SOUND and len(media.audio) > 1 and op.track is None:
        work.warn(f"This is track 1 of {len(media.audio)}. Pass track for another.")
    items: dict[str, Any] = {name: listing.items for name, listing in lists.items()}
    return Analysis(
        duration=media.duration,
        loudness=reading_of(meters.reading(0, meters.peaks.get(0)))
        if "loudness" in wanted
        else None,
        totals=totals or None,
        **items,
    )


async def _scan(
    op: Analyze, work: Work, media: Media, wanted: set[Any], meters: MeterLog, found: DetectorLog
) -> None:
    """Decodes the file once, for all the detectors."""
    span = op.span()
    detectors = {
        "silences": silence_detector(op.silence_db, op.min_duration),
        "loudness": f"{loudness_meter(0)},{peak_meter(0)}",
        "black": f"blackdetect=d={decimal(op.min_duration)}",
        "scenes": f"scdet=t={decimal(op.scene_threshold)}",
    }
    sound = [text for name, text in detectors.items() if name in wanted & _OF_SOUND]
    picture = [text for name, text in detectors.items() if name in wanted - _OF_SOUND]
    entry = await entry_point(work, media, span.start) if picture else span.start
    part = "start=0" + ("" if span.end is None else f":end={decimal(span.end - span.start)}")
    chains, streams = [], []
    if sound:
        streams.append(media.require_audio(op.track or 1)[0])
        chains.append(f"[0:{streams[0].number}]atrim={part},{','.join(sound)}")
    if picture:
        streams.append(media.require_video())
        small = f"scale='min({_SCAN_WIDTH},iw)':-2:flags=fast_bilinear"
        chains.append(f"[0:{streams[-1].number}]trim={part},{small},{','.join(picture)}")

    def hear(line: str) -> None:
        meters.hear(line)
        found.hear(line)

    stated = length_within(span, media.length_of(streams))
    nothing_else = ["-sn", "-dn", *([] if picture else ["-vn"]), *([] if sound else ["-an"])]
    args = [
        *media.input_from(span.start, entry),
        "-filter_complex",
        ";".join(chains),
        *nothing_else,
    ]
    finished = await work.ffmpeg([*args, "-f", "null", "-"], Stage(stated), log=hear, aside=True)
    work.note_damage(finished)
    if "silences" in wanted:
        found.close(streams[0].sample_rate)


async def _list_keyframes(work: Work, media: Media, span: Span, found: Listing[float]) -> None:
    clock = PacketIndex(media, media.require_video(), [])
    first, end = clock.ticks(span.start), span.end and clock.ticks(span.end)

    def take(packet: Packet) -> None:
        if packet.key and packet.shown and packet.pts >= first and (not end or packet.pts < end):
            found.add(round(clock.seconds(packet.pts), 3))

    await each_packet(work, opening(media.path, media.demuxer), around(span, media.origin), take)
