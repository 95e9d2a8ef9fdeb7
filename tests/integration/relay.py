"""A loopback relay in front of OBS that can delay, count or cut the traffic."""

import asyncio
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed


class Relay:
    def __init__(self, target, delay_s=0):
        self.target, self.delay_s = target, delay_s
        self.messages = 0
        self.cut_after = None
        """Cut the client off, once, after passing on a message that holds this text."""
        self.on_cut = lambda: None

    @asynccontextmanager
    async def listening(self):
        async with serve(self._relay, "127.0.0.1", 0, max_size=None, compression=None) as server:
            self.url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            yield self

    async def _relay(self, client):
        async with connect(self.target, max_size=None, proxy=None, compression=None) as obs:
            downstream = asyncio.create_task(self._replies(obs, client))
            with suppress(ConnectionClosed):
                async for message in client:
                    self.messages += 1
                    await asyncio.sleep(self.delay_s)
                    cutting = self.cut_after and self.cut_after in message
                    if cutting:
                        self.cut_after = None
                        downstream.cancel()
                    await obs.send(message)
                    if cutting:
                        self.on_cut()
                        client.transport.abort()
                        await asyncio.sleep(0.2)  # OBS carries on with what it was sent.
                        break
            downstream.cancel()

    async def _replies(self, obs, client):
        with suppress(ConnectionClosed):
            async for message in obs:
                await client.send(message)
        client.transport.abort()
