"""What the OBS benchmarks share: each OBS build in turn, and scenewright as users install it."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.integration.raw_obs import RawObs
from tests.integration.servers import environment_for, obs_program, running_obs

PROJECT = Path(__file__).parents[1]


def installed(folder):
    """The command of a regular install: an editable one starts more slowly."""
    environment = folder / "installed"
    subprocess.run(["uv", "venv", "--quiet", environment], check=True)
    install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", environment]
    subprocess.run([*install, "-c", PROJECT / "requirements.lock", PROJECT], check=True)
    return [str(environment / "bin" / "scenewright")]


@contextmanager
def studio(build, folder):
    """A 1080p OBS, a client of the benchmark's own, and the environment that points at it."""
    (folder / build).mkdir()
    with running_obs(obs_program(build, folder / build), size=(1920, 1080)) as sandbox:
        obs = RawObs(sandbox.url, sandbox.password)
        obs.reset()
        print(f"\nOBS {obs('GetVersion')['obsVersion']}\n", flush=True)
        yield sandbox, obs, environment_for(sandbox, folder / build)
        obs.close()


async def result_of(client, tool, **arguments):
    reply = await client.call_tool(tool, arguments)
    assert not reply.is_error, (tool, reply.content[0].text)
    return reply


def tile(name, number):
    place = {"x": number % 48 * 40, "y": number // 48 % 54 * 20}
    return {"name": name, "type": "color", "color": "#3060C0", "width": 36, "height": 16} | place


def make_clip(path):
    sources = [
        "-f",
        "lavfi",
        "-i",
        "testsrc2=s=320x180:r=30:d=10",
        "-f",
        "lavfi",
        "-i",
        "sine=d=10",
    ]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *sources, "-g", "15", path], check=True)
    return str(path)
