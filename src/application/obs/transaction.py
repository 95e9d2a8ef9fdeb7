"""Writes that are checked against what OBS then shows, and can all be taken back."""

from collections.abc import Sequence
from typing import cast

from scenewright.application.ports import Ports
from scenewright.domain.errors import ObsFailure
from scenewright.domain.scenes.changes import (
    Change,
    Entity,
    key_of,
    label,
    net,
    reversed_changes,
    unmet,
)


class Transaction:
    def __init__(self, ports: Ports) -> None:
        self.ports = ports
        self.done: list[Change] = []
        """What really happened, with OBS's ids."""
        self.aliases: dict[str, str] = {}
        """Planned key -> real key, for what was made."""

    async def write(self, changes: Sequence[Change], *, in_one_frame: bool = False) -> list[Entity]:
        """Returns each subject as it now is, or as it last was if it has been removed."""
        if not changes:
            return []
        states, failure = await self.ports.writer.write(changes, in_one_frame=in_one_frame)
        for change, state in zip(changes, states, strict=True):
            if change.before or state:
                self.done.append(change._replace(after=state))
            if state and key_of(state) != change.key:
                self.aliases[change.key] = key_of(state)
        if failure:
            raise failure
        for change, state in zip(changes, states, strict=True):
            if parts := unmet(change, state):
                raise ObsFailure(_not_applied(change.subject, parts))
        return [state or cast(Entity, c.before) for c, state in zip(changes, states, strict=True)]

    async def roll_back(self) -> bool:
        """Whether everything is as it was."""
        changes = reversed_changes(net(self.done))
        self.done = []
        return not changes or (await self.ports.writer.write(changes)).failure is None


def _not_applied(subject: Entity, parts: list[str]) -> str:
    message = f"OBS confirmed, but did not apply, the {', '.join(parts)} of {label(subject)}."
    if any(part.startswith("filters.") for part in parts):
        message += " An audio filter needs a source with sound, a video filter one with a picture."
    return message
