"""One media source, "Clip", as the tests drive and judge it."""

import asyncio
import time

from tests.integration.obs.playback.air import FRAME_MS

NAME = "Clip"
TOLERANCE = 4
"""In frames of the program, because the machine may be busy. The benchmark is stricter."""


class Player:
    """`await player.seek(...)` calls `media_seek` on the source."""

    def __init__(self, tools, obs, clips):
        self.tools, self.obs, self._clips = tools, obs, clips

    def __getattr__(self, tool):
        return lambda **arguments: getattr(self.tools, f"media_{tool}")(mediaName=NAME, **arguments)

    async def error(self, tool, **arguments):
        return await self.tools.error(f"media_{tool}", mediaName=NAME, **arguments)

    async def load(self, clip="usual.mp4", scene="Main", **options):
        if scene not in self.obs.scenes():
            self.obs("CreateScene", sceneName=scene)
        await self.add(sceneName=scene, source=self._clips(clip), **options)

    async def reaches(self, *states, name=NAME):
        """The newest range, once it is in one of `states`. Fails if it ends in another."""
        deadline = time.monotonic() + 20
        while True:
            status = await self.tools.media_status(mediaName=name)
            newest = status["activeRange"] or status.get("lastRange")
            if newest and newest["state"] in states:
                return newest
            assert not newest or status["activeRange"], newest
            assert time.monotonic() < deadline, newest
            await asyncio.sleep(0.03)

    def by_hand(self, action):
        word = f"OBS_WEBSOCKET_MEDIA_INPUT_ACTION_{action.upper()}"
        self.obs("TriggerMediaInputAction", inputName=NAME, mediaAction=word)

    @property
    def state(self):
        state = self.obs("GetMediaInputStatus", inputName=NAME)["mediaState"]
        return state.removeprefix("OBS_MEDIA_STATE_").lower().replace("ended", "stopped")

    @property
    def cursor(self):
        return self.obs("GetMediaInputStatus", inputName=NAME)["mediaCursor"]

    @property
    def filters(self):
        listed = self.obs("GetSourceFilterList", sourceName=NAME)["filters"]
        return [each["filterName"] for each in listed]


def assert_covers(times_ms, start_ms, end_ms, speed=100, step_ms=FRAME_MS):
    """Nothing came from outside the span, and it was played from one end to the other."""
    slack_ms = TOLERANCE * FRAME_MS * max(1, speed / 100) + max(0, step_ms - FRAME_MS)
    assert times_ms, "nothing went on air"
    assert abs(min(times_ms) - start_ms) <= slack_ms, times_ms
    assert end_ms is None or abs(max(times_ms) - end_ms) <= slack_ms, times_ms


def assert_aired(aired, start_ms, end_ms, speed=100, fps=30, sound=True):
    """For a source that was blank before."""
    frame_ms = 1000 / fps
    last_ms = end_ms and end_ms - frame_ms
    assert_covers([frame * frame_ms for frame in aired.frames], start_ms, last_ms, speed, frame_ms)
    if sound:
        assert_covers(aired.sound_ms, start_ms, end_ms, speed, frame_ms)
