"""Looking a scene over for what would go wrong on air."""

from collections.abc import Mapping, Sequence

import attrs

from scenewright.application.declaration import declared
from scenewright.application.obs.choices import InScene, pick
from scenewright.application.obs.lookup import Found, members_of
from scenewright.application.obs.trials import FINISHED, file_of
from scenewright.application.operation import Access, operation
from scenewright.application.ports import Ports
from scenewright.domain.color import unpack
from scenewright.domain.errors import MediaFailure, NotFound, quoted
from scenewright.domain.geometry import Size
from scenewright.domain.safety.sources import AUDIO_EXTENSIONS
from scenewright.domain.scenes import checks
from scenewright.domain.scenes.checks import Layer, Problem, Stack
from scenewright.domain.scenes.directory import SCENES, Selector
from scenewright.domain.scenes.model import COLOR, GROUP, MEDIA, Item, Ref, Source
from scenewright.domain.text_settings import renderer_of, shows_a_file, style_of
from scenewright.domain.text_style import DEFAULT_FONT, Renderer, freetype_limits


@declared
class CheckScene(InScene):
    """Find what would look wrong in a scene (default: program), each with its fix."""


@declared
class Checked:
    scene_id: str
    scene_name: str
    problems: list[Problem]


@operation("scene_check", Access.READ)
async def scene_check(op: CheckScene, ports: Ports) -> Checked:
    selector = pick(op, "scene", required=False)
    directory = await ports.sources.directory((), SCENES)
    scene = directory.find(selector if any(selector) else Selector(name=directory.program), SCENES)
    problems = await problems_in([scene], (await ports.studio.video()).canvas, ports, {})
    return Checked(scene_id=scene.id, scene_name=scene.name, problems=problems)


async def problems_in(
    scenes: Sequence[Ref], canvas: Size, ports: Ports, known: Mapping[str, Source]
) -> list[Problem]:
    """`known` holds, by name, sources that have just been read."""
    stacks = [Stack(layers, canvas) for layers in await _layers(scenes, ports, known)]
    layers = [layer for stack in stacks for layer in stack.layers]
    problems = await _source_problems(layers, ports)
    see_through = await _see_through(stacks, ports)
    legible: dict[Ref, list[Layer]] = {}
    for scene, stack in zip(scenes, stacks, strict=True):
        hidden = checks.covers(stack, see_through)
        for position, layer in enumerate(stack.layers):
            problems += checks.placement_problems(layer, stack.frame)
            if position in hidden:
                problems.append(checks.covered_problem(layer, hidden[position]))
            elif layer.style and layer.box.overlap(stack.frame).area:
                problems += checks.text_problems(stack, position)
                legible.setdefault(scene, []).append(layer)
    areas = {
        scene: [layer.box.overlap(stacks[0].frame) for layer in texts]
        for scene, texts in legible.items()
    }
    for scene, samples in (await ports.screen.sample(areas, canvas) if areas else {}).items():
        for layer, pixels in zip(legible[scene], samples, strict=True):
            problems += checks.contrast_problems(layer, pixels)
    return list(dict.fromkeys(problems))


async def _layers(
    scenes: Sequence[Ref], ports: Ports, known: Mapping[str, Source]
) -> list[list[Layer]]:
    """Each scene's visible items, with a group's members standing in for the group."""
    lists = [[item for item in own if item.enabled] for own in await ports.scenes.items(scenes)]
    members: dict[str, list[Found]] = {}
    for found in await members_of([item for own in lists for item in own], ports):
        if found.group and found.item.enabled:
            members.setdefault(found.group.key, []).append(found)

    def flattened(item: Item) -> list[Item]:
        if item.source.kind != GROUP:
            return [item]
        return [
            attrs.evolve(found.item, scene=item.scene, transform=found.transform)
            for found in members.get(item.key, ())
        ]

    lists = [[each for item in own for each in flattened(item)] for own in lists]
    unread = list({item.source for own in lists for item in own if item.source.name not in known})
    sources = {**known, **{s.name: s for s in await ports.sources.read(unread) if s}}
    return [
        [
            Layer(item, source, item.box, style_of(source) if renderer_of(source) else None)
            for item in own
            if (source := sources.get(item.source.name))
        ]
        for own in lists
    ]


