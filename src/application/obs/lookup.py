"""Finding a source or an item that a caller named."""

from typing import NamedTuple

import attrs

from scenewright.application.ports import Ports
from scenewright.domain.errors import Conflict, NotFound, quoted, suggestion
from scenewright.domain.geometry import (
    Rect,
    Transform,
    enclosing,
    into_group,
    magnification,
    out_of_group,
    outline,
    to_scene,
)
from scenewright.domain.scenes.directory import CONTAINERS, Directory, Selector, Sort
from scenewright.domain.scenes.model import GROUP, Item, Ref, Source


class Found(NamedTuple):
    """An item, seen from the scene that the caller named."""

    item: Item
    group: Item | None = None
    """The item of the group in that scene, if `item` lies inside one."""

    @property
    def box(self) -> Rect:
        if self.group is None:
            return self.item.box
        corners = outline(self.item.transform, self.item.size)
        return enclosing(to_scene(self.group.transform, self.group.size, corners))

    @property
    def transform(self) -> Transform:
        if self.group is None:
            return self.item.transform
        return out_of_group(self.item.transform, self.group.transform, self.group.size)

    def moved(self, transform: Transform) -> Item:
        if self.group and transform != self.transform:
            if not all(magnification(self.group.transform, self.group.size)):
                raise Conflict(f"The group {quoted(self.group.source.name)} is scaled to nothing.")
            transform = into_group(transform, self.group.transform, self.group.size)
        elif self.group:
            return self.item
        return attrs.evolve(self.item, transform=transform)


async def find(selector: Selector, sort: Sort, ports: Ports) -> tuple[Ref, Directory]:
    try:
        directory = await ports.sources.directory([selector], sort)
        return directory.find(selector, sort), directory
    except NotFound:  # The whole directory can tell what else has that name.
        directory = await ports.sources.directory([selector])
        return directory.find(selector, sort), directory


async def read(ref: Ref, ports: Ports) -> Source:
    [source] = await ports.sources.read([ref])
    if source is None:
        raise NotFound(f"{quoted(ref.name)} has just been removed or renamed.")
    return source


async def placements_of(ref: Ref, directory: Directory, ports: Ports) -> list[Item]:
    return await ports.scenes.placements([ref], directory.all(CONTAINERS))


async def members_of(items: list[Item], ports: Ports) -> list[Found]:
    """What lies inside the groups among `items`."""
    groups = [item for item in items if item.source.kind == GROUP]
    contents = await ports.scenes.items([group.source for group in groups])
    return [Found(item, group) for group, own in zip(groups, contents, strict=True) for item in own]


async def find_item(scene: Ref, choice: int | str, ports: Ports) -> Found:
    """By id, among the scene's own items; by source name, inside its groups too."""
    [items] = await ports.scenes.items([scene])
    word = str(choice)
    matches = [Found(item) for item in items if str(item.id) == word.strip()]
    if matches and isinstance(choice, int):
        return matches[0]
    everything = [*map(Found, items), *await members_of(items, ports)]
    if isinstance(choice, str):
        matches += [f for f in everything if f.item.source.name == word and f not in matches]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise Conflict(
            f"{quoted(word)} matches {len(matches)} items: {described([m.item for m in matches])}. "
            "Give one of these ids, with its scene or group as sceneName."
        )
    hint = suggestion(word, (found.item.source.name for found in everything), "Sources")
    what = f"source {quoted(word)}" if not word.isdecimal() else f"item {word}"
    raise NotFound(f"No {what} in scene {quoted(scene.name)}. {hint}")


def described(items: list[Item]) -> str:
    return ", ".join(
        f"id {item.id} ({quoted(item.source.name)} in {quoted(item.scene.name)})"
        for item in items[:12]
    )
