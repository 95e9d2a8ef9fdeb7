"""Where OBS listens, and its password: from the configuration, else from OBS's own settings."""

import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from scenewright.adapters.config import ObsConfig
from scenewright.domain.errors import ConfigError
from scenewright.domain.safety.redaction import redact_text

DEFAULT_PORT = 4455


class Address(NamedTuple):
    url: str
    password: str
    local: bool
    """OBS is reached over loopback, so it probably sees this machine's files."""
    key: str
    """The same for every spelling of one OBS's address."""
    switched_off: bool = False
    """OBS's own settings say that its server is disabled."""

    @property
    def shown(self) -> str:
        return redact_text(self.url)


class _Stored(NamedTuple):
    port: int
    password: str
    enabled: bool


def find_address(config: ObsConfig, environ: Mapping[str, str]) -> Address:
    stored = None if config.url and config.password else _stored_settings(environ)
    url = config.url or f"ws://127.0.0.1:{stored.port if stored else DEFAULT_PORT}"
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host or parts.scheme not in ("ws", "wss"):
        raise ConfigError(f"The OBS url must look like ws://127.0.0.1:{DEFAULT_PORT}.")
    local = _is_loopback(host)
    # Another port on this machine is another program, or a tunnel to another machine.
    own = stored if stored and local and stored.port == port else None
    return Address(
        url=url,
        password=config.password or (own.password if own else ""),
        local=local,
        key=f"{'localhost' if local else host}-{port}",
        switched_off=bool(own and not own.enabled),
    )


def settings_folders(platform: str, environ: Mapping[str, str]) -> list[str]:
    home = environ.get("HOME") or os.path.expanduser("~")
    if platform == "win32":
        bases = [environ.get("APPDATA", "")]
    elif platform == "darwin":
        bases = [os.path.join(home, "Library", "Application Support")]
    else:
        bases = [
            environ.get("XDG_CONFIG_HOME") or os.path.join(home, ".config"),
            os.path.join(home, ".var", "app", "com.obsproject.Studio", "config"),
        ]
    return [os.path.join(base, "obs-studio") for base in bases if base]


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _stored_settings(environ: Mapping[str, str]) -> _Stored | None:
    for folder in settings_folders(sys.platform, environ):
        for read in (_since_obs_30_2, _before_obs_30_2):
            with suppress(OSError, ValueError, KeyError, TypeError):
                return read(folder)
    return None


def _since_obs_30_2(folder: str) -> _Stored:
    path = os.path.join(folder, "plugin_config", "obs-websocket", "config.json")
    with open(path, encoding="utf-8-sig") as file:
        saved = {"server_password": "", "server_enabled": False, **json.load(file)}
    return _Stored(int(saved["server_port"]), saved["server_password"], saved["server_enabled"])


def _before_obs_30_2(folder: str) -> _Stored:
    import configparser

    ini = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    with suppress(configparser.Error):
        ini.read(os.path.join(folder, "global.ini"), encoding="utf-8-sig")
    saved = ini["OBSWebSocket"]
    return _Stored(
        int(saved.get("ServerPort", DEFAULT_PORT)),
        saved.get("ServerPassword", ""),
        saved.get("ServerEnabled") == "true",
    )
