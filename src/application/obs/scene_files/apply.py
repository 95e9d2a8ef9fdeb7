"""Make OBS match a scene file."""

import os
from typing import Annotated, Any, Literal

from scenewright.application.arguments import Faults
from scenewright.application.declaration import Param, declared
from scenewright.application.obs.any_input import Workshop
from scenewright.application.obs.checks import problems_in
from scenewright.application.obs.choices import Force
from scenewright.application.obs.editing import Edit, editing
from scenewright.application.obs.scene_files.format import (
    MAX_FILE_BYTES,
    MAX_SCENES,
    Document,
    MediaItem,
    read_document,
)
from scenewright.application.obs.scene_files.planning import Planner, names_in_document
from scenewright.application.obs.shapes import Noted
from scenewright.application.obs.trials import file_of, try_out
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.errors import (
    InvalidArgument,
    ObsUnreachable,
    Refused,
    ScenewrightError,
    quoted,
)
from scenewright.domain.scenes.changes import Change, added, changed_parts
from scenewright.domain.scenes.checks import Problem
from scenewright.domain.scenes.directory import Selector
from scenewright.domain.scenes.model import SCENE, Item, Settings, Source
from scenewright.domain.toml_text import parse_toml

_SCENES = (
    "[{name, items}], items from back to front. An item is {name, type: color|image|text|media|"
    "existing} plus the arguments of color_add (color, opacity, width, height), image_add (file), "
    "text_add (text, fontSize, textColor, bold, backgroundColor, ...) or media_add (source, loop, "
    "autoplay, ...); x, y or anchor, margin; width, height, fit; enabled, locked, blendMode, "
    "cropLeft, volumeDb, filters: [{name, kind, settings}]."
)


@declared
class ApplyScenes:
    """Build or update whole scenes in one undoable step, changing only what differs.

    Returns the changes and any layout problems.
    """

    file: Annotated[str | None, Param("A TOML scene file, instead of scenes.")] = None
    scenes: Annotated[tuple[Settings, ...] | None, Param(_SCENES, max_items=MAX_SCENES)] = None
    dry_run: Annotated[bool, Param("Only list the changes.", obvious=True)] = False
    prune: Annotated[bool, Param("Remove these scenes' other items.")] = False
    force: Force = False

    def check(self) -> None:
        if (self.file is None) == (self.scenes is None):
            raise InvalidArgument("Give file or scenes, but not both.")


@declared
class Changed:
    action: Literal["add", "change", "remove"]
    name: str
    scene: str | None = None
    fields: list[str] | None = None


@declared
class Applied(Noted):
    dry_run: bool
    changes: list[Changed]
    problems: list[Problem] | None = None


@operation("scene_apply", Access.DESTRUCTIVE)
async def scene_apply(op: ApplyScenes, ports: Ports) -> Applied:
    data, folder = _load(op.file, ports) if op.file else ({"scenes": op.scenes}, None)
    document = read_document(data)
    try:
        workshop = Workshop(ports, await ports.studio.abilities(), [], folder, set())
    except ObsUnreachable:
        if document.faults:
            raise Faults(document.faults) from None
        raise
    await _cut_clips(document, workshop)
    about = [Selector(name=name) for name in names_in_document(document)]
    async with editing("scene_apply", about, ports) as edit:
        changes, autoplay = await _checked_plan(op, document, edit, workshop)
        states = [] if op.dry_run else await edit.commit(changes, force=op.force, autoplay=autoplay)
    problems = None
    if not op.dry_run:
        known = {state.name: state for state in states if isinstance(state, Source)}
        names = [spec.scene.name for spec in document.scenes]
        scenes = [known[name].ref if name in known else edit.directory.refs[name] for name in names]
        problems = await problems_in(scenes, workshop.abilities.canvas, ports, known)
    return Applied(
        dry_run=op.dry_run,
        changes=_reported(changes),
        problems=problems,
        notes=list(dict.fromkeys(workshop.notes + edit.notes)) or None,
    )


def _load(path: str, ports: Ports) -> tuple[dict[str, Any], str]:
    if not path.lower().endswith(".toml"):
        raise Refused(f"A scene file's name ends in .toml, and {quoted(path)} does not.")
    located = ports.files.locate(path)
    try:
        data = parse_toml(ports.files.read(located, MAX_FILE_BYTES + 1), MAX_FILE_BYTES)
    except InvalidArgument as error:
        raise InvalidArgument(f"In {located}: {error}") from None
    return data, os.path.dirname(located)


async def _cut_clips(document: Document, workshop: Workshop) -> None:
    """Done before the lock is taken, as it can be slow. Planning then finds the clips made."""
    for spec in document.scenes:
        for _, item, _ in spec.items:
            if isinstance(item, MediaItem) and item.end_ms and not document.faults:
                try:
                    await item.file_for_obs(workshop)
                except ScenewrightError:
                    return  # Planning meets it again, and reports it with its place.


async def _checked_plan(
    op: ApplyScenes, document: Document, edit: Edit, workshop: Workshop
) -> tuple[list[Change], set[str]]:
    planner = Planner(document, edit.directory, workshop)
    changes = await planner.plan(prune=op.prune)
    if planner.faults or op.dry_run:
        # A real run proves these as it adds them.
        sources = [change.after for change in changes if isinstance(change.after, Source)]
        doubtful = [source for source in sources if file_of(source) in (workshop.unseen or ())]
        trials = await try_out(doubtful, edit.directory, workshop.ports)
        planner.faults += [
            (planner.places.get(source.name, ""), trial.fault)
            for source, trial in zip(doubtful, trials, strict=True)
            if trial.fault
        ]
    if planner.faults:
        raise Faults(planner.faults)
    return changes, planner.autoplay


def _reported(changes: list[Change]) -> list[Changed]:
    """A new input and its item count as one change."""
    new_inputs = {source.id for source in added(changes, Source) if source.kind != SCENE}
    reported = []
    for change in changes:
        subject = change.subject
        name = subject.source.name if isinstance(subject, Item) else subject.name
        scene = subject.scene.name if isinstance(subject, Item) else None
        if change.before and change.after:
            reported.append(
                Changed(action="change", name=name, scene=scene, fields=changed_parts(change))
            )
        elif change.key not in new_inputs:
            reported.append(
                Changed(action="add" if change.after else "remove", name=name, scene=scene)
            )
    return reported
