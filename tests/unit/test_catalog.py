import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from mcp import Client, MCPError

from scenewright.application.catalog import CORE, find_tool, published
from scenewright.domain.errors import ConfigError
from scenewright.domain.safety.obs_requests import READS, WRITES
from scenewright.entrypoints.mcp.server import build_server
from tests.fakes import FakePorts

CONTRACT = json.loads((Path(__file__).parents[1] / "data" / "obs-tools.json").read_text())


async def listed(*toolsets, read_only=False):
    server = build_server(published(toolsets, read_only=read_only), FakePorts())
    async with Client(server) as client:
        reply = await client.list_tools()
    return reply.model_dump(mode="json", by_alias=True, exclude_none=True)["tools"]


def size(tools):
    return len(json.dumps(tools, separators=(",", ":")))


async def test_every_tool_of_the_contract_is_published_with_its_arguments_and_hints():
    tools = {tool["name"]: tool for tool in await listed("all")}

    for name, promised in CONTRACT.items():
        schema = tools[name]["inputSchema"]
        assert set(promised["arguments"]) <= set(schema["properties"]), name
        assert sorted(promised["required"]) == sorted(schema.get("required", [])), name
        assert tools[name]["title"]
        assert tools[name]["annotations"] == {
            "readOnlyHint": promised["class"] == "read",
            "idempotentHint": promised["class"] == "read",
            "destructiveHint": promised["class"] == "destructive",
            "openWorldHint": False,
        }, name


async def test_the_tool_list_keeps_to_its_budget():
    everything, core = await listed("all"), await listed("core")

    assert len(everything) <= 72
    assert size(everything) <= 52_800
    assert {tool["name"] for tool in core} == CORE
    assert len(core) <= 20
    assert size(core) <= 23_800


async def test_schemas_are_plain_and_valid():
    for tool in await listed("all"):
        schema = tool["inputSchema"]
        Draft202012Validator.check_schema(schema)
        assert (schema["type"], schema["additionalProperties"]) == ("object", False)
        assert not {"anyOf", "oneOf", "allOf"} & schema.keys()
        assert not re.search(r'"\$ref"|"type": \[', json.dumps(schema))
        assert "outputSchema" not in tool
        for name, argument in schema["properties"].items():
            if "default" in argument:
                assert name not in schema.get("required", ())
                Draft202012Validator(argument).validate(argument["default"])
        assert find_tool(tool["name"]).name == tool["name"]


async def test_read_only_mode_and_toolsets_narrow_the_list():
    tools = {tool["name"]: tool for tool in await listed("audio", "ffmpeg", read_only=True)}

    assert set(tools) == {
        "input_audio_get",
        "audio_mixer_list",
        "audio_mixer_get",
        "audio_measure",
        "ffmpeg",
    }
    actions = tools["ffmpeg"]["inputSchema"]["properties"]["action"]["enum"]
    assert "probe" in actions
    assert not {"trim", "run", "batch", "convert"} & set(actions)
    with pytest.raises(ConfigError, match='Did you mean "scenes"'):
        await listed("scene")


async def test_failures_take_the_envelope_and_an_unknown_tool_is_the_protocols_error():
    async with Client(build_server(published(), FakePorts())) as client:
        good = await client.call_tool("scene_create", {"sceneName": "New"})
        bad = await client.call_tool("scene_create", {"name": "New"})
        with pytest.raises(MCPError, match='Did you mean "scene_list"'):
            await client.call_tool("scene_lst", {})

    assert (good.is_error, good.structured_content["ok"]) == (False, True)
    assert (bad.is_error, set(bad.structured_content)) == (True, {"ok", "error"})
    for reply in (good, bad):
        assert json.loads(reply.content[0].text) == reply.structured_content


def test_no_request_can_reach_outputs_hotkeys_secrets_or_files():
    forbidden = "Start|Stop|Toggle|Pause|Resume|Hotkey|Vendor|Profile|Service|Output|Save|Button"
    forbidden += "|Persistent|SetVideo|Replay|Virtual"

    assert [name for name in READS | WRITES if re.search(forbidden, name)] == []
    assert all(name.startswith("Get") or name == "Sleep" for name in READS)
