"""The scene file format. An item takes the arguments of the tool that adds its type."""

from typing import Annotated, Any, Literal, NamedTuple

import attrs

from scenewright.application.arguments import Faults, faults_at, parse
from scenewright.application.declaration import Param, camel_case, declared, fields_of
from scenewright.application.obs.any_input import Content, Kind
from scenewright.application.obs.choices import MAX_NAME_LENGTH
from scenewright.application.obs.colors import COLORS, NewColor
from scenewright.application.obs.filters import FilterKind, FilterSettings
from scenewright.application.obs.images import IMAGES, NewImage
from scenewright.application.obs.media import MEDIA_SOURCES, NewMedia
from scenewright.application.obs.mixer import Mixing
from scenewright.application.obs.placing import Placing, Reshaping
from scenewright.application.obs.texts import TEXTS, NewText
from scenewright.domain.errors import InvalidArgument, quoted, suggestion
from scenewright.domain.geometry import Anchor, Bounds, Size, Transform
from scenewright.domain.scenes.directory import SOURCES
from scenewright.domain.scenes.model import Blend, Settings

VERSION = 1
MAX_FILE_BYTES = 4 << 20
MAX_SCENES = 1000
MAX_ITEMS = 8000  # In one file. OBS orders no more than 8192 in a scene.

Place = str
_Name = Annotated[str, Param("Its name in OBS.", max_length=MAX_NAME_LENGTH)]
_BoxSide = Annotated[float | None, Param("Of the box.", ge=1, le=90_000)]
# These say how to read other arguments, so their defaults hold for existing sources too.
_ALWAYS_IN_FORCE = ("fit", "source_mode")


@declared
class FileFilter:
    name: _Name
    kind: FilterKind
    settings: FilterSettings | None = None
    enabled: Annotated[bool | None, Param("Whether it is on.")] = None


_Filters = Annotated[tuple[FileFilter, ...], Param("They take this order.", max_items=100)]


@declared
class ExactTransform:
    """Placements that OBS's own window can make and the other keys cannot say."""

    origin: Annotated[Anchor, Param("The point of the item at x, y.")] = Anchor.TOP_LEFT
    bounds: Annotated[Bounds, Param("How the picture is scaled to the box.")] = Bounds.NONE
    width: _BoxSide = None
    height: _BoxSide = None
    align: Annotated[Anchor, Param("Where the picture lies in the box.")] = Anchor.CENTER
    clip: Annotated[bool, Param("Cut off what overflows the box.")] = False

    def check(self) -> None:
        if self.bounds is not Bounds.NONE and not (self.width and self.height):
            raise InvalidArgument("bounds needs width and height.")

    def applied(self, transform: Transform) -> Transform:
        boxed = self.bounds is not Bounds.NONE
        box = Size(self.width or 1, self.height or 1) if boxed else None
        return attrs.evolve(
            transform,
            origin=self.origin,
            bounds=self.bounds,
            box=box,
            box_align=self.align,
            clip=self.clip,
        )


@declared
class FileItem(Mixing, Reshaping, Content):
    name: _Name
    type: Annotated[Literal["color", "image", "text", "media", "existing"], Param("What it is.")]
    enabled: Annotated[bool | None, Param("Whether it is visible.")] = None
    locked: Annotated[bool | None, Param("Whether OBS's window can move it.")] = None
    blend_mode: Annotated[Blend | None, Param("How it blends with what is behind it.")] = None
    filters: _Filters = ()
    settings: Annotated[Settings | None, Param("Raw settings, as input_settings_set takes.")] = None
    transform: Annotated[ExactTransform | None, Param("Overrides origin and box.")] = None

    def placed(self, transform: Transform, canvas: Size) -> Transform:
        if self.x is not None or self.y is not None:
            transform = attrs.evolve(transform, origin=Anchor.TOP_LEFT)
        transform = self.realigned(self.reshaped(self.applied(transform, canvas)))
        return self.transform.applied(transform) if self.transform else transform


@declared
class ColorItem(NewColor, FileItem):
    pass


@declared
class ImageItem(NewImage, FileItem):
    pass


@declared
class TextItem(NewText, FileItem):
    pass


@declared
class MediaItem(NewMedia, FileItem):
    pass


@declared
class ExistingItem(FileItem, Placing):
    pass


TYPES: dict[str, tuple[type[FileItem], Kind]] = {
    "color": (ColorItem, COLORS),
    "image": (ImageItem, IMAGES),
    "text": (TextItem, TEXTS),
    "media": (MediaItem, MEDIA_SOURCES),
    "existing": (ExistingItem, Kind(SOURCES)),
}


@declared
class FileScene:
    name: _Name
    items: Annotated[tuple[Settings, ...], Param("From back to front.", max_items=MAX_ITEMS)] = ()
    filters: _Filters = ()


@declared
class SceneFile:
    version: Annotated[int, Param("Of this format.", ge=1, le=VERSION)] = VERSION
    scenes: Annotated[tuple[Settings, ...], Param("The scenes.", min_items=1, max_items=MAX_SCENES)]


class ItemSpec(NamedTuple):
    place: Place
    item: FileItem
    mentioned: frozenset[str]

    @property
    def as_change(self) -> FileItem:
        """For a source that exists: what the file does not mention is left alone."""
        unmentioned: dict[str, Any] = {
            field.name: None
            for field in fields_of(type(self.item))
            if field.default not in (None, ())
            and field.name not in _ALWAYS_IN_FORCE
            and camel_case(field.name) not in self.mentioned
        }
        return type(self.item)(**vars(self.item) | unmentioned)


class SceneSpec(NamedTuple):
    place: Place
    scene: FileScene
    items: list[ItemSpec]


class Document(NamedTuple):
    """The parts that could be read, and the faults of the others."""

    scenes: list[SceneSpec]
    faults: list[tuple[Place, str]]
    faulty_names: set[str]


def read_document(data: dict[str, Any]) -> Document:
    document = Document([], [], set())
    for number, raw in enumerate(parse(SceneFile, data, camel_case).scenes):
        place = _place(f"scenes[{number}]", raw)
        try:
            scene = parse(FileScene, raw, camel_case)
        except InvalidArgument as error:
            document.faults.extend(faults_at(place, error))
            document.faulty_names.add(str(raw.get("name")))
            continue
        if sum(len(each.items) for each in document.scenes) + len(scene.items) > MAX_ITEMS:
            raise Faults([(place, f"The file has more than {MAX_ITEMS} items.")])
        document.scenes.append(SceneSpec(place, scene, []))
        for position, entry in enumerate(scene.items):
            item_place = _place(f"scenes[{number}].items[{position}]", entry)
            try:
                mentioned = frozenset(key for key, value in entry.items() if value is not None)
                document.scenes[-1].items.append(ItemSpec(item_place, read_item(entry), mentioned))
            except InvalidArgument as error:
                document.faults.extend(faults_at(item_place, error))
                document.faulty_names.add(str(entry.get("name")))
    return document


def read_item(entry: Settings) -> FileItem:
    word = entry.get("type")
    if not isinstance(word, str) or word not in TYPES:
        problem = "is required." if word is None else f"{quoted(str(word))} is not a type."
        raise Faults([("type", f"{problem} {suggestion(str(word), TYPES, 'Types')}")])
    return parse(TYPES[word][0], entry, camel_case)


def _place(path: str, raw: Settings) -> Place:
    return f"{path} ({quoted(raw['name'])})" if isinstance(raw.get("name"), str) else path
