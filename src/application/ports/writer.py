from collections.abc import Sequence
from typing import NamedTuple, Protocol

from scenewright.domain.errors import ScenewrightError
from scenewright.domain.scenes.changes import Change, Entity
from scenewright.domain.scenes.model import Ref


class Written(NamedTuple):
    states: list[Entity | None]
    """For each change, its subject as read back afterwards, with the id that OBS gave it."""
    failure: ScenewrightError | None = None
    """Set if OBS declined a step. The steps before it stand, and `states` shows them."""


class Writer(Protocol):
    async def write(self, changes: Sequence[Change], *, in_one_frame: bool = False) -> Written:
        """Make the changes. A new input needs a new item among them.

        Items that are new, or whose `index` changes, end up at that index; those without
        one go in front; the rest keep their order. A new item is placed before it is shown.
        """

    async def discard(self, leftovers: Sequence[Ref]) -> None:
        """Delete temporary inputs, wherever they are placed."""
