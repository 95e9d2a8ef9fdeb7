"""Ids for OBS before 30.1, which has none: a tag in the source's private settings."""

from collections.abc import Iterable, Sequence
from hashlib import sha256

from scenewright.adapters.obs.connection import Connection, Request, Response

TAG = "scenewright_id"


def tag_request(name: str, source_id: str) -> Request:
    return Request(
        "SetSourcePrivateSettings", {"sourceName": name, "sourceSettings": {TAG: source_id}}
    )


def private_request(name: str) -> Request:
    return Request("GetSourcePrivateSettings", {"sourceName": name})


def tags_in(names: Sequence[str], responses: Sequence[Response]) -> dict[str, str | None]:
    """By name, for the sources that exist."""
    return {
        name: response.data["sourceSettings"].get(TAG)
        for name, response in zip(names, responses, strict=True)
        if response.ok
    }


async def ids_of(obs: Connection, names: Iterable[str]) -> dict[str, str]:
    wanted = list(dict.fromkeys(names))
    tags = tags_in(wanted, await obs.batch([private_request(name) for name in wanted]))
    ids = {name: tag for name, tag in tags.items() if tag}
    if len(set(ids.values())) == len(tags):
        return ids
    return await _tag_everything(obs)


async def _tag_everything(obs: Connection) -> dict[str, str]:
    """Tag what has no tag, or shares one because OBS's Duplicate copied it."""
    scenes, groups, inputs = await obs.batch(
        [Request(kind, {}) for kind in ("GetSceneList", "GetGroupList", "GetInputList")]
    )
    # These lists run from newest to oldest, and an original keeps its tag.
    names = [
        *(scene["sceneName"] for scene in scenes.require()["scenes"]),
        *groups.require()["groups"],
        *(entry["inputName"] for entry in inputs.require()["inputs"]),
    ][::-1]
    tags = tags_in(names, await obs.batch([private_request(name) for name in names]))
    taken = set(tags.values())
    owners: dict[str, str] = {}
    for name, tag in tags.items():
        while tag is None or tag in owners or (tag != tags[name] and tag in taken):
            tag = _derived(name, tag)
        owners[tag] = name
    ids = {name: tag for tag, name in owners.items()}
    if not obs.read_only:
        await obs.batch([tag_request(name, tag) for name, tag in ids.items() if tag != tags[name]])
    return ids


def _derived(name: str, previous: str | None) -> str:
    """Not random, so that processes that tag at the same moment agree."""
    digits = sha256(f"{previous}/{name}".encode()).hexdigest()
    return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-8{digits[17:20]}-{digits[20:32]}"
