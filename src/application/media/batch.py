"""Several jobs in one call: side by side where they share no file, ending as if run in order."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from functools import partial
from typing import Annotated, Any, NamedTuple

from scenewright.application.action_tool import ActionTool
from scenewright.application.arguments import parse
from scenewright.application.caller import CALLER, Caller
from scenewright.application.declaration import INLINE, Param, declared, snake_case
from scenewright.application.media.action import MediaAction, Timed, Waits
from scenewright.application.operation import Access, Operation, operation
from scenewright.application.ports import Ports
from scenewright.application.results import to_json
from scenewright.domain.editing.batches import Footprint, prerequisites
from scenewright.domain.errors import InvalidArgument, ScenewrightError

STDERR_KEPT = 800

_ALIASES = {"speed": "speed_factor", "watermark": "watermark_path", "scale": "watermark_scale"}


@declared
class Batch(Waits):
    """Run jobs, each {action, ...its arguments}; one may read an earlier one's output."""

    jobs: Annotated[tuple[dict[str, Any], ...], Param("The jobs.", min_items=1, obvious=True)]
    stop_on_error: Annotated[bool, Param("Skip the rest after a failure.", obvious=True)] = False


@declared
class JobResult:
    index: int
    action: str | None
    ok: bool
    details: Annotated[dict[str, Any], INLINE]


@declared
class Batched:
    error: str | None = None
    total: int
    processed: int
    succeeded: int
    failures: Annotated[dict[str, int], INLINE]
    """Holds `failed`, a count here, while the property below says whether there were any."""
    results: list[JobResult]

    @property
    def failed(self) -> bool:
        return self.error is not None


class _Parsed(NamedTuple):
    action: MediaAction[Any]
    op: Timed
    ignored: list[str]


def batch_of(actions: Sequence[MediaAction[Any]]) -> Operation[Batch, Any]:
    """The batch action, for jobs of these kinds."""
    tool = ActionTool("batch", "", actions)

    @operation("batch", Access.WRITE, naming=snake_case)
    async def batch(op: Batch, ports: Ports) -> Batched:
        if len(op.jobs) > (most := ports.transcoder.max_jobs):
            raise InvalidArgument(
                f"jobs: holds {len(op.jobs)} jobs, over the limit of {most} (FFMPEG_MCP_MAX_JOBS)."
            )
        result: Batched = await ports.jobs.run("batch", _Run(op, tool, ports).run, wait=op.wait)
        return result

    return batch


class _Run:
    def __init__(self, op: Batch, tool: ActionTool, ports: Ports) -> None:
        self._op = op
        self._ports = ports
        self._parsed = [_parse(tool, job) for job in op.jobs]
        self._slots = asyncio.Semaphore(ports.transcoder.cores)
        self._results: dict[int, JobResult] = {}
        self._ended = [asyncio.Event() for _ in op.jobs]
        self._shares = [0.0] * len(op.jobs)
        self._reported = 0.0
        self._tasks: list[asyncio.Task[None]] = []

    async def run(self) -> Batched:
        needs = prerequisites([self._footprint(parsed) for parsed in self._parsed])
        caller = CALLER.get()
        async with asyncio.TaskGroup() as group:
            for index, earlier in enumerate(needs):
                self._tasks.append(group.create_task(self._run_job(index, earlier, caller)))
        results = [self._results[index] for index in sorted(self._results)]
        failures = [result for result in results if not result.ok]
        if failures and self._op.stop_on_error:
            results, failures = results[: results.index(failures[0]) + 1], failures[:1]
        first = failures[0] if failures else None
        return Batched(
            error=f"Job {first.index} failed: {first.details['error']}" if first else None,
            total=len(self._parsed),
            processed=len(results),
            succeeded=len(results) - len(failures),
            failures={"failed": len(failures)},
            results=results,
        )

    def _footprint(self, parsed: _Parsed | InvalidArgument) -> Footprint | None:
        files = ([], []) if isinstance(parsed, InvalidArgument) else parsed.op.files()
        if files is None:
            return None
        reads, writes = (frozenset(map(self._ports.files.identity, paths)) for paths in files)
        return Footprint(reads, writes)

    async def _run_job(self, index: int, earlier: list[int], caller: Caller) -> None:
        CALLER.set(caller._replace(progress=partial(self._progress, index, caller)))
        for other in earlier:
            await self._ended[other].wait()
        try:
            details = await self._perform(index)
        except ScenewrightError as error:
            details = {"error": str(error)}
        name = self._op.jobs[index].get("action")
        ok = "error" not in details
        action = name[:40] if isinstance(name, str) else None
        self._results[index] = JobResult(index=index, action=action, ok=ok, details=details)
        if not ok and self._op.stop_on_error:
            for task in self._tasks[index + 1 :]:
                if not task.cancelling():
                    task.cancel()
        self._ended[index].set()
        await self._progress(index, caller, 1, 1, "")

    async def _perform(self, index: int) -> dict[str, Any]:
        parsed = self._parsed[index]
        if isinstance(parsed, InvalidArgument):
            raise parsed
        async with AsyncExitStack() as slot:
            await slot.enter_async_context(self._slots)

            async def turn() -> None:
                """A job that ran ahead publishes only once all before it have succeeded."""
                await slot.aclose()
                for ended in self._ended[: index if self._op.stop_on_error else 0]:
                    await ended.wait()

            outcome = await parsed.action.perform(parsed.op, self._ports, turn)
        details: dict[str, Any] = to_json(outcome, snake_case)
        details["stderr"] = details["stderr"][-STDERR_KEPT:]
        details["stdout"] = details["stdout"][-STDERR_KEPT:]
        for key in ("signal", "stdout", "timed_out"):
            if not details[key]:
                del details[key]
        return details | ({"ignored": parsed.ignored} if parsed.ignored else {})

    async def _progress(
        self, index: int, caller: Caller, done: float, total: float | None, _message: str
    ) -> None:
        self._shares[index] = done / total if total else 0.0
        if (percent := round(100 * sum(self._shares) / len(self._shares), 1)) > self._reported:
            self._reported = percent
            await caller.progress(percent, 100, f"batch: {len(self._results)} jobs done")


def _parse(tool: ActionTool, job: dict[str, Any]) -> _Parsed | InvalidArgument:
    given = {key: value for key, value in job.items() if key not in _ALIASES}
    given |= {name: job[alias] for alias, name in _ALIASES.items() if job.get(alias) is not None}
    try:
        action, arguments, ignored = tool.select(given)
        assert isinstance(action, MediaAction)
        return _Parsed(action, parse(action.arguments, arguments, snake_case), ignored)
    except InvalidArgument as error:
        return error
