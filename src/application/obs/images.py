"""Image sources."""

from typing import Annotated, Any

from scenewright.application.declaration import INLINE, Param, declared
from scenewright.application.obs.any_input import (
    Content,
    Kind,
    OptionalName,
    WhichPlacement,
    Workshop,
    add_input,
    change_input,
    inspect_input,
    remove_input,
    sort_of,
    with_settings,
)
from scenewright.application.obs.choices import Force, Id, InScene, Name, pick, require_any
from scenewright.application.obs.placing import Placing
from scenewright.application.obs.shapes import Noted, Placed, Seen, placed, shown_settings
from scenewright.application.obs.source_files import file_stem, path_for_obs, spelled_as_before
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.errors import NotFound, quoted
from scenewright.domain.safety.sources import IMAGE_EXTENSIONS
from scenewright.domain.scenes.model import IMAGE, Source
from scenewright.domain.text_settings import renderer_of

_DEFAULTS = {"file": "", "unload": False, "linear_alpha": False}
_FILE = Param("Path on OBS's machine.")
_UNLOAD = Param("Free its memory while it is hidden.", obvious=True)
_LINEAR_ALPHA = Param("Apply transparency in linear light.", obvious=True)


def _not_text(source: Source) -> None:
    if renderer_of(source):
        raise NotFound(f"{quoted(source.name)} is text, drawn as an image. Use the text tools.")


IMAGES = Kind(sort_of("image", IMAGE), _not_text)


@declared
class ImageContent(Content, Placing):
    file: Annotated[str | None, _FILE] = None
    unload_when_not_showing: Annotated[bool | None, _UNLOAD] = None
    linear_alpha: Annotated[bool | None, _LINEAR_ALPHA] = None

    @property
    def stem(self) -> str:
        return file_stem(self.file or "")

    async def compose(self, source: Source, workshop: Workshop) -> Source:
        file = self.file and path_for_obs(self.file, IMAGE_EXTENSIONS, workshop)
        asked = {
            "file": file and spelled_as_before(file, source),
            "unload": self.unload_when_not_showing,
            "linear_alpha": self.linear_alpha,
        }
        return with_settings(workshop.of_family(source, IMAGE), asked, _DEFAULTS)


@declared
class NewImage(ImageContent):
    file: Annotated[str, _FILE]
    unload_when_not_showing: Annotated[bool, _UNLOAD] = False
    linear_alpha: Annotated[bool, _LINEAR_ALPHA] = False


def image_arguments(source: Source) -> dict[str, Any]:
    settings = _DEFAULTS | shown_settings(source.settings)
    return {
        "file": settings["file"],
        "unload_when_not_showing": settings["unload"],
        "linear_alpha": settings["linear_alpha"],
    }


@declared
class OfImage:
    image_id: Id = None
    image_name: Name = None


@declared
class Image(Noted):
    image_id: str
    image_name: str
    file: str
    unload_when_not_showing: bool
    linear_alpha: bool


def _image(source: Source) -> dict[str, Any]:
    return {"image_id": source.id, "image_name": source.name, **image_arguments(source)}


@declared
class AddImage(NewImage, InScene):
    """Add a picture file to a scene."""

    image_name: OptionalName = None


@declared
class AddedImage(Placed, Image):
    pass


@operation("image_add", Access.WRITE)
async def image_add(op: AddImage, ports: Ports) -> AddedImage:
    source, item, notes = await add_input("image_add", op, op.image_name, ports)
    return AddedImage(**_image(source), **placed(item), notes=notes)


@declared
class InspectImage(OfImage):
    """Get an image's file and placements."""


@declared
class ImageInfo(Image):
    seen: Annotated[Seen, INLINE]


@operation("image_info", Access.READ)
async def image_info(op: InspectImage, ports: Ports) -> ImageInfo:
    source, seen = await inspect_input(pick(op, "image"), IMAGES, ports)
    return ImageInfo(**_image(source), seen=seen)


@declared
class SetImage(ImageContent, WhichPlacement, OfImage):
    """Change an image's file or place."""

    def check(self) -> None:
        if not self.moves:
            require_any(self, "file", "unload_when_not_showing", "linear_alpha", "x", "y", "width")


@operation("image_set", Access.WRITE)
async def image_set(op: SetImage, ports: Ports) -> ImageInfo:
    source, seen, notes = await change_input("image_set", op, pick(op, "image"), IMAGES, ports)
    return ImageInfo(**_image(source), seen=seen, notes=notes)


@declared
class RemoveImage(OfImage):
    """Delete an image source from every scene."""

    force: Force = False


@declared
class RemovedImage(Noted):
    removed: bool = True
    image_id: str
    image_name: str


@operation("image_remove", Access.DESTRUCTIVE)
async def image_remove(op: RemoveImage, ports: Ports) -> RemovedImage:
    source, notes = await remove_input(
        "image_remove", pick(op, "image"), IMAGES, ports, force=op.force
    )
    return RemovedImage(image_id=source.id, image_name=source.name, notes=notes)
