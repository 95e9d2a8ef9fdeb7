"""The veil: filters that hide and silence a media source while it rolls to its start.

The source's own mute and its items' visibility are never touched, so an operator keeps both.
"""

import asyncio
from collections.abc import Collection

import attrs

from scenewright.adapters.obs.connection import Connection, Request
from scenewright.adapters.obs.ids import private_request, private_write
from scenewright.domain.scenes.model import MEDIA, Settings, Source

VEIL_KEY, CLAIM_KEY, BEAT_KEY = "scenewright_veil", "scenewright_claim", "scenewright_beat"
_SILENCE_OF_THE_DEAD_S = 1.5
_POLL_S = 0.02

SOUND = "[scenewright veil] sound"
PICTURE = "[scenewright veil] picture"
HDR_PICTURE = "[scenewright veil] HDR picture"

_FAR_OUTSIDE = 32_768
FILTERS: dict[str, tuple[str, Settings]] = {
    SOUND: ("gain_filter", {"db": -1000.0}),  # As a 32-bit factor this is exactly zero.
    # Colour filters skip HDR video. This crop keeps the size and looks beside the picture.
    HDR_PICTURE: ("crop_filter", {"left": _FAR_OUTSIDE, "right": -_FAR_OUTSIDE}),
    PICTURE: ("color_filter_v2", {"opacity": 0.0}),
}


def unveiled(source: Source) -> Source:
    """`source` as it is apart from a pre-roll. The filters' names alone tell."""
    if FILTERS.keys().isdisjoint(source.filters):
        return source
    own = [(name, each) for name, each in source.filters.items() if name not in FILTERS]
    filters = {name: attrs.evolve(each, index=index) for index, (name, each) in enumerate(own)}
    return attrs.evolve(source, filters=filters)


def veil_requests(name: str, *filter_names: str) -> list[Request]:
    """A filter that is there already is declined, and only switched on."""
    requests = []
    for filter_name in filter_names:
        kind, settings = FILTERS[filter_name]
        at = {"sourceName": name, "filterName": filter_name}
        requests.append(
            Request("CreateSourceFilter", at | {"filterKind": kind, "filterSettings": settings})
        )
        requests += switch_requests(name, filter_name, enabled=True)
    return requests


def switch_requests(name: str, *filter_names: str, enabled: bool) -> list[Request]:
    at = {"sourceName": name, "filterEnabled": enabled}
    return [Request("SetSourceFilterEnabled", at | {"filterName": each}) for each in filter_names]


def unveil_requests(name: str) -> list[Request]:
    removals = [
        Request("RemoveSourceFilter", {"sourceName": name, "filterName": f}) for f in FILTERS
    ]
    return [*removals, private_write(name, {VEIL_KEY: ""})]


def action_request(name: str, action: str) -> Request:
    word = f"OBS_WEBSOCKET_MEDIA_INPUT_ACTION_{action}"
    return Request("TriggerMediaInputAction", {"inputName": name, "mediaAction": word})


async def restore_leftovers(obs: Connection, own_runs: Collection[str]) -> None:
    """Stop and unveil what a dead process left veiled.

    A live one, on whatever machine, shows itself by changing its beat.
    """
    [listing] = await obs.batch([Request("GetInputList", {"inputKind": MEDIA})])
    marks = await _marks(obs, [entry["inputName"] for entry in listing.data.get("inputs", ())])
    marks = {name: mark for name, mark in marks.items() if not any(r in mark[0] for r in own_runs)}
    deadline = asyncio.get_running_loop().time() + _SILENCE_OF_THE_DEAD_S
    while marks and asyncio.get_running_loop().time() < deadline:
        await asyncio.sleep(_POLL_S)
        now = await _marks(obs, list(marks))
        marks = {name: mark for name, mark in marks.items() if now.get(name) == mark}
    if marks:
        # The frame behind the veil is one that nobody asked for.
        requests = [private_write(name, {CLAIM_KEY: ""}) for name in marks]
        requests += [action_request(name, "STOP") for name in marks]
        requests.append(Request("Sleep", {"sleepFrames": 2}))
        requests += [request for name in marks for request in unveil_requests(name)]
        await obs.batch(requests, in_one_frame=True)


async def _marks(obs: Connection, names: list[str]) -> dict[str, tuple[str, str]]:
    """The claim and the beat of those that are veiled."""
    replies = await obs.batch([private_request(name) for name in names])
    return {
        name: (private.get(CLAIM_KEY, ""), private.get(BEAT_KEY, ""))
        for name, reply in zip(names, replies, strict=True)
        if (private := reply.data.get("sourceSettings", {})).get(VEIL_KEY)
    }
