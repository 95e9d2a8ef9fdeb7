"""Scenes and their items as the tables of a scene file."""

from contextlib import suppress
from enum import Enum
from typing import Any

from scenewright.application.declaration import camel_case, fields_of
from scenewright.application.obs.colors import color_arguments
from scenewright.application.obs.images import image_arguments
from scenewright.application.obs.media import media_arguments
from scenewright.application.obs.scene_files.format import TYPES, read_item
from scenewright.application.obs.trials import file_of
from scenewright.domain.errors import InvalidArgument
from scenewright.domain.geometry import Anchor, Size, Transform
from scenewright.domain.safety.paths import require_plain_path
from scenewright.domain.safety.redaction import has_secrets
from scenewright.domain.safety.settings import FILTER_RULES, can_rebuild
from scenewright.domain.safety.sources import IMAGE_EXTENSIONS, MEDIA_EXTENSIONS, check_extension
from scenewright.domain.scenes.changes import differences
from scenewright.domain.scenes.model import (
    COLOR,
    FREETYPE_TEXT,
    GROUP,
    IMAGE,
    MEDIA,
    SCENE,
    Audio,
    Item,
    Ref,
    Settings,
    Source,
)
from scenewright.domain.text_settings import changed_fields, renderer_of, shows_a_file, style_of
from scenewright.domain.text_style import Renderer, TextStyle

_FREETYPE_EXTRAS = ("drop_shadow", "word_wrap", "custom_width")
# Settings that change the picture or sound and that a scene file cannot say.
_BEYOND_THE_FORMAT = (
    "gradient",
    "extents",
    "vertical",
    "transform",
    "chatlog",
    "log_mode",
    "color_range",
)


Tables = list[tuple[str, Settings]]


class Describer:
    def __init__(self, sources: dict[str, Source], playing: set[str], canvas: Size) -> None:
        self.omissions: list[tuple[str, str]] = []
        self._sources, self._playing, self._canvas = sources, playing, canvas
        self._described: set[str] = set()

    def scene(self, scene: Ref, items: list[Item]) -> Tables:
        tables = [("scenes", {"name": scene.name})]
        if scene.id in self._sources:
            tables += self._filters("scenes.filters", self._sources[scene.id])
        for item in items:
            source = self._sources.get(item.source.id)
            entry: Settings = {"name": item.source.name, "type": "existing"}
            filters: Tables = []
            if source and source.kind != SCENE and source.id not in self._described:
                self._described.add(source.id)
                entry |= self._content(source)
                if entry["type"] != "existing":
                    filters = self._filters("scenes.items.filters", source)
            tables += [("scenes.items", entry | self._placement(item, entry)), *filters]
        return tables

    def _content(self, source: Source) -> Settings:
        reason = None
        if source.kind == GROUP:
            reason = "It is a group, which only OBS's own window can make."
        elif not can_rebuild(source):
            reason = f"It is a {source.kind}, or has a filter, that scenewright may not create."
        elif has_secrets(source.settings):
            reason = "Its settings hold credentials."
        elif shows_a_file(source):
            reason = "It shows the text of a file."
        else:
            content = _content(source, source.id in self._playing)
            try:
                read_item({"name": source.name, **content})
                if "file" in content or file_of(source):
                    path = content.get("file") or file_of(source) or ""
                    require_plain_path(path)
                    check_extension(
                        path, IMAGE_EXTENSIONS if "file" in content else MEDIA_EXTENSIONS
                    )
            except InvalidArgument as error:
                reason = f"Its settings are not ones that scenewright may write: {error}"
        if reason:
            self.omissions.append((source.name, f"{reason} It is exported as existing."))
            return {}
        if lost := [key for key in _BEYOND_THE_FORMAT if source.settings.get(key)]:
            self.omissions.append((source.name, f"These settings are left out: {', '.join(lost)}."))
        return content

    def _filters(self, heading: str, source: Source) -> Tables:
        tables = []
        for name, each in source.filters.items():
            rules = FILTER_RULES.get(each.kind)
            if rules is None:
                self.omissions.append((source.name, f"Its {each.kind} filter is left out."))
                continue
            if f"{each.kind}_v2" in FILTER_RULES:
                reason = f"Its obsolete {each.kind} would be made anew as the current one."
                self.omissions.append((source.name, reason))
            settings = {
                k: v for k, v in each.settings.items() if k in rules and rules[k].accepts(v)
            }
            table = {"name": name, "kind": each.kind, "settings": settings}
            tables.append((heading, table | ({} if each.enabled else {"enabled": False})))
        return tables

    def _placement(self, item: Item, entry: Settings) -> Settings:
        """The plainest keys that give exactly this item."""
        transform, box = item.transform, item.transform.box
        common = _other_than_default(
            Transform(), transform, rotation="rotation", scale_x="scaleX", scale_y="scaleY"
        )
        common |= {
            f"crop{side.title()}": cut for side, cut in transform.crop._asdict().items() if cut
        }
        common |= _other_than_default(
            Item(item.scene, item.id, item.source),
            item,
            enabled="enabled",
            locked="locked",
            blend="blendMode",
        )
        size = {"width": max(1, box.width), "height": max(1, box.height)} if box else {}
        fitted = size | {"fit": transform.bounds} if box and entry["type"] != "color" else {}
        position = {"x": transform.x, "y": transform.y}
        margin = min(
            transform.x,
            transform.y,
            self._canvas.width - transform.x,
            self._canvas.height - transform.y,
        )
        anchored = {
            "anchor": transform.origin,
            "margin": 0 if transform.origin is Anchor.CENTER else margin,
        }
        for keys in (_tidy(place | fitted | common) for place in (position, anchored)):
            with suppress(InvalidArgument):
                if not any(
                    differences(
                        read_item(entry | keys).placed(Transform(), self._canvas), transform
                    )
                ):
                    return keys
        exact = {"origin": transform.origin, "bounds": transform.bounds, **size}
        exact |= {"align": transform.box_align, "clip": transform.clip}
        return _tidy(position | common | {"transform": exact})


