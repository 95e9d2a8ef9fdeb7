"""Write scenes in the scene file format."""

import re
from typing import Annotated, Any

from scenewright.application.declaration import Param, declared
from scenewright.application.obs.choices import InScene, pick
from scenewright.application.obs.scene_files.describing import Describer
from scenewright.application.obs.scene_files.format import VERSION
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.scenes.directory import SCENES, Selector, is_held
from scenewright.domain.scenes.model import (
    MEDIA,
    SCENE,
    Item,
    Ref,
    Settings,
)


@declared
class ExportScenes(InScene):
    """Get scenes, by default all, as scene file text that scene_apply takes."""

    scene_names: Annotated[tuple[str, ...] | None, Param("Several scenes.", obvious=True)] = None


@declared
class Omission:
    name: str
    reason: str


@declared
class Exported:
    text: str
    exceptions: list[Omission]


@operation("scene_export", Access.READ)
async def scene_export(op: ExportScenes, ports: Ports) -> Exported:
    import tomli_w

    directory = await ports.sources.directory((), SCENES)
    chosen = [pick(op, "scene", required=False), *(Selector(name=n) for n in op.scene_names or ())]
    scenes = [directory.find(selector, SCENES) for selector in chosen if any(selector)]
    everything = [scene for scene in directory.all(SCENES)[::-1] if not is_held(scene.name)]
    contents = await _with_nested(scenes or everything, ports)
    refs = list(dict.fromkeys([*contents, *(i.source for own in contents.values() for i in own)]))
    sources = {source.id: source for source in await ports.sources.read(refs) if source}
    media = [ref for ref in refs if ref.kind == MEDIA and ref.id in sources]
    statuses = zip(media, await ports.playback.statuses(media), strict=True)
    playing = {ref.id for ref, status in statuses if status.state == "playing"}
    writer = Describer(sources, playing, (await ports.studio.video()).canvas)
    blocks = [f"version = {VERSION}\n"]
    for scene, items in contents.items():
        for heading, table in writer.scene(scene, items):
            blocks.append(f"[[{heading}]]\n" + "".join(_lines(table, tomli_w.dumps)))
    omissions = [Omission(name=name, reason=reason) for name, reason in writer.omissions]
    # TOML lets these control characters stand unescaped, but a terminal would obey them.
    text = re.sub("[\x80-\x9f]", lambda c: f"\\u{ord(c.group()):04x}", "\n".join(blocks))
    return Exported(text=text, exceptions=omissions)


async def _with_nested(scenes: list[Ref], ports: Ports) -> dict[Ref, list[Item]]:
    contents: dict[Ref, list[Item]] = {}
    while scenes:
        lists = await ports.scenes.items(scenes)
        contents |= zip(scenes, lists, strict=True)
        nested = {item.source: None for own in lists for item in own if item.source.kind == SCENE}
        scenes = [scene for scene in nested if scene not in contents]
    return contents


def _lines(table: Settings, dumps: Any, prefix: str = "") -> list[str]:
    """One key a line, with dotted keys for tables, so that each block reads alike."""
    return [
        line
        for key, value in table.items()
        for line in (
            _lines(value, dumps, f"{prefix}{key}.")
            if isinstance(value, dict)
            else [prefix + dumps({key: value})]
        )
    ]
