"""OBS work beside the peers. Servers are called through the same MCP client."""

import asyncio
import base64
import io
import json
import random
import subprocess
import time
from itertools import count
from pathlib import Path

from mcp import Client, StdioServerParameters
from PIL import Image, ImageFilter

from benchmarks.harness import Contender, compare, peer
from benchmarks.studio import installed, make_clip, result_of, studio, tile
from tests.integration.servers import BUILDS, mcp_client

HEADING = "| Work | scenewright | Beside | Its time | Ratio | Rounds |\n|---|---|---|---|---|---|"
EMPTY_SERVER = """
import asyncio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
async def no_tools(context, params):
    return types.ListToolsResult(tools=[])
async def main():
    server = Server("empty", on_list_tools=no_tools)
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())
asyncio.run(main())
"""


def require(condition):
    assert condition


async def run(folder):
    command = installed(folder)
    for build in BUILDS:
        with studio(build, folder) as (sandbox, obs, environment):
            address = {"HOST": "127.0.0.1", "PORT": str(sandbox.port), "PASSWORD": sandbox.password}
            for prefix in ("OBS_", "OBSWS_CLI_"):
                environment |= {prefix + key: value for key, value in address.items()}
            rival = peer("obs-mcp", "obs-mcp==0.2.0", "mcp<2") / "obs-mcp"
            quiet = ["-c", f"exec '{rival}' 2>/dev/null"]
            print(HEADING)
            async with (
                mcp_client(environment, command, mode="legacy") as ours,
                Client(
                    StdioServerParameters(command="sh", args=quiet, env=environment), mode="legacy"
                ) as theirs,
            ):
                await simple_read(ours, theirs)
                if obs("GetVersion")["obsVersion"] >= "30":  # obsws-cli fails on earlier ones.
                    await command_line(command, environment)
                await building(ours, theirs, obs)
                await media_info(ours, obs, folder)
                await screenshot(ours, obs, folder)
                await responsiveness(ours, folder)
            await start_up(command, environment)


async def simple_read(ours, theirs):
    def names_main(reply):
        assert "Main" in reply.content[0].text

    await compare(
        "`scene_list` over MCP",
        Contender(lambda: result_of(ours, "scene_list"), names_main),
        {"obs-mcp": Contender(lambda: result_of(theirs, "get_scene_list"), names_main)},
        rounds=500,
    )


async def command_line(command, environment):
    def listing(*program):
        return Contender(
            lambda: subprocess.check_output([*program, "scene", "list"], env=environment),
            lambda output: require(b"Main" in output),
        )

    rival = peer("obsws-cli", "obsws-cli==0.24.11") / "obsws-cli"
    await compare(
        "`scene list`, whole process", listing(*command), {"obsws-cli": listing(rival)}, 30
    )


async def building(ours, theirs, obs):
    numbers = count()

    async def apply():
        scene = f"Built {next(numbers)}"
        items = [tile(f"{scene} {n}", n) for n in range(50)]
        await result_of(ours, "scene_apply", scenes=[{"name": scene, "items": items}])
        return scene

    async def call_by_call():
        scene = f"Built {next(numbers)}"
        await result_of(theirs, "create_scene", scene_name=scene)
        for item in (tile(f"{scene} {n}", n) for n in range(50)):
            settings = {"color": 0xFFC06030, "width": 36, "height": 16}
            made = await result_of(
                theirs, "create_input", input_name=item["name"], input_kind="color_source_v3",
                scene_name=scene, input_settings=settings,
            )  # fmt: skip
            await result_of(
                theirs, "set_scene_item_transform", scene_name=scene,
                scene_item_id=json.loads(made.content[0].text)["sceneItemId"],
                transform={"positionX": item["x"], "positionY": item["y"]},
            )  # fmt: skip
        return scene

    def built(scene):
        assert (len(obs.items(scene)), obs.drawn(scene)) == (50, (0, 0, 1916, 36))

    def fresh():
        obs.reset()
        time.sleep(0.2)

    rival = {"obs-mcp": Contender(call_by_call, built, fresh)}
    await compare("Build a 50-item scene", Contender(apply, built, fresh), rival, rounds=15)


