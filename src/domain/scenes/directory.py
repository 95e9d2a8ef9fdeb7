"""Every scene, group and input by name, and the names that scenewright keeps for itself."""

from collections.abc import Callable
from typing import NamedTuple

from scenewright.domain.errors import Conflict, InvalidArgument, NotFound, quoted, suggestion
from scenewright.domain.scenes.model import GROUP, MEDIA, SCENE, Ref

HELD_PREFIX = "[held] "
HOLDING_SCENE = f"{HELD_PREFIX}by scenewright"
"""Keeps alive, and inactive, what was removed but could not be rebuilt by an undo."""
TEMPORARY_PREFIX = "[scenewright temporary] "
"""Marks a source on its way in or out. One found later was left by a process that died."""


class Selector(NamedTuple):
    """A caller's choice of one source, by id or by name."""

    id: str | None = None
    name: str | None = None


class Sort(NamedTuple):
    """What a selector may pick."""

    noun: str
    accepts: Callable[[Ref], bool]
    input_kinds: tuple[str, ...] | None = None
    """The exact kinds of input that it takes, if known. Listing the others is then spared."""


SCENES = Sort("scene", lambda ref: ref.kind == SCENE, ())
GROUPS = Sort("group", lambda ref: ref.kind == GROUP, ())
CONTAINERS = Sort("scene", lambda ref: ref.has_items, ())
INPUTS = Sort("input", lambda ref: not ref.has_items)
MEDIA_INPUTS = Sort("media source", lambda ref: ref.kind == MEDIA, (MEDIA,))
SOURCES = Sort("source", lambda _ref: True)


class Directory(NamedTuple):
    refs: dict[str, Ref]
    """By name. An input that was not asked about may have an empty id."""
    program: str | None
    preview: str | None
    """None outside studio mode."""
    leftovers: tuple[Ref, ...] = ()

    def all(self, sort: Sort) -> list[Ref]:
        return [ref for ref in self.refs.values() if sort.accepts(ref)]

    def find(self, selector: Selector, sort: Sort) -> Ref:
        if selector.name is None:
            found = next((ref for ref in self.refs.values() if ref.id == selector.id), None)
        else:
            found = self.refs.get(selector.name)
        if found and sort.accepts(found):
            return found
        names = [ref.name for ref in self.all(sort) if not is_held(ref.name)]
        choices = suggestion(selector.name or "", names, f"{sort.noun.capitalize()} names")
        if found:
            raise NotFound(
                f"{quoted(found.name)} is no {sort.noun}: it is a {found.kind}. {choices}"
            )
        wanted = quoted(selector.name) if selector.name else f"with id {quoted(selector.id or '')}"
        raise NotFound(f"No {sort.noun} {wanted}. {choices}")

    def require_free(self, name: str) -> None:
        if name.startswith((HELD_PREFIX, TEMPORARY_PREFIX)):
            raise InvalidArgument(f"{quoted(name)} begins as scenewright's own names do.")
        if not name.strip():
            raise InvalidArgument("A name must not be blank.")
        if taken := self.refs.get(name):
            raise Conflict(
                f"The name {quoted(name)} is taken by a {taken.kind}. Choose another, or place "
                "that source with scene_item_add_existing."
            )


def is_held(name: str) -> bool:
    return name.startswith(HELD_PREFIX)


def refuse_held(ref: Ref) -> Ref:
    if is_held(ref.name):
        raise Conflict(
            f"{quoted(ref.name)} is kept only so that a removal can be undone. "
            "Use undo to bring it back, or delete it in OBS itself."
        )
    return ref
