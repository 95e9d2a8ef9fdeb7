"""The link to OBS: it connects on demand, sends only allowed requests, and bounds every wait."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from itertools import islice
from typing import NamedTuple

from scenewright.adapters.config import ObsConfig
from scenewright.adapters.log import log
from scenewright.adapters.obs.address import find_address
from scenewright.adapters.obs.session import (
    BATCH,
    KICKED,
    REQUEST,
    Dropped,
    EventHandler,
    Json,
    Session,
)
from scenewright.domain.errors import (
    Conflict,
    NotFound,
    ObsFailure,
    ObsUnreachable,
    OutcomeUnknown,
    Refused,
)
from scenewright.domain.safety.obs_requests import READS, WRITES

_OK, _NOT_READY, NOT_FOUND = 100, 207, 600
_SERIAL_REALTIME, _SERIAL_FRAME = 0, 1
_CONFIG_EVENTS = 1 << 1
_RETRY_PAUSE_S = 0.05
_REQUESTS_PER_TIMEOUT = 2000  # Making thousands of inputs takes a healthy OBS seconds.
_CHECK_FIRST = "It may or may not have been applied, and was not repeated: look before you retry."


class Request(NamedTuple):
    type: str
    data: Json
    keep: dict[str, str] | None = None
    """In a batch: variable name -> the reply field to keep in it."""
    fill: dict[str, str] | None = None
    """In a batch: request field -> the variable to fill it from."""


class Response(NamedTuple):
    type: str
    code: int
    comment: str
    data: Json

    @property
    def ok(self) -> bool:
        return self.code == _OK

    def require(self) -> Json:
        if self.ok:
            return self.data
        kind = NotFound if self.code == NOT_FOUND else ObsFailure
        raise kind(f"OBS declined {self.type} ({self.code}): {self.comment or 'no reason given'}")


class Connection:
    def __init__(self, config: ObsConfig, *, read_only: bool = False) -> None:
        self.read_only = read_only
        self.address = find_address(config, os.environ)
        self.after_connect: Callable[[], Awaitable[None]] | None = None
        self._config = config
        self._timeout_s = config.request_timeout_ms / 1000
        self._session: Session | None = None
        self._connecting: asyncio.Task[Session] | None = None
        self._switching_until = 0.0
        self._since_last_event: dict[str, str] = {}

    async def call(self, request_type: str, data: Json | None = None) -> Json:
        """One request. Raises if OBS declines it."""
        return (await self.batch([Request(request_type, data or {})]))[0].require()

    async def batch(
        self, requests: Sequence[Request], *, halt: bool = False, in_one_frame: bool = False
    ) -> list[Response]:
        """Run `requests` in order, in one round trip. With `halt`, replies end at a failure.

        `in_one_frame` runs them on OBS's render thread between two frames: keep them few.
        """
        if not requests:
            return []
        writes = self._vet(requests)
        op, body = _message(requests, halt, in_one_frame)
        session = await self.session()
        responses = None
        timeout_s = self._timeout_s * max(1, len(requests) // _REQUESTS_PER_TIMEOUT)
        try:
            async with asyncio.timeout(timeout_s):
                while responses is None or responses[0].code == _NOT_READY:
                    if responses:
                        await asyncio.sleep(_RETRY_PAUSE_S)
                    responses = await self._exchange(session, op, body, writes)
        except TimeoutError:
            session.abort()
            raise self._unanswered(timeout_s, writes, loading=responses is not None) from None
        except Dropped:
            lost = f"The connection to OBS at {self.address.shown} dropped"
            if writes:
                raise OutcomeUnknown(f"{lost} during a change. {_CHECK_FIRST}") from None
            raise ObsUnreachable(f"{lost}. The next call connects again.") from None
        log("debug", "obs", requests=[request.type for request in requests[:20]])
        return responses

    async def batches(self, groups: Iterable[Sequence[Request]]) -> list[list[Response]]:
        """Several lists of requests as one batch, with the replies grouped alike."""
        lists = list(groups)
        responses = iter(await self.batch([request for group in lists for request in group]))
        return [list(islice(responses, len(group))) for group in lists]

    async def collection(self) -> str:
        """Kept until OBS announces a change, as it parses every saved collection to answer."""
        await self.session()
        known = self._since_last_event
        if "collection" not in known:
            reply = await self.call("GetSceneCollectionList")
            known["collection"] = reply["currentSceneCollectionName"]
        return known["collection"]

    async def speaks(self, version: tuple[int, int]) -> bool:
        return (await self.session()).version >= version

    async def session(self) -> Session:
        """The live session. Overlapping callers share one attempt to connect."""
        connecting = self._connecting
        if connecting and connecting.done():
            connecting = self._connecting = None
        if self._session and self._session.alive and connecting in (None, asyncio.current_task()):
            return self._session
        if self._session and self._session.close_code == KICKED:
            raise ObsUnreachable("OBS's operator closed this connection. Restart scenewright.")
        if connecting is asyncio.current_task():
            raise ObsUnreachable(f"OBS at {self.address.shown} closed the connection at once.")
        if connecting is None:
            connecting = self._connecting = asyncio.create_task(self._connect())
            connecting.add_done_callback(lambda task: task.cancelled() or task.exception())
        return await asyncio.shield(connecting)

    @asynccontextmanager
    async def listening(self, events: int, on_event: EventHandler) -> AsyncIterator[Session]:
        """Events come on a socket of their own: on the shared one they would delay replies."""
        session = await self._open(events, on_event)
        try:
            yield session
        finally:
            await session.aclose()

    async def aclose(self) -> None:
        if self._connecting:
            self._connecting.cancel()
        if self._session:
            await self._session.aclose()

    async def _connect(self) -> Session:
        self._switching_until, self._since_last_event = 0.0, {}
        self._session = await self._open(_CONFIG_EVENTS, self._on_event)
        log("info", "connected", url=self.address.shown)
        if self.after_connect:
            await self.after_connect()
        return self._session

    async def _open(self, events: int, on_event: EventHandler) -> Session:
        # OBS may have been given another port or password since the last connection.
        self.address = find_address(self._config, os.environ)
        timeout_s = self._config.connect_timeout_ms / 1000
        return await Session.open(self.address, timeout_s, events, on_event)

    async def _exchange(
        self, session: Session, op: int, body: Json, writes: bool
    ) -> list[Response]:
        # OBS before 30 runs requests on a half-loaded collection; later ones say NotReady.
        if asyncio.get_running_loop().time() < self._switching_until:
            if writes:
                raise Conflict("OBS is switching scene collection. Nothing more was written.")
            return [Response("", _NOT_READY, "", {})]
        reply = await session.exchange(op, body)
        return [_response(result) for result in reply.get("results", [reply])]

    def _on_event(self, event: str, _data: Json) -> None:
        self._since_last_event = {}
        if event == "CurrentSceneCollectionChanging":
            self._switching_until = asyncio.get_running_loop().time() + self._timeout_s
        elif event == "CurrentSceneCollectionChanged":
            self._switching_until = 0.0

    def _vet(self, requests: Sequence[Request]) -> bool:
        writes = {request.type for request in requests} - READS
        if refused := writes if self.read_only else writes - WRITES:
            raise Refused(f"scenewright does not send {', '.join(sorted(refused))} to this OBS.")
        return bool(writes)

    def _unanswered(self, timeout_s: float, writes: bool, *, loading: bool) -> ObsUnreachable:
        waited = f"{timeout_s:g} s"
        if loading:
            return ObsUnreachable(f"OBS was still loading after {waited}. Try again shortly.")
        if writes:
            return OutcomeUnknown(f"OBS did not confirm a change within {waited}. {_CHECK_FIRST}")
        return ObsUnreachable(f"OBS did not answer within {waited}. It may be frozen.")


def _message(requests: Sequence[Request], halt: bool, in_one_frame: bool) -> tuple[int, Json]:
    bodies = []
    for request in requests:
        body: Json = {"requestType": request.type, "requestData": request.data}
        if request.keep:
            body["outputVariables"] = request.keep
        if request.fill:
            body["inputVariables"] = request.fill
        bodies.append(body)
    if len(bodies) == 1 and not in_one_frame:
        return REQUEST, bodies[0]
    execution = _SERIAL_FRAME if in_one_frame else _SERIAL_REALTIME
    return BATCH, {"haltOnFailure": halt, "executionType": execution, "requests": bodies}


def _response(result: Json) -> Response:
    status = result["requestStatus"]
    return Response(
        result.get("requestType", ""),
        status["code"],
        status.get("comment", ""),
        result.get("responseData") or {},
    )
