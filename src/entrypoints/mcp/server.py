"""The catalog as MCP tools."""

import asyncio
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

from scenewright import __version__
from scenewright.application.caller import Caller
from scenewright.application.operation import Access, Tool
from scenewright.application.ports import Ports
from scenewright.domain.errors import quoted, suggestion
from scenewright.entrypoints.calling import Outcome, run_tool

INSTRUCTIONS = """\
Edits OBS Studio, which may be live on air, and processes media files.
To build a scene: scene_apply, fix the problems it reports, then look with screenshot.
Name things with the ...Name arguments; sceneItemId also takes a source's name.
Positions are canvas pixels from the top left; anchor and margin place without arithmetic.
undo takes edits back. Nothing here can start or stop a stream or recording."""


def build_server(tools: Iterable[Tool], ports: Ports) -> Server[Any]:
    by_name = {tool.name: tool for tool in tools}

    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_definition(tool) for tool in by_name.values()])

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        tool = by_name.get(params.name)
        if tool is None:
            hint = suggestion(params.name, by_name, "Tools")
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool {quoted(params.name)}. {hint}")

        async def progress(done: float, total: float | None, message: str) -> None:
            # Work can outlive its call; the client then no longer expects progress.
            if not call.done():
                with suppress(Exception):
                    await context.session.report_progress(done, total, message)

        # The SDK cancels every later await too. A child task is cancelled once and can clean up.
        async with asyncio.TaskGroup() as group:
            call: asyncio.Task[Outcome] = group.create_task(
                run_tool(tool, params.arguments or {}, ports, Caller(progress))
            )
        return _result(call.result())

    return Server(
        "scenewright",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _definition(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        title=tool.name.replace("_", " ").capitalize(),
        description=tool.description,
        input_schema=tool.schema(),
        annotations=types.ToolAnnotations(
            read_only_hint=tool.access is Access.READ,
            idempotent_hint=tool.access is Access.READ,
            destructive_hint=tool.access is Access.DESTRUCTIVE,
            open_world_hint=False,
        ),
    )


def _result(outcome: Outcome) -> types.CallToolResult:
    content: list[types.ContentBlock] = [types.TextContent(text=outcome.text)]
    picture = outcome.reply.picture
    if picture:
        data = b64encode(picture.data).decode()
        content.append(types.ImageContent(data=data, mime_type=picture.mime_type))
    return types.CallToolResult(
        content=content,
        # Some clients drop an image that comes with structured content.
        structured_content=None if picture else outcome.envelope,
        is_error=outcome.reply.failed,
    )
