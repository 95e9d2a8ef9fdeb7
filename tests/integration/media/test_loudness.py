import pytest

from tests.integration.media.studio import Studio

MUSIC = "anoisesrc=c=pink:a=0.05:d=4:seed=1,tremolo=f=2:d=0.7"
CLICKS = "aevalsrc='0.02*sin(2*PI*300*t)+0.6*sin(2*PI*5000*t)*lt(mod(t,0.5),0.002)':d=4"


@pytest.mark.parametrize(
    ("sound", "output", "codec", "limited"),
    [
        (MUSIC, "a.wav", "pcm_s16le", False),
        (MUSIC, "a.flac", "flac", False),
        (MUSIC, "a.mp3", "mp3", False),
        (MUSIC, "a.opus", "opus", False),
        (CLICKS, "a.wav", "pcm_s16le", True),
        (CLICKS, "a.m4a", "aac", True),
    ],
)
async def test_the_encoded_file_meets_the_target_and_the_ceiling(
    studio: Studio, sound: str, output: str, codec: str, limited: bool
) -> None:
    source = studio.make("in.wav", sound)

    result = await studio.ok("loudnorm", input=source, output=output, target_i=-20, target_tp=-2)

    lufs, peak = studio.loudness(output)
    assert lufs == pytest.approx(-20, abs=0.5)
    assert peak <= -2
    assert (result["limited"], studio.kinds(output)) == (limited, [codec])
    after = result["after"]
    assert (after["lufs"], after["true_peak_db"]) == pytest.approx((lufs, peak), abs=0.15)
    assert result["measured"]["input_i"] == pytest.approx(studio.loudness(source)[0], abs=0.11)
    assert result["target"] == {"I": -20, "TP": -2, "LRA": 11}
    assert studio.probe(output)["streams"][0]["sample_rate"] == "48000"


async def test_every_track_is_levelled_and_the_video_is_copied(studio: Studio) -> None:
    mute = studio.clip("mute.mp4")
    sounds = [w for s in ("anullsrc=d=6", MUSIC, "sine=d=6") for w in ("-f", "lavfi", "-i", s)]
    maps = [word for number in range(4) for word in ("-map", number)]
    studio.build.run("-i", mute, *sounds, *maps, "-c:v", "copy", "-c:a", "flac", "in.mkv")

    result = await studio.ok("loudnorm", input="in.mkv", output="a.mp4", target_i=-23)

    def video_hash(path: str) -> bytes:
        return studio.build.run("-i", path, "-an", "-c", "copy", "-f", "md5", "-")[0]

    levels = [studio.loudness("a.mp4", track)[0] for track in range(3)]
    assert levels == pytest.approx([-70, -23, -23], abs=0.5)
    assert video_hash("a.mp4") == video_hash(mute)
    assert result["warnings"] == ["Track 1 is silent, and was left so."]
    assert [track["track"] for track in result["tracks"]] == [1, 2, 3]


async def test_measurements_survive_a_log_longer_than_the_kept_tail(studio: Studio) -> None:
    tags = [word for n in range(200) for word in ("-metadata", f"note{n}=I: -3.0 LUFS {'x' * 150}")]
    source = studio.make("in.flac", MUSIC, *tags)

    result = await studio.ok("loudnorm", input=source, output="a.flac", target_i=-23)

    assert result["after"]["lufs"] == pytest.approx(studio.loudness("a.flac")[0], abs=0.11)


async def test_silence_is_an_error(studio: Studio) -> None:
    source = studio.make("in.wav", "anullsrc=d=1")

    assert "is silent" in await studio.error("loudnorm", input=source, output="a.wav")


async def test_a_target_out_of_reach_is_an_error_and_not_a_near_miss(studio: Studio) -> None:
    source = studio.make("in.wav", "sine=100:d=1")

    error = await studio.error("loudnorm", input=source, output="a.wav", target_i=-5, target_tp=-9)

    assert "cannot reach -5 LUFS" in error
