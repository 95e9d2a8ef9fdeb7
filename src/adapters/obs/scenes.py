"""The `Scenes` port."""

from collections.abc import Sequence

from scenewright.adapters.obs import transforms, versions
from scenewright.adapters.obs.connection import Connection, Request
from scenewright.adapters.obs.ids import ids_of
from scenewright.adapters.obs.session import Json
from scenewright.application.ports.scenes import SceneList
from scenewright.domain.geometry import Size
from scenewright.domain.scenes.directory import TEMPORARY_PREFIX
from scenewright.domain.scenes.model import GROUP, SCENE, Blend, Item, Ref

BLEND_PREFIX = "OBS_BLEND_"
_MOST_SOURCES_ASKED_FOR = 8  # Past this, listing every item is less work for OBS.


class ObsScenes:
    def __init__(self, obs: Connection) -> None:
        self._obs = obs

    async def listing(self) -> SceneList:
        reply = await self._obs.call("GetSceneList")
        ids = {
            scene["sceneName"]: scene.get("sceneUuid")
            for scene in reply["scenes"]
            if not scene["sceneName"].startswith(TEMPORARY_PREFIX)
        }
        tags = await ids_of(self._obs, [name for name, uuid in ids.items() if not uuid])
        refs = {name: Ref(uuid or tags.get(name, ""), name, SCENE) for name, uuid in ids.items()}
        return SceneList(
            list(refs.values()),
            refs.get(reply["currentProgramSceneName"]),
            refs.get(reply["currentPreviewSceneName"]),
        )

    async def items(self, containers: Sequence[Ref]) -> list[list[Item]]:
        listed = await self._entries(containers)
        items = iter(await self._items([(c, e) for c, entries in listed for e in entries]))
        return [[next(items) for _ in entries] for _, entries in listed]

    async def placements(self, sources: Sequence[Ref], containers: Sequence[Ref]) -> list[Item]:
        names = {source.name for source in sources}
        if len(names) <= _MOST_SOURCES_ASKED_FOR and len(containers) > 1:
            answers = await self._obs.batches(
                [Request("GetSceneItemId", {"sceneName": c.name, "sourceName": n}) for n in names]
                for c in containers
            )
            containers = [
                container
                for container, replies in zip(containers, answers, strict=True)
                if any(reply.ok for reply in replies)
            ]
        listed = await self._entries(containers if names else [])
        return await self._items(
            [
                (c, entry)
                for c, entries in listed
                for entry in entries
                if entry["sourceName"] in names
            ]
        )

    async def show(self, scene: Ref, *, in_preview: bool = False) -> None:
        request = "SetCurrentPreviewScene" if in_preview else "SetCurrentProgramScene"
        await self._obs.call(request, {"sceneName": scene.name})

    async def take_preview(self) -> None:
        await self._obs.call("TriggerStudioModeTransition")

    async def _entries(self, containers: Sequence[Ref]) -> list[tuple[Ref, list[Json]]]:
        replies = await self._obs.batch(
            [
                Request(
                    "GetGroupSceneItemList" if container.kind == GROUP else "GetSceneItemList",
                    {"sceneName": container.name},
                )
                for container in containers
            ]
        )
        return [
            (container, reply.data.get("sceneItems", []))
            for container, reply in zip(containers, replies, strict=True)
        ]

    async def _items(self, placed: list[tuple[Ref, Json]]) -> list[Item]:
        tags = await ids_of(
            self._obs, [e["sourceName"] for _, e in placed if "sourceUuid" not in e]
        )
        clip_notes = await self._clip_notes(placed)
        items = []
        for position, (container, entry) in enumerate(placed):
            name, transform = entry["sourceName"], entry["sceneItemTransform"]
            kind = entry["inputKind"] or (GROUP if entry["isGroup"] else SCENE)
            items.append(
                Item(
                    container,
                    entry["sceneItemId"],
                    Ref(entry.setdefault("sourceUuid", tags.get(name, "")), name, kind),
                    transforms.from_obs(transform, clip_notes.get(position)),
                    entry["sceneItemEnabled"],
                    entry["sceneItemLocked"],
                    Blend[entry["sceneItemBlendMode"].removeprefix(BLEND_PREFIX)],
                    entry["sceneItemIndex"],
                    Size(transform["sourceWidth"], transform["sourceHeight"]),
                    entry,
                )
            )
        return items

    async def _clip_notes(self, placed: list[tuple[Ref, Json]]) -> dict[int, str]:
        if await self._obs.speaks(versions.CROP_TO_BOUNDS):
            return {}
        requests = {
            position: Request(
                "GetSceneItemPrivateSettings",
                {"sceneName": container.name, "sceneItemId": entry["sceneItemId"]},
            )
            for position, (container, entry) in enumerate(placed)
            if entry["sceneItemTransform"]["boundsType"] == transforms.STRETCH
        }
        replies = await self._obs.batch(list(requests.values()))
        return {
            position: reply.data.get("sceneItemSettings", {}).get(transforms.CLIP_NOTE)
            for position, reply in zip(requests, replies, strict=True)
        }
