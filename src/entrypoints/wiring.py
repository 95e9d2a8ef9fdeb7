"""The one place where adapters are chosen. Each is imported and built on first use."""

from __future__ import annotations

from contextlib import AsyncExitStack
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scenewright.adapters.config import Config
    from scenewright.application.ports.clock import Clock
    from scenewright.application.ports.files import Files


class Wiring(AsyncExitStack):
    """The real `Ports`. Leaving its `async with` closes what was opened, newest first."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config

    @cached_property
    def clock(self) -> Clock:
        from scenewright.adapters.clock import SystemClock

        return SystemClock()

    @cached_property
    def files(self) -> Files:
        from scenewright.adapters.files import LocalFiles

        return LocalFiles(self.config.files.read_roots)
