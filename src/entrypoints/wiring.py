"""The one place where adapters are chosen. Each is imported and built on first use."""

from __future__ import annotations

from contextlib import AsyncExitStack
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scenewright.adapters.config import Config
    from scenewright.adapters.obs.connection import Connection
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

    @cached_property
    def obs(self) -> Connection:
        from scenewright.adapters.obs.connection import Connection

        connection = Connection(self.config.obs, read_only=self.config.server.read_only)
        if not connection.read_only:
            connection.after_connect = self._restore_leftovers
        self.push_async_callback(connection.aclose)
        return connection

    async def _restore_leftovers(self) -> None:
        from scenewright.adapters.obs.veil import restore_leftovers

        await restore_leftovers(self.obs, self.runs.ids if "runs" in vars(self) else ())

    @cached_property
    def studio(self) -> Studio:
        from scenewright.adapters.obs.studio import ObsStudio

        return ObsStudio(self.obs)

    @cached_property
    def sources(self) -> Sources:
        from scenewright.adapters.obs.sources import ObsSources

        return ObsSources(self.obs)

    @cached_property
    def scenes(self) -> Scenes:
        from scenewright.adapters.obs.scenes import ObsScenes

        return ObsScenes(self.obs)

    @cached_property
    def writer(self) -> Writer:
        from scenewright.adapters.obs.writer import ObsWriter

        return ObsWriter(self.obs)

    @cached_property
    def mixer(self) -> Mixer:
        from scenewright.adapters.obs.mixer import ObsMixer

        return ObsMixer(self.obs)

    @cached_property
    def screen(self) -> Screen:
        from scenewright.adapters.obs.screen import ObsScreen

        return ObsScreen(self.obs, self.config.server.max_image_bytes)

    @cached_property
    def playback(self) -> Playback:
        from scenewright.adapters.obs.playback import ObsPlayback

        return ObsPlayback(self.obs)

    @cached_property
    def runs(self) -> Runs:
        from scenewright.application.obs.playback.runs import Runs

        _ = self.obs  # Opened first, it is closed after the ranges have been paused.
        runs = Runs()
        self.push_async_callback(runs.aclose)
        return runs

    @cached_property
    def lettering(self) -> Lettering:
        from scenewright.adapters.lettering.lettering import PillowLettering

        return PillowLettering()

    @cached_property
    def journal(self) -> Journal:
        from scenewright.adapters.journal import SqliteJournal

        patience_s = self.config.obs.request_timeout_ms / 1000
        journal = SqliteJournal(self.config.files.state_dir, self.obs.address.key, patience_s)
        self.callback(journal.close)
        return journal

    @cached_property
    def transcoder(self) -> Transcoder:
        from scenewright.adapters.ffmpeg.transcoder import FfmpegTranscoder

        return FfmpegTranscoder(self.config)

    @cached_property
    def jobs(self) -> Jobs:
        from scenewright.application.media.jobs import Jobs

        jobs = Jobs()
        self.push_async_callback(jobs.aclose)
        return jobs
