"""What every playback command does: read the source, take it over, and run the machine."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from scenewright.application.caller import CALLER
from scenewright.application.finishing import uninterrupted
from scenewright.application.obs.choices import OfMedia, pick
from scenewright.application.obs.lookup import find
from scenewright.application.obs.media import MEDIA_SOURCES
from scenewright.application.obs.playback.driver import REPLACED, Run, report_of
from scenewright.application.obs.playback.ranges import newest_range
from scenewright.application.ports import Ports
from scenewright.application.ports.playback import Notes, Setup, Standing
from scenewright.domain.errors import Conflict, NotFound, ScenewrightError, quoted
from scenewright.domain.playback.deck import Deck
from scenewright.domain.playback.machine import Machine, Phase
from scenewright.domain.playback.placing import CANNOT_SEEK_SOUND, require_within
from scenewright.domain.playback.records import Intent, RangeRecord, RangeState
from scenewright.domain.playback.steps import PAUSED, PLAYING, RUNNING, Clip, File, Goal, Then
from scenewright.domain.scenes.directory import refuse_held
from scenewright.domain.scenes.model import Ref

_PROGRESS_S = 0.1
_STATE_AFTER = {Then.PLAY: PLAYING, Then.HOLD: PAUSED, Then.STOP: "stopped"}
_KEEP_ITS_PLACE = 'Turn that off: input_settings_set with settings {"restart_on_activate": false}.'


async def standing_of(media: Ref, ports: Ports) -> Standing:
    [standing] = await ports.playback.standings([media])
    if standing is None:
        raise NotFound(f"{quoted(media.name)} has just been removed or renamed.")
    return standing


class Desk:
    """One source, for the length of one command."""

    def __init__(
        self, media: Ref, setup: Setup, standing: Standing, round_trip_s: float, ports: Ports
    ) -> None:
        self.media, self.standing, self._ports = media, standing, ports
        self.range = newest_range(standing)
        self.notes: list[str] = []
        self.on_program = setup.active
        settings = setup.settings
        local = settings.get("is_local_file", True)
        speed = settings.get("speed_percent", 100)
        valid_speed = isinstance(speed, int | float) and 1 <= speed <= 200
        self._path = settings.get("local_file") if local else None
        self.clip = Clip(
            speed_percent=int(speed) if valid_speed else 100,
            looping=bool(local and settings.get("looping")),
            on_disk=bool(local),
            seekable=bool(local or settings.get("seekable")),
            rewinds=settings.get("restart_on_activate", True),
            showing=setup.showing,
            tick_ms=setup.tick_ms,
            round_trip_s=round_trip_s,
        )
        if self.range and self.range.duration_ms == standing.status.duration_ms:
            known = self.range
            self.clip = self.clip._replace(
                file=File(known.has_picture, known.frame_ms, known.origin_ms)
            )

    @property
    def state(self) -> str:
        """Behind a veil: the state that it is heading for, or stopped if nobody is taking it."""
        standing = self.standing
        if standing.veil:
            return standing.veil.state if standing.live_run else "stopped"
        return standing.status.state

    @property
    def heading_ms(self) -> float | None:
        """Where a pre-roll is taking it."""
        return self.standing.veil.start_ms if self.standing.veil and self.state in RUNNING else None

    async def position_ms(self) -> float:
        if self.heading_ms is not None:
            return self.heading_ms
        await self._read_file(self.standing.status.cursor_ms or 0)
        return Deck(self.clip, report_of(self.standing.status, True, self._ports)).position_ms

    async def begin(self, goal: Goal, record: RangeRecord | None = None) -> Run:
        """Replace whatever is playing the source. Returns once the new run is under way."""
        self._refuse_the_impossible(goal, cue=record is not None and goal.then is Then.HOLD)
        if goal.start_ms is None and self.standing.veil and goal.then is not Then.STOP:
            goal = goal._replace(start_ms=self.heading_ms or 0.0, exact=True)
        await self._prepare_to_seek(goal)
        # Between the old run and the new one, nobody would lift a veil.
        run = await uninterrupted(self._take_over(goal, record))
        async with _calling_off(run):
            await run.under_way.wait()
        _raise_failure(run)
        return run

    async def _take_over(self, goal: Goal, record: RangeRecord | None) -> Run:
        ports = self._ports
        contested = self.standing.live_run not in (None, *ports.runs.ids)
        await ports.runs.relieve(self.media.id)
        was_veiled, standing = self.standing.veil, await standing_of(self.media, ports)
        report = report_of(standing.status, self.on_program, ports)
        clip = self.clip._replace(veiled=bool(standing.veil or (was_veiled and contested)))
        machine = Machine(goal, clip, report)
        start_ms = machine.deck.position_ms if goal.start_ms is None else goal.start_ms
        run = Run(self.media, machine, Intent(start_ms, _STATE_AFTER[goal.then]), ports, record)
        replaced = self.range
        if replaced and replaced.active:
            replaced = self.range = replaced.ended(RangeState.CANCELLED, REPLACED)
        run.start(replaced, contested=contested)
        return run

    def require_positions(self) -> None:
        if not self.clip.seekable:
            raise Conflict(
                f"{quoted(self.media.name)} is a live stream, so it has no positions or speeds. "
                'If its server can seek, use input_settings_set with settings {"seekable": true}.'
            )

    async def forget_cue(self) -> None:
        await self._ports.playback.perform(self.media, (), Notes(range=self.range))

    def _refuse_the_impossible(self, goal: Goal, *, cue: bool) -> None:
        clip, name = self.clip, quoted(self.media.name)
        seeks = bool(goal.start_ms) or goal.end_ms is not None or cue
        if seeks or goal.speed_percent not in (None, clip.speed_percent):
            self.require_positions()
        with _naming(self.media):
            require_within(goal.start_ms, self.standing.status.duration_ms)
        only_pauses = goal.then is Then.HOLD and goal.start_ms is None and not goal.speed_percent
        if not clip.rewinds or self.on_program or goal.then is Then.STOP or only_pauses:
            return
        if cue or not clip.showing:
            raise Conflict(
                f"{name} is off program, and OBS restarts it from 0 when it goes on. "
                + _KEEP_ITS_PLACE
            )
        self.notes.append(f"OBS restarts it from 0 when it goes on program. {_KEEP_ITS_PLACE}")

    async def _prepare_to_seek(self, goal: Goal) -> None:
        to_ms = goal.start_ms
        if to_ms is None and goal.speed_percent not in (None, self.clip.speed_percent):
            to_ms = self.standing.status.cursor_ms
        if to_ms is None or goal.cued or goal.then is Then.STOP or not (to_ms or goal.end_ms):
            return
        await self._read_file(to_ms)
        if to_ms and self.clip.file.has_cover:
            raise Conflict(f"{quoted(self.media.name)}: {CANNOT_SEEK_SOUND}")

    async def _read_file(self, around_ms: float) -> None:
        if self._path and self._ports.studio.is_local:
            from scenewright.application.obs.playback.reading import read_file

            file = await read_file(self._path, around_ms, self._ports)
            self.clip = self.clip._replace(file=file or self.clip.file)


@asynccontextmanager
async def desk_for(op: OfMedia, ports: Ports) -> AsyncIterator[Desk]:
    media, _ = await find(pick(op, "media"), MEDIA_SOURCES.sort, ports)
    async with ports.runs.turn(refuse_held(media).id):
        began = ports.clock.monotonic()
        setup = await ports.playback.setup(media)
        middle = ports.clock.monotonic()
        standing = await standing_of(media, ports)
        round_trip_s = min(middle - began, ports.clock.monotonic() - middle)
        yield Desk(media, setup, standing, round_trip_s, ports)


async def finish(run: Run, ports: Ports) -> None:
    """Wait for the run to be over, and raise if it went wrong."""
    async with _calling_off(run):
        while not (await asyncio.wait([run.task], timeout=_PROGRESS_S))[0]:
            await CALLER.get().progress(*_progress(run.machine, ports.clock.monotonic()))
    _raise_failure(run)


def _progress(machine: Machine, now_s: float) -> tuple[float, float | None, str]:
    """In milliseconds of the pre-roll and the range together, so that it only ever grows."""
    head, goal, start_ms = machine.deck.head, machine.goal, machine.start_ms or 0.0
    pre_roll_ms = head.media_ms(machine.blank_ms / 1000)
    length_ms = 0.0
    if goal.then is Then.PLAY and goal.end_ms is not None:
        length_ms = min(goal.end_ms, machine.deck.report.duration_ms or goal.end_ms) - start_ms
    position_ms = head.position_ms + (head.media_ms(now_s - head.at_s) if head.moving else 0.0)
    total_ms = pre_roll_ms + length_ms
    doing = "playing" if machine.phase is Phase.PLAYING else "pre-rolling"
    return min(max(0.0, position_ms - start_ms + pre_roll_ms), total_ms), total_ms, doing


@asynccontextmanager
async def _calling_off(run: Run) -> AsyncIterator[None]:
    try:
        yield
    except asyncio.CancelledError:
        await uninterrupted(run.call_off())
        raise


def _raise_failure(run: Run) -> None:
    if run.error:
        with _naming(run.media):
            raise run.error


@contextmanager
def _naming(media: Ref) -> Iterator[None]:
    try:
        yield
    except ScenewrightError as error:
        raise type(error)(f"{quoted(media.name)}: {error}") from None
