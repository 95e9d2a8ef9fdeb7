"""An operation: a class of arguments, a result class and a handler, declared once."""

from collections.abc import Awaitable, Callable, Mapping
from enum import Enum
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar

from scenewright.application.arguments import parse
from scenewright.application.declaration import Naming, Picture, camel_case
from scenewright.application.ports import Ports
from scenewright.application.results import to_json

if TYPE_CHECKING:
    from scenewright.application.schema import Schema

A = TypeVar("A")
R = TypeVar("R")


class Access(Enum):
    READ = "read"
    WRITE = "write"
    DESTRUCTIVE = "destructive"


class Reply(NamedTuple):
    data: dict[str, Any]
    picture: Picture | None = None
    failed: bool = False


class Tool(Protocol):
    """What an entrypoint publishes: one operation, or several behind an `action` argument."""

    name: str
    description: str
    access: Access
    enveloped: bool
    """Whether replies are wrapped as `{ok, result}` or `{ok, error}`."""

    def schema(self) -> "Schema": ...

    async def call(self, given: Mapping[str, Any], ports: Ports) -> Reply: ...


class Operation(Generic[A, R]):
    enveloped = True

    def __init__(
        self,
        name: str,
        access: Access,
        naming: Naming,
        handler: Callable[[A, Ports], Awaitable[R]],
    ) -> None:
        self.name = name
        self.access = access
        self.naming = naming
        self.handler = handler
        self.arguments: type[A] = handler.__annotations__["op"]
        self.result: type[R] = handler.__annotations__["return"]
        self.description = " ".join((self.arguments.__doc__ or "").split())

    def schema(self) -> "Schema":
        from scenewright.application.schema import object_schema

        return object_schema(self.arguments, self.naming, brief=True)

    async def call(self, given: Mapping[str, Any], ports: Ports) -> Reply:
        result = await self.handler(parse(self.arguments, given, self.naming), ports)
        return Reply(
            to_json(result, self.naming),
            getattr(result, "picture", None),
            getattr(result, "failed", False),
        )


def operation(
    name: str, access: Access, *, naming: Naming = camel_case
) -> Callable[[Callable[[A, Ports], Awaitable[R]]], Operation[A, R]]:
    """Declare `async def handler(op: Arguments, ports: Ports) -> Result` as an operation."""
    return lambda handler: Operation(name, access, naming, handler)
