import asyncio
import json
from typing import Any

import pytest

from scenewright.application.media.jobs import FINISHED_JOBS_KEPT, Jobs
from scenewright.application.media.tool import FFMPEG
from scenewright.application.operation import Access
from scenewright.domain.errors import InvalidArgument, NotFound


def test_the_published_tool_is_small() -> None:
    published = {"description": FFMPEG.description, "inputSchema": FFMPEG.schema()}

    assert len(json.dumps(published, separators=(",", ":"))) < 6000


def test_read_only_actions_have_no_way_to_name_an_output() -> None:
    reading = [action for action in FFMPEG.actions.values() if action.access is Access.READ]

    assert {"probe", "analyze", "version"} <= {action.name for action in reading}
    assert not any({"output", "args", "jobs"} & set(a.schema()["properties"]) for a in reading)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"action": "trimm"}, 'Did you mean "trim"'),
        ({"action": "trim", "strat": 1}, 'Did you mean "start"'),
        ({"action": "trim"}, "start: is required"),
        ({"action": "trim", "ranges": [[1, 2, 3]]}, r"ranges\[0\]"),
        ({"action": "trim", "ranges": [[1, 2]], "start": 1}, "either ranges"),
        ({"action": "trim", "ranges": [[1, 2], [3, 4]], "copy": True}, "one range"),
        (
            {"action": "speed", "speed_factor": 2, "video_only": True, "audio_only": True},
            "not both",
        ),
        ({"action": "concat", "input_paths": ["a\nb.mp4"]}, "line break"),
        ({"action": "thumbnail", "output": "a.png", "time": 1, "count": 2}, "only one"),
        ({"action": "convert", "output": "a.sh"}, "media format"),
        ({"action": "convert", "video_codec": "copy", "fps": 5}, "copy cannot"),
    ],
)
async def test_a_bad_call_is_refused_before_anything_is_touched(
    given: dict[str, Any], message: str
) -> None:
    no_ports: Any = None

    with pytest.raises(InvalidArgument, match=message):
        await FFMPEG.call({"input": "a.mp4", "output": "b.mp4", **given}, no_ports)


async def test_closing_waits_for_the_cleanup_of_running_jobs() -> None:
    jobs, cleaned = Jobs(patience_seconds=0), []

    async def work() -> None:
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0)
            cleaned.append(True)

    await jobs.run("trim", work, wait=False)
    await asyncio.gather(jobs.aclose(), jobs.aclose())

    assert cleaned == [True]


async def test_only_the_latest_finished_jobs_are_remembered() -> None:
    jobs, ids = Jobs(patience_seconds=0), []

    for _ in range(FINISHED_JOBS_KEPT + 2):
        release = asyncio.Event()
        ids.append((await jobs.run("trim", release.wait, wait=False)).job_id)
        release.set()
        await jobs.find(ids[-1]).follow(None)

    assert jobs.find(ids[1]).task.result() is True
    with pytest.raises(NotFound):
        jobs.find(ids[0])
