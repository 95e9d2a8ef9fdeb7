"""Keeping out of the way of OBS's window, whose thread shares data with requests, unguarded.

No request waits for that thread, so time has to do. These pauses lie inside a batch, which OBS
finishes even if we die.
"""

from collections.abc import Mapping, Sequence
from secrets import token_hex

from scenewright.adapters.obs import versions
from scenewright.adapters.obs.connection import Connection, Request, Response
from scenewright.domain.scenes.directory import TEMPORARY_PREFIX

CATCH_UP = Request("Sleep", {"sleepMillis": 50, "sleepFrames": 2})
"""The window saves after most edits, and can crash if it begins to while an item is added."""


async def remove_items(
    obs: Connection, removals: Sequence[Request], dying: Mapping[str, set[str]]
) -> list[Response]:
    """`dying` names, by scene, the inputs that these removals destroy.

    The window can crash if an input is destroyed just as its row leaves the list of sources. So
    an input that has a row is kept alive a little longer, as a hidden item of another scene.
    """
    if not dying or not await obs.speaks(versions.ROWS_WATCH_SOURCES):
        return await obs.batch(removals)
    listing = await obs.call("GetSceneList")
    shown = listing["currentPreviewSceneName"] or listing["currentProgramSceneName"]
    before: list[Request] = []
    after: list[Request] = []
    if shown in dying:
        others = [scene["sceneName"] for scene in listing["scenes"] if scene["sceneName"] != shown]
        before, after = _shelter(dying[shown], await _inactive(obs, others))
    elif any(scene.startswith(TEMPORARY_PREFIX) for scene in dying):
        before = [CATCH_UP]  # The scene is being deleted, and may have been shown until now.
    replies = await obs.batch([*before, *removals, *after])
    return replies[len(before) :][: len(removals)]


async def _inactive(obs: Connection, scenes: list[str]) -> str | None:
    replies = await obs.batch([Request("GetSourceActive", {"sourceName": s}) for s in scenes])
    idle = (s for s, r in zip(scenes, replies, strict=True) if r.ok and not r.data["videoActive"])
    return next(idle, None)


def _shelter(inputs: set[str], scene: str | None) -> tuple[list[Request], list[Request]]:
    """The requests that take `inputs` into `scene`, or a new one, and those that let them go."""
    at = {"sceneName": scene or TEMPORARY_PREFIX + token_hex(6)}
    hidden = at | {"sceneItemEnabled": False}
    take = [
        Request("CreateSceneItem", hidden | {"sourceName": name}, keep={name: "sceneItemId"})
        for name in inputs
    ]
    if scene is None:
        return [Request("CreateScene", at), CATCH_UP, *take], [CATCH_UP, Request("RemoveScene", at)]
    release = [Request("RemoveSceneItem", at, fill={"sceneItemId": name}) for name in inputs]
    return [CATCH_UP, *take], [CATCH_UP, *release]
