import re
import shutil
import subprocess
import time

import pytest

from tests.integration.raw_obs import wait_for

STILL = ("OBS_MEDIA_STATE_STOPPED", "OBS_MEDIA_STATE_ENDED")


def status(obs, name="Clip"):
    return obs("GetMediaInputStatus", inputName=name)


def is_magenta(pixel):
    return pixel[0] > 200 and pixel[1] < 60 and pixel[2] > 200


@pytest.mark.parametrize("restart", [False, True])
async def test_media_is_left_stopped_unless_it_is_to_play(tools, obs, files, restart):
    added = await tools.media_add(
        sceneName="Main", mediaName="Clip", source=str(files / "clip.mp4"), x=10, y=20,
        restartOnActivate=restart,
    )  # fmt: skip

    assert added["sourceMode"] == "local"
    assert added["box"] == {"x": 10, "y": 20, "width": 320, "height": 180}
    assert obs.drawn() is None
    assert status(obs)["mediaState"] in STILL
    assert obs.settings("Clip")["restart_on_activate"] is restart
    assert obs.settings("Clip")["looping"] is False
    assert obs("GetInputMute", inputName="Clip") == {"inputMuted": False}


@pytest.mark.parametrize(("scene", "restart"), [("Main", False), ("Main", True), ("Off", False)])
async def test_autoplay_really_plays_inside_its_box(tools, obs, files, scene, restart):
    await tools.scene_create(sceneName="Off")
    await tools.media_add(
        sceneName=scene, mediaName="Clip", source=(files / "clip.mp4").as_uri(), autoplay=True,
        restartOnActivate=restart, x=100, y=100, width=200, height=200, fit="cover",
    )  # fmt: skip

    wait_for(lambda: (status(obs)["mediaCursor"] or 0) > 500)
    assert obs.drawn(scene) == (100, 100, 300, 300)
    assert is_magenta(obs.picture(scene).getpixel((200, 200)))


async def test_adding_media_on_air_leaks_no_frame_and_no_sound(tools, obs, files):
    obs.record(True)
    for restart in (False, True):
        added = await tools.media_add(
            sceneName="Main", source=str(files / "clip.mp4"), restartOnActivate=restart
        )
    await tools.media_remove(mediaId=added["mediaId"], force=True)
    await tools.undo()
    time.sleep(1)

    filters = ["-vf", "scale=64:36,signalstats,metadata=print", "-af", "volumedetect"]
    command = ["ffmpeg", "-i", obs.record(False), *filters, "-f", "null", "-"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert max(map(int, re.findall(r"YMAX=(\d+)", log))) < 24
    assert float(re.search(r"max_volume: (\S+)", log)[1]) < -80


async def test_stopped_media_can_be_made_to_cover_a_box(tools, obs, files):
    await tools.media_add(sceneName="Main", mediaName="Clip", source=str(files / "clip.mp4"))

    await tools.scene_item_transform_set(
        sceneName="Main", sceneItemId="Clip", width=100, height=100, fit="cover"
    )

    assert status(obs)["mediaState"] in STILL
    action = "OBS_WEBSOCKET_MEDIA_INPUT_ACTION_RESTART"
    obs("TriggerMediaInputAction", inputName="Clip", mediaAction=action)
    assert wait_for(obs.drawn) == (0, 0, 100, 100)


async def test_media_is_listed_and_removed(tools, obs, files):
    added = await tools.media_add(sceneName="Main", source=str(files / "tone.wav"), loop=True)
    await tools.color_add(sceneName="Main", colorName="Bar", color="000000", width=1, height=1)

    [listed] = (await tools.media_list(includeSettings=True))["media"]
    assert listed["mediaId"] == added["mediaId"]
    assert listed["mediaName"].startswith("tone.wav [")
    assert listed["settings"]["looping"] is True
    assert "is no media source" in await tools.error("media_remove", mediaName="Bar")

    await tools.media_remove(mediaId=added["mediaId"])
    assert obs.names() == ["Bar"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot open"),
        (b"", "is empty"),
        (b"words, not a film" * 50, "cannot open"),
        ("truncated", "cannot open"),
        (b"ffconcat version 1.0\nfile clip.mp4\n", "playlist"),
        (b"#EXTM3U\n#EXTINF:1,\nclip.mp4\n", "playlist"),
        (b"ID3\4\0\0\0\0\x08\0" + bytes(1024) + b"ffconcat version 1.0\n", "playlist"),
    ],
    ids=["missing", "empty", "mislabelled", "truncated", "ffconcat", "hls", "tagged"],
)
async def test_a_file_that_cannot_play_leaves_nothing(tools, obs, files, tmp_path, content, cause):
    path = tmp_path / "bad.mp4"
    if content is not None:
        path.write_bytes(
            (files / "clip.mp4").read_bytes()[:5000] if content == "truncated" else content
        )

    assert cause in await tools.error("media_add", sceneName="Main", source=str(path))
    assert obs.items() == []
    assert wait_for(lambda: obs.inputs() == [])


async def test_a_range_is_cut_into_a_clip_that_ends_by_itself(tools, obs, files, tmp_path):
    source = shutil.copy(files / "clip.mp4", tmp_path / "it's 100%.mp4")

    added = await tools.media_add(
        sceneName="Main",
        mediaName="Clip",
        source=str(source),
        startMs=3100,
        endMs=4600,
        autoplay=True,
    )

    assert added["source"].startswith(str(tmp_path / "clips"))
    assert wait_for(lambda: status(obs)["mediaDuration"]) == pytest.approx(1500, abs=60)
    wait_for(lambda: status(obs)["mediaState"] == "OBS_MEDIA_STATE_ENDED")
