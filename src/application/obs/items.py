"""Scene items: the placements of sources in scenes."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any, cast

import attrs

from scenewright.application.declaration import Param, declared, names_in
from scenewright.application.obs.choices import (
    Force,
    Id,
    InScene,
    Name,
    OfItem,
    OfSource,
    pick,
    require_any,
)
from scenewright.application.obs.editing import editing
from scenewright.application.obs.lookup import Found, find, find_item
from scenewright.application.obs.placing import Placing, Reshaping
from scenewright.application.obs.scenes import ItemList, list_items
from scenewright.application.obs.shapes import Noted, Placed, SceneEcho, SourceEcho, echo, placed
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.geometry import Transform
from scenewright.domain.scenes.changes import Change
from scenewright.domain.scenes.directory import CONTAINERS, SCENES, SOURCES, refuse_held
from scenewright.domain.scenes.model import Blend, Item


@declared
class ItemResult(Noted, SceneEcho):
    scene_item_id: int
    group_name: str | None = None


def _naming(op: OfItem, found: Found, notes: list[str]) -> dict[str, Any]:
    return {
        **echo("scene", pick(op, "scene")),
        "scene_item_id": found.item.id,
        "group_name": found.group and found.group.source.name,
        "notes": notes or None,
    }


async def _look(op: OfItem, ports: Ports) -> tuple[Found, dict[str, Any]]:
    scene, _ = await find(pick(op, "scene"), CONTAINERS, ports)
    found = await find_item(scene, op.scene_item_id, ports)
    return found, _naming(op, found, [])


async def _change(
    tool: str,
    op: OfItem,
    ports: Ports,
    change: Callable[[Found], Awaitable[Item | None]],
    *,
    force: bool = False,
) -> tuple[Found, dict[str, Any]]:
    selector = pick(op, "scene")
    async with editing(tool, (), ports, CONTAINERS) as edit:
        scene = refuse_held(edit.directory.find(selector, CONTAINERS))
        found = await find_item(scene, op.scene_item_id, ports)
        [item] = await edit.commit([Change(found.item, await change(found))], force=force)
        group = found.group and (await find_item(scene, found.group.id, ports)).item
    found = Found(cast(Item, item), group)
    return found, _naming(op, found, edit.notes)


async def _set(tool: str, op: OfItem, ports: Ports, **values: Any) -> dict[str, Any]:
    async def change(found: Found) -> Item:
        return attrs.evolve(found.item, **values)

    return (await _change(tool, op, ports, change))[1]


@declared
class ListItems(InScene):
    """List a scene's items from back to front. `box` is the rectangle really drawn."""


@operation("scene_item_list", Access.READ)
async def scene_item_list(op: ListItems, ports: Ports) -> ItemList:
    return await list_items(pick(op, "scene"), CONTAINERS, ports)


@declared
class AddExisting(Placing, OfSource, InScene):
    """Place an existing input or scene in a scene."""

    enabled: Annotated[bool, Param("Show it.", obvious=True)] = True


@declared
class AddedItem(Noted, Placed, SourceEcho, SceneEcho):
    enabled: bool


@operation("scene_item_add_existing", Access.WRITE)
async def scene_item_add_existing(op: AddExisting, ports: Ports) -> AddedItem:
    where, what = pick(op, "scene"), pick(op, "source")
    async with editing("scene_item_add_existing", [what], ports) as edit:
        scene = refuse_held(edit.directory.find(where, SCENES))
        source = refuse_held(edit.directory.find(what, SOURCES))
        transform = op.applied(Transform(), (await ports.studio.video()).canvas)
        [item] = await edit.commit([Change(None, Item(scene, -1, source, transform, op.enabled))])
    return AddedItem(
        **echo("scene", where),
        **echo("source", what),
        **placed(cast(Item, item)),
        enabled=op.enabled,
        notes=edit.notes or None,
    )


@declared
class DuplicateItem(OfItem):
    """Place an item's source again, with the same transform, here or in another scene."""

    destination_scene_id: Id = None
    destination_scene_name: Name = None


@declared
class Duplicate(Noted, Placed, SceneEcho):
    source_scene_item_id: int


@operation("scene_item_duplicate", Access.WRITE)
async def scene_item_duplicate(op: DuplicateItem, ports: Ports) -> Duplicate:
    origin, chosen = pick(op, "scene"), pick(op, "destination_scene", required=False)
    destination = chosen if any(chosen) else origin
    async with editing("scene_item_duplicate", (), ports, CONTAINERS) as edit:
        found = await find_item(edit.directory.find(origin, CONTAINERS), op.scene_item_id, ports)
        scene = refuse_held(edit.directory.find(destination, SCENES))
        refuse_held(found.item.source)
        copy = attrs.evolve(
            found.item, scene=scene, id=-1, index=None, locked=False, transform=found.transform
        )
        [item] = await edit.commit([Change(None, copy)])
    return Duplicate(
        **echo("scene", destination),
        **placed(cast(Item, item)),
        source_scene_item_id=found.item.id,
        notes=edit.notes or None,
    )


