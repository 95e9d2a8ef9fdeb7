"""Find out whether OBS can open a file, which it never says, on a hidden copy of a source."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, cast
from uuid import uuid4

import attrs

from scenewright.application.obs.transaction import Transaction
from scenewright.application.obs.waiting import STEP_TIMEOUT_S, until
from scenewright.application.ports import Ports
from scenewright.domain.errors import ObsUnreachable, quoted
from scenewright.domain.geometry import Size
from scenewright.domain.scenes.changes import Change
from scenewright.domain.scenes.directory import SCENES, TEMPORARY_PREFIX, Directory
from scenewright.domain.scenes.model import IMAGE, MEDIA, Filter, Item, Source

FINISHED = ("stopped", "ended", "error", "none")
_OPEN_TIMEOUT_S = 8.0
_PICTURE_DUE_S = 0.2  # A file that has played this long without a picture has none.
# With these, OBS opens the file at once although it is hidden, and keeps it open.
_EAGER = {
    IMAGE: {"unload": False},
    MEDIA: {"restart_on_activate": False, "close_when_inactive": False, "looping": True},
}
# A mute would not do: OBS buffers sound ahead, and applies the mute only as it plays it.
_SILENCER = {f"{TEMPORARY_PREFIX}silence": Filter("gain_filter", {"db": -1000})}


class Trial(NamedTuple):
    size: Size
    """Empty for sound alone."""
    fault: str | None = None


def file_of(source: Source) -> str | None:
    """The file that an image or media source shows."""
    if source.family == MEDIA and source.settings.get("is_local_file", True):
        return source.settings.get("local_file") or None
    file = source.settings.get("file") if source.family == IMAGE else None
    return None if not file or str(file).startswith("data:") else str(file)


def hidden_copy(source: Source, home: Item) -> list[Change]:
    """Its temporary name lets the next edit sweep it up, should this process die."""
    settings = source.settings | (_EAGER[source.family] if file_of(source) else {})
    name = TEMPORARY_PREFIX + uuid4().hex[:12]
    filters = source.filters | (_SILENCER if source.family == MEDIA else {})
    copy = attrs.evolve(source, name=name, settings=settings, audio=None, filters=filters)
    return [Change(None, copy), Change(None, Item(home.scene, home.id, copy.ref, enabled=False))]


async def try_out(
    sources: Sequence[Source], directory: Directory, ports: Ports, need_size: Collection[str] = ()
) -> list[Trial]:
    """Make a hidden copy of each source, examine it and remove it."""
    plan = []
    for number, source in enumerate(sources, 1):
        home = Item(directory.all(SCENES)[0], -number, source.ref)
        plan += hidden_copy(attrs.evolve(source, id=str(uuid4())), home)
    transaction = Transaction(ports)
    try:
        items = cast(list[Item], (await transaction.write(plan))[1::2])
        return await examine(sources, items, ports, need_size)
    except ObsUnreachable:
        transaction.done.clear()
        raise
    finally:
        await transaction.roll_back()


async def examine(
    sources: Sequence[Source], copies: Sequence[Item], ports: Ports, need_size: Collection[str]
) -> list[Trial]:
    """`need_size` holds the ids of the sources whose picture is worth a longer wait."""
    pairs = list(zip(sources, copies, strict=True))
    patience_s = {
        item.key: STEP_TIMEOUT_S if source.id in need_size else _PICTURE_DUE_S
        for source, item in pairs
        if source.family == MEDIA and (file_of(source) or source.id in need_size)
    }
    media = await _opened([item for item in copies if item.key in patience_s], patience_s, ports)
    trials = []
    for source, item in pairs:
        size = media.get(item.key, None if item.size.empty else item.size)
        fault = (
            f"OBS cannot open {quoted(file)} for {quoted(source.name)}. The file is missing on "
            "OBS's machine, damaged, or not what its name says."
            if size is None and (file := file_of(source))
            else None
        )
        trials.append(Trial(size or item.size, fault))
    return trials


async def sizes_of(items: Sequence[Item], ports: Ports) -> dict[str, Size]:
    """By item key: the size of its source's picture now."""
    sources, scenes = [item.source for item in items], list({item.scene for item in items})
    return {item.key: item.size for item in await ports.scenes.placements(sources, scenes)}


async def _opened(
    items: list[Item], patience_s: dict[str, float], ports: Ports
) -> dict[str, Size | None]:
    """By item key: the media's size, or None if OBS cannot play it."""
    sizes: dict[str, Size | None] = dict.fromkeys(patience_s)
    playing_since: dict[str, float] = {}
    pending = list(items)

    async def all_decided() -> bool:
        statuses = await ports.playback.statuses([item.source for item in pending])
        seen, now = await sizes_of(pending, ports), ports.clock.monotonic()
        for item, status in list(zip(pending, statuses, strict=True)):
            size = seen.get(item.key, item.size)
            if status.cursor_ms or not size.empty:
                sizes[item.key] = size
                playing_since.setdefault(item.key, now)
            overdue = now - playing_since.get(item.key, now) > patience_s[item.key]
            if not size.empty or status.state in FINISHED or overdue:
                pending.remove(item)
        return not pending

    if pending:
        await until(all_decided, ports.clock, _OPEN_TIMEOUT_S)
    return sizes
