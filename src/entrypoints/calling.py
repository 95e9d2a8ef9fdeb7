"""Run one tool and shape its outcome, the same way for MCP and for the CLI."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from scenewright.adapters.log import log
from scenewright.application.caller import CALLER, Caller
from scenewright.application.operation import Reply, Tool
from scenewright.application.ports import Ports
from scenewright.domain.errors import ScenewrightError
from scenewright.domain.safety.redaction import redact_text


class Outcome(NamedTuple):
    enveloped: bool
    reply: Reply = Reply({}, failed=True)
    error: Exception | None = None

    @property
    def message(self) -> str:
        text = str(self.error)
        if not isinstance(self.error, ScenewrightError):
            text = f"Internal error, please report it: {type(self.error).__name__}: {text}"
        return redact_text(text).encode(errors="backslashreplace").decode()

    @property
    def envelope(self) -> dict[str, Any] | None:
        if not self.enveloped:
            return None
        if self.error:
            return {"ok": False, "error": self.message}
        return {"ok": True, "result": self.reply.data}

    @property
    def text(self) -> str:
        if self.enveloped:
            return json.dumps(self.envelope, ensure_ascii=False, separators=(",", ":"))
        if self.error:
            return self.message
        return json.dumps(self.reply.data, ensure_ascii=False, indent=2)


async def run_tool(tool: Tool, given: Mapping[str, Any], ports: Ports, caller: Caller) -> Outcome:
    token = CALLER.set(caller)
    try:
        return Outcome(tool.enveloped, await tool.call(given, ports))
    except Exception as error:
        if not isinstance(error, ScenewrightError):
            log("error", "unexpected failure", tool=tool.name, exc_info=True)
        return Outcome(tool.enveloped, error=error)
    finally:
        CALLER.reset(token)
