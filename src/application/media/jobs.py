"""Work that outlasts its call. Many MCP clients give up on a call after 60 seconds."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from typing import Any

from scenewright.application.caller import CALLER, Caller, Progress
from scenewright.application.declaration import declared
from scenewright.domain.errors import NotFound, quoted

PATIENCE_SECONDS = 50
FINISHED_JOBS_KEPT = 100
JOBS_AT_ONCE = 32
"""Others queue before they hold any folder or descriptor."""


@declared
class Running:
    status: str = "running"
    job_id: str
    action: str
    percent: float | None = None
    note: str = "Not finished yet. Call job_status with this job_id and wait_seconds: 50."


class Job:
    def __init__(self, action: str, work: Callable[[], Awaitable[Any]]) -> None:
        self.id = os.urandom(4).hex()
        self.action = action
        self._percent: float | None = None
        self._followers: list[Progress] = []
        self.task = asyncio.create_task(self._run(work))
        # Nobody may ever ask for the result, and asyncio would log an error that was not seen.
        self.task.add_done_callback(lambda task: task.cancelled() or task.exception())

    def running(self) -> Running:
        return Running(job_id=self.id, action=self.action, percent=self._percent)

    async def follow(self, seconds: float | None) -> bool:
        """Pass its progress to the present caller for this long. True if it has ended."""
        follower = CALLER.get().progress
        self._followers.append(follower)
        try:
            await asyncio.wait([self.task], timeout=seconds)
        finally:
            self._followers.remove(follower)
        return self.task.done()

    async def cancel(self) -> None:
        """Returns once its processes and files are gone."""
        if not self.task.cancelling():  # A second cancellation would interrupt the cleanup.
            self.task.cancel()
        await asyncio.wait([self.task])

    async def _run(self, work: Callable[[], Awaitable[Any]]) -> Any:
        CALLER.set(Caller(self._progress, waits=True))
        return await work()

    async def _progress(self, done: float, total: float | None, message: str) -> None:
        self._percent = round(100 * done / total, 1) if total else None
        for follower in list(self._followers):
            await follower(done, total, message)


class Jobs:
    def __init__(self, patience_seconds: float = PATIENCE_SECONDS) -> None:
        self._patience_seconds = patience_seconds
        self._jobs: dict[str, Job] = {}
        self._slots = asyncio.Semaphore(JOBS_AT_ONCE)

    async def run(self, action: str, work: Callable[[], Awaitable[Any]], *, wait: bool) -> Any:
        """The work's result, or `Running` if the caller should not be kept any longer."""

        async def in_turn() -> Any:
            async with self._slots:
                return await work()

        job = Job(action, in_turn)
        self._jobs[job.id] = job
        try:
            ended = await job.follow(None if wait or CALLER.get().waits else self._patience_seconds)
        except asyncio.CancelledError:
            job.task.add_done_callback(lambda _: self._jobs.pop(job.id, None))
            await job.cancel()
            raise
        if ended:
            self._jobs.pop(job.id, None)
            return job.task.result()
        finished = [old.id for old in self._jobs.values() if old.task.done()]
        for old_id in finished[:-FINISHED_JOBS_KEPT]:
            del self._jobs[old_id]
        return job.running()

    def find(self, job_id: str) -> Job:
        if job_id not in self._jobs:
            known = ", ".join(f"{job.id} ({job.action})" for job in list(self._jobs.values())[-12:])
            raise NotFound(
                f"No job {quoted(job_id)}. A job ends with the server that started it. "
                f"Jobs here: {known or 'none'}."
            )
        return self._jobs[job_id]

    async def aclose(self) -> None:
        await asyncio.gather(*(job.cancel() for job in list(self._jobs.values())))
