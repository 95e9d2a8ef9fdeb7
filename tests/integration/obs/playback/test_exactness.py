"""What really goes on air, read back from a recording of the program."""

import asyncio
import time
from itertools import dropwhile

import pytest

from tests.integration.obs.playback.air import frame_shown, on_air
from tests.integration.obs.playback.player import TOLERANCE, assert_aired, assert_covers
from tests.integration.obs.playback.web import serving
from tests.integration.raw_obs import wait_for


async def test_a_range_far_from_its_keyframe_airs_only_itself(player, obs):
    await player.load("sparse.mp4")

    with on_air(obs) as aired:
        begun = await player.play_range(startMs=10_000, endMs=10_600)
        ended = await player.reaches("completed")

    assert_aired(aired, 10_000, 10_600)
    assert (begun["state"], begun["actualStartMs"]) == ("pre_rolling", 10_000)
    assert 1667 <= begun["blankMs"] <= 1900
    assert ended["actualStartMs"] == pytest.approx(aired.frames[0] * 1000 / 30, abs=70)
    assert (player.state, player.filters) == ("paused", [])
    assert frame_shown(obs) == aired.frames[-1]


@pytest.mark.parametrize(("start", "speed"), [(4300, 50), (5000, 200)])
async def test_a_range_is_exact_at_other_speeds(player, obs, start, speed):
    await check_range_from_a_pause(player, obs, start, speed)


@pytest.mark.usefixtures("either_obs")
@pytest.mark.parametrize("start", [4000, 6033, 300, 0])
async def test_a_range_is_exact_on_or_near_a_keyframe(player, obs, start):
    await check_range_from_a_pause(player, obs, start, 100)


async def check_range_from_a_pause(player, obs, start, speed):
    await player.load(autoplay=True)
    await player.control(action="pause")
    await player.seek(milliseconds=8000)
    held = frame_shown(obs)
    end = start + 6 * speed

    with on_air(obs, speed) as aired:
        begun = await player.play_range(startMs=start, endMs=end, speedPercent=speed)
        await player.reaches("completed")

    aired.frames = list(dropwhile(lambda frame: frame == held, aired.frames))
    assert_aired(aired, start, end, speed)
    assert len(set(aired.frames)) >= 4
    assert (begun["blankMs"] == 0) is (start % 2000 == 0)


@pytest.mark.usefixtures("either_obs")
async def test_the_picture_keeps_up_after_a_short_pause_near_the_start(player, obs):
    await player.load()
    await player.play_range(startMs=300, endMs=600)
    await player.reaches("completed")

    await player.play_range(startMs=6033, endMs=6500)
    await player.reaches("completed")

    await asyncio.sleep(0.2)
    assert frame_shown(obs) == pytest.approx(194, abs=TOLERANCE)


@pytest.mark.parametrize(
    ("clip", "fps"),
    [("usual.mp4", 30), ("smooth.mkv", 60), ("slow.mp4", 5), ("mute.mp4", 25), ("hdr.mp4", 30)],
)
@pytest.mark.usefixtures("either_obs")
async def test_watching_obs_is_enough_for_any_frame_rate(blind_player, obs, clip, fps):
    await blind_player.load(clip)

    with on_air(obs) as aired:
        await blind_player.play_range(startMs=4600, endMs=5200)
        await blind_player.reaches("completed")

    assert_aired(aired, 4600, 5200, fps=fps, sound=clip != "mute.mp4")


@pytest.mark.parametrize(
    ("clip", "start", "reads_file"),
    [
        ("stream.ts", 4600, True),
        ("stream.ts", 4000, False),
        ("sound first.mp4", 4600, False),
        ("sound first.mp4", 4000, True),
    ],
)
@pytest.mark.usefixtures("either_obs")
async def test_files_that_seek_in_their_own_way(player, blind_player, obs, clip, start, reads_file):
    player = player if reads_file else blind_player
    await player.load(clip)

    with on_air(obs) as aired:
        await player.play_range(startMs=start, endMs=start + 500)
        await player.reaches("completed")

    assert_aired(aired, start, start + 500)


