"""20,000 mixed calls to one server, in at most 10 minutes."""

import asyncio
import os
import random
import time
from pathlib import Path

from PIL import Image

from benchmarks.studio import installed, make_clip, result_of, studio, tile
from benchmarks.wide import tour
from tests.integration.raw_obs import state_of, wait_for
from tests.integration.servers import BUILDS, mcp_client

CALLS, LIMIT_S = 20_000, 570
MOST_GROWTH_MB = 10


def usage(pid):
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * 4096 / 1e6, len(os.listdir(f"/proc/{pid}/fd"))


async def run(folder):
    command, pick = installed(folder), random.Random(1)
    make_clip(folder / "clip.mp4")
    Image.new("RGB", (400, 400), "teal").save(folder / "logo.png")
    recording_pid = ["sh", "-c", f'echo $$ > "{folder}/pid"; exec "$0" "$@"', *command]
    item = {"sceneName": "S0", "sceneItemId": "C0"}
    with studio(BUILDS[-1], folder) as (_, obs, environment):
        async with mcp_client(environment, recording_pid) as client:
            await result_of(
                client, "scene_apply", scenes=[{"name": "S0", "items": [tile("C0", 0)]}]
            )
            before, pid = state_of(obs), int((folder / "pid").read_text())
            made, began, samples = 0, time.monotonic(), []
            while made < CALLS and time.monotonic() - began < LIMIT_S:
                for tool, arguments in tour(folder):
                    await result_of(client, tool, **arguments)
                    await asyncio.gather(
                        result_of(client, "scene_list"),
                        result_of(
                            client, "scene_item_transform_set", **item, x=pick.randrange(900)
                        ),
                        result_of(client, "color_info", colorName="C0"),
                        client.call_tool("color_info", {"colorName": "Missing"}),
                    )
                    made += 5
                samples.append((made, *usage(pid)))
            await result_of(client, "scene_item_transform_set", **item, x=0)
        print("| Calls | Memory, MB | Descriptors |\n|---|---|---|")
        for calls, megabytes, descriptors in [*samples[4:-1:12], samples[-1]]:
            print(f"| {calls} | {megabytes:.1f} | {descriptors} |")
        print(f"\n{made} calls in {time.monotonic() - began:.0f} s")
        assert samples[-1][1] - samples[4][1] < MOST_GROWTH_MB
        assert samples[-1][2] <= samples[4][2]
        wait_for(lambda: state_of(obs) == before)
        print("OBS is as it was.")
