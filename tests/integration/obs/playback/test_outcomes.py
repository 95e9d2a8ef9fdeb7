"""Every situation in the table of docs/playback.md that needs only one process."""

import asyncio
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.integration.obs.playback.air import frame_shown, on_air
from tests.integration.obs.playback.player import NAME, TOLERANCE, assert_aired
from tests.integration.obs.playback.web import serving
from tests.integration.raw_obs import wait_for

NEAR_MS = (TOLERANCE + 2) * 34


async def test_the_transport_controls(player, obs):
    await player.load()
    assert "is stopped, so" in await player.error("control", action="pause")
    assert "cannot be moved" in await player.error("seek", milliseconds=1000)
    await player.control(action="stop")

    assert (await player.control(action="play"))["mediaState"] == "OBS_MEDIA_STATE_PLAYING"
    assert (await player.seek(milliseconds=8000))["mediaState"] == "OBS_MEDIA_STATE_PLAYING"
    paused = await player.control(action="pause")
    assert (paused["mediaState"], paused["mediaDuration"]) == ("OBS_MEDIA_STATE_PAUSED", 12_000)
    assert (await player.play())["mediaCursor"] > paused["mediaCursor"] > 8000
    assert (await player.control(action="restart"))["mediaCursor"] < 1000
    await player.control(action="stop")
    assert (player.state, frame_shown(obs)) == ("stopped", None)


@pytest.mark.parametrize(("flag", "start"), [("play", {}), ("pause", {"startMs": 2200})])
async def test_a_source_that_only_claims_to_be_running_is_really_started(player, flag, start):
    await player.load()
    player.by_hand(flag)
    wait_for(lambda: player.state != "stopped")

    await player.play(**start)

    wait_for(lambda: player.cursor > start.get("startMs", 0) + 300)


@pytest.mark.usefixtures("either_obs")
async def test_info_and_the_source_are_the_same_during_and_after_a_range(player, tools, obs):
    await player.load()
    await tools.filter_add(sourceName="Clip", filterName="Own", filterKind="gain_filter")
    before = await player.info()

    begun = await player.play_range(startMs=3000, endMs=3300, pollIntervalMs=2000)
    during = await player.info()
    [listed] = (await tools.obs_status())["activeRanges"]
    own = (await tools.filter_list(sourceName="Clip"))["filters"]
    await player.reaches("completed")
    after = await player.info()

    assert listed["rangeId"] == during["activeRange"]["rangeId"] == begun["rangeId"]
    assert listed["mediaId"] == before["mediaId"]
    assert [each["filterName"] for each in own] == player.filters == ["Own"]
    assert all(after[key] == before[key] for key in ("settings", "audio", "source", "seekable"))
    assert (after["activeRange"], after["video"]["sourceWidth"]) == (None, 192)
    assert player.cursor == pytest.approx(3300, abs=NEAR_MS)
    assert (await tools.obs_status())["activeRanges"] == []


@pytest.mark.usefixtures("either_obs")
async def test_a_looping_source_stops_before_it_wraps(player, obs):
    await player.load("short.mp4", loop=True)

    with on_air(obs) as aired:
        begun = await player.play_range(startMs=2300, endMs=60_000)
        await player.reaches("completed")

    assert "The file ends at 3000 ms" in begun["notes"][0]
    assert player.state == "paused"
    assert max(aired.frames) >= 89 - TOLERANCE
    assert all(frame >= 69 - TOLERANCE or frame < TOLERANCE for frame in aired.frames)


@pytest.mark.usefixtures("either_obs")
async def test_an_end_past_the_file_lets_it_end(player, obs):
    await player.load("short.mp4")

    with on_air(obs) as aired:
        await player.play_range(startMs=2300, endMs=60_000)
        await player.reaches("completed")

    assert_aired(aired, 2300, 3000)
    assert player.state == "stopped"
    assert "3000 ms long" in await player.error("play_range", startMs=3000, endMs=4000)
    assert (player.state, player.filters) == ("stopped", [])


