"""OBS, the connection or the server fails at the worst moment."""

import asyncio
import json
import random
import signal

import pytest

from scenewright.application.catalog import published
from scenewright.domain.errors import (
    InvalidArgument,
    OutcomeUnknown,
    ScenewrightError,
)
from tests.integration.raw_obs import RawObs, state_of, wait_for
from tests.integration.relay import Relay
from tests.integration.servers import (
    COMMAND,
    environment_for,
    mcp_client,
    running_obs,
    start,
    wiring_for,
)
from tests.tools import Tools

BAR = {"sceneName": "Main", "colorName": "Bar", "color": "#FF0000", "width": 20, "height": 10}


def show(files, count=5):
    items = [
        {"name": f"C{n}", "type": "color", "color": "#FF0000", "width": 9, "height": 9}
        for n in range(count)
    ]
    logo = {"name": "Logo", "type": "image", "file": str(files / "wide.png")}
    return [{"name": "Main", "items": [*items, logo]}]


async def test_the_server_outlasts_obs_being_down_killed_frozen_and_restarted(program, tmp_path):
    with running_obs(program) as box:
        RawObs(box.url, box.password).reset()
        environment = environment_for(box, tmp_path) | {
            "OBS_WEBSOCKET_REQUEST_TIMEOUT_MS": "1500",
            "OBS_WEBSOCKET_CONNECT_TIMEOUT_MS": "1500",
        }
        async with mcp_client(environment) as client:

            async def call(tool, **arguments):
                return (await client.call_tool(tool, arguments)).structured_content

            text = await call(
                "text_add", sceneName="Main", text="配信", fontSize=40, underline=True
            )
            # OBS saves its scenes when it switches collection.
            raw = RawObs(box.url, box.password)
            raw("CreateSceneCollection", sceneCollectionName="Other")
            assert (await call("history_list"))["result"]["total"] == 0
            raw("SetCurrentSceneCollection", sceneCollectionName="Untitled")
            assert (await call("history_list"))["result"]["total"] == 1

            box.process.send_signal(signal.SIGSTOP)
            frozen = await asyncio.gather(
                *(call("color_add", **BAR) for _ in range(20)), call("scene_list")
            )
            assert all(
                "frozen" in reply["error"] or "dropped" in reply["error"] for reply in frozen
            )
            box.process.send_signal(signal.SIGCONT)
            assert (await call("scene_list"))["ok"]

            measuring = asyncio.create_task(call("audio_measure", seconds=1))
            await asyncio.sleep(0.3)
            box.process.kill()
            assert "OBS" in (await measuring)["error"]
            assert "Start OBS" in (await call("scene_list"))["error"]

        async with mcp_client(environment) as client:
            assert len((await client.list_tools()).tools) > 60
            assert "Start OBS" in (await call("scene_list"))["error"]
            await asyncio.to_thread(start, box)
            raw = RawObs(box.url, box.password)
            if raw("GetSceneCollectionList")["currentSceneCollectionName"] != "Untitled":
                raw("SetCurrentSceneCollection", sceneCollectionName="Untitled")
            changed = await call("text_set", textId=text["result"]["textId"], text="再開")
            assert changed["result"]["font"]["underline"] is True
            assert (await call("undo", steps=2))["ok"]


async def test_calls_during_a_collection_switch_wait_or_fail_clearly(program, tmp_path):
    with running_obs(program) as box:
        raw = RawObs(box.url, box.password)
        async with wiring_for(environment_for(box, tmp_path)) as ports:
            tools = Tools(ports)
            await tools.scene_list()
            switching = asyncio.create_task(
                asyncio.to_thread(raw, "CreateSceneCollection", sceneCollectionName="Other")
            )
            while not switching.done():
                error = (await tools.outcome("scene_list")).error
                assert error is None or isinstance(error, ScenewrightError)
                await asyncio.sleep(0.02)
            assert (await tools.scene_list())["currentProgramSceneName"] == "Scene"


