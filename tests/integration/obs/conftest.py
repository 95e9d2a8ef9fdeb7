import subprocess

import pytest
from PIL import Image

from tests.integration.raw_obs import RawObs
from tests.integration.servers import BUILDS, environment_for, obs_program, running_obs, wiring_for
from tests.tools import Tools


@pytest.fixture(scope="session", params=BUILDS)
def program(request, tmp_path_factory):
    return obs_program(request.param, tmp_path_factory.mktemp("obs"))


@pytest.fixture(scope="session")
def sandbox(program):
    """Shared by the tests. A module that needs an OBS of its own overrides this."""
    with running_obs(program) as running:
        yield running


@pytest.fixture
def obs(sandbox):
    """An OBS with one empty scene, "Main", on program."""
    client = RawObs(sandbox.url, sandbox.password)
    client.reset()
    yield client
    client.close()


@pytest.fixture
def environment(sandbox, obs, tmp_path):
    return environment_for(sandbox, tmp_path)


@pytest.fixture
async def tools(environment):
    async with wiring_for(environment) as ports:
        yield Tools(ports)


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    """wide.png is 400x100: red, green, green and blue quarters. clip.mp4 is magenta."""
    folder = tmp_path_factory.mktemp("files")
    wide = Image.new("RGB", (400, 100), "#00FF00")
    wide.paste("#FF0000", (0, 0, 100, 100))
    wide.paste("#0000FF", (300, 0, 400, 100))
    wide.save(folder / "wide.png")
    wide.rotate(-90, expand=True).save(folder / "tall.png")
    tone = "-f lavfi -i sine=frequency=440:duration=20"
    picture = "-f lavfi -i color=magenta:size=320x180:rate=30:duration=20"
    for name, inputs in {
        "tone.wav": tone,
        "clip.mp4": f"{picture} {tone} -preset ultrafast",
    }.items():
        subprocess.run(["ffmpeg", "-v", "error", *inputs.split(), folder / name], check=True)
    return folder
