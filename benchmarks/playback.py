"""Frame errors of random ranges, read from a recording, beside plain seek-and-poll.

The clip has 30 fps and x264's usual 250 frames between keyframes. Both contenders play at the
same time, one above the other, so that they meet the same load and share one wait.
"""

import asyncio
import random
import time
from itertools import cycle, islice, pairwise
from statistics import median
from typing import NamedTuple

from tests.integration.obs.playback.air import (
    CANVAS,
    FRAME_MS,
    frame_shown,
    make_clip,
    on_air,
    record_faithfully,
)
from tests.integration.raw_obs import RawObs, wait_for
from tests.integration.servers import BUILDS, environment_for, obs_program, running_obs, wiring_for
from tests.tools import Tools

RANGES = 30
SPEED_CHANGES = 50
KEYFRAMES_EVERY = 250
HEADING = (
    "| OBS | Procedure | Ranges | Start error | End error | Sound error | Wrong frames | Blank |\n"
    "|---|---|---|---|---|---|---|---|"
)


class Take(NamedTuple):
    start_error: int
    end_error: int
    sound_error: float | None
    wrong_frames: int
    blank_s: float


def judge(timeline, sound_ms, first, last):
    frames = [frame for frame in timeline if frame is not None]
    blank = timeline.index(frames[0])
    wrong = len({frame for frame in frames if not first <= frame <= last})
    sound_error = None
    if sound_ms:
        edges = (min(sound_ms) - first * FRAME_MS, max(sound_ms) - (last + 1) * FRAME_MS)
        sound_error = max(map(abs, edges)) / FRAME_MS
    return Take(abs(frames[0] - first), abs(frames[-1] - last), sound_error, wrong, blank / 30)


def seek_and_poll(obs, start_ms, end_ms):
    def act(action):
        word = f"OBS_WEBSOCKET_MEDIA_INPUT_ACTION_{action}"
        obs("TriggerMediaInputAction", inputName="Plain", mediaAction=word)

    def cursor():
        return obs("GetMediaInputStatus", inputName="Plain")["mediaCursor"] or 0

    act("RESTART")
    wait_for(lambda: cursor() > 100)
    act("PAUSE")
    time.sleep(0.15)
    obs("SetMediaInputCursor", inputName="Plain", mediaCursor=start_ms)
    time.sleep(0.15)
    # Opening the file is kept off air, which scenewright has to manage by itself.
    move_plain(obs, 0)
    act("PLAY")
    while cursor() < end_ms:
        time.sleep(0.05)
    act("PAUSE")
    time.sleep(0.6)  # Its picture can trail the cursor.


def move_plain(obs, x):
    at = {"sceneName": "Main", "sourceName": "Plain"}
    item = obs("GetSceneItemId", **at)
    obs("SetSceneItemTransform", sceneName="Main", **item, sceneItemTransform={"positionX": x})


async def exact_range(tools, start_ms, end_ms):
    await tools.media_play_range(mediaName="Exact", startMs=start_ms, endMs=end_ms)
    while tools.ports.runs.ids:
        await asyncio.sleep(0.05)
    assert (await tools.media_status(mediaName="Exact"))["lastRange"]["state"] == "completed"


async def change_speeds(tools, obs, count):
    """For a paused source off program: how many frames each change of speed moved its picture."""
    obs("CreateScene", sceneName="Empty")
    obs.switch("Empty")
    wait_for(lambda: not obs("GetSourceActive", sourceName="Exact")["videoActive"])
    await tools.media_seek(mediaName="Exact", milliseconds=8500)
    shown = [frame_shown(obs)]
    for speed in islice(cycle((50, 200, 100)), count):
        changed = await tools.media_speed_set(mediaName="Exact", speedPercent=speed)
        assert changed["mediaState"] == "OBS_MEDIA_STATE_PAUSED"
        shown.append(frame_shown(obs))
    return [abs(after - before) for before, after in pairwise(shown)]


async def measure(sandbox, clip, folder, ranges):
    obs, plain_obs = RawObs(sandbox.url, sandbox.password), RawObs(sandbox.url, sandbox.password)
    obs.reset()
    takes = {"scenewright": [], "seek and poll": []}
    async with wiring_for(environment_for(sandbox, folder)) as ports:
        tools = Tools(ports)
        await tools.media_add(sceneName="Main", mediaName="Exact", source=clip)
        await tools.media_add(
            sceneName="Main", mediaName="Plain", source=clip, x=CANVAS[0], y=CANVAS[1]
        )
        obs("SetInputMute", inputName="Plain", inputMuted=True)
        for first, last in ranges:
            span = round(first * FRAME_MS), round((last + 1) * FRAME_MS)
            with on_air(obs, rows=2) as aired:
                plain = asyncio.to_thread(seek_and_poll, plain_obs, *span)
                await asyncio.gather(exact_range(tools, *span), plain)
            move_plain(obs, CANVAS[0])
            await tools.media_control(mediaName="Exact", action="stop")
            takes["scenewright"].append(judge(aired.rows[0], aired.sound_ms, first, last))
            takes["seek and poll"].append(judge(aired.rows[1], None, first, last))
        moves = await change_speeds(tools, obs, SPEED_CHANGES // len(BUILDS))
    version = obs("GetVersion")["obsVersion"]
    obs.close()
    plain_obs.close()
    return version, takes, moves


def spread(values, form):
    values = [value for value in values if value is not None]
    return f"{median(values):{form}} / {max(values):{form}}" if values else "not measured"


async def run(folder):
    clip = str(make_clip(folder / "clip.mp4", seconds=20, keyframes_every=KEYFRAMES_EVERY))
    chance = random.Random(1)
    firsts = [chance.randrange(2 * KEYFRAMES_EVERY) for _ in range(RANGES)]
    ranges = [(first, first + chance.randrange(10, 30)) for first in firsts]
    print("Median / worst. Errors are in frames; blank is the wait for a picture, in seconds.")
    print(f"\n{HEADING}")
    all_moves = []
    for number, build in enumerate(BUILDS):
        size = (CANVAS[0], 2 * CANVAS[1])
        with running_obs(obs_program(build, folder), size, record_faithfully) as sandbox:
            version, takes, moves = await measure(
                sandbox, clip, folder, ranges[number :: len(BUILDS)]
            )
        all_moves += moves
        for name, own in takes.items():
            cells = map(spread, zip(*own, strict=True), ("g", "g", ".1f", "g", ".2f"))
            print(f"| {version} | {name} | {len(own)} | {' | '.join(cells)} |", flush=True)
    least = [first % KEYFRAMES_EVERY / 30 for first in firsts]
    print(f"\nFrom keyframe to start, which no procedure can skip: {spread(least, '.2f')} s.")
    print(f"Frames moved by each of {len(all_moves)} speed changes: {spread(all_moves, 'g')}.")
