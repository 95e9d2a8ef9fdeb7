"""Looking at a scene or a source."""

from typing import Annotated, Literal

from scenewright.application.declaration import Param, Picture, declared
from scenewright.application.obs.choices import OfSource, pick
from scenewright.application.obs.lookup import find, placements_of
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.application.ports.screen import Label
from scenewright.domain.errors import InvalidArgument
from scenewright.domain.geometry import Size, outline
from scenewright.domain.scenes.directory import SCENES, SOURCES, Selector
from scenewright.domain.scenes.model import SCENE

_Side = Annotated[int, Param("Of the box to fit it in.", ge=8, le=4096, obvious=True)]


@declared
class TakeScreenshot(OfSource):
    """Look at a scene or input, by default the program scene, fitted into width x height."""

    format: Annotated[
        Literal["png", "jpeg", "jpg", "webp"] | None, Param("Default: PNG if small, else JPEG.")
    ] = None
    width: _Side = 1280
    height: _Side = 720
    quality: Annotated[int, Param("-1 is OBS's default.", ge=-1, le=100, obvious=True)] = -1
    annotate: Annotated[bool, Param("Outline and name a scene's items.")] = False


@declared
class Screenshot:
    source_id: str | None
    source_name: str | None
    mime_type: str
    bytes: int
    width: int
    height: int
    notes: list[str] | None = None
    picture: Picture


@operation("screenshot", Access.READ)
async def screenshot(op: TakeScreenshot, ports: Ports) -> Screenshot:
    selector = pick(op, "source", required=False)
    directory = await ports.sources.directory([selector] if any(selector) else (), SCENES)
    if not any(selector) or selector.name in directory.refs:
        ref = directory.find(Selector(name=selector.name or directory.program), SOURCES)
    else:
        ref, directory = await find(selector, SOURCES, ports)
    if ref.kind == SCENE:
        size = (await ports.studio.video()).canvas
    else:
        size = max((i.size for i in await placements_of(ref, directory, ports)), default=Size(0, 0))
    labels = []
    if op.annotate:
        if not ref.has_items:
            raise InvalidArgument("annotate outlines the items of a scene; this is an input.")
        [items] = await ports.scenes.items([ref])
        labels = [Label(i.source.name, outline(i.transform, i.size)) for i in items if i.enabled]
    box = Size(op.width, op.height)
    shot = await ports.screen.capture(ref, size, box, op.format, op.quality, labels)
    edited_copy = directory.preview is not None and ref.name == directory.program
    return Screenshot(
        source_id=selector.id if any(selector) else ref.id,
        source_name=selector.name,
        mime_type=shot.mime_type,
        bytes=len(shot.data),
        width=shot.width,
        height=shot.height,
        notes=["Studio mode: this shows edits that may not be on air yet."]
        if edited_copy
        else None,
        picture=Picture(shot.data, shot.mime_type),
    )
