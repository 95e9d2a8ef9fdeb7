"""Calling tools in this process, by the path that MCP and the CLI take."""

import json

from scenewright.application.caller import Caller
from scenewright.application.catalog import find_tool
from scenewright.domain.errors import ScenewrightError
from scenewright.entrypoints.calling import run_tool


class Tools:
    """`await tools.scene_list()` gives the result, as JSON would, or raises the tool's error."""

    def __init__(self, ports):
        self.ports = ports

    async def outcome(self, tool, /, **arguments):
        return await run_tool(find_tool(tool), arguments, self.ports, Caller())

    async def error(self, tool, /, **arguments):
        """The message of a call that must be refused."""
        outcome = await self.outcome(tool, **arguments)
        assert outcome.error, f"{tool} succeeded: {outcome.text}"
        if not isinstance(outcome.error, ScenewrightError):
            raise outcome.error
        return outcome.message

    def __getattr__(self, tool):
        async def call(**arguments):
            outcome = await self.outcome(tool, **arguments)
            if outcome.error:
                raise outcome.error
            return json.loads(json.dumps(outcome.reply.data))

        return call
