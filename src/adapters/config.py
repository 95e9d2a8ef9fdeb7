"""Settings: the environment beats the file, and the file beats the defaults."""

import math
import os
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from scenewright.application.arguments import faults_at, parse, reader
from scenewright.application.declaration import Param, declared, fields_of, snake_case
from scenewright.domain.errors import ConfigError, InvalidArgument, quoted
from scenewright.domain.toml_text import WINDOWS_PATH_HINT, parse_toml

_MAX_CONFIG_BYTES = 1 << 20


@declared
class ObsConfig:
    url: Annotated[str | None, Param("Address of OBS's WebSocket server.")] = None
    password: Annotated[str, Param("Its password.", allow_empty=True)] = ""
    connect_timeout_ms: Annotated[int, Param("Time allowed to connect.", ge=1)] = 5000
    request_timeout_ms: Annotated[int, Param("Time allowed for a reply.", ge=1)] = 10_000


@declared
class ServerConfig:
    toolsets: Annotated[tuple[str, ...], Param("Toolsets to publish.", min_items=1)] = ("all",)
    read_only: Annotated[bool, Param("Offer only tools that change nothing.")] = False
    max_image_bytes: Annotated[int, Param("Largest screenshot.", ge=1)] = 8_388_608
    log_level: Annotated[Literal["debug", "info", "error"], Param("What is logged.")] = "error"


@declared
class FfmpegConfig:
    path: Annotated[str, Param("The ffmpeg program.")] = "ffmpeg"
    ffprobe_path: Annotated[str, Param("The ffprobe program.")] = "ffprobe"
    timeout_ms: Annotated[int | None, Param("Time allowed for a whole run.", ge=1)] = None
    allow_roots: Annotated[tuple[str, ...], Param("Folders that outputs must lie in.")] = ()
    max_jobs: Annotated[int, Param("Longest batch.", ge=1)] = 32


@declared
class FilesConfig:
    read_roots: Annotated[tuple[str, ...], Param("Folders that inputs must lie in.")] = ()
    clips_dir: Annotated[str | None, Param("Where clips cut for OBS are kept.")] = None
    state_dir: Annotated[str | None, Param("Where the undo history is kept.")] = None


@declared
class Config:
    obs: Annotated[ObsConfig, Param("The connection.")] = ObsConfig()
    server: Annotated[ServerConfig, Param("The tools.")] = ServerConfig()
    ffmpeg: Annotated[FfmpegConfig, Param("The ffmpeg tool.")] = FfmpegConfig()
    files: Annotated[FilesConfig, Param("Folders.")] = FilesConfig()


VARIABLES = {
    "OBS_WEBSOCKET_URL": ("obs", "url"),
    "OBS_WEBSOCKET_PASSWORD": ("obs", "password"),
    "OBS_WEBSOCKET_CONNECT_TIMEOUT_MS": ("obs", "connect_timeout_ms"),
    "OBS_WEBSOCKET_REQUEST_TIMEOUT_MS": ("obs", "request_timeout_ms"),
    "OBS_MCP_MAX_IMAGE_BYTES": ("server", "max_image_bytes"),
    "SCENEWRIGHT_TOOLSETS": ("server", "toolsets"),
    "SCENEWRIGHT_READ_ONLY": ("server", "read_only"),
    "SCENEWRIGHT_LOG_LEVEL": ("server", "log_level"),
    "FFMPEG_PATH": ("ffmpeg", "path"),
    "FFPROBE_PATH": ("ffmpeg", "ffprobe_path"),
    "FFMPEG_TIMEOUT": ("ffmpeg", "timeout_ms"),
    "FFMPEG_MCP_ALLOW_ROOTS": ("ffmpeg", "allow_roots"),
    "FFMPEG_MCP_MAX_JOBS": ("ffmpeg", "max_jobs"),
    "SCENEWRIGHT_READ_ROOTS": ("files", "read_roots"),
    "SCENEWRIGHT_CLIPS_DIR": ("files", "clips_dir"),
    "SCENEWRIGHT_STATE_DIR": ("files", "state_dir"),
}
_SEPARATORS = {"toolsets": ",", "allow_roots": os.pathsep, "read_roots": os.pathsep}
_IGNORED_WHEN_BAD = {"FFMPEG_TIMEOUT", "FFMPEG_MCP_MAX_JOBS"}
_SECTIONS = {field.name: field.type for field in fields_of(Config)}


def config_path(chosen: str | None, environ: Mapping[str, str]) -> str:
    if path := chosen or environ.get("OBS_MCP_CONFIG"):
        return os.path.abspath(os.path.expanduser(path))
    from platformdirs import user_config_dir

    return os.path.join(user_config_dir("scenewright", False, roaming=True), "config.toml")


def load_config(chosen: str | None, environ: Mapping[str, str]) -> Config:
    """`chosen` is the `--config` flag: unlike the other places, that file has to exist."""
    path = config_path(chosen, environ)
    document = _read_file(path) if chosen or os.path.exists(path) else {}
    sections = {name: document.get(name, {}) for name in _SECTIONS}
    for variable, (section, key) in VARIABLES.items():
        value = _from_environment(variable, environ.get(variable, ""))
        if value is not None and isinstance(sections[section], dict):
            sections[section][key] = value
    try:
        return parse(Config, sections, snake_case)
    except InvalidArgument as error:
        faults = [
            f"{place}: {'must be a string in quotes.' if place == 'obs.password' else text}"
            for place, text in faults_at("", error)
        ]
        raise ConfigError(f"In {path}: " + "\n".join(faults)) from None


def _read_file(path: str) -> dict[str, Any]:
    try:
        with open(path, "rb") as file:
            document = parse_toml(file.read(_MAX_CONFIG_BYTES + 1), _MAX_CONFIG_BYTES)
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from None
    except InvalidArgument as error:
        raise ConfigError(f"In {path}: {error}") from None
    for name, table in document.items():
        _refuse_misreading(path, name, table)
    return document


def _refuse_misreading(path: str, name: str, table: Any) -> None:
    """Other programs' sections are ignored, but a setting of ours must not be lost or garbled."""
    homes = {key: section for section, key in VARIABLES.values()}
    if name in _SECTIONS:
        for key, value in table.items() if isinstance(table, dict) else ():
            texts = value if isinstance(value, list) else [value]
            if key != "password" and any(c < " " for text in texts for c in str(text)):
                problem = f"{name}.{key} holds a control character."
                raise ConfigError(f"In {path}: {problem} {WINDOWS_PATH_HINT}")
    elif name in homes:
        raise ConfigError(f"In {path}: {name} belongs under the heading [{homes[name]}].")
    elif isinstance(table, dict):
        from difflib import get_close_matches

        for meant in get_close_matches(name.lower().strip(), _SECTIONS, n=1, cutoff=0.8):
            if any(homes.get(key) == meant for key in table):
                raise ConfigError(f"In {path}: the heading {quoted(name)} should be [{meant}].")


def _from_environment(variable: str, text: str) -> Any:
    section, key = VARIABLES[variable]
    if not text:
        return None
    if variable in _IGNORED_WHEN_BAD:
        try:
            return math.ceil(number) if 0 < (number := float(text)) < 2**53 else None
        except ValueError:
            return None
    value: Any = text
    if key in _SEPARATORS:
        value = [part.strip() for part in text.split(_SEPARATORS[key]) if part.strip()]
    field = next(field for field in fields_of(_SECTIONS[section]) if field.name == key)
    try:
        return reader(field.type, field.param, snake_case)(value)
    except InvalidArgument as error:
        raise ConfigError(f"{variable}: {error}") from None
