"""Time contenders in turn, check each result, and print medians and ratios.

A benchmark module offers `async def run(folder)`, and works in that scratch folder.
"""

import inspect
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

from platformdirs import user_cache_dir


class Contender(NamedTuple):
    """Each function may be async. Only `run` is timed."""

    run: Callable
    check: Callable
    """Given what `run` returned; raises if the work was not done right."""
    prepare: Callable = lambda: None


async def _called(function, *arguments):
    result = function(*arguments)
    return await result if inspect.isawaitable(result) else result


async def timed(contender):
    await _called(contender.prepare)
    began = time.perf_counter()
    result = await _called(contender.run)
    seconds = time.perf_counter() - began
    await _called(contender.check, result)
    return seconds


def shown(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


async def compare(work, ours, baselines, rounds, warm_up=True):
    """Prints a table row for each baseline, and returns the median seconds by name."""
    contenders = [("scenewright", ours), *baselines.items()]
    times = {name: [] for name, _ in contenders}
    for number in range(-1 if warm_up else 0, rounds):
        shift = number % len(contenders)  # Nobody always goes first.
        for name, contender in contenders[shift:] + contenders[:shift]:
            seconds = await timed(contender)
            if number >= 0:
                times[name].append(seconds)
    medians = {name: median(each) for name, each in times.items()}
    mine = medians["scenewright"]
    for name in baselines:
        ratio = f"{medians[name] / mine:.2f}x"
        row = [work, shown(mine), name, shown(medians[name]), ratio, str(rounds)]
        print("| " + " | ".join(row) + " |", flush=True)
    return medians


def peer(name, *requirements):
    """The `bin` folder of an environment that holds a peer, installed on first use."""
    folder = Path(user_cache_dir("scenewright", False), "peers", name)
    if not (folder / "ready").exists():
        subprocess.run(["uv", "venv", "--quiet", "--clear", folder], check=True)
        install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", folder]
        subprocess.run([*install, *requirements], check=True)
        (folder / "ready").touch()
    return folder / "bin"
