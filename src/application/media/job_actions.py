"""Following and stopping work that replied with `status: "running"`."""

from typing import Annotated, Any

from scenewright.application.declaration import INLINE, Param, Picture, declared, snake_case
from scenewright.application.media.action import Waits
from scenewright.application.media.jobs import Job
from scenewright.application.media.outcome import Outcome
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.errors import ScenewrightError


@declared
class JobCancel:
    """Stop job_id and discard its unfinished output."""

    job_id: Annotated[str, Param("From a reply whose status is running.", obvious=True)]


@declared
class JobStatus(JobCancel, Waits):
    """Progress or result of job_id."""

    wait_seconds: Annotated[float, Param("Wait this long for the end.", ge=0, obvious=True)] = 0


@declared
class JobState:
    status: str
    """running, done, failed or cancelled."""
    job_id: str
    action: str
    result: Annotated[Any, INLINE] = None
    picture: Picture | None = None

    @property
    def failed(self) -> bool:
        return self.status == "failed"


@operation("job_status", Access.READ, naming=snake_case)
async def job_status(op: JobStatus, ports: Ports) -> JobState:
    job = ports.jobs.find(op.job_id)
    await job.follow(None if op.wait else op.wait_seconds)
    return _state_of(job)


@operation("job_cancel", Access.READ, naming=snake_case)
async def job_cancel(op: JobCancel, ports: Ports) -> JobState:
    job = ports.jobs.find(op.job_id)
    await job.cancel()
    return _state_of(job)


def _state_of(job: Job) -> JobState:
    result: Any
    if not job.task.done():
        status, result = "running", job.running()
    elif job.task.cancelled():
        status, result = "cancelled", None
    else:
        try:
            result = job.task.result()
        except ScenewrightError as error:
            result = Outcome(error=str(error))
        status = "failed" if result.failed else "done"
    picture = getattr(result, "picture", None)
    return JobState(status=status, job_id=job.id, action=job.action, result=result, picture=picture)
