import pytest

from tests.integration.obs.playback.air import CANVAS, make_clip, record_faithfully
from tests.integration.obs.playback.player import Player
from tests.integration.servers import BUILDS, running_obs, wiring_for
from tests.tools import Tools

_CLIPS = {
    "usual.mp4": {},
    "sparse.mp4": {"keyframes_every": 250},
    "web.mp4": {"keyframes_every": 250, "options": "-movflags +faststart"},
    "smooth.mkv": {"fps": 60, "keyframes_every": 120},
    "slow.mp4": {"fps": 5, "keyframes_every": 10},
    "mute.mp4": {"sound": None, "fps": 25, "keyframes_every": 50},
    "hdr.mp4": {"options": "-color_trc arib-std-b67 -colorspace bt2020nc -color_primaries bt2020"},
    "short.mp4": {"seconds": 3},
    "sound.mp3": {"fps": None, "sound": "libmp3lame"},
    "sound.wav": {"fps": None, "sound": "pcm_s16le"},
    "sound.flac": {"fps": None, "sound": "flac"},
    "stream.ts": {},
    "sound first.mp4": {"options": "-map 1 -map 0"},
}


def pytest_collection_modifyitems(items):
    """Tests take as long as what they play, so those on `either_obs` take turns at the versions."""
    turns = {}

    def has_turn(item):
        if "either_obs" not in item.fixturenames:
            return True
        build = item.callspec.params["program"]
        turn = turns.setdefault(item.name.replace(build, "", 1), len(turns))
        return build == BUILDS[turn % len(BUILDS)]

    items[:] = filter(has_turn, items)


@pytest.fixture
def either_obs():
    """For what does not depend on the version of OBS."""


@pytest.fixture(scope="session")
def sandbox(program):
    with running_obs(program, CANVAS, record_faithfully) as running:
        yield running


@pytest.fixture(scope="session")
def clips(tmp_path_factory):
    """Gives the path of a clip. Unless it says otherwise: 12 s, 30 fps, a keyframe every 2 s."""
    folder = tmp_path_factory.mktemp("clips")

    def clip(name="usual.mp4"):
        path = folder / name
        return str(path if path.exists() else make_clip(path, **_CLIPS[name]))

    return clip


@pytest.fixture
def player(tools, obs, clips):
    return Player(tools, obs, clips)


@pytest.fixture
async def blind_player(environment, obs, clips):
    """Without ffprobe, as when OBS is on another machine."""
    async with wiring_for(environment, FFPROBE_PATH="/nonexistent/ffprobe") as ports:
        yield Player(Tools(ports), obs, clips)
