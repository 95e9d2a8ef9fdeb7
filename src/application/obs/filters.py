"""Filters on inputs and scenes."""

from collections.abc import Callable
from typing import Annotated, Any

import attrs

from scenewright.application.declaration import Param, declared
from scenewright.application.obs.choices import NewName, OfSource, pick
from scenewright.application.obs.editing import change_source
from scenewright.application.obs.inputs import Overlay
from scenewright.application.obs.lookup import find, read
from scenewright.application.obs.shapes import Noted, SourceEcho, echo, shown_settings
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.errors import Conflict, NotFound, quoted, suggestion
from scenewright.domain.safety.settings import (
    AUDIO_FILTER_RULES,
    FILTER_RULES,
    filter_settings,
    new_filter,
    require_editable_filter,
)
from scenewright.domain.scenes.directory import SOURCES
from scenewright.domain.scenes.model import Filter, Settings, Source, family

FilterKind = Annotated[str, Param(" ".join(dict.fromkeys(map(family, FILTER_RULES))))]
FilterSettings = Annotated[Settings, Param("OBS's keys; a wrong one lists the right ones.")]


@declared
class OfFilter(OfSource):
    filter_name: Annotated[str, Param("The filter's name on that source.", obvious=True)]

    def on(self, source: Source) -> Filter:
        if self.filter_name not in source.filters:
            hint = suggestion(self.filter_name, source.filters, "Filters")
            raise NotFound(f"No filter {quoted(self.filter_name)} on {quoted(source.name)}. {hint}")
        return source.filters[self.filter_name]


@declared
class ListedFilter:
    filter_name: str
    filter_kind: str
    filter_index: int | None
    filter_enabled: bool
    filter_settings: Settings
    safe_for_mutation: bool


@declared
class FilterInfo(Noted, ListedFilter, SourceEcho):
    pass


def _described(name: str, each: Filter) -> dict[str, Any]:
    return {
        "filter_name": name,
        "filter_kind": each.kind,
        "filter_index": each.index,
        "filter_enabled": each.enabled,
        "filter_settings": shown_settings(each.settings),
        "safe_for_mutation": each.kind in FILTER_RULES,
    }


def _info(op: OfFilter, source: Source, notes: list[str] | None = None) -> FilterInfo:
    described = _described(op.filter_name, op.on(source))
    return FilterInfo(**echo("source", pick(op, "source")), **described, notes=notes)


async def _look(op: OfSource, ports: Ports) -> Source:
    return await read((await find(pick(op, "source"), SOURCES, ports))[0], ports)


async def _put(
    tool: str, op: OfFilter, wanted: Callable[[Source], Filter | None], ports: Ports
) -> tuple[Source, list[str] | None]:
    def change(source: Source) -> Source:
        filters = {**source.filters, op.filter_name: wanted(source)}
        return attrs.evolve(source, filters={name: each for name, each in filters.items() if each})

    return await change_source(tool, pick(op, "source"), SOURCES, change, ports)


@declared
class ListFilters(OfSource):
    """List the filters of an input or scene."""


@declared
class FilterList(SourceEcho):
    filters: list[ListedFilter]


@operation("filter_list", Access.READ)
async def filter_list(op: ListFilters, ports: Ports) -> FilterList:
    source = await _look(op, ports)
    filters = [ListedFilter(**_described(name, each)) for name, each in source.filters.items()]
    return FilterList(**echo("source", pick(op, "source")), filters=filters)


@declared
class InspectFilter(OfFilter):
    """Get one filter's settings."""


@operation("filter_info", Access.READ)
async def filter_info(op: InspectFilter, ports: Ports) -> FilterInfo:
    return _info(op, await _look(op, ports))


@declared
class AddFilter(OfFilter):
    """Add a video or audio filter to an input or scene."""

    filter_name: NewName
    filter_kind: FilterKind
    settings: FilterSettings | None = None


@operation("filter_add", Access.WRITE)
async def filter_add(op: AddFilter, ports: Ports) -> FilterInfo:
    kind, settings = new_filter(op.filter_kind, op.settings or {})

    def added(source: Source) -> Filter:
        if op.filter_name in source.filters:
            raise Conflict(
                f"{quoted(source.name)} already has a filter {quoted(op.filter_name)}. "
                "Change it with filter_set, or choose another name."
            )
        if kind in AUDIO_FILTER_RULES and not source.audio:
            raise Conflict(f"{quoted(source.name)} has no audio for a {kind} to work on.")
        return Filter(kind, settings)

    return _info(op, *await _put("filter_add", op, added, ports))


@declared
class SetFilter(OfFilter):
    """Change a filter's settings."""

    settings: FilterSettings
    overlay: Overlay = True


@operation("filter_set", Access.WRITE)
async def filter_set(op: SetFilter, ports: Ports) -> FilterInfo:
    def changed(source: Source) -> Filter:
        old = op.on(source)
        settings = filter_settings(old.kind, old.settings, op.settings, overlay=op.overlay)
        return attrs.evolve(old, settings=settings)

    return _info(op, *await _put("filter_set", op, changed, ports))


@declared
class EnableFilter(OfFilter):
    """Turn a filter on or off."""

    enabled: Annotated[bool, Param("Turn it on.", obvious=True)]


@operation("filter_enable", Access.WRITE)
async def filter_enable(op: EnableFilter, ports: Ports) -> FilterInfo:
    def toggled(source: Source) -> Filter:
        require_editable_filter(op.on(source).kind)
        return attrs.evolve(op.on(source), enabled=op.enabled)

    return _info(op, *await _put("filter_enable", op, toggled, ports))


@declared
class RemoveFilter(OfFilter):
    """Remove a filter."""


@declared
class RemovedFilter(Noted, SourceEcho):
    removed: bool = True
    filter_name: str
    filter_kind: str


@operation("filter_remove", Access.DESTRUCTIVE)
async def filter_remove(op: RemoveFilter, ports: Ports) -> RemovedFilter:
    kind = ""

    def nothing(source: Source) -> None:
        nonlocal kind
        require_editable_filter(kind := op.on(source).kind)

    _, notes = await _put("filter_remove", op, nothing, ports)
    return RemovedFilter(
        **echo("source", pick(op, "source")),
        filter_name=op.filter_name,
        filter_kind=kind,
        notes=notes,
    )
