"""Our `Transform` to and from OBS's, including `clip` for OBS before 30.2."""

import json

import attrs

from scenewright.adapters.obs.session import Json
from scenewright.domain.errors import Conflict, quoted
from scenewright.domain.geometry import (
    Anchor,
    Bounds,
    Crop,
    Size,
    Transform,
    clipping_crop,
)
from scenewright.domain.scenes.model import Item

CLIP_NOTE = "scenewright_clip"
"""In an item's private settings: its own crop and alignment, and the crop that we made of them."""
STRETCH = "OBS_BOUNDS_STRETCH"

_BOUNDS = {
    Bounds.NONE: "OBS_BOUNDS_NONE",
    Bounds.STRETCH: STRETCH,
    Bounds.CONTAIN: "OBS_BOUNDS_SCALE_INNER",
    Bounds.COVER: "OBS_BOUNDS_SCALE_OUTER",
    Bounds.WIDTH: "OBS_BOUNDS_SCALE_TO_WIDTH",
    Bounds.HEIGHT: "OBS_BOUNDS_SCALE_TO_HEIGHT",
    Bounds.SHRINK: "OBS_BOUNDS_MAX_ONLY",
}
_OUR_BOUNDS = {theirs: ours for ours, theirs in _BOUNDS.items()}
_ALIGNMENTS = dict(zip(Anchor, (5, 4, 6, 1, 0, 2, 9, 8, 10), strict=True))
_ANCHORS = {bits: anchor for anchor, bits in _ALIGNMENTS.items()}
_CROP_KEYS = ("cropLeft", "cropTop", "cropRight", "cropBottom")


def from_obs(theirs: Json, clip_note: str | None = None) -> Transform:
    bounds = _OUR_BOUNDS[theirs["boundsType"]]
    transform = Transform(
        theirs["positionX"],
        theirs["positionY"],
        theirs["rotation"],
        theirs["scaleX"],
        theirs["scaleY"],
        _ANCHORS.get(theirs["alignment"], Anchor.TOP_LEFT),
        Crop(theirs["cropLeft"], theirs["cropTop"], theirs["cropRight"], theirs["cropBottom"]),
        bounds,
        None if bounds is Bounds.NONE else Size(theirs["boundsWidth"], theirs["boundsHeight"]),
        _ANCHORS.get(theirs["boundsAlignment"], Anchor.CENTER),
        theirs.get("cropToBounds", False),
    )
    note = json.loads(clip_note) if clip_note else None
    # A crop other than ours means that someone has since shaped the item in OBS.
    if note and Crop(*note["made"]) == transform.crop:
        return attrs.evolve(transform, bounds=Bounds.COVER, clip=True, crop=Crop(*note["own"]))
    return transform


def to_obs(item: Item, *, can_clip: bool) -> tuple[Json, str]:
    """The transform to send, and the item's clip note, which is empty unless `clip` is by hand."""
    transform, note = item.transform, ""
    if transform.clip and not can_clip and transform.bounds is Bounds.COVER:
        if item.size.empty:
            raise Conflict(
                f"This OBS can cover a box only with a source that has a picture, and "
                f"{quoted(item.source.name)} has none yet. Play or show it first, use another "
                "fit, or upgrade to OBS 30.2."
            )
        # Stretching a cropped picture stays inside the box, whatever the source does later.
        made = clipping_crop(transform, item.size)
        note = json.dumps({"own": transform.crop, "made": made})
        transform = attrs.evolve(transform, bounds=Bounds.STRETCH, crop=made)
    theirs = {
        "positionX": transform.x,
        "positionY": transform.y,
        "rotation": transform.rotation,
        "scaleX": transform.scale_x,
        "scaleY": transform.scale_y,
        "alignment": _ALIGNMENTS[transform.origin],
        "boundsType": _BOUNDS[transform.bounds],
        "boundsAlignment": _ALIGNMENTS[transform.box_align],
        **dict(zip(_CROP_KEYS, transform.crop, strict=True)),
    }
    if can_clip:
        theirs["cropToBounds"] = transform.clip
    if transform.box:
        # OBS reports boxes under 1 pixel but does not take them.
        theirs["boundsWidth"], theirs["boundsHeight"] = (max(1, side) for side in transform.box)
    return theirs, note


def refuse_new_mirroring(before: Item, after: Item) -> None:
    """Before 30.2, OBS ignores mirroring in a stretched box and draws it outside any other."""

    def goes_wrong(transform: Transform) -> bool:
        axes = zip((transform.scale_x, transform.scale_y), transform.box_align.shares, strict=True)
        stretched = transform.bounds is Bounds.STRETCH or transform.clip
        return bool(transform.box) and any(s < 0 and (stretched or at != 0.5) for s, at in axes)

    if goes_wrong(after.transform) and not goes_wrong(before.transform):
        raise Conflict(
            "This OBS cannot mirror an item that has a width and height. Size it with scaleX and "
            "scaleY instead, or upgrade to OBS 30.2."
        )
