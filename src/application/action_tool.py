"""Several operations published as one tool, chosen by its `action` argument."""

from collections.abc import Mapping, Sequence
from typing import Any

from scenewright.application.declaration import fields_of
from scenewright.application.operation import Access, Operation, Reply
from scenewright.application.ports import Ports
from scenewright.application.schema import Schema, field_schema
from scenewright.domain.errors import InvalidArgument, quoted, suggestion


class ActionTool:
    access = Access.DESTRUCTIVE
    enveloped = False

    def __init__(self, name: str, summary: str, actions: Sequence[Operation[Any, Any]]) -> None:
        self.name = name
        self.summary = summary
        self.actions = {action.name: action for action in actions}
        self.description = "\n".join(
            [summary, *(f"{action.name}: {action.description}" for action in actions)]
        )

    def schema(self) -> Schema:
        """One flat object. Of arguments that share a name, the first declared is published."""
        properties: Schema = {"action": {"type": "string", "enum": list(self.actions)}}
        for action in self.actions.values():
            for field in fields_of(action.arguments):
                schema = field_schema(field, action.naming, brief=True)
                published = properties.setdefault(action.naming(field.name), schema)
                if published.get("default") != schema.get("default"):
                    published.pop("default", None)
        return {
            "type": "object",
            "properties": properties,
            "required": ["action"],
            "additionalProperties": False,
        }

    def select(
        self, given: Mapping[str, Any]
    ) -> tuple[Operation[Any, Any], dict[str, Any], list[str]]:
        """The action, its arguments, and the names of the arguments meant for other actions."""
        arguments = {key: value for key, value in given.items() if value is not None}
        name = arguments.pop("action", None)
        if not isinstance(name, str) or name not in self.actions:
            word = name if isinstance(name, str) else ""
            problem = "is required." if name is None else f"{quoted(word)} is not a choice."
            raise InvalidArgument(f"action: {problem} {suggestion(word, self.actions, 'Actions')}")
        action = self.actions[name]
        foreign = set().union(*map(_argument_names, self.actions.values()))
        foreign -= _argument_names(action)
        ignored = [key for key in arguments if key in foreign]
        return action, {k: v for k, v in arguments.items() if k not in foreign}, ignored

    async def call(self, given: Mapping[str, Any], ports: Ports) -> Reply:
        action, arguments, ignored = self.select(given)
        reply = await action.call(arguments, ports)
        return reply._replace(data={**reply.data, "ignored": ignored}) if ignored else reply


def _argument_names(action: Operation[Any, Any]) -> set[str]:
    return {action.naming(field.name) for field in fields_of(action.arguments)}
