"""From a tool's arguments to the machine's goal, and from its run back to a result."""

from uuid import uuid4

from scenewright.application.caller import CALLER
from scenewright.application.obs.playback.desk import Desk, finish
from scenewright.application.obs.playback.driver import Run
from scenewright.application.ports import Ports
from scenewright.domain.errors import Conflict, quoted
from scenewright.domain.playback.records import RangeRecord, RangeState
from scenewright.domain.playback.steps import PAUSED, PLAYING, RUNNING, Goal, Then


def new_range(
    start_ms: float, end_ms: float | None, end_action: str, poll_interval_ms: int, ports: Ports
) -> RangeRecord:
    now = ports.clock.now().isoformat(timespec="milliseconds").replace("+00:00", "Z")
    state = RangeState.PRE_ROLLING
    return RangeRecord(str(uuid4()), "", state, start_ms, end_ms, end_action, poll_interval_ms, now)


def goal_of(record: RangeRecord, speed_percent: int | None, exact: bool, cue: bool) -> Goal:
    then, stops = Then.HOLD if cue else Then.PLAY, record.end_action == "stop"
    return Goal(then, record.start_ms, record.end_ms, speed_percent, exact, stops)


async def resume(desk: Desk, speed_percent: int | None = None, exact: bool | None = None) -> Run:
    """Take the cue if there is one, even while it is still being made."""
    record, stored = desk.range, desk.standing.range
    if record and record.state is RangeState.CUED:
        goal = goal_of(record, speed_percent, exact is not False, cue=False)._replace(
            start_ms=record.actual_start_ms,
            cue_seek_ms=record.cue_seek_ms,
            cued=speed_percent in (None, desk.clip.speed_percent),
        )
        return await desk.begin(goal, record._replace(state=RangeState.PRE_ROLLING))
    if record and record.state is RangeState.PRE_ROLLING and desk.state == PAUSED:
        return await desk.begin(
            goal_of(record, speed_percent, exact is not False, cue=False), record
        )
    if record and stored and stored.state is RangeState.CUED and desk.state != PLAYING:
        await desk.forget_cue()
        raise Conflict(
            f"{quoted(desk.media.name)} was moved or stopped after it was cued at "
            f"{record.start_ms:.0f} ms, so nothing was played. Cue it again, or repeat this call "
            "to play it from where it is."
        )
    return await desk.begin(
        Goal(Then.PLAY, speed_percent=speed_percent, exact=is_exact(exact, desk))
    )


async def finish_if_need_be(run: Run, ports: Ports) -> None:
    """The CLI's process ends with the call. Other callers get on while the run goes on."""
    pauses = run.record is None and run.machine.goal.then is Then.HOLD
    if CALLER.get().waits or pauses or run.task.done():
        await finish(run, ports)


def require_running(desk: Desk, verb: str) -> None:
    if desk.state not in RUNNING:
        raise Conflict(
            f"{quoted(desk.media.name)} is stopped, so it cannot be {verb}. "
            "Use media_play, with startMs and cue: true to hold a frame."
        )


def is_exact(asked: bool | None, desk: Desk) -> bool:
    """On program, a blank would be worse than a keyframe."""
    return not desk.on_program if asked is None else asked


def position_reached(run: Run) -> int | None:
    machine = run.machine
    if machine.start_ms is not None:
        return round(machine.start_ms)
    deck = machine.deck
    return round(deck.position_ms) if deck.running else None


def notes_on_landing(desk: Desk, run: Run) -> list[str] | None:
    machine = run.machine
    if not machine.goal.exact and machine.start_ms is not None and desk.on_program:
        desk.notes.append("It took a keyframe. exact: true blanks it until the very frame.")
    return desk.notes or None
