"""Runs the playback machine against OBS, and keeps its record there."""

import asyncio
from contextlib import suppress
from uuid import uuid4

from scenewright.application.ports import Ports
from scenewright.application.ports.playback import Answer, Notes, Status
from scenewright.domain.errors import (
    Conflict,
    NotFound,
    ObsUnreachable,
    ScenewrightError,
)
from scenewright.domain.playback.deck import Interrupted, Steps
from scenewright.domain.playback.machine import Machine, Phase
from scenewright.domain.playback.records import Intent, RangeRecord, RangeState
from scenewright.domain.playback.steps import Do, Report, Step, Then
from scenewright.domain.scenes.directory import MEDIA_INPUTS, is_held
from scenewright.domain.scenes.model import Ref

_BEAT_S = 0.08
_BEAT_ON_TICK_S = 0.6  # Seldom, as it would run on the thread that draws.
_RECONNECT_PAUSE_S = 0.05
_LONGEST_GAP_S = 30
_HANDOVER_TICKS = 6
_CALLED_OFF = "Its call was cancelled, or its process was closed."
REPLACED = "Another playback command took the source over."


class _TakenOver(Conflict):
    pass


class _CalledOff(Conflict):
    pass


_STATE_AFTER: dict[type, RangeState] = {
    _CalledOff: RangeState.CANCELLED,
    Interrupted: RangeState.INTERRUPTED,
    NotFound: RangeState.INTERRUPTED,
}


