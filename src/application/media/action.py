"""What the actions that run ffmpeg share: arguments, the time limit and the reply."""

from asyncio import CancelledError
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, Any, Generic, TypeVar, cast

import attrs

from scenewright.application.declaration import Param, declared, snake_case
from scenewright.application.media.outcome import Outcome, Run
from scenewright.application.media.work import ProgramFailure, Work
from scenewright.application.operation import Access, Operation
from scenewright.application.ports import Ports
from scenewright.application.ports.transcoder import Finished
from scenewright.domain.editing.containers import Container, container_of
from scenewright.domain.editing.encoding import audio_encoders, check_bitrate, check_name, given
from scenewright.domain.editing.media import Span, Stream
from scenewright.domain.errors import InvalidArgument, ScenewrightError
from scenewright.domain.timecode import decimal, to_seconds

Time = str | float


@declared
class Waits:
    wait: Annotated[bool, Param("Reply only at the end, however long it takes.")] = False


@declared
class Timed(Waits):
    timeout: Annotated[int | None, Param("Limit on the whole run, in ms.", gt=0)] = None

    def files(self) -> tuple[list[str], list[str]] | None:
        """The paths that it reads and those that it writes, if they can be listed."""
        return None


@declared
class Reads:
    input: Annotated[str, Param("The file to read.", obvious=True)]


@declared
class Overwrites(Timed):
    overwrite: Annotated[bool, Param("Replace an existing output.", obvious=True)] = False


@declared
class Writes(Overwrites):
    output: Annotated[str, Param("The file to write. Its extension picks the format.")]

    def check(self) -> None:
        container_of(self.output)


@declared
class Transforms(Writes, Reads):
    def files(self) -> tuple[list[str], list[str]] | None:
        return [self.input], [self.output]


@declared
class Track:
    track: Annotated[int | None, Param("An audio track, from 1.", ge=1)] = None


@declared
class AudioChoices:
    audio_codec: Annotated[str | None, Param("Such as aac.", obvious=True)] = None
    audio_bitrate: Annotated[str | None, Param('Such as "128k".', obvious=True)] = None

    def check(self) -> None:
        check_name(self.audio_codec, "audio_codec")
        check_bitrate(self.audio_bitrate, "audio_bitrate")

    def audio_options(self, tracks: list[Stream], container: Container) -> list[str]:
        """What is not chosen is left to ffmpeg."""
        defaults = [] if self.audio_codec else audio_encoders(tracks, container, None)
        return [*defaults, *given({"-c:a": self.audio_codec, "-b:a": self.audio_bitrate})]


@declared
class Ranged:
    start: Annotated[Time | None, Param("Where to begin.", obvious=True)] = None
    end: Annotated[Time | None, Param("A position in the input; wins over duration.")] = None
    duration: Annotated[Time | None, Param("How long to go on.", obvious=True)] = None

    def check(self) -> None:
        self.span()

    def span(self) -> Span:
        start = to_seconds(self.start or 0, "start")
        if self.end is not None:
            return span_between(start, to_seconds(self.end, "end"), "end")
        if self.duration is not None:
            return span_between(start, start + to_seconds(self.duration, "duration"), "duration")
        return Span(start, None)


def span_between(start: float, end: float, name: str) -> Span:
    if end <= start:
        raise InvalidArgument(
            f"{name}: the range must end after its start, {decimal(start)} s, "
            f"but ends at {decimal(end)} s."
        )
    return Span(start, end)


A = TypeVar("A", bound=Timed)
Producer = Callable[[A, Work], Awaitable[Outcome]]


async def _at_once() -> None:
    return None


class MediaAction(Operation[A, Any], Generic[A]):
    """An operation whose handler only makes and verifies files. The rest is done here."""

    def __init__(self, name: str, access: Access, produce: Producer[A]) -> None:
        async def handler(op: A, ports: Ports) -> Any:
            return await ports.jobs.run(name, lambda: self.perform(op, ports), wait=op.wait)

        handler.__annotations__ = produce.__annotations__
        super().__init__(name, access, snake_case, handler)
        self._produce = produce

    async def perform(
        self, op: A, ports: Ports, turn: Callable[[], Awaitable[None]] = _at_once
    ) -> Outcome:
        """Nothing is published before `turn` returns. Only a refusal is raised."""
        began = ports.clock.monotonic()
        async with Work(ports, self.name, op.timeout) as work:
            try:
                async with work.time_limit():
                    outcome = await self._produce(op, work)
                await turn()
                # From here on it is too late to cancel, and the reply has to say so.
                for step in (work.publish, work.aclose):
                    with suppress(CancelledError):
                        await step()
                finished = work.last or Finished(0)
            except InvalidArgument:
                raise
            except ScenewrightError as error:
                outcome = Outcome(error=str(error))
                known = error.finished if isinstance(error, ProgramFailure) else work.last
                finished = known or Finished(None)
        run = Run(
            # Callers take 0 for success, and ffmpeg exits with 0 after some failures.
            exit_code=1 if outcome.failed and finished.exit_code == 0 else finished.exit_code,
            signal=finished.signal,
            stdout=finished.stdout,
            stderr=finished.stderr,
            duration_ms=round(1000 * (ports.clock.monotonic() - began)),
            timed_out=finished.stalled,
        )
        warnings = None if outcome.failed else work.warnings or None
        completed: Outcome = attrs.evolve(cast(Any, outcome), run=run, warnings=warnings)
        return completed


def media_action(
    name: str, access: Access = Access.WRITE
) -> Callable[[Producer[A]], MediaAction[A]]:
    """Declare `async def produce(op: Arguments, work: Work) -> Outcome` as an action."""
    return lambda produce: MediaAction(name, access, produce)
