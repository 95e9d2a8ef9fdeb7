"""The `Sources` port."""

import json
from collections.abc import Sequence

from scenewright.adapters.obs import versions
from scenewright.adapters.obs.connection import Connection, Request, Response
from scenewright.adapters.obs.ids import ids_of, private_request, private_write
from scenewright.adapters.obs.mixer import audio_from, audio_reads
from scenewright.adapters.obs.session import Json
from scenewright.adapters.obs.veil import unveiled
from scenewright.application.ports.sources import Activity, ListedInput
from scenewright.domain.errors import ObsFailure, quoted
from scenewright.domain.scenes.directory import SOURCES, TEMPORARY_PREFIX, Directory, Selector, Sort
from scenewright.domain.scenes.model import GROUP, SCENE, Filter, Ref, Settings, Source

_NOTES = "scenewright_notes"
_NOTES_VERSION = 1
_LISTS = ("GetSceneList", "GetGroupList")


def notes_request(name: str, notes: Settings) -> Request:
    # As one string, because OBS drops nulls and lists of plain values from settings.
    stored = json.dumps({"version": _NOTES_VERSION, "notes": notes}) if notes else ""
    return private_write(name, {_NOTES: stored})


class ObsSources:
    def __init__(self, obs: Connection) -> None:
        self._obs = obs

    async def directory(
        self, about: Sequence[Selector] | None = None, only: Sort = SOURCES
    ) -> Directory:
        wanted = [{}] if only.input_kinds is None else [{"inputKind": k} for k in only.input_kinds]
        requests = [Request(kind, {}) for kind in _LISTS]
        replies = await self._obs.batch(requests + [Request("GetInputList", w) for w in wanted])
        scenes, groups, *lists = (reply.require() for reply in replies)
        inputs = [entry for each in lists for entry in each["inputs"]]
        kinds = {scene["sceneName"]: SCENE for scene in scenes["scenes"]}
        kinds |= dict.fromkeys(groups["groups"], GROUP)
        containers = list(kinds)
        kinds |= {entry["inputName"]: entry["inputKind"] for entry in inputs}
        if await self._obs.speaks(versions.UUIDS):
            ids = {scene["sceneName"]: scene["sceneUuid"] for scene in scenes["scenes"]}
            ids |= {entry["inputName"]: entry["inputUuid"] for entry in inputs}
            ids |= await self._group_ids(groups["groups"], list(ids)[: len(scenes["scenes"])])
        elif about is None or any(selector.id for selector in about):
            ids = await ids_of(self._obs, kinds)
        else:
            asked = [selector.name for selector in about if selector.name in kinds]
            ids = await ids_of(self._obs, [*containers, *filter(None, asked)])
        refs = {name: Ref(ids.get(name, ""), name, kind) for name, kind in kinds.items()}
        leftovers = [refs.pop(name) for name in kinds if name.startswith(TEMPORARY_PREFIX)]
        return Directory(
            refs,
            scenes["currentProgramSceneName"],
            scenes["currentPreviewSceneName"],
            tuple(leftovers),
        )

    async def inputs(self) -> list[ListedInput]:
        entries = (await self._obs.call("GetInputList"))["inputs"]
        entries = [e for e in entries if not e["inputName"].startswith(TEMPORARY_PREFIX)]
        ids = await ids_of(self._obs, [e["inputName"] for e in entries if "inputUuid" not in e])
        return [
            ListedInput(
                Ref(entry.get("inputUuid") or ids[name], name, entry["inputKind"]),
                entry.get("inputKindCaps"),
            )
            for entry in entries
            if (name := entry["inputName"]) in ids or "inputUuid" in entry
        ]

    async def read(self, refs: Sequence[Ref]) -> list[Source | None]:
        return list(map(_source, refs, await self._obs.batches(map(_reads, refs))))

    async def activity(self, refs: Sequence[Ref]) -> list[Activity]:
        requests = [Request("GetSourceActive", {"sourceName": ref.name}) for ref in refs]
        return [
            Activity(reply.data.get("videoActive", False), reply.data.get("videoShowing", False))
            for reply in await self._obs.batch(requests)
        ]

    async def _group_ids(self, groups: list[str], scenes: list[str]) -> dict[str, str]:
        """OBS lists groups by name alone. Their UUIDs show only on the items that place them."""
        places = [(scene, group) for group in groups for scene in scenes]
        replies = await self._obs.batch(
            [Request("GetSceneItemId", {"sceneName": s, "sourceName": g}) for s, g in places]
        )
        found = {
            group: {"sceneName": scene, **reply.data}
            for (scene, group), reply in zip(places, replies, strict=True)
            if reply.ok
        }
        replies = await self._obs.batch(
            [Request("GetSceneItemSource", at) for at in found.values()]
        )
        return {reply.data["sourceName"]: reply.data["sourceUuid"] for reply in replies if reply.ok}


def _reads(ref: Ref) -> list[Request]:
    requests = [private_request(ref.name), Request("GetSourceFilterList", {"sourceName": ref.name})]
    if not ref.has_items:
        requests += [Request("GetInputSettings", {"inputName": ref.name}), *audio_reads(ref)]
    return requests


def _source(ref: Ref, responses: Sequence[Response]) -> Source | None:
    if not all(response.ok for response in responses[:3]):
        return None
    private, filters = (response.data for response in responses[:2])
    source = Source(
        ref.id,
        ref.name,
        ref.kind,
        settings={} if ref.has_items else responses[2].data["inputSettings"],
        notes=_notes(ref, private["sourceSettings"]),
        audio=audio_from(responses[3:]),
        filters={
            entry["filterName"]: Filter(
                entry["filterKind"], entry["filterSettings"], entry["filterEnabled"], index
            )
            for index, entry in enumerate(filters["filters"])
        },
    )
    return unveiled(source)


def _notes(ref: Ref, private: Json) -> Settings:
    if not private.get(_NOTES):
        return {}
    stored = json.loads(private[_NOTES])
    if stored["version"] > _NOTES_VERSION:
        raise ObsFailure(f"{quoted(ref.name)} was made by a newer scenewright. Upgrade this one.")
    notes: Settings = stored["notes"]
    return notes
