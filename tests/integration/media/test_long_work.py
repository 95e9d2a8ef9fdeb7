"""Progress, jobs, time limits, and what is left when work is stopped."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from mcp import Client, StdioServerParameters

from scenewright.adapters.ffmpeg.transcoder import FfmpegTranscoder
from scenewright.application.media.jobs import Jobs
from tests.integration.media.conftest import BUILDS
from tests.integration.media.studio import Studio

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals"),
    pytest.mark.parametrize("build", BUILDS[:1], indirect=True),  # None depends on the version.
]

COMMAND = [sys.executable, "-m", "scenewright"]


async def eventually(condition: Callable[[], object]) -> None:
    """The test's own time limit ends a wait that is in vain."""
    while not condition():
        await asyncio.sleep(0.02)


class Endless:
    """An encode over an existing file that takes an hour. ffmpeg runs as a grandchild."""

    def __init__(self, studio: Studio) -> None:
        self.studio = studio
        self._pid_file = studio.root / "pid"
        source = ["-re", "-stream_loop", "-1", "-i", studio.clip("talk.wav")]
        self.args = ["-y", *source, "-t", "3600", "a.wav"]
        shim = studio.root / "shim"
        shim.write_text(
            f'#!/bin/sh\n"{studio.build.ffmpeg}" "$@" &\necho $! > "{self._pid_file}"\nwait $!\n'
        )
        shim.chmod(0o755)
        studio.configure(FFMPEG_PATH=str(shim))
        Path("a.wav").write_bytes(b"precious")

    async def started(self) -> None:
        await eventually(lambda: self._pid() and list(self.studio.folder.glob(".*/output.wav")))

    async def left_no_trace(self) -> bool:
        await eventually(lambda: not self._running() and os.listdir() == ["a.wav"])
        return Path("a.wav").read_bytes() == b"precious"

    def _pid(self) -> str:
        return self._pid_file.read_text().strip() if self._pid_file.exists() else ""

    def _running(self) -> bool:
        if sys.platform == "linux":  # An orphan stays a zombie in a container without an init.
            try:
                return ") Z" not in Path(f"/proc/{self._pid()}/stat").read_text()
            except OSError:
                return False
        return subprocess.run(["kill", "-0", self._pid()], capture_output=True).returncode == 0


@pytest.fixture
def endless(studio: Studio) -> Endless:
    return Endless(studio)


@pytest.mark.parametrize("configured", [False, True])
async def test_a_timeout_bounds_the_run(studio: Studio, endless: Endless, configured: bool) -> None:
    studio.configure(FFMPEG_TIMEOUT="300" if configured else "")

    reply = await studio.call("run", args=endless.args, timeout=None if configured else 300)

    assert reply.failed
    assert [reply.data[key] for key in ("timed_out", "exit_code", "signal")] == [
        True,
        None,
        "SIGKILL",
    ]
    assert await endless.left_no_trace()


async def test_without_a_timeout_only_a_stall_is_stopped(studio: Studio) -> None:
    stuck = studio.root / "stuck"
    stuck.write_text("#!/bin/sh\nwhile :; do echo out_time_us=7; sleep 0.05; done\n")
    stuck.chmod(0o755)
    studio.configure(FFMPEG_PATH=str(stuck))
    studio.ports.transcoder = FfmpegTranscoder(studio.ports.config, stall_seconds=0.3)

    reply = await studio.call("run", args=["-version"])

    assert reply.data["timed_out"]
    assert "no progress" in reply.data["error"]


async def test_a_long_call_becomes_a_job_that_can_be_cancelled(
    studio: Studio, endless: Endless
) -> None:
    studio.ports.jobs = Jobs(patience_seconds=0)

    running = await studio.ok("run", args=endless.args)
    await endless.started()
    status = await studio.ok("job_status", job_id=running["job_id"], wait_seconds=0.01)
    cancelled = await studio.ok("job_cancel", job_id=running["job_id"])

    assert not {"exit_code", "output"} & set(running)
    assert [reply["status"] for reply in (running, status)] == ["running", "running"]
    assert (cancelled["status"], os.listdir()) == ("cancelled", ["a.wav"])
    assert await endless.left_no_trace()


