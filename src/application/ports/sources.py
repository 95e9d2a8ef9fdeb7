from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from scenewright.domain.scenes.directory import SOURCES, Directory, Selector, Sort
from scenewright.domain.scenes.model import Ref, Source


class Activity(NamedTuple):
    active: bool
    """It is on program."""
    showing: bool
    """It is on program, in the preview or in a projector."""


class ListedInput(NamedTuple):
    ref: Ref
    capabilities: Any = None


class Sources(Protocol):
    """Reading scenes, groups and inputs. No call takes more round trips for more sources."""

    async def directory(
        self, about: Sequence[Selector] | None = None, only: Sort = SOURCES
    ) -> Directory:
        """Ids are filled in for scenes, groups and what `about` picks; for everything if None.

        Inputs that `only` does not accept may be left out.
        """

    async def inputs(self) -> list[ListedInput]: ...

    async def read(self, refs: Sequence[Ref]) -> list[Source | None]:
        """None for a source that has gone."""

    async def activity(self, refs: Sequence[Ref]) -> list[Activity]: ...
