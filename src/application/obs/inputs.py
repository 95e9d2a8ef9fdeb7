"""Inputs of any kind: listing, renaming and raw settings."""

from typing import Annotated, Any

import attrs

from scenewright.application.declaration import Param, declared
from scenewright.application.obs.choices import NewName, OfInput, pick
from scenewright.application.obs.editing import change_source
from scenewright.application.obs.lookup import find, read
from scenewright.application.obs.scenes import rename
from scenewright.application.obs.shapes import InputEcho, echo, shown_settings
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.safety.settings import input_settings
from scenewright.domain.scenes.directory import INPUTS
from scenewright.domain.scenes.model import Settings, Source, family

Overlay = Annotated[bool, Param("false resets the keys not given.")]


@declared
class ListInputs:
    """List the inputs: every source that is not a scene or group."""

    input_kind: Annotated[str | None, Param("Only this kind.", obvious=True)] = None


@declared
class ListedInput:
    input_id: str
    input_name: str
    input_kind: str
    unversioned_input_kind: str
    input_kind_caps: Any = None


@declared
class InputList:
    inputs: list[ListedInput]


@operation("input_list", Access.READ)
async def input_list(op: ListInputs, ports: Ports) -> InputList:
    return InputList(
        inputs=[
            ListedInput(
                input_id=ref.id,
                input_name=ref.name,
                input_kind=ref.kind,
                unversioned_input_kind=family(ref.kind),
                input_kind_caps=capabilities,
            )
            for ref, capabilities in await ports.sources.inputs()
            if op.input_kind in (None, ref.kind, family(ref.kind))
        ]
    )


@declared
class RenameInput(OfInput):
    """Rename an input."""

    new_input_name: NewName


@declared
class RenamedInput:
    input_id: str
    old_input_name: str
    input_name: str


@operation("input_rename", Access.WRITE)
async def input_rename(op: RenameInput, ports: Ports) -> RenamedInput:
    old = await rename("input_rename", pick(op, "input"), INPUTS, op.new_input_name, ports)
    return RenamedInput(input_id=old.id, old_input_name=old.name, input_name=op.new_input_name)


@declared
class GetSettings(OfInput):
    """Get an input's raw OBS settings, without defaults or secrets."""


@declared
class InputSettings(InputEcho):
    input_kind: str
    settings: Settings


@operation("input_settings_get", Access.READ)
async def input_settings_get(op: GetSettings, ports: Ports) -> InputSettings:
    selector = pick(op, "input")
    source = await read((await find(selector, INPUTS, ports))[0], ports)
    return InputSettings(
        **echo("input", selector), input_kind=source.kind, settings=shown_settings(source.settings)
    )


@declared
class SetSettings(OfInput):
    """Set raw OBS settings of a media, image, colour or text input. Never a path or URL."""

    settings: Annotated[Settings, Param("OBS's keys and values.", obvious=True)]
    overlay: Overlay = True


@declared
class ChangedSettings:
    input_id: str
    input_name: str
    input_kind: str
    settings: Settings


@operation("input_settings_set", Access.WRITE)
async def input_settings_set(op: SetSettings, ports: Ports) -> ChangedSettings:
    def change(source: Source) -> Source:
        return attrs.evolve(
            source, settings=input_settings(source, op.settings, overlay=op.overlay)
        )

    source, _ = await change_source("input_settings_set", pick(op, "input"), INPUTS, change, ports)
    return ChangedSettings(
        input_id=source.id,
        input_name=source.name,
        input_kind=source.kind,
        settings=shown_settings(source.settings),
    )
