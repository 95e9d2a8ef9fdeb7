"""Parts that many results share."""

from typing import Any

import attrs

from scenewright.application.declaration import declared
from scenewright.domain.geometry import Rect
from scenewright.domain.safety.redaction import redact_settings
from scenewright.domain.scenes.directory import Selector
from scenewright.domain.scenes.model import Audio, Item, Settings

_LONGEST_DATA_URI_SHOWN = 64


@declared
class Noted:
    notes: list[str] | None = None


@declared
class SceneEcho:
    scene_uuid: str | None = None
    scene_name: str | None = None


@declared
class InputEcho:
    input_uuid: str | None = None
    input_name: str | None = None


@declared
class SourceEcho:
    source_uuid: str | None = None
    source_name: str | None = None


def echo(noun: str, selector: Selector) -> dict[str, Any]:
    """Results name a source in the form that the caller used."""
    return {f"{noun}_uuid": selector.id, f"{noun}_name": selector.name}


@declared
class Placed:
    scene_item_id: int
    transform: Settings
    box: Rect


def placed(item: Item, box: Rect | None = None) -> dict[str, Any]:
    transform = item.reported["sceneItemTransform"]
    return {"scene_item_id": item.id, "transform": transform, "box": box or item.box}


@declared
class Placement(Placed):
    scene_id: str
    scene_name: str
    scene_item_index: int | None
    enabled: bool
    locked: bool


def placement(item: Item) -> Placement:
    return Placement(
        **placed(item),
        scene_id=item.scene.id,
        scene_name=item.scene.name,
        scene_item_index=item.index,
        enabled=item.enabled,
        locked=item.locked,
    )


@declared
class Seen:
    input_kind: str
    video_active: bool
    video_showing: bool
    placements: list[Placement]
    settings: Settings


@declared
class Level:
    muted: bool
    volume_db: float
    volume_mul: float


def level(audio: Audio) -> dict[str, Any]:
    return {"muted": audio.muted, "volume_db": audio.volume_db, "volume_mul": audio.volume_mul}


def scene_item(item: Item) -> Settings:
    return {**item.reported, "box": attrs.asdict(item.box)}


def shown_settings(settings: Settings) -> Settings:
    """Without secrets, and without the bulk of a picture that is stored in them."""
    shown = redact_settings(settings)
    file = shown.get("file")
    if isinstance(file, str) and file.startswith("data:") and len(file) > _LONGEST_DATA_URI_SHOWN:
        shown["file"] = f"{file[:22]}... ({len(file)} characters)"
    return shown
