"""The real program, as its own process, over MCP and from a shell."""

import base64
import io
import json
import subprocess

import pytest
from PIL import Image

from tests.integration.servers import COMMAND, mcp_client


@pytest.fixture
def cli(environment, tmp_path):
    def run(*words, code=0, **variables):
        done = subprocess.run(
            [*COMMAND, *map(str, words)],
            env=environment | variables,
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert done.returncode == code, done.stderr
        return done

    return run


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_an_mcp_client_builds_a_scene_and_sees_it(environment, files, mode):
    scene = {"sceneName": "Starting soon"}
    calls = [
        ("scene_create", scene),
        ("color_add", scene | {"color": "#10243E", "width": "1280", "height": 720, "x": None}),
        ("image_add", scene | {"file": str(files / "wide.png"), "x": 800, "y": 40}),
        ("text_add", scene | {"text": "IIII", "fontSize": 200, "textColor": "#FFFF00", "y": 400}),
        ("scene_set_current", scene),
        (
            "media_add",
            scene | {"source": str(files / "clip.mp4"), "autoplay": "true", "loop": True},
        ),
        ("audio_measure", {"seconds": 0.5}),
    ]
    async with mcp_client(environment, mode=mode) as client:
        for name, arguments in calls:
            reply = await client.call_tool(name, arguments)
            assert reply.structured_content["ok"], reply.content[0].text
        reply = await client.call_tool("screenshot", {})

    text, block = reply.content
    picture = Image.open(io.BytesIO(base64.b64decode(block.data))).convert("RGB")
    assert reply.structured_content is None
    assert json.loads(text.text)["result"]["mimeType"] == block.mime_type == "image/png"
    assert picture.getpixel((640, 300)) == (0x10, 0x24, 0x3E)
    assert picture.getpixel((850, 90)) == (255, 0, 0)
    assert picture.getpixel((100, 100)) == pytest.approx((255, 0, 255), abs=45)
    assert (255, 255, 0) in {picture.getpixel((x, 520)) for x in range(300)}


def test_a_script_builds_a_scene_and_saves_a_screenshot(cli, tmp_path):
    cli(
        "color",
        "add",
        "--scene-name",
        "Main",
        "--color-name",
        "Bar",
        "--color",
        "#FF0000",
        "--width",
        640,
        "--height",
        720,
        "--x",
        -10,
    )
    cli("scene", "item-lock-set", "--scene-name", "Main", "--scene-item-id", "Bar", "--locked")
    cli("call", "color_set", '{"colorName": "Bar", "color": "#0000FF"}')

    listed = json.loads(cli("--json", "scene", "item", "list", "--scene-name=Main").stdout)
    assert listed["result"]["sceneItems"][0]["sceneItemLocked"] is True
    assert cli("scene", "item-list", "--scene-name", "Main").stdout.endswith("-10,0 640x720\n")
    assert "currentProgramSceneName: Main" in cli("scene", "list").stdout
    assert cli("screenshot").stderr == ""
    assert Image.open(tmp_path / "screenshot-1.png").getpixel((5, 5)) == (0, 0, 255, 255)
    cli("screenshot", "-o", "look.jpg")
    assert Image.open(tmp_path / "look.jpg").format == "JPEG"
    assert "--overwrite" in cli("screenshot", "-o", "look.jpg", code=1).stderr
    cli("screenshot", "-o", "look.sh", code=2)
    cli("screenshot", "-o", "other.png", "--format", "jpg", code=2)


def test_export_writes_a_file_but_never_over_one_unasked(cli, tmp_path):
    cli("color", "add", "--scene-name", "Main", "--color", "#FF0000", "--width", 9, "--height", 9)

    cli("export", "-o", "show.toml")
    cli("export", "-o", "show.toml", code=1)
    cli("export", "-o", "show.toml", "--overwrite")

    assert (tmp_path / "show.toml").read_text() == cli("export").stdout
    assert (
        json.loads(cli("apply", "show.toml", "--dry-run", "--json").stdout)["result"]["changes"]
        == []
    )


def test_exit_codes_tell_usage_unreachable_and_failure_apart(cli, sandbox):
    assert (
        'Did you mean "--scene-name"' in cli("scene", "create", "--scene-nam", "A", code=2).stderr
    )
    assert 'Did you mean "scene list"' in cli("scene", "lst", code=2).stderr
    assert (
        "read_only"
        in cli("scene", "create", "--scene-name", "A", code=2, SCENEWRIGHT_READ_ONLY="true").stderr
    )
    assert (
        json.loads(cli("scene", "delete", "--scene-name", "A", "--json", code=1).stdout)["ok"]
        is False
    )
    wrong = cli(
        "scene", "list", code=3, OBS_WEBSOCKET_PASSWORD="PLANTED", SCENEWRIGHT_LOG_LEVEL="debug"
    )
    assert "rejected the password" in wrong.stderr
    assert "PLANTED" not in wrong.stderr
    logged = cli("scene", "list", SCENEWRIGHT_LOG_LEVEL="debug").stderr
    assert "GetSceneList" in logged
    assert sandbox.password not in logged


def test_names_cannot_send_control_codes_to_the_terminal(cli, obs):
    obs("CreateScene", sceneName="\x1b]0;owned\x07\x9b配信")

    shown = (
        cli("scene", "list", PYTHONIOENCODING="cp1252").stdout
        + cli("scene", "delete", "--scene-name", "x", code=1).stderr
    )
    shown += cli("export").stdout

    assert not {"\x1b", "\x07", "\x9b"} & set(shown)
    assert "配信" in shown


def test_the_password_is_found_in_the_local_obs_own_settings(cli, sandbox):
    home = {"HOME": str(sandbox.home), "XDG_CONFIG_HOME": str(sandbox.home / ".config")}
    report = cli("doctor", OBS_WEBSOCKET_PASSWORD="", **home).stdout

    assert f"at {sandbox.url}" in report
    assert all(client in report for client in ("claude mcp add", "Cursor", "VS Code"))
    assert sandbox.password not in report


def test_doctor_says_how_to_mend_what_is_missing(cli):
    report = cli(
        "doctor", code=1, FFMPEG_PATH="/nowhere/ffmpeg", OBS_WEBSOCKET_PASSWORD="no"
    ).stdout

    assert "FFMPEG_PATH" in report
    assert "Show Connect Info" in report


def test_the_self_test_passes_and_leaves_nothing(cli, obs):
    report = cli("doctor", "--self-test").stdout

    assert report.count("ok    self-test") >= 6
    assert (obs.scenes(), obs.inputs()) == (["Main"], [])
    assert json.loads(cli("history", "list", "--json").stdout)["result"]["total"] == 0
