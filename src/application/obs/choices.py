"""The pairs of arguments by which a caller picks a source: its id or its name."""

from typing import Annotated

from scenewright.application.declaration import Param, camel_case, declared
from scenewright.domain.errors import InvalidArgument
from scenewright.domain.scenes.directory import Selector

MAX_NAME_LENGTH = 512

Id = Annotated[str | None, Param("Its id, instead of its name.", obvious=True)]
Name = Annotated[str | None, Param("Its name, as shown in OBS.", obvious=True)]
NewName = Annotated[str, Param("A name not in use.", max_length=MAX_NAME_LENGTH, obvious=True)]
Force = Annotated[bool, Param("Allow it while on air.")]
ItemChoice = Annotated[int | str, Param("Id, or its source's name.", ge=0)]


def pick(op: object, noun: str, *, required: bool = True) -> Selector:
    """The choice that `op` makes with `<noun>_id` and `<noun>_name`."""
    selector = Selector(getattr(op, f"{noun}_id"), getattr(op, f"{noun}_name"))
    pair = f"{camel_case(noun)}Id or {camel_case(noun)}Name"
    if all(selector):
        raise InvalidArgument(f"Give {pair}, not both.")
    if required and not any(selector):
        raise InvalidArgument(f"Give {pair}.")
    return selector


def given(op: object, *names: str) -> dict[str, object]:
    return {name: value for name in names if (value := getattr(op, name)) is not None}


def require_any(op: object, *names: str) -> None:
    if not given(op, *names):
        raise InvalidArgument(f"Give at least one of: {', '.join(map(camel_case, names))}.")


@declared
class InScene:
    scene_id: Id = None
    scene_name: Name = None


@declared
class OfInput:
    input_id: Id = None
    input_name: Name = None


@declared
class OfSource:
    source_id: Id = None
    source_name: Name = None


@declared
class OfMedia:
    media_id: Id = None
    media_name: Name = None


@declared
class OfItem(InScene):
    scene_item_id: ItemChoice