@pytest.mark.parametrize("cut_after", ["CreateInput", "SetSceneItemEnabled"])
async def test_an_apply_that_loses_its_connection_says_so_and_the_next_one_finishes(
    environment, sandbox, obs, files, cut_after
):
    async with (
        Relay(sandbox.url).listening() as relay,
        wiring_for(environment, OBS_WEBSOCKET_URL=relay.url) as ports,
    ):
        tools, relay.cut_after = Tools(ports), cut_after
        with pytest.raises(OutcomeUnknown, match="may or may not"):
            await tools.scene_apply(scenes=show(files))
        await asyncio.sleep(0.3)
        assert sum(item["sceneItemEnabled"] for item in obs.items()) in (0, 6)

        await tools.scene_apply(scenes=show(files))

    assert [(i["sourceName"], i["sceneItemEnabled"]) for i in obs.items()] == [
        (name, True) for name in ("C0", "C1", "C2", "C3", "C4", "Logo")
    ]


async def test_an_undo_that_loses_its_connection_can_be_asked_for_again(environment, sandbox, obs):
    async with (
        Relay(sandbox.url).listening() as relay,
        wiring_for(environment, OBS_WEBSOCKET_URL=relay.url) as ports,
    ):
        tools = Tools(ports)
        await tools.color_add(**BAR)
        await tools.color_set(colorName="Bar", width=99)
        relay.cut_after = "SetInputSettings"
        with pytest.raises(OutcomeUnknown):
            await tools.undo()
        await asyncio.sleep(0.3)

        assert (await tools.undo())["remaining"] == 1
    assert obs.settings("Bar")["width"] == 20