@declared
class RemoveItem(OfItem):
    """Remove one item. An input goes with its last item."""

    force: Force = False


@declared
class RemovedItem(ItemResult):
    removed: bool = True


@operation("scene_item_remove", Access.DESTRUCTIVE)
async def scene_item_remove(op: RemoveItem, ports: Ports) -> RemovedItem:
    async def nothing(_found: Found) -> None:
        return None

    return RemovedItem(
        **(await _change("scene_item_remove", op, ports, nothing, force=op.force))[1]
    )


@declared
class GetTransform(OfItem):
    """Get an item's position, size and crop."""


@declared
class ItemTransform(Placed, ItemResult):
    pass


@operation("scene_item_transform_get", Access.READ)
async def scene_item_transform_get(op: GetTransform, ports: Ports) -> ItemTransform:
    found, naming = await _look(op, ports)
    return ItemTransform(**naming | placed(found.item, found.box))


@declared
class SetTransform(Reshaping, Placing, OfItem):
    """Move, resize, rotate or crop an item. What is not given stays."""

    def check(self) -> None:
        require_any(self, "x", "y", "rotation", "anchor", "width", *names_in(Reshaping))


@operation("scene_item_transform_set", Access.WRITE)
async def scene_item_transform_set(op: SetTransform, ports: Ports) -> ItemTransform:
    async def change(found: Found) -> Item:
        canvas = (await ports.studio.video()).canvas
        return found.moved(op.reshaped(op.applied(found.transform, canvas)))

    found, naming = await _change("scene_item_transform_set", op, ports, change)
    if found.item.transform.box and {op.scale_x, op.scale_y} - {None, 1, -1}:
        note = "The item has a box, which decides its size. Give width and height to resize it."
        naming["notes"] = [*(naming["notes"] or ()), note]
    return ItemTransform(**naming | placed(found.item, found.box))


@declared
class SetEnabled(OfItem):
    """Show or hide an item."""

    enabled: Annotated[bool, Param("Show it.", obvious=True)]


@declared
class ItemEnabled(ItemResult):
    enabled: bool


@operation("scene_item_enabled_set", Access.WRITE)
async def scene_item_enabled_set(op: SetEnabled, ports: Ports) -> ItemEnabled:
    naming = await _set("scene_item_enabled_set", op, ports, enabled=op.enabled)
    return ItemEnabled(**naming, enabled=op.enabled)


@declared
class SetIndex(OfItem):
    """Move an item forwards or backwards."""

    index: Annotated[int, Param("0 is the back; past the end is the front.", ge=0)]


@declared
class ItemIndex(ItemResult):
    index: int | None


@operation("scene_item_index_set", Access.WRITE)
async def scene_item_index_set(op: SetIndex, ports: Ports) -> ItemIndex:
    async def change(found: Found) -> Item:
        [siblings] = await ports.scenes.items([found.item.scene])
        return attrs.evolve(found.item, index=min(op.index, len(siblings) - 1))

    found, naming = await _change("scene_item_index_set", op, ports, change)
    return ItemIndex(**naming, index=found.item.index)


@declared
class GetLock(OfItem):
    """Get whether an item is locked."""


@declared
class ItemLock(ItemResult):
    locked: bool


@operation("scene_item_lock_get", Access.READ)
async def scene_item_lock_get(op: GetLock, ports: Ports) -> ItemLock:
    found, naming = await _look(op, ports)
    return ItemLock(**naming, locked=found.item.locked)


@declared
class SetLock(OfItem):
    """Lock an item against dragging in OBS's window. These tools can still move it."""

    locked: Annotated[bool, Param("Lock it.", obvious=True)]


@operation("scene_item_lock_set", Access.WRITE)
async def scene_item_lock_set(op: SetLock, ports: Ports) -> ItemLock:
    return ItemLock(
        **await _set("scene_item_lock_set", op, ports, locked=op.locked), locked=op.locked
    )


@declared
class GetBlend(OfItem):
    """Get an item's blend mode."""


@declared
class ItemBlend(ItemResult):
    blend_mode: Blend
    obs_blend_mode: str


def _blend(naming: dict[str, Any], blend: Blend) -> ItemBlend:
    return ItemBlend(**naming, blend_mode=blend, obs_blend_mode=f"OBS_BLEND_{blend.name}")


@operation("scene_item_blend_get", Access.READ)
async def scene_item_blend_get(op: GetBlend, ports: Ports) -> ItemBlend:
    found, naming = await _look(op, ports)
    return _blend(naming, found.item.blend)


@declared
class SetBlend(OfItem):
    """Set how an item blends with what is behind it."""

    blend_mode: Annotated[Blend, Param("The blend mode.", obvious=True)]


@operation("scene_item_blend_set", Access.WRITE)
async def scene_item_blend_set(op: SetBlend, ports: Ports) -> ItemBlend:
    return _blend(await _set("scene_item_blend_set", op, ports, blend=op.blend_mode), op.blend_mode)
