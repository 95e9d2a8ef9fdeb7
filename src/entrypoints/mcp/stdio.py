"""Serve over stdio until the client leaves or a signal comes."""

import asyncio
import gc
import io
import os
import sys

import anyio
from mcp.server.stdio import stdio_server

from scenewright.adapters.config import Config
from scenewright.application.catalog import published
from scenewright.entrypoints.mcp.server import build_server
from scenewright.entrypoints.signals import on_stop
from scenewright.entrypoints.wiring import Wiring


def serve(config: Config) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # A stray print must not reach the wire.
    asyncio.run(_serve(config))


async def _serve(config: Config) -> None:
    wiring = Wiring(config)
    tools = published(config.server.toolsets, read_only=config.server.read_only)
    server = build_server(tools, wiring)
    gc.freeze()
    gc.enable()
    async with stdio_server() as (incoming, outgoing):
        async with wiring:
            with anyio.CancelScope() as running:
                on_stop(running.cancel)
                await server.run(incoming, outgoing, server.create_initialization_options())
        if running.cancel_called:
            os._exit(0)  # Leaving `stdio_server` would wait for the thread that reads stdin.
