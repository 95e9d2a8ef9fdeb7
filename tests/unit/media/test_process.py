import sys

import pytest

from scenewright.adapters.ffmpeg.process import STDERR_KEPT, run_process
from scenewright.application.ports.transcoder import Listeners


def python(script: str) -> list[str]:
    return [sys.executable, "-S", "-X", "utf8", "-c", f"import os, sys\n{script}"]


async def test_only_a_tail_is_kept_but_listeners_hear_everything_whole() -> None:
    heard: list[str] = []
    script = "for _ in range(9): print(chr(0x5B57) * 20_001, file=sys.stderr)"

    finished = await run_process(python(script), Listeners(log=heard.append))

    assert heard == ["\u5b57" * 20_001] * 9
    assert finished.stderr == "\u5b57" * (STDERR_KEPT - 1) + "\n"


async def test_the_first_error_is_kept_however_many_follow() -> None:
    script = "for n in range(5000): print(f'[x @ 0x1] [error] fault {n}', file=sys.stderr)"

    finished = await run_process(python(script), Listeners())

    assert (finished.errors[0], finished.errors[-1]) == (
        "[x @ 0x1] fault 0",
        "[x @ 0x1] fault 4999",
    )
    assert len(finished.errors) <= 16


async def test_progress_is_told_apart_from_output() -> None:
    seen: list[float] = []

    async def note(seconds: float) -> None:
        seen.append(seconds)

    script = "print('out_time_us=N/A\\nMD5=abc\\nout_time_us=1500000\\nprogress=end')"
    finished = await run_process(python(script), Listeners(progress=note), is_ffmpeg=True)

    assert (seen, finished.stdout) == ([1.5], "MD5=abc\n")


async def test_the_child_gets_no_input_and_no_report_file(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("FFREPORT", "file=x")

    finished = await run_process(
        python("print([sys.stdin.read(), os.environ.get('FFREPORT')]); sys.exit(3)"), Listeners()
    )

    assert (finished.stdout, finished.exit_code, finished.signal) == ("['', None]\n", 3, None)