async def media_info(ours, obs, folder):
    obs.reset()
    scenes = [
        {"name": f"S{s}", "items": [tile(f"C{s} {n}", n) for n in range(10)]} for s in range(40)
    ]
    scenes[20]["items"][0] = {
        "name": "Clip",
        "type": "media",
        "source": make_clip(folder / "c.mp4"),
    }
    await result_of(ours, "scene_apply", scenes=scenes)

    def every_list_at_once():
        names = obs.scenes()
        for name in names:
            obs.send(
                6, requestType="GetSceneItemList", requestId=name, requestData={"sceneName": name}
            )
        replies = [obs.receive() for _ in names]
        return [
            reply["requestId"]
            for reply in replies
            for item in reply["responseData"]["sceneItems"]
            if item["sourceName"] == "Clip"
        ]

    async def info():
        reply = await result_of(ours, "media_info", mediaName="Clip")
        return [place["sceneName"] for place in reply.structured_content["result"]["placements"]]

    def found(names):
        assert names == ["S20"]

    baseline = {"an item list per scene, without MCP": Contender(every_list_at_once, found)}
    await compare("`media_info`, 40 scenes of 10", Contender(info, found), baseline, rounds=30)


async def screenshot(ours, obs, folder):
    obs.reset()
    grain = Image.frombytes("RGB", (1920, 1080), random.Random(1).randbytes(1920 * 1080 * 3))
    grain.filter(ImageFilter.GaussianBlur(0.8)).save(folder / "noise.bmp")
    await result_of(ours, "image_add", sceneName="Main", file=str(folder / "noise.bmp"))

    def full_size(data):
        assert Image.open(io.BytesIO(base64.b64decode(data))).size == (1280, 720)

    async def look():
        data = (await result_of(ours, "screenshot")).content[1].data
        assert len(data) < 1_000_000
        return data

    def default_png():
        fields = {"imageFormat": "png", "imageWidth": 1280, "imageHeight": 720}
        return obs("GetSourceScreenshot", sourceName="Main", **fields)["imageData"].partition(",")[
            2
        ]

    baseline = {"OBS's default PNG, without MCP": Contender(default_png, full_size)}
    await compare("`screenshot` of noisy 1080p", Contender(look, full_size), baseline, rounds=9)


async def responsiveness(ours, folder):
    async def keep_calling(tool, **arguments):
        while busy:
            await result_of(ours, tool, **arguments)

    encode = {"input": str(folder / "c.mp4"), "output": str(folder / "out.mp4"), "overwrite": True}
    busy, times = True, []
    load = asyncio.gather(
        keep_calling("screenshot"),
        keep_calling("ffmpeg", action="convert", resolution=[1280, 720], **encode),
    )
    for _ in range(300):
        await asyncio.sleep(0.02)
        began = time.perf_counter()
        await result_of(ours, "scene_list")
        times.append((time.perf_counter() - began) * 1000)
    busy = False
    await load
    times.sort()
    spread = (
        f"median {times[150]:.1f} ms, 95th percentile {times[285]:.1f} ms, worst {times[-1]:.1f} ms"
    )
    print(f"| `scene_list` during an encode and screenshots | {spread} | | | | 300 |")


async def start_up(command, environment):
    memory = {}

    def spawning(name, *program):
        def until_tools_are_listed():
            server = subprocess.Popen(
                program, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
            hello = {
                "protocolVersion": "2025-11-25",
                "capabilities": {},
                "clientInfo": {"name": "b", "version": "0"},
            }
            for message in (
                {"id": 1, "method": "initialize", "params": hello},
                {"method": "notifications/initialized"},
                {"id": 2, "method": "tools/list"},
            ):
                server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
                server.stdin.flush()
                reply = server.stdout.readline() if "id" in message else None
            return server, reply

        def finish(result):
            server, reply = result
            pages = int(Path(f"/proc/{server.pid}/statm").read_text().split()[1])
            memory[name] = (
                pages * 4096 / 1e6,
                len(reply),
                len(json.loads(reply)["result"]["tools"]),
            )
            server.communicate()

        return Contender(until_tools_are_listed, finish)

    python = str(Path(command[0]).with_name("python"))
    empty = {"an empty server on the same SDK": spawning("empty", python, "-c", EMPTY_SERVER)}
    await compare("Spawn to `tools/list`", spawning("ours", *command, "serve"), empty, rounds=15)
    print(
        "\nThe server then holds {:.0f} MB; the reply is {} bytes for {} tools.".format(
            *memory["ours"]
        )
    )
