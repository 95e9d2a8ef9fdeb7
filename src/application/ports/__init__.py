"""What use cases need from the world. Each port is a small Protocol in a module of its own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from scenewright.application.ports.clock import Clock
    from scenewright.application.ports.files import Files


class Ports(Protocol):
    """Handed to every handler. The wiring builds each adapter on first use."""

    @property
    def clock(self) -> Clock: ...
    @property
    def files(self) -> Files: ...
