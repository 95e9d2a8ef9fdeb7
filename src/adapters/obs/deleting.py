"""Getting rid of sources whose items have been removed.

An input goes by itself with its last item. Deleting a source while OBS's window is still
dropping that item can crash OBS, so only what lingers is deleted, and only after a pause.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence

from scenewright.adapters.obs.connection import NOT_FOUND, Connection, Request, Response
from scenewright.domain.scenes.model import Ref

_POLLS = 25
_POLL_S = 0.01
_WINDOW_CATCHES_UP_S = 0.1


async def see_off(
    obs: Connection, going: Sequence[Ref], doomed: Collection[Ref], *, nested: bool
) -> list[Response]:
    """Wait for `going` to go, and delete those of `doomed` that stay. Returns any refusals.

    `nested` says that a scene among them has just been taken out of another.
    """

    async def existing_inputs(refs: list[Ref]) -> list[Ref]:
        replies = await obs.batch(
            [Request("GetSourceActive", {"sourceName": r.name}) for r in refs]
        )
        return [ref for ref, reply in zip(refs, replies, strict=True) if reply.ok]

    async def listed_scenes(refs: list[Ref]) -> list[Ref]:
        names = {scene["sceneName"] for scene in (await obs.call("GetSceneList"))["scenes"]}
        return [ref for ref in refs if ref.name in names]

    inputs = await _lingering([ref for ref in going if not ref.has_items], existing_inputs)
    scenes = [ref for ref in doomed if ref.has_items]
    if scenes and nested:
        await asyncio.sleep(_WINDOW_CATCHES_UP_S)
    replies = await obs.batch(
        [Request("RemoveInput", {"inputName": ref.name}) for ref in inputs if ref in doomed]
        + [Request("RemoveScene", {"sceneName": ref.name}) for ref in scenes]
    )
    await _lingering(scenes, listed_scenes)
    return refusals(replies)


def refusals(replies: Sequence[Response]) -> list[Response]:
    """To a removal, "not found" is as good as done."""
    return [reply for reply in replies if not reply.ok and reply.code != NOT_FOUND]


async def _lingering(
    refs: list[Ref], still_there: Callable[[list[Ref]], Awaitable[list[Ref]]]
) -> list[Ref]:
    for _ in range(_POLLS):
        if not refs or not (refs := await still_there(refs)):
            break
        await asyncio.sleep(_POLL_S)
    return refs