async def test_a_jobs_result_is_fetched_later(studio: Studio) -> None:
    studio.ports.jobs = Jobs(patience_seconds=0)
    talk = studio.clip("talk.mp4")

    jobs = [await studio.ok("thumbnail", input=talk, output="a.png", time=t) for t in (1, 99)]
    done, failed = [await studio.call("job_status", job_id=j["job_id"], wait=True) for j in jobs]
    waited = await studio.ok("thumbnail", input=talk, wait=True)

    assert (done.data["status"], done.data["exit_code"], bool(done.picture)) == ("done", 0, True)
    assert done.data["output"]["path"] == str(studio.folder / "a.png")
    assert (failed.failed, failed.data["status"]) == (True, "failed")
    assert "status" not in waited


async def test_two_calls_cannot_both_create_one_file(studio: Studio) -> None:
    arguments = {"input": studio.clip("talk.mp4"), "output": "a.wav"}

    replies = await asyncio.gather(
        *(studio.call("extract_audio", **arguments, track=n) for n in (1, 2))
    )

    assert sorted(reply.failed for reply in replies) == [False, True]
    assert studio.beeps("a.wav")[0] == pytest.approx(0.5 if replies[0].failed else 0, abs=0.01)


async def test_an_mcp_client_sees_progress_and_pictures_and_can_cancel(
    studio: Studio, endless: Endless
) -> None:
    server = StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "serve"], env=studio.environment, cwd=studio.folder
    )
    seen: list[float] = []

    async def note(done: float, _total: float | None, _message: str | None) -> None:
        seen.append(done)

    async with Client(server) as client:
        arguments = {"action": "run", "args": endless.args}
        call = asyncio.create_task(client.call_tool("ffmpeg", arguments, progress_callback=note))
        await eventually(lambda: len(seen) > 1)
        call.cancel()
        assert await endless.left_no_trace()
        look = {"action": "thumbnail", "input": studio.clip("talk.mp4")}
        picture = await client.call_tool("ffmpeg", look)
        refusal = await client.call_tool("ffmpeg", {"action": "probe", "input": "pipe:0"})

    assert seen == sorted(set(seen))
    assert [block.type for block in picture.content] == ["text", "image"]
    assert (picture.is_error, picture.structured_content) == (False, None)
    assert refusal.is_error
    assert "not a file path" in refusal.content[0].text


def _requests(args: list[str]) -> bytes:
    client = {"capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    call = {"name": "ffmpeg", "arguments": {"action": "run", "args": args}}
    messages: list[dict[str, Any]] = [
        {"id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", **client}},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": call},
    ]
    return "".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages).encode()


@pytest.mark.parametrize(
    ("entrypoint", "ending"),
    [*(("serve", end) for end in ("EOF", "SIGTERM", "SIGINT", "SIGKILL")), ("cli", "SIGINT")],
)
async def test_no_encode_outlives_scenewright(
    studio: Studio, endless: Endless, entrypoint: str, ending: str
) -> None:
    words = ["serve"]
    if entrypoint == "cli":
        words = ["ffmpeg", "run", "--args", json.dumps(endless.args)]
    process = await asyncio.create_subprocess_exec(
        *COMMAND,
        *words,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env=os.environ | studio.environment,
        # A shell that runs the tests in the background would have SIGINT ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert process.stdin
    try:
        process.stdin.write(_requests(endless.args))
        await endless.started()
        if ending == "EOF":
            process.stdin.close()
        else:
            process.send_signal(signal.Signals[ending])
        await process.wait()
    finally:
        process.stdin.close()

    assert await endless.left_no_trace()


@pytest.mark.parametrize(("program", "lowered"), [("ffmpeg", True), ("ffprobe", False)])
async def test_only_ffmpeg_gives_way(studio: Studio, program: str, lowered: bool) -> None:
    shim = studio.root / "shim"
    shim.write_text("#!/bin/sh\nsleep 0.5\nnice\n")
    shim.chmod(0o755)
    studio.configure(**{f"{program.upper()}_PATH": str(shim)})

    finished = await studio.ports.transcoder.run(program, [])

    assert (int(finished.stdout) > os.nice(0)) is lowered
