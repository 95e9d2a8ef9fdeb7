"""The list of scenes. It stands alone because it is the most common command of all."""

from scenewright.application.declaration import declared
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.scenes.directory import is_held


@declared
class ListScenes:
    """List the scenes, and which are on program and in preview."""


@declared
class ListedScene:
    scene_id: str
    scene_name: str
    scene_index: int


@declared
class SceneList:
    current_program_scene_id: str | None
    current_program_scene_name: str | None
    current_preview_scene_id: str | None
    current_preview_scene_name: str | None
    scenes: list[ListedScene]
    held_scenes: list[str] | None = None


@operation("scene_list", Access.READ)
async def scene_list(op: ListScenes, ports: Ports) -> SceneList:
    scenes, program, preview = await ports.scenes.listing()
    return SceneList(
        current_program_scene_id=program.id if program else None,
        current_program_scene_name=program.name if program else None,
        current_preview_scene_id=preview.id if preview else None,
        current_preview_scene_name=preview.name if preview else None,
        scenes=[
            ListedScene(scene_id=scene.id, scene_name=scene.name, scene_index=index)
            for index, scene in enumerate(scenes)
            if not is_held(scene.name)
        ],
        held_scenes=[scene.name for scene in scenes if is_held(scene.name)] or None,
    )
