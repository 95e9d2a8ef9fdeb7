"""Every OBS tool, over MCP and from a shell, on set-ups that it was not tuned on."""

import asyncio
import json
import time
from functools import partial
from statistics import median

from PIL import Image

from benchmarks.studio import installed, make_clip, result_of, studio, tile
from scenewright.adapters.journal import MAX_STEPS
from scenewright.application.catalog import published
from tests.integration.relay import Relay
from tests.integration.servers import BUILDS, mcp_client

SET_UPS = {  # Scenes, items in each, and the delay added to each round trip.
    "2 scenes, 10 items": (2, 5, 0),
    "200 scenes, 2,000 items": (200, 10, 0),
    "2 scenes, 2,000 items": (2, 1000, 0),
    "20 ms away": (2, 5, 0.02),
}
NEEDS_A_GROUP = {"group_item_list"}


def tour(folder):
    """One call of each tool, in an order that leaves OBS as it was."""
    scene, item = {"sceneName": "S0"}, {"sceneName": "S0", "sceneItemId": "Bar"}
    clip, sound, fade = (
        {"mediaName": "Clip"},
        {"inputName": "Clip"},
        {"sourceName": "Bar", "filterName": "F"},
    )
    plain = "obs_status stats_get video_settings_get scene_list group_list input_list media_list"
    return [
        *((tool, {}) for tool in [*plain.split(), "history_list"]),
        ("scene_create", {"sceneName": "New"}),
        ("scene_rename", {"sceneName": "New", "newSceneName": "Newer"}),
        ("scene_set_current", scene),
        ("color_add", scene | {"colorName": "Bar", "color": "#FF0000", "width": 99, "height": 99}),
        ("color_info", {"colorName": "Bar"}),
        ("color_set", {"colorName": "Bar", "color": "#00FF00"}),
        ("image_add", scene | {"imageName": "Logo", "file": str(folder / "logo.png")}),
        ("image_info", {"imageName": "Logo"}),
        ("image_set", {"imageName": "Logo", "x": 500}),
        ("text_add", scene | {"textName": "Title", "text": "Hello", "fontSize": 48}),
        ("text_info", {"textName": "Title"}),
        ("text_set", {"textName": "Title", "text": "Goodbye"}),
        ("scene_item_list", scene),
        *((f"scene_item_{part}_get", item) for part in ("transform", "lock", "blend")),
        ("scene_item_transform_set", item | {"x": 300}),
        ("scene_item_enabled_set", item | {"enabled": False}),
        ("scene_item_index_set", item | {"index": 0}),
        ("scene_item_lock_set", item | {"locked": True}),
        ("scene_item_blend_set", item | {"blendMode": "screen"}),
        ("undo", {}),
        ("scene_item_duplicate", item | {"destinationSceneName": "Newer"}),
        ("scene_item_add_existing", {"sceneName": "Newer", "sourceName": "Logo"}),
        ("scene_item_remove", {"sceneName": "Newer", "sceneItemId": "Logo"}),
        ("filter_add", fade | {"filterKind": "color_filter"}),
        ("filter_list", {"sourceName": "Bar"}),
        ("filter_info", fade),
        ("filter_set", fade | {"settings": {"gamma": 1}}),
        ("filter_enable", fade | {"enabled": False}),
        ("filter_remove", fade),
        ("input_settings_get", {"inputName": "Bar"}),
        ("input_settings_set", {"inputName": "Bar", "settings": {"width": 50}}),
        ("input_rename", {"inputName": "Bar", "newInputName": "Block"}),
        ("media_add", scene | clip | {"source": str(folder / "clip.mp4")}),
        *((tool, clip) for tool in ("media_status", "media_info", "media_play")),
        ("audio_measure", {"seconds": 0.2}),
        ("media_control", clip | {"action": "pause"}),
        ("media_seek", clip | {"milliseconds": 2000}),
        ("media_speed_set", clip | {"speedPercent": 150}),
        ("media_play_range", clip | {"startMs": 3000, "endMs": 3300}),
        ("media_range_cancel", clip),
        ("audio_mixer_list", {}),
        *(
            (tool, sound)
            for tool in ("input_audio_get", "audio_mixer_get", "audio_mixer_mute_toggle")
        ),
        ("input_audio_set", sound | {"volumeDb": -3}),
        ("audio_mixer_set", sound | {"balance": 0.4}),
        ("audio_level_set", sound | {"target": -23}),
        ("screenshot", {}),
        ("scene_check", scene),
        ("scene_export", {}),
        (
            "scene_apply",
            {"scenes": [{"name": "Newer", "items": [tile(f"N{n}", n) for n in range(5)]}]},
        ),
        ("scene_delete", {"sceneName": "Newer"}),
        ("color_remove", {"colorName": "Block"}),
        ("image_remove", {"imageName": "Logo"}),
        ("text_remove", {"textName": "Title"}),
        ("media_remove", clip),
    ]