@pytest.mark.usefixtures("either_obs")
async def test_a_source_paused_at_the_end_of_its_file_can_be_moved(player, obs):
    await player.load("short.mp4", scene="Replay")
    await player.seek(milliseconds=2950)

    assert (await player.seek(milliseconds=2000))["positionMs"] == 2000
    assert frame_shown(obs, "Replay") == 60


@pytest.mark.parametrize("clip", ["sound.mp3", "sound.wav", "sound.flac"])
@pytest.mark.usefixtures("either_obs")
async def test_a_range_of_sound_alone(blind_player, obs, clip):
    await blind_player.load(clip)

    with on_air(obs) as aired:
        await blind_player.play_range(startMs=5000, endMs=5700)
        await blind_player.reaches("completed")

    assert_covers(aired.sound_ms, 5000, 5700)


async def test_a_pre_roll_is_silent_and_blank_whatever_the_mute_does(player, obs):
    await player.load("sparse.mp4")
    obs("SetInputMute", inputName="Clip", inputMuted=True)

    with on_air(obs) as aired:
        await player.play_range(startMs=7000, endMs=8000)
        obs("SetInputMute", inputName="Clip", inputMuted=False)
        await asyncio.sleep(0.3)
        info = await player.info()
        await player.control(action="stop")

    assert (aired.frames, aired.peak) == ([], 0)
    assert info["audio"]["muted"] is False
    assert obs("GetInputMute", inputName="Clip") == {"inputMuted": False}
    assert (await player.reaches("cancelled"))["lastError"]


async def test_play_starts_exactly_and_goes_on(player, obs):
    await player.load()

    with on_air(obs) as aired:
        played = await player.play(startMs=2500)
        await player.reaches("completed")

    assert_aired(aired, 2500, None)
    assert (played["actualStartMs"], player.state) == (2500, "playing")
    assert played["blankMs"] >= 500


@pytest.mark.usefixtures("either_obs")
async def test_inexact_takes_the_keyframe_at_once(player, obs):
    await player.load()

    with on_air(obs) as aired:
        begun = await player.play_range(startMs=4400, endMs=4700, exact=False, endAction="stop")
        await player.reaches("completed")

    assert (begun["actualStartMs"], begun["blankMs"]) == (4000, 0)
    assert_aired(aired, 4000, 4700, sound=False)
    assert (player.state, frame_shown(obs)) == ("stopped", None)


@pytest.mark.usefixtures("either_obs")
async def test_the_next_range_rolls_on_without_going_back_to_the_keyframe(player):
    await player.load("sparse.mp4")
    await player.play_range(startMs=1000, endMs=1300)
    await player.reaches("completed")

    assert (await player.play_range(startMs=1600, endMs=1900))["blankMs"] < 700


@pytest.mark.parametrize("start", [4500, 4000], ids=["between keyframes", "on one"])
async def test_a_cue_made_off_air_is_taken_by_another_process(player, blind_player, obs, start):
    await player.load(scene="Replay")
    await player.play_range(startMs=start, endMs=start + 600, cue=True)
    cued = await player.reaches("cued")

    with on_air(obs) as aired:
        obs.switch("Replay")
        held = frame_shown(obs, "Replay")
        taken = await blind_player.play()
        await blind_player.reaches("completed")

    assert held == aired.frames[0] == round(cued["actualStartMs"] * 30 / 1000)
    assert_aired(aired, start, start + 600)
    assert taken["range"]["rangeId"] == cued["rangeId"]
    assert None not in aired.timeline[aired.timeline.index(held) :]


async def test_a_range_is_exact_from_a_playing_source(player, obs):
    await player.load(autoplay=True)

    with on_air(obs) as aired:
        await player.play_range(startMs=8300, endMs=8800)
        await player.reaches("completed")

    aired.frames = list(dropwhile(lambda frame: frame < 90, aired.frames))
    aired.sound_ms = list(dropwhile(lambda time_ms: time_ms < 3000, aired.sound_ms))
    assert_aired(aired, 8300, 8800)