@pytest.mark.usefixtures("either_obs")
async def test_a_pause_in_obs_keeps_the_range(player):
    await player.load()
    await player.play_range(startMs=2000, endMs=3300)
    player.by_hand("pause")
    await asyncio.sleep(1.4)
    assert (await player.reaches("playing"))["lastState"] == "OBS_MEDIA_STATE_PAUSED"

    player.by_hand("play")

    await player.reaches("completed")
    assert player.cursor == pytest.approx(3300, abs=NEAR_MS)


@pytest.mark.parametrize("to_ms", [0, 10_000])
@pytest.mark.usefixtures("either_obs")
async def test_a_seek_out_of_the_range_in_obs_wins(player, obs, to_ms):
    await player.load()
    await player.play_range(startMs=4000, endMs=8000)

    obs("SetMediaInputCursor", inputName="Clip", mediaCursor=to_ms)

    assert "moved out of the range" in (await player.reaches("interrupted"))["lastError"]
    assert player.state == "playing"


@pytest.mark.parametrize(("start", "action"), [(4000, "stop"), (7000, "stop"), (7000, "pause")])
async def test_a_stop_or_an_early_pause_in_obs_interrupts(player, obs, start, action):
    await player.load("sparse.mp4" if start == 7000 else "usual.mp4")
    await player.play_range(startMs=start, endMs=9000)

    player.by_hand(action)

    assert (await player.reaches("interrupted"))["lastError"]
    assert (player.state, player.filters, frame_shown(obs)) == ("stopped", [], None)


@pytest.mark.usefixtures("either_obs")
async def test_a_range_follows_a_rename_and_ends_with_a_removal(player, tools, obs):
    await player.load()
    await player.play_range(startMs=2700, endMs=3200)
    await tools.input_rename(inputName="Clip", newInputName="Other")
    await player.reaches("completed", name="Other")
    await tools.input_rename(inputName="Other", newInputName="Clip")
    assert (player.state, player.filters) == ("paused", [])

    await player.play_range(startMs=7900, endMs=9000)
    await player.remove(force=True)
    await tools.undo()

    async with asyncio.timeout(10):
        while tools.ports.runs.ids:
            await asyncio.sleep(0.05)
    assert player.filters == []
    assert (await player.status())["activeRange"] is None


@pytest.mark.usefixtures("either_obs")
async def test_cancelling(player, obs):
    await player.load()
    await player.play_range(startMs=2000, endMs=2900)
    let_go = await player.range_cancel(pause=False)
    assert (let_go["cancelled"], let_go["previousRange"]["state"]) == (True, "cancelled")
    wait_for(lambda: player.cursor > 3200)

    idle = await player.range_cancel()
    assert (idle["cancelled"], idle["previousRange"], player.state) == (False, None, "paused")

    await player.play_range(startMs=6700, endMs=9000)
    assert (await player.range_cancel())["cancelled"] is True
    assert (player.state, player.filters) == ("paused", [])
    assert frame_shown(obs) == pytest.approx(201, abs=TOLERANCE)


@pytest.mark.usefixtures("either_obs")
async def test_a_cue_can_be_taken_early_and_a_lost_one_is_not_played(player, obs):
    await player.load()
    await player.play_range(startMs=4700, endMs=5000, cue=True)
    await player.play()
    await player.reaches("completed")
    assert player.cursor == pytest.approx(5000, abs=NEAR_MS)

    await player.play(startMs=2000, cue=True)
    await player.reaches("cued")
    obs("SetMediaInputCursor", inputName="Clip", mediaCursor=8000)
    assert "cue was lost" in (await player.reaches("interrupted"))["lastError"]
    assert "nothing was played" in await player.error("play")
    assert player.state == "paused"
    assert (await player.play())["mediaCursor"] > 8000


async def test_a_source_that_obs_would_rewind_is_refused_with_the_fix(player, tools, obs):
    await player.load(scene="Replay", restartOnActivate=True)

    refusal = await player.error("play_range", startMs=2200, endMs=2500, cue=True)
    assert '{"restart_on_activate": false}' in refusal
    assert (await player.speed_set(speedPercent=50))["positionMs"] is None

    obs.switch("Replay")
    await player.play_range(startMs=2200, endMs=2400, speedPercent=100)
    await player.reaches("completed")
    assert frame_shown(obs, "Replay") == pytest.approx(71, abs=TOLERANCE)


