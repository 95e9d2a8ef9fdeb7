"""What use cases need from the world. Each port is a small Protocol in a module of its own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from scenewright.application.media.jobs import Jobs
    from scenewright.application.obs.playback.runs import Runs
    from scenewright.application.ports.clock import Clock
    from scenewright.application.ports.files import Files
    from scenewright.application.ports.journal import Journal
    from scenewright.application.ports.lettering import Lettering
    from scenewright.application.ports.mixer import Mixer
    from scenewright.application.ports.playback import Playback
    from scenewright.application.ports.scenes import Scenes
    from scenewright.application.ports.screen import Screen
    from scenewright.application.ports.sources import Sources
    from scenewright.application.ports.studio import Studio
    from scenewright.application.ports.transcoder import Transcoder
    from scenewright.application.ports.writer import Writer


class Ports(Protocol):
    """Handed to every handler. The wiring builds each adapter on first use."""

    @property
    def clock(self) -> Clock: ...
    @property
    def files(self) -> Files: ...
    @property
    def studio(self) -> Studio: ...
    @property
    def sources(self) -> Sources: ...
    @property
    def scenes(self) -> Scenes: ...
    @property
    def writer(self) -> Writer: ...
    @property
    def mixer(self) -> Mixer: ...
    @property
    def screen(self) -> Screen: ...
    @property
    def playback(self) -> Playback: ...
    @property
    def runs(self) -> Runs: ...
    @property
    def lettering(self) -> Lettering: ...
    @property
    def journal(self) -> Journal: ...
    @property
    def transcoder(self) -> Transcoder: ...
    @property
    def jobs(self) -> Jobs: ...
