import re
import subprocess
import time

import pytest

from tests.integration.raw_obs import wait_for

TONE_PEAK_DB = -18.1  # ffmpeg's sine has an amplitude of 1/8.


@pytest.fixture
async def tone(tools, obs, files):
    added = await tools.media_add(
        sceneName="Main", mediaName="Tone", source=str(files / "tone.wav"), autoplay=True, loop=True
    )
    wait_for(lambda: (obs("GetMediaInputStatus", inputName="Tone")["mediaCursor"] or 0) > 100)
    return added


async def test_the_mixer_sees_and_sets_only_inputs_with_audio(tools, obs, tone):
    await tools.color_add(sceneName="Main", colorName="Bar", color="#000000", width=1, height=1)

    changed = await tools.audio_mixer_set(
        inputId=tone["mediaId"], volumeDb=-6, balance=0.25, syncOffsetMs=-100, tracks={"2": False},
        monitorType="monitor_and_output",
    )  # fmt: skip

    assert (await tools.audio_mixer_list())["inputs"] == [changed]
    assert await tools.audio_mixer_get(inputName="Tone") == changed
    assert (changed["volumeDb"], changed["balance"], changed["syncOffsetMs"]) == (-6, 0.25, -100)
    assert (
        changed["monitorType"] == obs("GetInputAudioMonitorType", inputName="Tone")["monitorType"]
    )
    assert changed["monitorType"] == "OBS_MONITORING_TYPE_MONITOR_AND_OUTPUT"
    tracks = obs("GetInputAudioTracks", inputName="Tone")["inputAudioTracks"]
    assert [track for track, on in tracks.items() if not on] == ["2"]
    assert "has no audio" in await tools.error("audio_mixer_get", inputName="Bar")


async def test_volume_and_mute(tools, obs, tone):
    await tools.input_audio_set(inputName="Tone", volumeMul=0.5)
    assert (await tools.audio_mixer_mute_toggle(inputName="Tone"))["muted"] is True

    assert obs("GetInputMute", inputName="Tone")["inputMuted"] is True
    assert await tools.input_audio_get(inputName="Tone") == {
        "inputName": "Tone",
        "muted": True,
        "volumeMul": 0.5,
        "volumeDb": pytest.approx(-6.02, abs=0.01),
    }


async def test_meters_report_level_clipping_and_silence(tools, tone, files):
    await tools.media_add(sceneName="Main", mediaName="Stopped", source=str(files / "clip.mp4"))

    async def measured():
        inputs = (await tools.audio_measure(seconds=0.6))["inputs"]
        return {each["inputName"]: each for each in inputs}

    first = await measured()
    assert first["Tone"]["peakDb"] == pytest.approx(TONE_PEAK_DB, abs=0.3)
    assert first["Tone"]["rmsDb"] == pytest.approx(TONE_PEAK_DB - 3, abs=0.5)
    assert (first["Tone"]["silent"], first["Tone"]["clipping"], first["Stopped"]["silent"]) == (
        False,
        False,
        True,
    )
    await tools.input_audio_set(inputName="Tone", volumeDb=20)
    assert (await measured())["Tone"]["clipping"] is True


async def test_a_file_goes_on_air_at_the_target_loudness(tools, obs, tone):
    await tools.filter_add(
        sourceName="Tone", filterName="Lift", filterKind="gain_filter", settings={"db": 4}
    )

    result = await tools.audio_level_set(inputName="Tone", target=-23)

    obs.record(True)
    time.sleep(2)
    command = ["ffmpeg", "-i", obs.record(False), "-vn", "-af", "ebur128", "-f", "null", "-"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert float(re.findall(r"I:\s+(\S+) LUFS", log)[-1]) == pytest.approx(-23, abs=1)
    assert (result["method"], result["after"]) == ("lufs", -23)


async def test_what_a_file_cannot_foretell_is_levelled_by_ear(tools, obs, tone):
    await tools.filter_add(sourceName="Tone", filterName="Limit", filterKind="limiter_filter")

    result = await tools.audio_level_set(inputName="Tone", target=-30, seconds=0.6)

    assert result["method"] == "rms"
    assert result["after"] == pytest.approx(-30, abs=0.7)
    assert obs("GetInputVolume", inputName="Tone")["inputVolumeDb"] == pytest.approx(-8.9, abs=0.6)


async def test_levelling_refuses_to_clip_or_to_raise_silence(tools, obs, tone, tmp_path):
    silence = tmp_path / "silence.wav"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "anullsrc=d=2", silence], check=True
    )
    await tools.media_add(sceneName="Main", mediaName="Silence", source=str(silence))

    assert "would clip" in await tools.error("audio_level_set", inputName="Tone", target=0)
    assert "silent" in await tools.error("audio_level_set", inputName="Silence")
    assert {obs("GetInputVolume", inputName=n)["inputVolumeMul"] for n in ("Tone", "Silence")} == {
        1
    }
