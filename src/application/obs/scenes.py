"""Creating, deleting, renaming and switching scenes, and looking into groups."""

from typing import Annotated
from uuid import uuid4

import attrs

from scenewright.application.declaration import Param, declared
from scenewright.application.obs.choices import Force, Id, InScene, Name, NewName, pick
from scenewright.application.obs.editing import editing
from scenewright.application.obs.lookup import find, read
from scenewright.application.obs.program import switch
from scenewright.application.obs.shapes import Noted, SceneEcho, echo, scene_item
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.errors import Conflict, InvalidArgument
from scenewright.domain.scenes.changes import Change
from scenewright.domain.scenes.directory import GROUPS, SCENES, Selector, Sort, refuse_held
from scenewright.domain.scenes.model import SCENE, Ref, Settings, Source


@declared
class CreateScene:
    """Create an empty scene."""

    scene_name: NewName


@declared
class CreatedScene:
    scene_id: str
    scene_name: str


@operation("scene_create", Access.WRITE)
async def scene_create(op: CreateScene, ports: Ports) -> CreatedScene:
    async with editing("scene_create", (), ports) as edit:
        edit.directory.require_free(op.scene_name)
        [scene] = await edit.commit([Change(None, Source(str(uuid4()), op.scene_name, SCENE))])
    return CreatedScene(scene_id=str(scene.id), scene_name=op.scene_name)


@declared
class DeleteScene(InScene):
    """Delete a scene, and the inputs that no other scene shows."""

    force: Force = False


@declared
class DeletedScene(Noted, SceneEcho):
    removed: bool = True


@operation("scene_delete", Access.DESTRUCTIVE)
async def scene_delete(op: DeleteScene, ports: Ports) -> DeletedScene:
    selector = pick(op, "scene")
    async with editing("scene_delete", (), ports) as edit:
        scene = await read(edit.directory.find(selector, SCENES), ports)
        await edit.commit([Change(scene, None)], force=op.force, leave_program=True)
    return DeletedScene(**echo("scene", selector), notes=edit.notes or None)


@declared
class SetCurrentScene(InScene):
    """Put a scene on program. In studio mode, naming no scene takes the preview to program."""

    preview: Annotated[bool, Param("Put it in studio mode's preview instead.")] = False


@declared
class CurrentScene(SceneEcho):
    current: bool = True
    preview: bool | None = None


@operation("scene_set_current", Access.WRITE)
async def scene_set_current(op: SetCurrentScene, ports: Ports) -> CurrentScene:
    selector = pick(op, "scene", required=op.preview)
    directory = await ports.sources.directory((), SCENES)
    if op.preview and directory.preview is None:
        raise Conflict("There is no preview: turn on Studio Mode in OBS first.")
    if not any(selector) and directory.preview is None:
        raise InvalidArgument("Give sceneId or sceneName: there is no preview to take.")
    shown = selector if any(selector) else Selector(name=directory.preview)
    scene = refuse_held(directory.find(shown, SCENES))
    await switch(scene, ports, in_preview=op.preview, by_taking=not any(selector))
    return CurrentScene(**echo("scene", shown), preview=op.preview or None)


async def rename(tool: str, selector: Selector, sort: Sort, name: str, ports: Ports) -> Ref:
    """Returns the source under its old name."""
    async with editing(tool, [selector], ports) as edit:
        source = await read(refuse_held(edit.directory.find(selector, sort)), ports)
        if name != source.name:
            edit.directory.require_free(name)
            await edit.commit([Change(source, attrs.evolve(source, name=name))])
    return source.ref


@declared
class RenameScene(InScene):
    """Rename a scene."""

    new_scene_name: NewName


@declared
class RenamedScene(SceneEcho):
    renamed: bool = True
    new_scene_name: str


@operation("scene_rename", Access.WRITE)
async def scene_rename(op: RenameScene, ports: Ports) -> RenamedScene:
    selector = pick(op, "scene")
    await rename("scene_rename", selector, SCENES, op.new_scene_name, ports)
    return RenamedScene(**echo("scene", selector), new_scene_name=op.new_scene_name)


@declared
class ListGroups:
    """List the names of the groups."""


@declared
class GroupList:
    groups: list[str]


@operation("group_list", Access.READ)
async def group_list(op: ListGroups, ports: Ports) -> GroupList:
    return GroupList(
        groups=[ref.name for ref in (await ports.sources.directory((), GROUPS)).all(GROUPS)]
    )


@declared
class ListGroupItems:
    """List a group's items, in the group's own coordinates."""

    group_id: Id = None
    group_name: Name = None


@declared
class ItemList(SceneEcho):
    scene_items: list[Settings]


async def list_items(selector: Selector, sort: Sort, ports: Ports) -> ItemList:
    container, _ = await find(selector, sort, ports)
    [items] = await ports.scenes.items([container])
    return ItemList(**echo("scene", selector), scene_items=list(map(scene_item, items)))


@operation("group_item_list", Access.READ)
async def group_item_list(op: ListGroupItems, ports: Ports) -> ItemList:
    return await list_items(pick(op, "group"), GROUPS, ports)