async def _see_through(stacks: list[Stack], ports: Ports) -> set[str]:
    """The ids of sources that hide nothing. OBS is asked only where the answer matters."""
    sources = {layer.source.id: layer.source for stack in stacks for layer in stack.layers}
    plain = {key: s for key, s in sources.items() if s.family == COLOR and not s.filters}
    clear = {key for key, s in plain.items() if unpack(s.settings.get("color", -1))[1] < 100}
    solid = plain.keys() - clear
    # Ruling one cover out can bring the next one behind it into question.
    while unsure := list(
        {
            layer.source.ref
            for stack in stacks
            for above in checks.covers(stack, clear).values()
            for layer in above
            if layer.source.id not in solid
        }
        if sources.keys() - solid - clear
        else ()
    ):
        for ref, opaque in zip(unsure, await ports.screen.opaque(unsure), strict=True):
            (solid if opaque else clear).add(ref.id)
    return clear


async def _source_problems(layers: list[Layer], ports: Ports) -> list[Problem]:
    media = list({layer.source.ref for layer in layers if layer.source.family == MEDIA})
    states = dict(zip(media, await ports.playback.statuses(media), strict=True))
    problems = []
    for layer in layers:
        source, file = layer.source, file_of(layer.source)
        idle = source.family == MEDIA and states[source.ref].state in FINISHED
        unproven = idle or (source.family != MEDIA and layer.item.size.empty)
        if file and (checks.has_no_picture(layer) or _is_missing(file, unproven, ports)):
            fix = f"cannot open its file {quoted(file)}. Put the file there, or choose another."
            problems.append(layer.problem("missing_file", fix))
        elif checks.has_no_picture(layer):
            fix = "Give it some text." if layer.style else "Check its properties in OBS."
            problems.append(layer.problem("zero_size", f"has no picture. {fix}"))
        elif idle and _will_be_blank(layer):
            fix = "Start it with media_play, or add it with autoplay or restartOnActivate."
            problems.append(layer.problem("blank_media", f"is stopped and shows nothing. {fix}"))
        if layer.style and not shows_a_file(source):
            problems += await _font_problems(layer, ports)
    return problems


def _is_missing(file: str, unproven: bool, ports: Ports) -> bool:
    """A file that OBS is showing but we cannot see may be on its side of a tunnel."""
    if not ports.studio.is_local:
        return False
    try:
        return not ports.files.read(file, 1)
    except (NotFound, MediaFailure):
        pass
    try:
        ports.files.read(file.replace("\\", "/").rpartition("/")[0], 1)
    except MediaFailure:  # It is a folder, so this is the machine where the file should be.
        return True
    except NotFound:
        pass
    return unproven


def _will_be_blank(layer: Layer) -> bool:
    sound_only = (file_of(layer.source) or "").lower().endswith(AUDIO_EXTENSIONS)
    restarts = layer.source.settings.get("restart_on_activate", True)
    return layer.item.size.empty and not sound_only and not restarts


async def _font_problems(layer: Layer, ports: Ports) -> list[Problem]:
    style, renderer = layer.style, renderer_of(layer.source)
    assert style
    visible_here = ports.studio.is_local or renderer is Renderer.IMAGE
    match = await ports.lettering.match(style) if visible_here else None
    problems = []
    if match and not match.installed and style.font_name not in (None, DEFAULT_FONT):
        fix = f"uses the font {quoted(style.font_name or '')}, which is not installed. "
        problems.append(layer.problem("missing_font", fix + "Install it, or set fontName."))
    if renderer is Renderer.FREETYPE:
        lacking = [quoted(match.lacking[:8])] if match and match.lacking else []
        if lost := lacking + freetype_limits(style):
            fix = 'Change font or size, or add it again with renderer "image".'
            problems.append(
                layer.problem("missing_glyphs", f"cannot draw {', '.join(lost)}. {fix}")
            )
    return problems