async def test_a_cue_in_the_preview_survives_the_transition(player, tools, obs):
    await player.load(scene="Replay")
    obs("SetStudioModeEnabled", studioModeEnabled=True)
    wait_for(lambda: obs("GetSceneList")["currentPreviewSceneName"])
    obs("SetCurrentPreviewScene", sceneName="Replay")
    await player.play_range(startMs=4300, endMs=4800, cue=True)
    await player.reaches("cued")

    with on_air(obs) as aired:
        await tools.scene_set_current(sceneName="Replay")
        await player.control(action="play")
        await player.reaches("completed")

    assert_aired(aired, 4300, 4800)


async def test_a_seek_is_exact_off_program_and_takes_a_keyframe_on_it(player, obs):
    await player.load(scene="Replay")

    exact = await player.seek(milliseconds=6500)
    obs.switch("Replay")
    assert exact["positionMs"] == pytest.approx(6500, abs=TOLERANCE * 34)
    assert frame_shown(obs, "Replay") == round(exact["positionMs"] * 30 / 1000)

    rough = await player.seek(milliseconds=-3500, mode="relative")
    assert (rough["positionMs"], frame_shown(obs, "Replay")) == (2000, 60)
    assert "keyframe" in rough["notes"][0]

    forced = await player.seek(milliseconds=400, mode="relative", exact=True)
    assert forced["positionMs"] == pytest.approx(2400, abs=TOLERANCE * 34)
    assert frame_shown(obs, "Replay") == round(forced["positionMs"] * 30 / 1000)
    assert (player.state, player.filters) == ("paused", [])


@pytest.mark.parametrize("scene", ["Main", "Replay"])
async def test_a_stall_in_the_pre_roll_lets_no_earlier_frame_through(player, obs, clips, scene):
    if scene != "Main":
        obs("CreateScene", sceneName=scene)
        if obs("GetVersion")["obsVersion"] < "30":
            pytest.skip("this OBS freezes when a stopped stream is reopened off program")
    with serving(clips("web.mp4"), gate_at=55_000) as web:
        await player.add(sceneName=scene, source=web.url, networkSeekable=True)
        with on_air(obs) as aired:
            await player.play_range(startMs=3500, endMs=4000, cue=scene != "Main")
            cursors = [0, 0]
            while not cursors[-1] == cursors[-2] > 500:
                await asyncio.sleep(0.2)
                cursors.append(player.cursor or 0)
            await asyncio.sleep(0.4)
            web.gate_open.set()
            if scene != "Main":
                await player.reaches("cued")
                obs.switch(scene)
                await player.play()
            await player.reaches("completed")

    assert cursors[-1] < 3000
    assert_aired(aired, 3500, 4000)


async def test_a_speed_change_keeps_the_state_and_the_position(player, obs):
    await player.load(scene="Replay")
    stopped = await player.speed_set(speedPercent=150)
    assert (stopped["positionMs"], player.state) == (None, "stopped")

    position = (await player.seek(milliseconds=4200))["positionMs"]
    for speed in (200, 100, 50):
        changed = await player.speed_set(speedPercent=speed)
        assert changed["positionMs"] == pytest.approx(position, abs=TOLERANCE * 34)
        assert (player.state, obs.settings("Clip")["speed_percent"]) == ("paused", speed)
        position = changed["positionMs"]

    began = time.monotonic()
    await player.play()
    changed = await player.speed_set(speedPercent=100)
    assert position <= changed["positionMs"] <= position + 1000 * (time.monotonic() - began)
    assert (player.state, player.filters) == ("playing", [])


async def test_on_program_a_speed_change_never_shows_the_first_frames(player, obs):
    await player.load(autoplay=True)
    await player.control(action="pause")
    await player.seek(milliseconds=6000)

    with on_air(obs) as aired:
        positions = [(await player.speed_set(speedPercent=s))["positionMs"] for s in (50, 200)]

    assert positions == [6000, 6000]
    assert (set(aired.frames), aired.peak) == ({180}, 0)