def _content(source: Source, playing: bool) -> Settings:
    arguments: dict[str, Any]
    if renderer := renderer_of(source):
        word, style = "text", style_of(source)
        names = ["text", *changed_fields(TextStyle(), style)]
        names += ["background_opacity"] if "background_color" in names else []
        names += ["outline"] if any(name.startswith("outline_") for name in names) else []
        arguments = {name: getattr(style, name) for name in names}
        arguments["renderer"] = renderer if renderer is Renderer.IMAGE else None
        arguments["settings"] = _freetype_extras(source) or None
    else:
        word = {COLOR: "color", IMAGE: "image", MEDIA: "media"}[source.family]
        arguments = {COLOR: color_arguments, IMAGE: image_arguments, MEDIA: media_arguments}[
            source.family
        ](source)
        arguments |= {"source_mode": None, "autoplay": playing} if word == "media" else {}
    defaults = {field.name: field.default for field in fields_of(TYPES[word][0])}
    content = {
        camel_case(name): value
        for name, value in arguments.items()
        if value not in (None, defaults[name])
    }
    if source.audio:
        content |= _other_than_default(
            Audio(), source.audio, muted="muted", volume_mul="volumeMul", balance="balance",
            sync_offset_ms="syncOffsetMs", monitor="monitorType", tracks="tracks",
        )  # fmt: skip
    return _tidy({"type": word, **content})


def _freetype_extras(source: Source) -> Settings:
    if source.family != FREETYPE_TEXT:
        return {}
    settings = source.settings
    extras = {key: settings[key] for key in _FREETYPE_EXTRAS if settings.get(key)}
    top, bottom = (settings.get(key, 0xFFFFFFFF) for key in ("color1", "color2"))
    return extras | ({} if top == bottom else {"color2": bottom})


def _other_than_default(default: object, actual: object, **keys: str) -> Settings:
    return {
        key: getattr(actual, name)
        for name, key in keys.items()
        if getattr(actual, name) != getattr(default, name)
    }


def _tidy(table: Settings) -> Settings:
    """Enums as their words, and OBS's 32-bit floats without their noise."""

    def tidied(value: Any) -> Any:
        if isinstance(value, float):
            return int(short) if (short := float(f"{value:.7g}")).is_integer() else short
        if isinstance(value, dict):
            return _tidy(value)
        return value.value if isinstance(value, Enum) else value

    return {key: tidied(value) for key, value in table.items()}
