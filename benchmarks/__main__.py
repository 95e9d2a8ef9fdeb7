"""Run the benchmarks. With no part named, all but the soak."""

import argparse
import asyncio
import tempfile
from importlib import import_module
from pathlib import Path

PARTS = {
    "obs": "OBS work beside obs-mcp and obsws-cli",
    "media": "ffmpeg work beside smartcut, ffmpeg-normalize and ffmpeg by hand",
    "playback": "frame errors of ranges beside seek-and-poll",
    "wide": "every OBS tool on small, large and distant set-ups",
    "wide_media": "every ffmpeg action on short, long and large files",
    "soak": "20,000 mixed calls, watching memory and descriptors",
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help="; ".join(f"{k}: {v}" for k, v in PARTS.items()))
for part in parser.parse_args().parts or [part for part in PARTS if part != "soak"]:
    print(f"\n## {PARTS[part]}\n", flush=True)
    with tempfile.TemporaryDirectory(prefix="scenewright-benchmark-") as folder:
        asyncio.run(import_module(f"benchmarks.{part}").run(Path(folder)))
