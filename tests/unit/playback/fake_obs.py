"""A media source that behaves as OBS's does, on a clock that moves only when asked."""

import asyncio
import math
import random
from datetime import UTC, datetime
from types import SimpleNamespace

from scenewright.adapters.obs import veil_format
from scenewright.adapters.obs.veil import VEIL_KEY
from scenewright.application.obs.playback.runs import Runs
from scenewright.application.ports.playback import Answer, Setup, Standing, Status
from scenewright.domain.errors import ObsUnreachable
from scenewright.domain.playback.steps import Do, Seek, SetSpeed
from scenewright.domain.scenes.directory import Directory
from scenewright.domain.scenes.model import MEDIA, Ref

CLIP = Ref("id", "Clip", MEDIA)
TICK_MS = 1000 / 30
DURATION_MS = 60_000
_OPENING_MS = 40


class FakeObs:
    """The clock, the playback port and the directory, all in one.

    A request takes up to `late_ms` each way. A seek shows in the cursor after up to `stale_ms`.
    `repeats` is the share of reports that carry the cursor of the one before.
    """

    def __init__(self, *, fps=30, keyframes_every=250, on_program=True, seed=0, **faults):
        self.frame_ms, self.keyframes_every, self.on_program = (
            1000 / fps,
            keyframes_every,
            on_program,
        )
        self.late_ms, self.stale_ms, self.repeats = (
            faults.get(name, 0) for name in ("late_ms", "stale_ms", "repeats")
        )
        self.random = random.Random(seed)
        self.settings = {"restart_on_activate": False, "speed_percent": 100}
        self.private, self.hidden, self.silenced = {}, False, False
        self.state, self.frame, self.position_ms = "stopped", None, 0.0
        self.aired, self.heard_ms, self.round_trips = [], [], 0
        self.now_ms, self.down_until_ms = 1000.0, 0.0
        self.events = []
        """Pairs of a time and something to do then."""
        self._on_keyframe, self._busy_until_ms, self._last_cursor = False, 0.0, None
        self.ports = SimpleNamespace(
            clock=self,
            playback=self,
            sources=self,
            runs=Runs(),
            studio=SimpleNamespace(is_local=False),
        )

    def now(self):
        return datetime.now(UTC)

    def monotonic(self):
        return self.now_ms / 1000

    async def sleep(self, seconds):
        self.run_for(1000 * seconds)
        await asyncio.sleep(0)

    def run_for(self, milliseconds):
        end_ms = self.now_ms + milliseconds
        while (tick_ms := self._next_tick_ms()) <= end_ms + 1e-6:
            if self.on_program and not self.hidden and self.frame is not None:
                self.aired.append(self.frame)
            self._play_until(tick_ms)
        self._play_until(max(end_ms, self.now_ms))

    def _next_tick_ms(self):
        return (math.floor(self.now_ms / TICK_MS + 1e-6) + 1) * TICK_MS

    def _play_until(self, time_ms):
        if self.state == "playing":
            passed_ms = max(0.0, time_ms - max(self.now_ms, self._busy_until_ms))
            if passed_ms and not self.silenced:
                self.heard_ms.append(self.position_ms)
            self.position_ms += passed_ms * self.settings["speed_percent"] / 100
            if passed_ms:
                self.frame, self._on_keyframe = int(self.position_ms / self.frame_ms + 1e-6), False
            if self.position_ms >= DURATION_MS:
                self.obey(Do.RESTART if self.settings.get("looping") else Do.STOP)
        self.now_ms = time_ms
        while self.events and self.events[0][0] <= time_ms:
            self.events.pop(0)[1]()

    def obey(self, command):
        running, opening = self.state != "stopped", self.frame is None
        match command:
            case SetSpeed(percent):
                self.settings["speed_percent"] = percent
                self._open()
            case Do.RESTART if self.on_program:
                self._open()
            case Do.STOP:
                self.state, self.frame = "stopped", None
            case Do.PLAY | Do.PAUSE if running and not opening:
                self.state = "playing" if command is Do.PLAY else "paused"
            case Seek(to_ms) if running and not opening:
                self.frame = (
                    int(to_ms / self.frame_ms) // self.keyframes_every * self.keyframes_every
                )
                self.position_ms, self._on_keyframe = self.frame * self.frame_ms, True
                self._busy_until_ms = self.now_ms + self.random.uniform(0, self.stale_ms)
            case Do.VEIL | Do.SILENCE:
                self.silenced, self.hidden = True, self.hidden or command is Do.VEIL
            case Do.LET_SOUND:
                self.silenced = False
            case Do.LET_PICTURE:
                self.hidden = False
            case Do.UNVEIL:
                self.hidden = self.silenced = False
                self.private[VEIL_KEY] = ""
            case Do.NEXT_TICK:
                self.run_for(self._next_tick_ms() - self.now_ms)

    def _open(self):
        self.state, self.frame, self.position_ms = "playing", None, 0.0
        self._busy_until_ms = self.now_ms + _OPENING_MS

    def _status(self):
        if self.state == "stopped":
            return Status("stopped", None, None)
        busy = self.now_ms < self._busy_until_ms
        if self.frame is None:
            self._last_cursor = 0
        elif not busy and not (self.state == "playing" and self.random.random() < self.repeats):
            self._last_cursor = int((self.frame + 2 - self._on_keyframe) * self.frame_ms + 1e-6)
        return Status(self.state, DURATION_MS, self._last_cursor)

    async def _travel(self):
        await self.sleep(self.random.uniform(0.2, 0.2 + self.late_ms) / 1000)
        if self.now_ms < self.down_until_ms:
            raise ObsUnreachable("The connection to OBS dropped.")

    async def perform(self, media, commands, notes, *, on_tick=False):
        self.round_trips += 1
        await self._travel()
        if on_tick:
            self.obey(Do.NEXT_TICK)
        claim = veil_format.claim_in(self.private)
        self.private |= veil_format.stored(notes, 0)
        for command in commands:
            self.obey(command)
        answer = Answer(self._status(), self.on_program, claim)
        await self._travel()
        return answer

    async def standings(self, media):
        private = self.private
        records = veil_format.range_in(private), veil_format.claim_in(private)
        return [Standing(self._status(), *records, veil_format.intent_in(private))]

    async def setup(self, media):
        return Setup(dict(self.settings), self.on_program, self.on_program, TICK_MS)

    async def directory(self, about=None, sort=None):
        return Directory({CLIP.name: CLIP}, None, None)
