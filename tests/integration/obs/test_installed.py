"""scenewright as users get it: installed outside the checkout, and driven by both SDKs."""

import base64
import io
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from tests.integration.servers import mcp_client

PROJECT = Path(__file__).parents[3]
TYPESCRIPT_SDK = "@modelcontextprotocol/client@2.6.0"


def run(*command, **options):
    done = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def orange_on_the_left(data):
    picture = Image.open(io.BytesIO(base64.b64decode(data)))
    return (picture.getpixel((600, 9)), picture.getpixel((700, 9))[3]) == ((255, 128, 0, 255), 0)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """By way of installing: the path of its command."""
    folder = tmp_path_factory.mktemp("installed")
    repository = folder / "repository"
    shutil.copytree(
        PROJECT / "src", repository / "src", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT / name, repository)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
        run(*git, *step)
    run("uv", "build", "--wheel", "--out-dir", folder / "dist", repository)
    sources = {"wheel": next((folder / "dist").glob("*.whl")), "git": f"git+{repository.as_uri()}"}
    for way, source in sources.items():
        places = [f"UV_TOOL_DIR={folder / way}", f"UV_TOOL_BIN_DIR={folder / way / 'bin'}"]
        locked = ["--constraints", PROJECT / "requirements.lock"]
        run("env", *places, "uv", "tool", "install", *locked, source, cwd=folder)
    return {way: str(folder / way / "bin" / "scenewright") for way in sources}


@pytest.fixture(scope="session")
def typescript_client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typescript")
    run("npm", "install", "--prefix", folder, "--no-audit", "--ignore-scripts", TYPESCRIPT_SDK)
    return shutil.copy(Path(__file__).with_name("client.mjs"), folder)


@pytest.mark.parametrize(("way", "mode"), [("wheel", "legacy"), ("git", "auto")])
async def test_the_python_sdk_builds_a_scene(
    installed, environment, tmp_path, monkeypatch, way, mode
):
    monkeypatch.chdir(tmp_path)
    bar = {"sceneName": "Main", "color": "#FF8000", "width": 640, "height": 720}
    async with mcp_client(environment, [installed[way]], mode=mode) as client:
        assert not (await client.call_tool("color_add", bar)).is_error
        assert orange_on_the_left((await client.call_tool("screenshot", {})).content[1].data)


@pytest.mark.parametrize("revision", ["2024-11-05", "2026-07-28"])
def test_the_typescript_sdk_builds_a_scene(installed, typescript_client, environment, revision):
    report = json.loads(
        run("node", typescript_client, revision, installed["wheel"], env=environment)
    )

    assert (report["revision"], report["tools"]) == (revision, 70)
    assert json.loads(report["applied"]["content"][0]["text"])["result"]["problems"] == []
    assert report["refused"]["isError"] is True
    assert 'Did you mean \\"Bar\\"' in report["refused"]["content"][0]["text"]
    assert json.loads(report["version"]["content"][0]["text"])["ok"] is True
    assert orange_on_the_left(report["screenshot"]["content"][1]["data"])