@pytest.mark.usefixtures("either_obs")
async def test_several_ranges_at_once(player, tools, obs, clips):
    ends = {"A": 3000, "B": 5200, "C": 7400}
    for name in ends:
        await tools.media_add(sceneName="Main", mediaName=name, source=clips())

    await asyncio.gather(
        *(
            tools.media_play_range(mediaName=n, startMs=end - 700, endMs=end)
            for n, end in ends.items()
        )
    )

    for name, end in ends.items():
        ended = await player.reaches("completed", name=name)
        assert ended["lastCursorMs"] == pytest.approx(end, abs=NEAR_MS)


@pytest.mark.usefixtures("either_obs")
async def test_of_overlapping_calls_one_range_is_played(player):
    await player.load()

    begun = await asyncio.gather(
        *(player.play_range(startMs=start, endMs=start + 400) for start in (2300, 4300, 6300))
    )

    ended = await player.reaches("completed")
    assert ended["rangeId"] in [each["rangeId"] for each in begun]
    assert player.cursor == pytest.approx(ended["endMs"], abs=NEAR_MS)
    assert player.filters == []


@pytest.mark.usefixtures("either_obs")
async def test_a_file_that_has_gone_is_an_error_and_leaves_nothing(player, clips, tmp_path):
    path = Path(shutil.copy(clips(), tmp_path))
    await player.add(sceneName="Main", source=str(path))
    path.unlink()

    error = await player.error("play_range", startMs=500, endMs=900, speedPercent=50)

    assert "OBS cannot play it" in error
    assert (await player.reaches("failed"))["lastError"] in error
    assert player.filters == []


async def test_sound_with_cover_art_plays_from_its_start_only(
    player, blind_player, clips, tmp_path
):
    song = tmp_path / "song.mp3"
    cover = "-f lavfi -i color=size=64x64:duration=0.04 -map 0 -map 1 -c:a copy -c:v mjpeg"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", clips("sound.mp3"), *cover.split(), song], check=True
    )
    await player.add(sceneName="Main", source=str(song))
    await player.play()

    assert "cover art" in await player.error("seek", milliseconds=5000)
    assert player.state == "playing"
    await player.play_range(startMs=0, endMs=600)
    assert (await player.reaches("completed"))["lastCursorMs"] == pytest.approx(600, abs=NEAR_MS)
    # Unwarned, OBS either ends the file at the seek or starts it over behind the veil.
    blind = await blind_player.tools.outcome("media_play", mediaName=NAME, startMs=5000)
    assert "cover art" in blind.message if blind.error else blind.reply.data["blankMs"] > 4000


@pytest.fixture
def stream(clips):
    with serving(clips("stream.ts")) as server:
        yield server


async def test_a_stream_plays_but_has_no_positions(player, stream):
    await player.add(sceneName="Main", source=stream.url, autoplay=True)
    wait_for(lambda: player.state == "playing" and player.cursor)

    assert "live stream" in await player.error("play_range", startMs=0, endMs=900)
    assert "live stream" in await player.error("seek", milliseconds=0)
    assert "live stream" in await player.error("speed_set", speedPercent=50)
    assert (await player.control(action="pause"))["mediaState"] == "OBS_MEDIA_STATE_PAUSED"
    assert (await player.play())["mediaState"] == "OBS_MEDIA_STATE_PLAYING"
    assert (await player.info())["seekable"] is False
    await player.control(action="stop")
    assert (await player.play())["mediaState"] == "OBS_MEDIA_STATE_PLAYING"


async def test_a_stopped_stream_stays_off_air_and_then_connects_afresh(player, obs, stream):
    if obs("GetVersion")["obsVersion"] < "30.2":
        pytest.skip("this OBS cannot be kept from reconnecting")
    await player.tools.media_add(sceneName="Main", mediaName="Unplayed", source=stream.url)
    await player.add(sceneName="Main", source=stream.url, autoplay=True)
    wait_for(lambda: player.state == "playing" and player.cursor)
    await player.control(action="stop")

    await asyncio.sleep(10.5)  # OBS reconnects after 10 s.

    assert obs.drawn() is None
    connections = stream.connections
    assert (await player.play())["mediaState"] == "OBS_MEDIA_STATE_PLAYING"
    assert wait_for(obs.drawn)
    assert stream.connections > connections