async def times_of(call, calls, rounds):
    times = {tool: [] for tool, _ in calls}
    for tool, arguments in calls * rounds:
        began = time.perf_counter()
        await call(tool, arguments)
        times[tool].append((time.perf_counter() - began) * 1000)
    return {tool: median(each) for tool, each in times.items()}


async def from_a_shell(command, environment, folder, tool, arguments):
    words = [*command, "call", tool, json.dumps(arguments)]
    process = await asyncio.create_subprocess_exec(
        *words, env=environment, cwd=folder, stdout=asyncio.subprocess.DEVNULL
    )
    assert await process.wait() == 0, (tool, arguments)


def print_table(headings, columns):
    """Each column is the times over MCP and the times from a shell, by row."""
    print("| Milliseconds, MCP / CLI | " + " | ".join(headings) + " |")
    print("|---" * (len(headings) + 1) + "|")
    for row in columns[0][0]:
        cells = [" / ".join(f"{way[row]:.0f}" for way in ways if row in way) for ways in columns]
        print(f"| {row} | " + " | ".join(cells) + " |")


async def measure(command, environment, folder, scenes, items):
    async with mcp_client(environment, command) as client:
        specs = [
            {"name": f"S{s}", "items": [tile(f"C{s} {n}", n) for n in range(items)]}
            for s in range(scenes)
        ]
        began = time.perf_counter()
        await result_of(client, "scene_apply", scenes=specs)
        built = {"(building the set-up)": (time.perf_counter() - began) * 1000}
        await asyncio.sleep(scenes * items / 500)  # OBS's window is still catching up.
        over_mcp = await times_of(
            lambda tool, given: result_of(client, tool, **given), tour(folder), 3
        )
    return over_mcp | built, await times_of(
        partial(from_a_shell, command, environment, folder), tour(folder), 1
    )


async def run(folder):
    command = installed(folder)
    make_clip(folder / "clip.mp4")
    Image.new("RGB", (400, 400), "teal").save(folder / "logo.png")
    untimed = {tool.name for tool in published()} - {tool for tool, _ in tour(folder)}
    assert untimed == {"ffmpeg", *NEEDS_A_GROUP}, untimed
    with studio(BUILDS[-1], folder) as (sandbox, obs, environment):
        async with mcp_client(environment, command) as client:
            for number in range(MAX_STEPS):
                await result_of(
                    client, "scene_rename", sceneName=obs.scenes()[0], newSceneName=str(number)
                )
        columns = []
        for scenes, items, delay_s in SET_UPS.values():
            obs.reset()
            async with Relay(sandbox.url, delay_s).listening() as relay:
                url = {"OBS_WEBSOCKET_URL": relay.url} if delay_s else {}
                columns.append(await measure(command, environment | url, folder, scenes, items))
    print_table(SET_UPS, columns)
