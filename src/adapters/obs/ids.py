"""Ids for OBS before 30.1, which has none: a tag in the source's private settings.

OBS's Duplicate copies the tag, so the tag also says which name it was given to. A source with
another name has been renamed or is a copy, and only a look at all sources can tell which.
"""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple

from scenewright.adapters.obs.connection import Connection, Request

_ID, _GIVEN_TO = "scenewright_id", "scenewright_id_name"


class _Tag(NamedTuple):
    id: str
    given_to: str


def tag_request(name: str, source_id: str) -> Request:
    return private_write(name, {_ID: source_id, _GIVEN_TO: name})


def private_write(name: str, values: dict[str, str]) -> Request:
    return Request("SetSourcePrivateSettings", {"sourceName": name, "sourceSettings": values})


def private_request(name: str) -> Request:
    return Request("GetSourcePrivateSettings", {"sourceName": name})


async def ids_of(obs: Connection, names: Iterable[str]) -> dict[str, str]:
    """By name, for those that exist."""
    tags = await _tags(obs, list(dict.fromkeys(names)))
    if all(tag.given_to == name for name, tag in tags.items()):
        return {name: tag.id for name, tag in tags.items()}
    return await _tag_everything(obs)


async def _tags(obs: Connection, names: Sequence[str]) -> dict[str, _Tag]:
    replies = await obs.batch([private_request(name) for name in names])
    stored = {n: r.data["sourceSettings"] for n, r in zip(names, replies, strict=True) if r.ok}
    return {name: _Tag(own.get(_ID, ""), own.get(_GIVEN_TO, "")) for name, own in stored.items()}


async def _tag_everything(obs: Connection) -> dict[str, str]:
    scenes, groups, inputs = await obs.batch(
        [Request(kind, {}) for kind in ("GetSceneList", "GetGroupList", "GetInputList")]
    )
    names = [
        *(scene["sceneName"] for scene in scenes.require()["scenes"]),
        *groups.require()["groups"],
        *(entry["inputName"] for entry in inputs.require()["inputs"]),
    ]
    tags = await _tags(obs, names[::-1])  # Oldest first, as an original is older than its copy.
    taken = {tag.id for tag in tags.values()} | {""}
    owners: dict[str, str] = {}
    for name in sorted(tags, key=lambda name: tags[name].given_to != name):
        source_id = tags[name].id
        if not source_id or source_id in owners:
            while source_id in taken:
                source_id = _derived(name, source_id)
            taken.add(source_id)
        owners[source_id] = name
    if not obs.read_only:
        stale = {key: name for key, name in owners.items() if tags[name] != (key, name)}
        await obs.batch([tag_request(name, key) for key, name in stale.items()])
    return {name: key for key, name in owners.items()}


def _derived(name: str, previous: str) -> str:
    """Not random, so that processes that tag at the same moment agree."""
    digits = sha256(f"{previous}/{name}".encode()).hexdigest()
    return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-8{digits[17:20]}-{digits[20:32]}"
