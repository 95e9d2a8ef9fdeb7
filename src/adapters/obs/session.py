"""One logged-in obs-websocket v5 socket: it matches replies to requests and hands on events."""

import asyncio
import json
import socket
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from itertools import count
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from scenewright.adapters.obs.address import Address
from scenewright.domain.errors import InvalidArgument, ObsUnreachable

Json = dict[str, Any]
EventHandler = Callable[[str, Json], None]

REQUEST, BATCH = 6, 8
KICKED = 4011
_IDENTIFY, _EVENT = 1, 5
_BAD_PASSWORD = 4009
_MOST_BYTES_SENT = 30_000_000  # OBS drops the socket at 32 MB.
_MOST_BYTES_RECEIVED = 256 << 20
_QUICK_ACK: int | None = getattr(socket, "TCP_QUICKACK", None)
_SETTINGS_DIALOG = "Tools > WebSocket Server Settings"


class Dropped(Exception):
    """The socket closed before the reply came."""


class _PromptConnection(ClientConnection):
    def data_received(self, data: bytes) -> None:
        # OBS holds its next packet until this one is acknowledged, which Linux delays by 40 ms.
        if _QUICK_ACK is not None:
            with suppress(OSError):
                tcp = self.transport.get_extra_info("socket")
                tcp.setsockopt(socket.IPPROTO_TCP, _QUICK_ACK, 1)
        super().data_received(data)


class Session:
    def __init__(self, link: ClientConnection, hello: Json, on_event: EventHandler) -> None:
        self.hello = hello
        self.version = tuple(map(int, hello["obsWebSocketVersion"].split(".")[:2]))
        self._link = link
        self._on_event = on_event
        self._ids = count()
        self._waiting: dict[str, asyncio.Future[Json]] = {}
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def open(
        cls, address: Address, timeout_s: float, events: int, on_event: EventHandler
    ) -> "Session":
        link = None
        try:
            async with asyncio.timeout(timeout_s):
                link = await connect(
                    address.url,
                    proxy=None,
                    compression=None,
                    max_size=_MOST_BYTES_RECEIVED,
                    open_timeout=None,
                    ping_interval=None,
                    create_connection=_PromptConnection,
                )
                return cls(link, await _log_in(link, address.password, events), on_event)
        except BaseException as error:
            if link:
                link.transport.abort()
            if isinstance(error, OSError | WebSocketException | LookupError | ValueError):
                raise ObsUnreachable(_explain(error, address, timeout_s)) from None
            raise

    @property
    def alive(self) -> bool:
        return not self._reader.done() and not self._link.transport.is_closing()

    @property
    def close_code(self) -> int | None:
        return self._link.close_code

    async def exchange(self, op: int, body: Json) -> Json:
        request_id = str(next(self._ids))
        message = json.dumps({"op": op, "d": {**body, "requestId": request_id}})
        if len(message) > _MOST_BYTES_SENT:
            raise InvalidArgument("The change is larger than the 30 MB that OBS takes at once.")
        reply: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self._waiting[request_id] = reply
        try:
            await self._link.send(message)
            return await reply
        except ConnectionClosed:
            raise Dropped from None
        finally:
            del self._waiting[request_id]
            if not reply.cancel() and not reply.cancelled():
                reply.exception()  # Marks it as seen, so that asyncio does not log it.

    def abort(self) -> None:
        self._link.transport.abort()

    async def aclose(self) -> None:
        # OBS shows an alert when a client leaves without a close frame. Its answer is not needed.
        self._link.close_timeout = 0
        await self._link.close()
        await self._reader

    async def _read(self) -> None:
        try:
            with suppress(ConnectionClosed, ValueError, KeyError):
                while True:
                    message = json.loads(await self._link.recv())
                    body = message["d"]
                    if message["op"] == _EVENT:
                        self._on_event(body["eventType"], body.get("eventData", {}))
                    elif (reply := self._waiting.get(body.get("requestId"))) and not reply.done():
                        reply.set_result(body)
        finally:
            self.abort()
            for reply in self._waiting.values():
                if not reply.done():
                    reply.set_exception(Dropped())


async def _log_in(link: ClientConnection, password: str, events: int) -> Json:
    hello: Json = json.loads(await link.recv())["d"]
    identify: Json = {"rpcVersion": 1, "eventSubscriptions": events}
    if challenge := hello.pop("authentication", None):
        secret = _digest(password + challenge["salt"])
        identify["authentication"] = _digest(secret + challenge["challenge"])
    await link.send(json.dumps({"op": _IDENTIFY, "d": identify}))
    return hello | dict(json.loads(await link.recv())["d"])


def _digest(text: str) -> str:
    return b64encode(sha256(text.encode()).digest()).decode()


def _explain(error: Exception, address: Address, timeout_s: float) -> str:
    where = f"OBS at {address.shown}"
    if isinstance(error, ConnectionClosed) and error.rcvd and error.rcvd.code == _BAD_PASSWORD:
        problem = "rejected the password" if address.password else "needs a password"
        return (
            f"{where} {problem}. Copy it from {_SETTINGS_DIALOG} > Show Connect Info "
            "into OBS_WEBSOCKET_PASSWORD or the config file."
        )
    if isinstance(error, TimeoutError):
        return f"{where} did not answer within {timeout_s:g} s. It may be frozen or unreachable."
    if address.switched_off:
        return f"Cannot reach {where}: its server is off. Enable it under {_SETTINGS_DIALOG}."
    if isinstance(error, OSError | ConnectionClosed):
        return f"Cannot reach {where}. Start OBS, and enable its server under {_SETTINGS_DIALOG}."
    return f"What answers at {address.shown} is not obs-websocket 5 (OBS 28 or later)."
