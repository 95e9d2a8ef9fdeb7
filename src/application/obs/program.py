"""What is on program and in the preview, and what an edit means for them."""

from collections.abc import Sequence

from scenewright.application.obs.waiting import until
from scenewright.application.ports import Ports
from scenewright.domain.errors import ObsFailure, quoted
from scenewright.domain.scenes.changes import Change, edited, removed
from scenewright.domain.scenes.directory import Directory
from scenewright.domain.scenes.model import GROUP, SCENE, Item, Ref, Source


async def switch(
    scene: Ref, ports: Ports, *, in_preview: bool = False, by_taking: bool = False
) -> None:
    """Show `scene` and wait until OBS has. `by_taking` says that it is in the preview now."""
    if by_taking:
        await ports.scenes.take_preview()
    else:
        await ports.scenes.show(scene, in_preview=in_preview)

    async def shown() -> bool:
        listing = await ports.scenes.listing()
        return (listing.preview if in_preview else listing.program) == scene

    if not await until(shown, ports.clock):
        raise ObsFailure(f"OBS did not switch to {quoted(scene.name)}. Is a transition running?")


async def shows_several(changes: Sequence[Change], directory: Directory, ports: Ports) -> bool:
    """Whether viewers could see some of the changes before the rest, if OBS drew in between."""
    visible = [
        subject.scene if isinstance(subject := change.subject, Item) else subject.ref
        for change in changes
        if isinstance(change.subject, Item) or (change.before and change.after)
    ]
    if len(visible) < 2 or any(source.kind == SCENE for source in removed(changes, Source)):
        return False
    existing = [ref for ref in set(visible) if ref.name in directory.refs]
    return any(state.showing for state in await ports.sources.activity(existing))


async def awaits_transition(changes: Sequence[Change], directory: Directory, ports: Ports) -> bool:
    """In studio mode, program is a copy of its scene that shares its inputs but not its items."""
    if directory.preview is None:
        return False
    subjects = [change.subject for change in changes if change.before != change.after]
    scenes = {item.scene for item in subjects if isinstance(item, Item)}
    scenes |= {old.ref for old, new in edited(changes, Source) if old.filters != new.filters}
    names = {directory.program or "", directory.preview}
    staged = [directory.refs[name] for name in names if name in directory.refs]
    groups = [ref for ref in scenes if ref.kind == GROUP]
    return bool(scenes & set(staged) or await ports.scenes.placements(groups, staged))
