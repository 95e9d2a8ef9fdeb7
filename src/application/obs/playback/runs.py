"""The playback that this process has under way: at most one run for each source."""

import asyncio
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

if TYPE_CHECKING:
    from scenewright.application.obs.playback.driver import Run

_LONGEST_GOODBYE_S = 3


class Runs:
    def __init__(self) -> None:
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._runs: dict[str, Run] = {}

    @property
    def ids(self) -> list[str]:
        return [run.id for run in self._runs.values()]

    def turn(self, media_id: str) -> asyncio.Lock:
        """A call holds it from reading the source until its run is under way."""
        return self._turns.setdefault(media_id, asyncio.Lock())

    def add(self, run: "Run") -> None:
        media_id = run.media.id
        self._runs[media_id] = run

        def forget(_task: object) -> None:
            if self._runs.get(media_id) is run:
                del self._runs[media_id]

        run.task.add_done_callback(forget)

    async def relieve(self, media_id: str) -> None:
        """End the source's run, and leave OBS as it is for the next one."""
        if run := self._runs.get(media_id):
            await run.call_off(relieved=True)

    async def aclose(self) -> None:
        """Pause what is playing. If OBS does not answer, the next connection tidies up."""
        if runs := list(self._runs.values()):
            leaving = [asyncio.create_task(run.call_off()) for run in runs]
            await asyncio.wait(leaving, timeout=_LONGEST_GOODBYE_S)
            for run in runs:
                run.task.cancel()
            await asyncio.wait(leaving)
