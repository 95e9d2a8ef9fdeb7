"""Adding, listing and removing media sources. Playing them is in `playback`."""

from typing import Annotated, Any, Literal

from scenewright.application.declaration import Param, declared
from scenewright.application.obs.any_input import (
    Content,
    Kind,
    OptionalName,
    Workshop,
    add_input,
    remove_input,
    with_settings,
)
from scenewright.application.obs.choices import Force, InScene, OfMedia, given, pick
from scenewright.application.obs.placing import Placing
from scenewright.application.obs.shapes import Noted, Placed, placed, shown_settings
from scenewright.application.obs.source_files import file_stem, path_for_obs, spelled_as_before
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.errors import Conflict, InvalidArgument
from scenewright.domain.safety.redaction import redact_text, refuse_redacted
from scenewright.domain.safety.sources import (
    MEDIA_EXTENSIONS,
    check_stream,
    path_in_file_url,
    scheme_of,
)
from scenewright.domain.scenes.directory import MEDIA_INPUTS
from scenewright.domain.scenes.model import MEDIA, Settings, Source

MEDIA_SOURCES = Kind(MEDIA_INPUTS)

_DEFAULTS: Settings = {
    "is_local_file": True,
    "local_file": "",
    "input": "",
    "input_format": "",
    "looping": False,
    "restart_on_activate": True,
    "clear_on_media_end": True,
    "speed_percent": 100,
    "seekable": False,
}


def media_arguments(source: Source) -> dict[str, Any]:
    """The source as the arguments of `media_add` would give it, without secrets."""
    settings = _DEFAULTS | shown_settings(source.settings)
    local = settings["is_local_file"]
    return {
        "source": settings["local_file" if local else "input"],
        "source_mode": "local" if local else "network",
        "loop": settings["looping"],
        "restart_on_activate": settings["restart_on_activate"],
        "clear_on_media_end": settings["clear_on_media_end"],
        "speed_percent": settings["speed_percent"],
        "network_seekable": settings["seekable"],
        "input_format": settings["input_format"] or None,
    }


@declared
class NewMedia(Content, Placing):
    source: Annotated[str, Param("Path on OBS's machine, or a stream's URL.")]
    source_mode: Annotated[
        Literal["auto", "local", "network"], Param("auto goes by the source.", obvious=True)
    ] = "auto"
    loop: Annotated[bool, Param("Repeat a local file.", obvious=True)] = False
    autoplay: Annotated[bool, Param("Start at once; otherwise it is stopped.")] = False
    restart_on_activate: Annotated[bool, Param("Play from 0 each time it goes on air.")] = False
    clear_on_media_end: Annotated[bool, Param("Show nothing once it ends.", obvious=True)] = True
    speed_percent: Annotated[int, Param("100 is normal.", ge=1, le=200, obvious=True)] = 100
    network_seekable: Annotated[bool, Param("The stream can seek.", obvious=True)] = False
    input_format: Annotated[str | None, Param("A stream's format.", obvious=True)] = None
    start_ms: Annotated[float | None, Param("Cut from here into a new clip file.", ge=0)] = None
    end_ms: Annotated[float | None, Param("Where that clip ends.", gt=0, obvious=True)] = None

    def check(self) -> None:
        if self.source_mode == "local" and scheme_of(self.source) not in (None, "file"):
            raise InvalidArgument('source is a URL, so sourceMode cannot be "local".')
        if self.is_stream:
            refuse_redacted(self.source)
            check_stream(self.source, self.input_format)
        if given(self, "start_ms", "end_ms"):
            if self.end_ms is None or self.end_ms <= (self.start_ms or 0):
                raise InvalidArgument("A clip needs endMs, and it must be after startMs.")
            if self.is_stream:
                raise InvalidArgument("startMs and endMs cut a file; a stream cannot be cut.")

    @property
    def is_stream(self) -> bool:
        scheme = scheme_of(self.source)
        return scheme != "file" and (scheme is not None or self.source_mode == "network")

    @property
    def stem(self) -> str:
        # A URL's last part is often its stream key.
        shown = redact_text(self.source).partition("://")[2].rpartition("@")[2].partition("?")[0]
        public = [part for part in shown.split("/") if part and "[redacted]" not in part]
        return file_stem(public[-1] if self.is_stream and public else self.source)

    async def file_for_obs(self, workshop: Workshop) -> str:
        is_url = scheme_of(self.source) == "file"
        path = path_in_file_url(self.source) if is_url else self.source
        path = path_for_obs(path, MEDIA_EXTENSIONS, workshop)
        if self.end_ms is None:
            return path
        if not workshop.ports.studio.is_local:
            raise Conflict(
                "A clip is cut on this machine, and OBS is on another. Use media_play_range."
            )
        from scenewright.application.media.for_obs import cut_clip

        return await cut_clip(path, self.start_ms or 0, self.end_ms, workshop.ports)

    async def compose(self, source: Source, workshop: Workshop) -> Source:
        asked: Settings = {
            "is_local_file": not self.is_stream,
            "restart_on_activate": self.restart_on_activate,
            "clear_on_media_end": self.clear_on_media_end,
            "speed_percent": self.speed_percent,
        }
        if self.is_stream:
            if not (source.settings or self.autoplay or self.restart_on_activate):
                workshop.notes.append(
                    "OBS plays a stopped stream by itself if it could not reach it at first, and "
                    "always before OBS 30.2. To keep it off air even then, hide its item."
                )
            asked |= {"input": self.source, "input_format": self.input_format}
            asked["seekable"] = self.network_seekable
        else:
            file = spelled_as_before(await self.file_for_obs(workshop), source)
            asked |= {"local_file": file, "looping": self.loop}
        return with_settings(workshop.of_family(source, MEDIA), asked, _DEFAULTS)


