import asyncio

import pytest
from freezegun import freeze_time
from hypothesis import given, settings
from hypothesis import strategies as st

from scenewright.application.caller import Caller
from scenewright.application.catalog import find_tool
from scenewright.domain.playback.steps import Do, Seek
from scenewright.entrypoints.calling import run_tool
from tests.tools import Tools
from tests.unit.playback.fake_obs import DURATION_MS, TICK_MS, FakeObs

seeded = settings(derandomize=True, max_examples=40, deadline=None, database=None)
files = {"fps": st.sampled_from([24, 30, 60]), "keyframes_every": st.sampled_from([1, 12, 60, 250])}
speeds = st.sampled_from([50, 100, 200])


async def call(obs, tool, **arguments):
    """Makes the call and lets what it began run out. Returns its result and the newest range."""
    tools = Tools(obs.ports)
    result = await getattr(tools, f"media_{tool}")(mediaName="Clip", **arguments)
    while obs.ports.runs.ids:
        await asyncio.sleep(0)
    obs.run_for(2 * TICK_MS)
    status = await tools.media_status(mediaName="Clip")
    return result, status["activeRange"] or status.get("lastRange")


def play_range(obs, start, length, speed):
    arguments = {"startMs": start, "endMs": start + length, "speedPercent": speed}
    return asyncio.run(call(obs, "play_range", **arguments))


@seeded
@given(st.builds(FakeObs, **files), st.integers(0, 50_000), st.integers(600, 3000), speeds)
def test_a_range_airs_its_own_frames_and_starts_late_rather_than_early(obs, start, length, speed):
    _, ended = play_range(obs, start, length, speed)

    tick_ms = max(obs.frame_ms, TICK_MS * speed / 100) + obs.frame_ms
    assert ended["state"] == "completed"
    assert start - obs.frame_ms <= obs.aired[0] * obs.frame_ms <= start + 2 * tick_ms
    assert obs.aired == sorted(obs.aired)
    assert abs(obs.aired[-1] * obs.frame_ms - (start + length - obs.frame_ms)) <= tick_ms
    assert start - tick_ms <= min(obs.heard_ms) <= max(obs.heard_ms) <= start + length + tick_ms
    assert (obs.state, obs.hidden, obs.silenced) == ("paused", False, False)


troubled = st.builds(
    FakeObs,
    **files,
    seed=st.integers(0, 1000),
    late_ms=st.integers(0, 40),
    stale_ms=st.integers(0, 200),
    repeats=st.sampled_from([0, 0.1, 0.3]),
)


@seeded
@given(troubled, st.integers(0, 50_000), st.integers(1500, 3000), speeds)
def test_late_stale_and_repeated_reports_never_air_an_early_frame(obs, start, length, speed):
    _, ended = play_range(obs, start, length, speed)

    assert ended["state"] == "completed"
    assert min(obs.aired) * obs.frame_ms >= start - 2 * obs.frame_ms
    assert abs(max(obs.aired) * obs.frame_ms - start - length) <= 3 * speed
    assert (obs.state, obs.hidden, obs.silenced) == ("paused", False, False)


@seeded
@given(troubled, st.integers(0, 12_000), st.sampled_from([Do.STOP, Do.RESTART, Seek(40_000)]))
def test_whatever_an_operator_does_the_range_ends_unveiled(obs, after_ms, command):
    obs.events = [(obs.now_ms + after_ms, lambda: obs.obey(command))]

    async def attempt():
        await Tools(obs.ports).outcome(
            "media_play_range", mediaName="Clip", startMs=15_000, endMs=19_000
        )
        return await call(obs, "status")

    _, ended = asyncio.run(attempt())

    assert ended["state"] in ("completed", "interrupted", "failed")
    assert (ended["state"] == "completed") is (ended["lastError"] is None)
    assert not obs.hidden and not obs.silenced


