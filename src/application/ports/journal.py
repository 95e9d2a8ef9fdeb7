from contextlib import AbstractAsyncContextManager
from typing import NamedTuple, Protocol

from scenewright.domain.scenes.changes import Aliases, Change


class Heading(NamedTuple):
    number: int
    time: str
    tool: str
    summary: str


class Step(NamedTuple):
    heading: Heading
    changes: list[Change]
    aliases: Aliases
    """The ids that things in `changes` have been given since, by undoing later steps."""


class Journal(Protocol):
    """The undo history of one OBS, by scene collection."""

    def exclusive(self) -> AbstractAsyncContextManager[None]:
        """Wait until no other call or process is editing this OBS. Writes need this held."""

    def push(
        self, collection: str, time: str, tool: str, summary: str, changes: list[Change]
    ) -> None:
        """Add a step, dropping the oldest ones past the limits."""

    def latest(self, collection: str) -> Step | None: ...

    def pop(self, collection: str, aliases: Aliases) -> None:
        """Drop the latest step. Its aliases and the new `aliases` pass to the one before it."""

    def headings(self, collection: str) -> list[Heading]:
        """Newest first."""