class Run:
    def __init__(
        self, media: Ref, machine: Machine, intent: Intent, ports: Ports, record: RangeRecord | None
    ) -> None:
        self.id = uuid4().hex
        self.media, self.machine = media, machine
        self.record = record and record._replace(run=self.id)
        self.error: Exception | None = None
        self.under_way = asyncio.Event()
        """Set once the source is past its seek, or the run is over."""
        self._intent, self._ports = intent, ports
        self._written: RangeRecord | None = None
        self._beat_at_s = 0.0
        self._called_off = asyncio.Event()
        self._relieved = self._leaving = False

    @property
    def status(self) -> Status:
        report = self.machine.deck.report
        return Status(report.state, report.duration_ms, report.cursor_ms)

    def start(self, replaced: RangeRecord | None, *, contested: bool) -> None:
        """`contested` says that another process has a run on the source."""
        self.task = asyncio.create_task(self._run(replaced, contested))
        self._ports.runs.add(self)

    async def call_off(self, *, relieved: bool = False) -> None:
        self._relieved |= relieved
        self._called_off.set()
        await asyncio.wait([self.task])

    async def _run(self, replaced: RangeRecord | None, contested: bool) -> None:
        try:
            await self._claim(replaced, contested)
            await self._drive(self.machine.run())
            holds = self.machine.goal.then is Then.HOLD
            await self._release(RangeState.CUED if holds else RangeState.COMPLETED)
        except Exception as error:
            self.error = error
            self._leaving = True
            if isinstance(error, ObsUnreachable):
                self.under_way.set()  # The caller need not sit through a second timeout.
            with suppress(ScenewrightError):
                await self._tidy(error)
        finally:
            self.under_way.set()

    async def _claim(self, replaced: RangeRecord | None, contested: bool) -> None:
        self._update_record()
        notes = Notes(self.id, self.record or replaced, beat=True)
        self._written = self.record
        await self._perform(Step(), notes)
        if contested:
            # The other run finishes the step that it has begun, and then sees the claim.
            await self._ports.clock.sleep(_HANDOVER_TICKS * self.machine.deck.tick_s)
            answer = await self._perform(Step(), notes)
            self.machine.deck.report = self._report(answer)

    async def _release(self, state: RangeState, why: str | None = None) -> None:
        self._update_record()
        self.record = self.record and self.record.ended(state, why)
        await self._perform(Step(), Notes("", self.record))

    async def _tidy(self, error: Exception) -> None:
        if isinstance(error, _TakenOver) or self._relieved:
            return
        await self._exchange(Step())  # It may have been taken over meanwhile.
        state = _STATE_AFTER.get(type(error), RangeState.FAILED)
        if self.machine.deck.veiled or not isinstance(error, Interrupted):
            await self._drive(self.machine.abandon())
        await self._release(state, str(error))

    async def _drive(self, steps: Steps[None]) -> None:
        with suppress(StopIteration):
            step = next(steps)
            while True:
                self._update_record()
                await self._wait_until(step.not_before_s)
                step = steps.send(await self._exchange(step))

    def _update_record(self) -> None:
        machine, deck = self.machine, self.machine.deck
        if self.record:
            playing = machine.phase is Phase.PLAYING
            self.record = self.record._replace(
                state=RangeState.PLAYING if playing else self.record.state,
                actual_start_ms=machine.start_ms,
                blank_ms=machine.blank_ms,
                last_cursor_ms=deck.report.cursor_ms,
                last_state=deck.report.state,
                duration_ms=deck.report.duration_ms or self.record.duration_ms,
                has_picture=deck.file.has_picture,
                frame_ms=deck.file.frame_ms,
                origin_ms=deck.file.origin_ms,
                cue_seek_ms=machine.cue_seek_ms,
            )

    async def _wait_until(self, time_s: float) -> None:
        clock = self._ports.clock
        if self._has_news and time_s > clock.monotonic():
            await self._exchange(Step())
        if (seconds := time_s - clock.monotonic()) > 0:
            sleep = asyncio.create_task(clock.sleep(seconds))
            wake = sleep if self._leaving else asyncio.create_task(self._called_off.wait())
            try:
                await asyncio.wait([sleep, wake], return_when=asyncio.FIRST_COMPLETED)
            finally:
                sleep.cancel()
                wake.cancel()
        if self._called_off.is_set() and not self._leaving:
            raise _CalledOff(REPLACED if self._relieved else _CALLED_OFF)

    @property
    def _has_news(self) -> bool:
        """The record is written before the caller hears, so that what they read next agrees."""
        waiting = not (self.under_way.is_set() or self._leaving)
        return waiting and self.machine.phase is not Phase.PLACING

    async def _exchange(self, step: Step) -> Report:
        clock = self._ports.clock
        changed = self.record and self._written and self.record.state != self._written.state
        news = self._has_news
        notes = Notes(
            range=self.record if changed or news else None,
            intent=self._intent if {Do.VEIL, Do.SILENCE} & set(step.commands) else None,
            beat=clock.monotonic() - self._beat_at_s
            >= (_BEAT_ON_TICK_S if step.on_tick else _BEAT_S),
        )
        after_gap = False
        try:
            answer = await self._perform(step, notes)
            self._written = notes.range or self._written
        except ObsUnreachable:
            if not self.under_way.is_set() or self._leaving:
                raise
            answer, after_gap = await self._reconnect(), True
        if answer.claim != self.id:
            raise _TakenOver(REPLACED)
        if news:
            self.under_way.set()
        return self._report(answer)._replace(after_gap=after_gap)

    async def _reconnect(self) -> Answer:
        clock = self._ports.clock
        deadline = clock.monotonic() + _LONGEST_GAP_S
        while True:
            try:
                return await self._perform(Step(), Notes())
            except ObsUnreachable:
                if clock.monotonic() >= deadline:
                    raise
            await self._wait_until(clock.monotonic() + _RECONNECT_PAUSE_S)

    async def _perform(self, step: Step, notes: Notes) -> Answer:
        playback = self._ports.playback
        if notes.beat:
            self._beat_at_s = self._ports.clock.monotonic()
        try:
            return await playback.perform(self.media, step.commands, notes, on_tick=step.on_tick)
        except NotFound:
            self.media = await self._renamed()
            return await playback.perform(self.media, step.commands, notes, on_tick=step.on_tick)

    async def _renamed(self) -> Ref:
        directory = await self._ports.sources.directory(None, MEDIA_INPUTS)
        found = next((ref for ref in directory.refs.values() if ref == self.media), None)
        if found is None:
            raise NotFound("It was removed.")
        if is_held(found.name) and not self._leaving:
            self.media = found
            raise NotFound("It was removed.")
        return found

    def _report(self, answer: Answer) -> Report:
        return report_of(answer.status, answer.active, self._ports)


def report_of(status: Status, active: bool, ports: Ports) -> Report:
    now_s = ports.clock.monotonic()
    return Report(status.state, status.cursor_ms, status.duration_ms, now_s, active)
