import os
from pathlib import Path

import pytest
from PIL import Image

from scenewright.domain.errors import InvalidArgument
from tests.integration.media.studio import Studio


async def test_a_job_reads_an_earlier_jobs_output(studio: Studio) -> None:
    Image.new("RGB", (8, 8)).save("logo.png")
    jobs = [
        {"action": "trim", "input": studio.clip("talk.mp4"), "output": "a.mp4", "start": 4},
        {"action": "speed", "input": "./a.mp4", "output": "b.mp4", "speed": 2, "speed_factor": 9},
        {"action": "watermark", "input": "b.mp4", "output": "a.mp4", "watermark": "logo.png"}
        | {"scale": 0.1, "margin": 0, "overwrite": True, "crf": 1},
    ]

    result = await studio.ok("batch", jobs=jobs)

    assert [result[key] for key in ("total", "processed", "succeeded", "failed")] == [3, 3, 3, 0]
    assert studio.frames("a.mp4") == pytest.approx(list(range(120, 180, 2)), abs=1)
    assert result["results"][2]["ignored"] == ["crf"]


async def test_a_failure_does_not_stop_the_others(studio: Studio) -> None:
    job = {"action": "extract_audio", "input": studio.clip("talk.mp4"), "output": "a.wav"}
    jobs = [{**job, "track": 0}, {"action": "probe"}, job, {**job, "track": 2}]

    reply = await studio.call("batch", jobs=jobs)

    results = reply.data["results"]
    assert reply.failed
    assert [result["ok"] for result in results] == [False, False, True, False]
    assert results[0] == {
        "index": 0,
        "action": "extract_audio",
        "ok": False,
        "error": "track: must be at least 1, got 0.",
    }
    assert "already exists" in results[3]["error"]
    assert studio.beeps("a.wav")[0] == pytest.approx(0, abs=0.01)


async def test_after_a_failure_stop_on_error_leaves_no_trace_of_later_jobs(studio: Studio) -> None:
    quick = {"action": "extract_audio", "input": studio.clip("talk.wav"), "overwrite": True}
    slow_failure = {"action": "convert", "input": studio.clip("talk.wav"), "output": "slow.wav"}
    slow_failure |= {"extra_args": ["-af", "aloop=-1:48000,loudnorm", "-c:a", "flac", "-f", "ogg"]}
    Path("old.wav").write_bytes(b"precious")
    jobs = [
        {**quick, "output": "first.wav"},
        {**slow_failure, "timeout": 700},
        *({**quick, "output": name} for name in ("old.wav", "new.wav")),
    ]

    reply = await studio.call("batch", jobs=jobs, stop_on_error=True)

    assert [reply.data[key] for key in ("total", "processed", "succeeded", "failed")] == [
        4,
        2,
        1,
        1,
    ]
    assert reply.data["results"][1]["timed_out"]
    assert sorted(os.listdir()) == ["first.wav", "old.wav"]
    assert Path("old.wav").read_bytes() == b"precious"


async def test_too_many_jobs_are_refused_before_any_runs(studio: Studio) -> None:
    studio.configure(FFMPEG_MCP_MAX_JOBS="2")

    with pytest.raises(InvalidArgument, match="limit of 2"):
        await studio.call("batch", jobs=[{"action": "trim"}] * 3)
