"""Changes as an ordered list of requests, and a record of which of them OBS carried out."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from secrets import token_hex

import attrs

from scenewright.adapters.obs import transforms
from scenewright.adapters.obs.connection import Request, Response
from scenewright.adapters.obs.ids import tag_request
from scenewright.adapters.obs.mixer import audio_writes
from scenewright.adapters.obs.scenes import BLEND_PREFIX
from scenewright.adapters.obs.session import Json
from scenewright.adapters.obs.sources import notes_request
from scenewright.adapters.obs.window import CATCH_UP
from scenewright.domain.scenes.changes import (
    FILTER_ORDER,
    Change,
    added,
    edited,
    has_value,
    removed,
)
from scenewright.domain.scenes.directory import TEMPORARY_PREFIX
from scenewright.domain.scenes.model import MEDIA, SCENE, Filter, Item, Ref, Settings, Source

_FRONT = 8192  # The highest index that OBS takes; it stops at the last item.


class Script:
    """`requests` can each be taken back. `removals` cannot, so they run after all else held."""

    def __init__(
        self,
        changes: Sequence[Change],
        *,
        has_uuids: bool,
        can_clip: bool,
        live: bool = False,
        alone: Collection[str] = (),
    ) -> None:
        """`alone` holds the keys of items that have their scene to themselves. `live` says
        that items are added during a show.
        """
        self._alone = alone
        self.moved: list[Item] = []

        self.requests: list[Request] = [CATCH_UP] if live else []
        self.removals: list[Request] = []
        self.dying: dict[str, set[str]] = {}
        """By scene name: the names of the inputs that go with the items removed from it."""
        self.sources: dict[str, Ref] = {}
        """By planned id: the sources that exist, as they stand after `record`."""
        self.item_ids: dict[str, int] = {}
        """By planned key: the ids of the items that were made."""
        self._has_uuids, self._can_clip = has_uuids, can_clip
        self._names: dict[str, str] = {}
        self._on_success: dict[int, Callable[[Json], object]] = {}
        self._plan(changes)

    def record(self, responses: Sequence[Response]) -> None:
        for position, response in enumerate(responses):
            if response.ok and position in self._on_success:
                self._on_success[position](response.data)

    def _plan(self, changes: Sequence[Change]) -> None:
        self.sources = {c.before.id: c.before.ref for c in changes if isinstance(c.before, Source)}
        deleted = removed([change for change in changes if not change.implied], Source)
        new_sources = {source.id: source for source in added(changes, Source)}
        new_items, gone_items = added(changes, Item), removed(changes, Item)
        kept_items = edited(changes, Item)

        # A removed source can linger in OBS, and would keep its name taken.
        for source in deleted:
            self._rename(source, TEMPORARY_PREFIX + token_hex(6))
        for before, after in edited(changes, Source):
            if before.name != after.name:
                self._rename(before, after.name)
        for source in new_sources.values():
            self._names[source.id] = source.name
            if source.kind == SCENE:
                made = partial(self._made_source, source)
                self._add(Request("CreateScene", {"sceneName": source.name}), made)
                self._fill(source)
        unmade = {key: source for key, source in new_sources.items() if source.kind != SCENE}
        grown = set()
        for old, new, _ in changes:
            if isinstance(new, Item) and old is None:
                self._create(new, unmade.pop(new.source.id, None))
                grown.add(new.scene)
            elif isinstance(new, Item) and new.index is None and new.scene in grown:
                self._move(new, _FRONT)  # It was made earlier, out of sight, and so out of turn.
        for before, after in edited(changes, Source):
            self.requests += _source_writes(before, after)
        for old, new in kept_items:
            self._shape(old, new)
        moved = [new for old, new in kept_items if old.index != new.index]
        self._order(new_items, moved, gone_items)
        self._take_out(gone_items, {source.id for source in removed(changes, Source)})
        for item in [new for old, new in kept_items if old.enabled != new.enabled]:
            self._set(item, "Enabled", item.enabled)
        for item in new_items:
            if item.enabled:
                self._set(item, "Enabled", True)

    def _add(self, request: Request, on_success: Callable[[Json], object]) -> None:
        self._on_success[len(self.requests)] = on_success
        self.requests.append(request)

    def _name(self, ref: Ref) -> str:
        return self._names.get(ref.id, ref.name)

    def _rename(self, source: Source, name: str) -> None:
        noun = "Scene" if source.ref.has_items else "Input"
        data = {f"{noun.lower()}Name": source.name, f"new{noun}Name": name}
        renamed = {source.id: Ref(source.id, name, source.kind)}
        self._add(Request(f"Set{noun}Name", data), lambda _: self.sources.update(renamed))
        self._names[source.id] = name
        if not self._has_uuids:
            self.requests.append(tag_request(name, source.id))

    def _made_source(self, source: Source, reply: Json) -> None:
        uuid = reply.get("inputUuid") or reply.get("sceneUuid") or source.id
        self.sources[source.id] = Ref(uuid, source.name, source.kind)

    def _fill(self, source: Source) -> None:
        if not self._has_uuids:
            self.requests.append(tag_request(source.name, source.id))
        bare = Source(source.id, source.name, source.kind, source.settings)
        self.requests += _source_writes(bare, source)

    def _create(self, item: Item, new_input: Source | None) -> None:
        def made(reply: Json) -> None:
            self.item_ids[item.key] = reply["sceneItemId"]
            if new_input:
                self._made_source(new_input, reply)

        data = {"sceneName": self._name(item.scene), "sceneItemEnabled": False}
        keep = {item.key: "sceneItemId"}
        if new_input:
            idle = _with_nothing_to_play(new_input)
            data |= {"inputName": idle.name, "inputKind": idle.kind, "inputSettings": idle.settings}
            self._add(Request("CreateInput", data, keep), made)
            self._fill(idle)
            self.requests += _source_writes(idle, new_input)
        else:
            data["sourceName"] = self._name(item.source)
            self._add(Request("CreateSceneItem", data, keep), made)
        self._shape(Item(item.scene, item.id, item.source), item)

    def _shape(self, before: Item, after: Item) -> None:
        by_hand = after.transform.clip and not self._can_clip
        resized = by_hand and before.size != after.size and not after.size.empty
        if not self._can_clip:
            transforms.refuse_new_mirroring(before, after)
        if before.transform != after.transform or resized:
            transform, note = transforms.to_obs(after, can_clip=self._can_clip)
            self._set(after, "Transform", transform)
            if note or (before.transform.clip and not self._can_clip):
                settings = {"sceneItemSettings": {transforms.CLIP_NOTE: note}}
                self.requests.append(self._request("SetSceneItemPrivateSettings", after, settings))
        if before.locked != after.locked:
            self._set(after, "Locked", after.locked)
        if before.blend != after.blend:
            self._set(after, "BlendMode", BLEND_PREFIX + after.blend.name)

    def _order(self, new: list[Item], moved: list[Item], gone: list[Item]) -> None:
        placed = [item for item in (*new, *moved) if item.index is not None]
        # With all that moves or goes out of the way, each index counts only settled items.
        if len(placed) + len(gone) > 1:
            scenes = {item.scene for item in placed}
            for item in (*moved, *gone):
                if item.scene in scenes:
                    self._move(item, _FRONT)
        for item in sorted(placed, key=lambda item: item.index or 0):
            self._move(item, item.index or 0)

    def _take_out(self, items: list[Item], going: set[str]) -> None:
        for item in items:
            if item.enabled:
                self._set(item, "Enabled", False)
            self.removals.append(self._request("RemoveSceneItem", item))
            if item.source.id in going and not item.source.has_items:
                self.dying.setdefault(self._name(item.scene), set()).add(self._name(item.source))

    def _move(self, item: Item, index: int) -> None:
        if item.key not in self._alone:
            self.moved.append(item)
            self._set(item, "Index", index)

    def _set(self, item: Item, part: str, value: object) -> None:
        self.requests.append(
            self._request(f"SetSceneItem{part}", item, {f"sceneItem{part}": value})
        )

    def _request(self, kind: str, item: Item, fields: Json | None = None) -> Request:
        data = {"sceneName": self._name(item.scene), **(fields or {})}
        if item.id < 0:
            return Request(kind, data, fill={"sceneItemId": item.key})
        return Request(kind, data | {"sceneItemId": item.id})


def _with_nothing_to_play(source: Source) -> Source:
    """Media gets its file last. Sound decoded ahead of its filters would air once it is shown,
    as a busy OBS mixes up to a second behind.
    """
    if source.family != MEDIA:
        return source
    settings = {k: v for k, v in source.settings.items() if k not in ("local_file", "input")}
    return attrs.evolve(source, settings=settings)


def _source_writes(before: Source, after: Source) -> Iterator[Request]:
    if before.settings != after.settings:
        patch, overlay = _patch(before.settings, after.settings)
        data = {"inputName": after.name, "inputSettings": patch, "overlay": overlay}
        yield Request("SetInputSettings", data)
    if before.notes != after.notes:
        yield notes_request(after.name, after.notes)
    if after.audio:
        yield from audio_writes(after.name, before.audio, after.audio)
    for name, old in before.filters.items():
        if name not in after.filters or after.filters[name].kind != old.kind:
            yield Request("RemoveSourceFilter", {"sourceName": after.name, "filterName": name})
    for name in after.filter_order:
        yield from _filter_writes(after.name, name, before.filters.get(name), after.filters[name])
    if not has_value(before, FILTER_ORDER, after.filter_order):
        for index, name in enumerate(after.filter_order):
            at = {"sourceName": after.name, "filterName": name}
            yield Request("SetSourceFilterIndex", at | {"filterIndex": index})


def _filter_writes(source: str, name: str, old: Filter | None, new: Filter) -> Iterator[Request]:
    at = {"sourceName": source, "filterName": name}
    if old is None or old.kind != new.kind:
        old = Filter(new.kind, new.settings)
        data = {"filterKind": new.kind, "filterSettings": new.settings}
        yield Request("CreateSourceFilter", at | data)
        if new.index is not None:
            yield Request("SetSourceFilterIndex", at | {"filterIndex": new.index})
    if old.settings != new.settings:
        patch, overlay = _patch(old.settings, new.settings)
        yield Request("SetSourceFilterSettings", at | {"filterSettings": patch, "overlay": overlay})
    if old.enabled != new.enabled:
        yield Request("SetSourceFilterEnabled", at | {"filterEnabled": new.enabled})


def _patch(before: Settings, after: Settings) -> tuple[Settings, bool]:
    """Only what changed, so that others' edits stay; but a key goes only by replacing them all."""
    if before.keys() - after.keys():
        return after, False
    return {key: value for key, value in after.items() if before.get(key) != value}, True
