"""Processes that end, die or compete, and connections that drop."""

import asyncio
import json
import signal
import subprocess
from contextlib import asynccontextmanager, contextmanager, suppress
from types import SimpleNamespace

import pytest

from tests.integration.obs.playback.air import frame_shown, on_air
from tests.integration.obs.playback.player import TOLERANCE, Player, assert_aired
from tests.integration.raw_obs import wait_for
from tests.integration.servers import COMMAND, wiring_for
from tests.tools import Tools

pytestmark = pytest.mark.usefixtures("either_obs")

_HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}}


@contextmanager
def process(environment, words):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *words.split()], env=environment, text=True, **pipes) as child:
        try:
            yield child
        finally:
            child.kill()


def cli_range(environment, start, end):
    words = f"media play-range --media-name Clip --start-ms {start} --end-ms {end} --json"
    return process(environment, words)


@contextmanager
def server_range(environment, start, end):
    arguments = {"mediaName": "Clip", "startMs": start, "endMs": end}
    messages = [
        {
            "id": 1,
            "method": "initialize",
            "params": _HELLO | {"clientInfo": {"name": "t", "version": "1"}},
        },
        {"method": "notifications/initialized"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "media_play_range", "arguments": arguments},
        },
    ]
    with process(environment, "serve") as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            reply = json.loads(server.stdout.readline()) if "id" in message else None
        assert reply["result"]["structuredContent"]["ok"], reply
        yield server


@asynccontextmanager
async def relayed(environment, sandbox, player, delay_s=0.0):
    """A player whose link to OBS is slow, and can be cut."""
    link = SimpleNamespace(up=True, writers=[])
    loop = asyncio.get_running_loop()

    async def carry(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65_536):
                loop.call_later(delay_s, lambda d=data: writer.is_closing() or writer.write(d))
        loop.call_later(delay_s, writer.close)

    async def serve(reader, writer):
        if not link.up:
            return writer.close()
        obs_reader, obs_writer = await asyncio.open_connection("127.0.0.1", sandbox.port)
        link.writers += [writer, obs_writer]
        return await asyncio.gather(carry(reader, obs_writer), carry(obs_reader, writer))

    async def cut(seconds):
        link.up = False
        for writer in link.writers:
            writer.transport.abort()
        await asyncio.sleep(seconds)
        link.up = True

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with wiring_for(environment, OBS_WEBSOCKET_URL=url) as ports:
            yield Player(Tools(ports), player.obs, None), cut
        await cut(2 * delay_s)


async def test_the_cli_waits_and_other_processes_leave_its_pre_roll_alone(player, environment, obs):
    await player.load()

    with on_air(obs) as aired, cli_range(environment, 3500, 4000) as cli:
        wait_for(lambda: player.filters, 30)
        async with wiring_for(environment) as ports:
            assert (await Tools(ports).media_status(mediaName="Clip"))["activeRange"]
        output, _ = cli.communicate()

    assert (cli.returncode, json.loads(output)["result"]["state"]) == (0, "completed")
    assert_aired(aired, 3500, 4000)


async def test_ctrl_c_pauses_the_range(player, environment):
    await player.load()

    with cli_range(environment, 2000, 11_000) as cli:
        await player.reaches("playing")
        cli.send_signal(signal.SIGINT)
        cli.wait(10)

    assert (player.state, cli.returncode) == ("paused", 130)
    await player.reaches("cancelled")


async def test_a_range_is_paused_when_the_server_is_closed(player, environment):
    await player.load()

    with server_range(environment, 2000, 11_000) as server:
        server.stdin.close()
        server.wait(10)

    assert player.state == "paused"
    await player.reaches("cancelled")


@pytest.mark.parametrize("how", [None, signal.SIGTERM, signal.SIGINT], ids=["EOF", "TERM", "INT"])
async def test_a_server_that_is_ended_mid_pre_roll_restores_the_source(player, environment, how):
    await player.load("sparse.mp4")

    with server_range(environment, 8000, 9000) as server:
        assert player.filters
        server.send_signal(how) if how else server.stdin.close()
        server.wait(10)

    assert (player.state, player.filters, frame_shown(player.obs)) == ("stopped", [], None)


async def test_the_next_connection_restores_what_a_killed_process_left(player, environment, obs):
    await player.load("sparse.mp4")
    with cli_range(environment, 8000, 9000):
        await player.reaches("pre_rolling")
        wait_for(lambda: (player.cursor or 0) > 500)
    async with wiring_for(environment, SCENEWRIGHT_READ_ONLY="true") as ports:
        await Tools(ports).scene_list()
    assert player.filters

    with on_air(obs) as aired:
        async with wiring_for(environment) as ports:
            await Tools(ports).scene_list()

    assert (player.state, player.filters, aired.frames, aired.peak) == ("stopped", [], [], 0)
    assert "process" in (await player.reaches("failed"))["lastError"]


async def test_another_process_takes_a_pre_roll_over(player, environment, obs):
    await player.load("sparse.mp4")

    with on_air(obs) as aired, cli_range(environment, 8000, 9000) as cli:
        wait_for(lambda: player.filters and (player.cursor or 0) > 300, 30)
        await player.play_range(startMs=8700, endMs=9200)
        output, _ = cli.communicate()
        await player.reaches("completed")

    assert (cli.returncode, "took the source over" in output) == (1, True)
    assert_aired(aired, 8700, 9200)


async def test_a_range_rides_out_dropped_connections_on_a_slow_link(player, environment, sandbox):
    await player.load()

    with on_air(player.obs) as aired:
        async with relayed(environment, sandbox, player, delay_s=0.02) as (far, cut):
            await far.play_range(startMs=3500, endMs=5000)
            await cut(0.2)
            await player.reaches("playing")
            await cut(0.2)
            await player.reaches("completed")

    assert_aired(aired, 3500, 5000)


async def test_a_range_that_ran_on_in_a_long_gap_is_paused_and_says_so(
    player, environment, sandbox
):
    await player.load()

    async with relayed(environment, sandbox, player) as (far, cut):
        await far.play_range(startMs=2000, endMs=2600)
        await cut(1.3)
        failed = await player.reaches("failed")

    assert "past its end" in failed["lastError"]
    assert player.state == "paused"
    assert player.cursor > 2600 + TOLERANCE * 34