@declared
class ListMedia:
    """List the media sources."""

    include_settings: Annotated[bool, Param("Add each one's settings.", obvious=True)] = False


@declared
class ListedMedia:
    media_id: str
    media_name: str
    input_kind: str
    settings: Settings | None = None


@declared
class MediaList:
    media: list[ListedMedia]


@operation("media_list", Access.READ)
async def media_list(op: ListMedia, ports: Ports) -> MediaList:
    refs = [each.ref for each in await ports.sources.inputs() if each.ref.kind == MEDIA]
    sources = await ports.sources.read(refs if op.include_settings else [])
    settings = {source.id: shown_settings(source.settings) for source in sources if source}
    return MediaList(
        media=[
            ListedMedia(
                media_id=ref.id,
                media_name=ref.name,
                input_kind=ref.kind,
                settings=settings.get(ref.id),
            )
            for ref in refs
        ]
    )


@declared
class AddMedia(NewMedia, InScene):
    """Add a video, a sound or a network stream to a scene."""

    media_name: OptionalName = None


@declared
class AddedMedia(Placed, Noted):
    media_id: str
    media_name: str
    source: str
    source_mode: str


@operation("media_add", Access.WRITE)
async def media_add(op: AddMedia, ports: Ports) -> AddedMedia:
    source, item, notes = await add_input(
        "media_add", op, op.media_name, ports, autoplay=op.autoplay
    )
    stored = media_arguments(source)
    return AddedMedia(
        media_id=source.id,
        media_name=source.name,
        source=stored["source"],
        source_mode=stored["source_mode"],
        **placed(item),
        notes=notes,
    )


@declared
class RemoveMedia(OfMedia):
    """Delete a media source from every scene. Its file stays."""

    force: Force = False


@declared
class RemovedMedia(Noted):
    removed: bool = True
    media_id: str
    media_name: str


@operation("media_remove", Access.DESTRUCTIVE)
async def media_remove(op: RemoveMedia, ports: Ports) -> RemovedMedia:
    selector = pick(op, "media")
    source, notes = await remove_input(
        "media_remove", selector, MEDIA_SOURCES, ports, force=op.force
    )
    return RemovedMedia(media_id=source.id, media_name=source.name, notes=notes)