class StdioServer:
    """Bare JSON-RPC, for what an SDK client will not do."""

    @classmethod
    async def start(cls, environment):
        self = cls()
        pipe = asyncio.subprocess.PIPE
        self.process = await asyncio.create_subprocess_exec(
            *COMMAND, "serve", env=environment, stdin=pipe, stdout=pipe
        )
        client = {"name": "test", "version": "0"}
        self.send("initialize", protocolVersion="2024-11-05", capabilities={}, clientInfo=client)
        assert (await self.reply())["result"]["protocolVersion"] == "2024-11-05"
        self.process.stdin.write(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')
        return self

    def send(self, method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        self.process.stdin.write(json.dumps(message).encode() + b"\n")

    async def reply(self):
        return json.loads(await asyncio.wait_for(self.process.stdout.readline(), 30))


@pytest.mark.parametrize("ending", ["EOF", "SIGTERM", "SIGINT", "SIGKILL"])
async def test_a_server_that_ends_during_an_apply_leaves_all_or_nothing(
    environment, sandbox, obs, files, ending
):
    async with Relay(sandbox.url, delay_s=0.05).listening() as relay:
        environment = environment | {"OBS_WEBSOCKET_URL": relay.url}
        server = await StdioServer.start(environment)
        server.send("tools/call", name="scene_apply", arguments={"scenes": show(files)})
        await asyncio.to_thread(wait_for, obs.items)
        if ending == "EOF":
            server.process.stdin.close()
        else:
            server.process.send_signal(getattr(signal, ending))
        await asyncio.wait_for(server.process.wait(), 30)
        relay.delay_s = 0

        async with wiring_for(environment) as ports:
            steps = (await Tools(ports).history_list())["total"]
            await Tools(ports).scene_create(sceneName="Next")

    assert len(obs.items()) == sum(item["sceneItemEnabled"] for item in obs.items()) in (0, 6)
    if ending != "SIGKILL":
        assert (server.process.returncode, steps, len(obs.items())) == (0, 1, 6)


async def test_text_that_is_not_unicode_gets_an_answer_over_stdio(environment, obs):
    server = await StdioServer.start(environment)

    server.send("tools/call", name="scene_create", arguments={"sceneName": "a\ud800"})
    refusal = await server.reply()
    server.send("tools/call", name="scene_list", arguments={})

    assert "error" in refusal or refusal["result"]["isError"]
    assert (await server.reply())["result"]["structuredContent"]["ok"]
    server.process.stdin.close()
    assert await server.process.wait() == 0


async def test_two_servers_and_a_cli_lose_no_update_in_200_overlapping_calls(
    environment, obs, files
):
    obs.add("Tone", "ffmpeg_source", local_file=str(files / "tone.wav"))

    async def toggle_from_a_shell():
        process = await asyncio.create_subprocess_exec(
            *COMMAND,
            "audio",
            "mixer-mute-toggle",
            "--input-name",
            "Tone",
            "--json",
            env=environment,
            stdout=asyncio.subprocess.PIPE,
        )
        return json.loads((await process.communicate())[0])

    async with mcp_client(environment) as one, mcp_client(environment) as two:

        async def call(number):
            tool, arguments = [
                ("audio_mixer_mute_toggle", {"inputName": "Tone"}),
                ("scene_create", {"sceneName": f"S{number}"}),
                ("scene_list", {}),
                ("input_audio_get", {"inputName": f"Missing {number}"}),
            ][number // 2 % 4]
            return (await (one, two)[number % 2].call_tool(tool, arguments)).structured_content

        replies = await asyncio.gather(*map(call, range(200)), toggle_from_a_shell())

    toggles = [r["result"]["muted"] for r in replies if "muted" in r.get("result", ())]
    assert (toggles.count(True), toggles.count(False)) == (26, 25)
    for number, reply in enumerate(replies[:200]):
        if number // 2 % 4 == 1:
            assert reply["result"]["sceneName"] == f"S{number}"
        elif number // 2 % 4 == 3:
            assert f'"Missing {number}"' in reply["error"]
    assert len(obs.scenes()) == 51


def deep(levels):
    value = {}
    for _ in range(levels):
        value = {"a": [value]}
    return value


ODD = {
    "number": [float("nan"), float("inf"), -1e308, 10**400, "1e999", "many", True, [1], {}],
    "string": ["a\0b", "a\ud800", "x" * 2_000_000, 1.5, True, ["a"], deep(300)],
    "boolean": ["maybe", 2, [], "\0"],
    "object": [deep(300), {"a": float("nan")}, {"\ud800": 1}, "[" * 100_000, 5, [1]],
    "array": [[deep(300)], ["a\0"], [0] * 200_000, "[" * 100_000, 5, {"a": 1}],
}
ODD["integer"] = [*ODD["number"], 0.5]


async def test_odd_arguments_to_any_tool_are_refused_and_change_nothing(tools, obs):
    await tools.color_add(**BAR)
    before, pick = state_of(obs), random.Random(7)

    for tool in published():
        for operation in getattr(tool, "actions", {"": tool}).values():
            base = {"action": operation.name} if operation is not tool else {}
            for name, schema in operation.schema()["properties"].items():
                values = ODD.get(schema.get("type"), [float("nan"), "a\0", deep(300)])
                for value in pick.sample(values, 3):
                    outcome = await tools.outcome(tool.name, **base, **{name: value})
                    assert isinstance(outcome.error, InvalidArgument), (
                        operation.name,
                        name,
                        outcome.error,
                    )
                    assert name in outcome.message
                    assert len(outcome.text.encode()) < 10_000

    assert state_of(obs) == before


async def test_round_trips_do_not_grow_with_the_collection(environment, sandbox, obs, files):
    calls = [
        ("scene_list", {}),
        ("input_list", {}),
        ("audio_mixer_list", {}),
        ("scene_item_list", {"sceneName": "S0"}),
        ("color_info", {"colorName": "C0"}),
        ("color_set", {"colorName": "C0", "color": "#00FF00"}),
        ("undo", {}),
        ("scene_check", {"sceneName": "S0"}),
        ("scene_export", {}),
    ]

    async def trips(tools, relay, scenes, items):
        def item(n):
            return {
                "name": f"C{n}",
                "type": "color",
                "color": "#FF0000",
                "width": 9,
                "height": 9,
                "x": n,
            }

        specs = [
            {"name": f"S{s}", "items": [item(s * 100 + n) for n in range(items)]}
            for s in range(scenes)
        ]
        counts = []
        for tool, arguments in [
            ("scene_apply", {"scenes": specs}),
            *calls,
            ("undo", {"discard": True}),
        ]:
            relay.messages = 0
            await getattr(tools, tool)(**arguments)
            counts.append(relay.messages)
        return counts

    async with (
        Relay(sandbox.url).listening() as relay,
        wiring_for(environment, OBS_WEBSOCKET_URL=relay.url) as ports,
    ):
        await Tools(ports).history_list()
        await Tools(ports).scene_list()
        small = await trips(Tools(ports), relay, 2, 2)
        obs.reset()
        await Tools(ports).scene_list()
        assert await trips(Tools(ports), relay, 12, 20) == small
