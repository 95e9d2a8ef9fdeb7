"""Every operation. Modules load on demand, so that one command pays for one area."""

from collections.abc import Collection, Iterator
from importlib import import_module
from typing import NamedTuple

from scenewright.application.operation import Access, Operation, Tool
from scenewright.domain.errors import ConfigError, quoted, suggestion


class Area(NamedTuple):
    module: str
    toolset: str
    prefixes: tuple[str, ...]
    """How the names of its tools begin."""


AREAS = (
    Area("obs.status", "status", ("obs_", "stats_", "video_")),
    Area("obs.scene_list", "scenes", ("scene_list",)),
    Area("obs.scenes", "scenes", ("scene_", "group_")),
    Area("obs.items", "scenes", ("scene_item_",)),
    Area("obs.inputs", "inputs", ("input_",)),
    Area("obs.images", "inputs", ("image_",)),
    Area("obs.colors", "inputs", ("color_",)),
    Area("obs.texts", "inputs", ("text_",)),
    Area("obs.filters", "filters", ("filter_",)),
    Area("obs.mixer", "audio", ("audio_mixer_", "input_audio_")),
    Area("obs.levels", "audio", ("audio_measure", "audio_level_")),
    Area("obs.media", "media", ("media_list", "media_add", "media_remove")),
    Area("obs.playback.tools", "media", ("media_",)),
    Area("obs.screenshot", "status", ("screenshot",)),
    Area("obs.scene_files.apply", "scenes", ("scene_apply",)),
    Area("obs.scene_files.export", "scenes", ("scene_export",)),
    Area("obs.checks", "scenes", ("scene_check",)),
    Area("obs.history", "history", ("undo", "history_")),
    Area("media.tool", "ffmpeg", ("ffmpeg",)),
)

CORE = frozenset(
    """
    obs_status scene_list scene_set_current scene_item_list scene_item_transform_set
    scene_item_enabled_set scene_item_remove scene_apply scene_export scene_check screenshot undo
    text_set audio_mixer_list audio_mixer_set media_status media_play media_play_range
    media_control ffmpeg
    """.split()  # noqa: SIM905
)
TOOLSETS = ("all", "core", *dict.fromkeys(area.toolset for area in AREAS))


def tools_of(area: Area) -> list[Tool]:
    members = vars(import_module(f"scenewright.application.{area.module}")).values()
    if area.toolset == "ffmpeg":
        return [member for member in members if getattr(member, "name", None) == "ffmpeg"]
    return [
        member
        for member in members
        if isinstance(member, Operation) and member.handler.__module__.endswith(area.module)
    ]


def find_tool(name: str) -> Tool | None:
    def longest_prefix(area: Area) -> int:
        return max((len(prefix) for prefix in area.prefixes if name.startswith(prefix)), default=0)

    area = max(AREAS, key=longest_prefix)
    tools = tools_of(area) if longest_prefix(area) else []
    return next((tool for tool in tools if tool.name == name), None)


def published(toolsets: Collection[str] = ("all",), *, read_only: bool = False) -> Iterator[Tool]:
    for name in toolsets:
        if name not in TOOLSETS:
            raise ConfigError(
                f"No toolset {quoted(name)}. {suggestion(name, TOOLSETS, 'Toolsets')}"
            )
    for area in AREAS:
        whole = "all" in toolsets or area.toolset in toolsets
        for tool in tools_of(area) if whole or "core" in toolsets else ():
            offered = reading_part(tool) if read_only else tool
            if offered and (whole or tool.name in CORE):
                yield offered


def reading_part(tool: Tool) -> Tool | None:
    """What read-only mode leaves of a tool."""
    if isinstance(tool, Operation):
        return tool if tool.access is Access.READ else None
    from scenewright.application.action_tool import ActionTool

    assert isinstance(tool, ActionTool)
    reads = [action for action in tool.actions.values() if action.access is Access.READ]
    part = ActionTool(tool.name, tool.summary, reads)
    part.access = Access.READ
    return part