async def test_a_speed_change_keeps_state_and_position_fifty_times():
    obs = FakeObs(on_program=False, late_ms=3, stale_ms=60)
    await call(obs, "seek", milliseconds=12_000)

    for speed in [50, 100] * 25:
        before = obs.frame
        changed, _ = await call(obs, "speed_set", speedPercent=speed)
        assert (obs.state, obs.settings["speed_percent"]) == ("paused", speed)
        assert abs(obs.frame - before) <= 1
        assert changed["positionMs"] == round(obs.frame * obs.frame_ms)


@pytest.mark.parametrize("frames", [1, 2, 3, 4])
async def test_a_range_of_a_few_frames_does_not_run_on(frames):
    obs = FakeObs()

    await call(obs, "play_range", startMs=3000, endMs=3000 + frames * TICK_MS)

    assert obs.aired[0] == 90
    assert 89 + frames <= obs.aired[-1] <= 90 + frames


async def test_the_watcher_sleeps_through_a_long_range():
    short, long = FakeObs(), FakeObs()

    await call(short, "play_range", startMs=0, endMs=1000)
    await call(long, "play_range", startMs=0, endMs=51_000, pollIntervalMs=25)

    assert long.round_trips - short.round_trips <= 50 * 4 + 2


async def test_a_range_is_stamped_with_the_time_of_day():
    with freeze_time("2030-05-06 07:08:09.5", real_asyncio=True):
        begun, _ = await call(FakeObs(), "play_range", startMs=0, endMs=500)

    assert begun["startedAt"] == "2030-05-06T07:08:09.500Z"


async def test_taking_a_cue_starts_within_two_ticks():
    obs = FakeObs()
    await call(obs, "play_range", startMs=12_000, endMs=13_000, cue=True)
    obs.aired.clear()

    await call(obs, "control", action="play")

    assert obs.aired.index(361) <= 3
    assert (obs.aired[0], obs.aired[-1]) == (360, 389)


async def test_a_looping_source_does_not_wrap():
    obs = FakeObs()
    obs.settings["looping"] = True

    _, ended = await call(obs, "play_range", startMs=59_000, endMs=2 * DURATION_MS)

    assert (ended["state"], obs.state) == ("completed", "paused")
    assert min(obs.aired) == 1770 and max(obs.aired) >= 1797


async def test_a_range_that_is_over_when_the_link_returns_is_never_shown():
    obs = FakeObs()
    obs.events = [(obs.now_ms + 3000, lambda: setattr(obs, "down_until_ms", obs.now_ms + 9000))]

    _, ended = await call(obs, "play_range", startMs=15_000, endMs=16_000)

    assert ended["lastError"] == "It passed its end before it could be shown."
    assert (obs.aired, obs.heard_ms, obs.state, obs.hidden) == ([], [], "stopped", False)


async def test_a_pre_roll_of_minutes_is_refused():
    obs = FakeObs()

    error = await Tools(obs.ports).error(
        "media_play", mediaName="Clip", startMs=8000, speedPercent=1
    )

    assert "exact: false" in error
    assert not obs.hidden


async def test_a_caller_that_waits_sees_progress_and_the_end(monkeypatch):
    monkeypatch.setattr("scenewright.application.obs.playback.desk._PROGRESS_S", 0)
    reports = []

    async def progress(done, total, doing):
        reports.append((done / total, doing))

    arguments = {"mediaName": "Clip", "startMs": 3000, "endMs": 6000}
    caller = Caller(progress, waits=True)
    outcome = await run_tool(find_tool("media_play_range"), arguments, FakeObs().ports, caller)

    assert outcome.reply.data["state"] == "completed"
    assert reports[0] < (0.2, "") and reports[-1] > (0.9, "")
    assert list(dict.fromkeys(doing for _, doing in reports)) == ["pre-rolling", "playing"]


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("play_range", {"startMs": 5, "endMs": 5}, "endMs must be after startMs"),
        ("play", {"cue": True}, "A cue needs startMs"),
        ("seek", {"milliseconds": -1}, "must be at least 0"),
        ("play", {"startMs": 1e30}, "startMs"),
    ],
)
async def test_bad_arguments_touch_nothing(tool, arguments, cause):
    obs = FakeObs()

    assert cause in await Tools(obs.ports).error(f"media_{tool}", mediaName="Clip", **arguments)
    assert obs.round_trips == 0
