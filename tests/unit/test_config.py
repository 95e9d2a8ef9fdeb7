import json
import os
import re
import sys
from pathlib import Path

import pytest

from scenewright.adapters.config import VARIABLES, ObsConfig, load_config
from scenewright.adapters.lettering.fonts import font_folders
from scenewright.adapters.obs.address import find_address, settings_folders
from scenewright.domain.errors import ConfigError

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"


@pytest.fixture
def load(tmp_path):
    def load(content, **environ):
        (tmp_path / "c.toml").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return load_config(None, {"OBS_MCP_CONFIG": str(tmp_path / "c.toml"), **environ})

    return load


def test_the_environment_beats_the_file_and_the_file_the_defaults(load):
    text = '\ufeff[obs]\r\nurl = "ws://a:1"\r\npassword = "p"\r\n[other]\r\nx = 1\r\n'

    config = load(text, OBS_WEBSOCKET_URL="ws://b:2", FFMPEG_MCP_ALLOW_ROOTS=os.pathsep.join("ab"))

    assert (config.obs.url, config.obs.password, config.obs.connect_timeout_ms) == (
        "ws://b:2",
        "p",
        5000,
    )
    assert config.ffmpeg.allow_roots == ("a", "b")


def test_the_example_names_every_setting_and_loads_with_them_all_switched_on(load):
    text = EXAMPLE.read_text()

    assert all(
        variable in text and f"# {key} = " in text for variable, (_, key) in VARIABLES.items()
    )
    assert load(re.sub(r"(?m)^# (\w+ = )", r"\1", text)).obs.url == "ws://127.0.0.1:4455"


@pytest.mark.parametrize(
    ("content", "environ", "message"),
    [
        ("[obs]\npasword = 'x'", {}, 'Did you mean "password"?'),
        ("[obs]\nrequest_timeout_ms = 0", {}, "obs.request_timeout_ms: must be at least 1"),
        ("[obs]\npassword = 12.3456", {}, "must be a string in quotes"),
        ("read_only = true", {}, "[server]"),
        ("[obs]\npassword = \u201cp\u201d", {}, "curly quote"),
        ("[sever]\nread_only = true", {}, "should be [server]"),
        ("[OBS]\nurl = 'ws://a'", {}, "[obs]"),
        ('[ffmpeg]\npath = "C:\\Users\\ffmpeg.exe"', {}, "single quotes"),
        ('[ffmpeg]\npath = "C:\\tools\\ffmpeg.exe"', {}, "single quotes"),
        ("[obs]".encode("utf-16"), {}, "Save it as UTF-8"),
        ("", {"OBS_MCP_MAX_IMAGE_BYTES": "big"}, "OBS_MCP_MAX_IMAGE_BYTES: must be a whole number"),
    ],
)
def test_a_bad_setting_stops_start_up_with_its_cause(load, content, environ, message):
    with pytest.raises(ConfigError, match=re.escape(message)) as caught:
        load(content, **environ)

    assert "3456" not in str(caught.value)


def test_unreadable_ffmpeg_numbers_fall_back_and_only_a_chosen_file_must_exist(load, tmp_path):
    config = load("", FFMPEG_TIMEOUT="soon", FFMPEG_MCP_MAX_JOBS="-1")

    assert (config.ffmpeg.timeout_ms, config.ffmpeg.max_jobs) == (None, 32)
    assert load_config(None, {"OBS_MCP_CONFIG": str(tmp_path / "none.toml")}).obs.url is None
    with pytest.raises(ConfigError, match="Cannot read"):
        load_config(str(tmp_path / "none.toml"), {})


@pytest.fixture(params=["json", "ini"])
def obs_home(request, tmp_path):
    environ = {"HOME": str(tmp_path), "APPDATA": str(tmp_path)}
    folder = Path(settings_folders(sys.platform, environ)[0])
    plugin = folder / "plugin_config" / "obs-websocket"
    plugin.mkdir(parents=True)
    if request.param == "json":
        saved = {"server_port": 4999, "server_password": "50%=found", "server_enabled": True}
        (plugin / "config.json").write_text(json.dumps(saved))
    else:
        ini = "[OBSWebSocket]\nServerEnabled=true\nServerPort=4999\nServerPassword=50%=found\n"
        (folder / "global.ini").write_text(ini, encoding="utf-8-sig")
    return environ


@pytest.mark.parametrize(
    ("configured", "url", "password"),
    [
        ({}, "ws://127.0.0.1:4999", "50%=found"),
        ({"password": "own"}, "ws://127.0.0.1:4999", "own"),
        ({"url": "ws://localhost:4999"}, "ws://localhost:4999", "50%=found"),
        ({"url": "ws://127.0.0.1:5000"}, "ws://127.0.0.1:5000", ""),
        ({"url": "ws://studio.test:4999"}, "ws://studio.test:4999", ""),
        ({"url": "ws://127.0.0.1.studio.test:4999"}, "ws://127.0.0.1.studio.test:4999", ""),
    ],
)
def test_a_discovered_password_goes_only_to_the_local_obs(obs_home, configured, url, password):
    assert find_address(ObsConfig(**configured), obs_home)[:2] == (url, password)


def test_each_system_is_searched_where_it_keeps_things():
    environ = {"HOME": "home", "APPDATA": "roaming", "WINDIR": "windows", "LOCALAPPDATA": "local"}

    def parts(folders):
        return [Path(folder).parts for folder in folders]

    assert parts(settings_folders("win32", environ)) == [("roaming", "obs-studio")]
    assert parts(settings_folders("darwin", environ)) == [
        ("home", "Library", "Application Support", "obs-studio")
    ]
    assert parts(font_folders("win32", environ)) == [
        ("windows", "Fonts"),
        ("local", "Microsoft", "Windows", "Fonts"),
    ]
    assert "~/Library/Fonts" in font_folders("darwin", environ)
