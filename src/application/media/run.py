"""Everything that the other actions do not cover."""

import asyncio
import os
from typing import TYPE_CHECKING, Annotated

from scenewright.application.declaration import Param, declared
from scenewright.application.media.action import Timed, media_action
from scenewright.application.media.outcome import Outcome, Output, summary_of
from scenewright.application.media.raw import (
    RawArguments,
    font_checker,
    in_pattern,
    is_sequence,
    opened_inputs,
)
from scenewright.application.media.work import Stage, Staged, Work
from scenewright.application.ports.transcoder import Move
from scenewright.domain.editing.verdict import NOTHING_WRITTEN, Expected
from scenewright.domain.errors import InvalidArgument, MediaFailure, quoted

if TYPE_CHECKING:
    from scenewright.domain.safety.ffmpeg.command import File


@declared
class RunRaw(Timed):
    """ffmpeg args from an allowlist: no network, playlists or lavfi inputs; -y overwrites."""

    args: Annotated[
        RawArguments,
        Param("Without the program's name.", min_items=1, max_length=100_000, obvious=True),
    ]
    use_ffprobe: Annotated[bool, Param("Run ffprobe instead.", obvious=True)] = False


@declared
class Ran(Outcome):
    outputs: list[Output] | None = None
    """When there are several. `output` is the first."""


@media_action("run")
async def run(op: RunRaw, work: Work) -> Ran:
    from scenewright.domain.safety.ffmpeg.command import parse_command, rendered, require_an_end

    command = parse_command(op.args, ffprobe=op.use_ffprobe)
    args = opened_inputs(work, command)
    fonts, level = font_checker(work), command.level or "info"
    if op.use_ffprobe:
        work.last = await work.ffprobe([*args, *rendered(command.trailing)], level=level)
        return Ran()
    require_an_end(command)
    overwrite = command.has("y") and not command.has("n")
    staged: list[tuple[Staged, bool]] = []
    for file in command.outputs:
        if file.path is None:
            args += [*rendered(file.options, fonts), "-f", file.format or "null", "-"]
            continue
        numbered = is_sequence(file.path) and not any(o.name == "update" for o in file.options)
        place = await work.stage(file.path, overwrite)
        if any(place.target == other.target for other, _ in staged):
            raise InvalidArgument(f"{quoted(file.path)} is named as an output twice.")
        staged.append((place, numbered))
        args += _writing(file, rendered(file.options, fonts), place, numbered)
    args += rendered(command.trailing, fonts)
    await work.ffmpeg(args, Stage(None), level=level, folder=await work.pass_folder(command))
    outputs = [
        await (_accept_sequence(work, place) if numbered else work.verify(place, Expected()))
        for place, numbered in staged
    ]
    return Ran(output=outputs[0] if outputs else None, outputs=outputs if outputs[1:] else None)


def _writing(file: "File", options: list[str], place: Staged, numbered: bool) -> list[str]:
    if numbered:
        pattern = in_pattern(place.folder, os.path.basename(place.target))
        encoder = ["-c:v", place.container.video or ""]
        return [*encoder, *options, "-f", "image2", f"file:{pattern}"]
    if file.format == "image2" and not place.container.is_picture:
        options = [*options, "-update", "1"]
    forced = ["-f", file.format] if file.format else []
    if place.container.is_picture and not any(option.name == "update" for option in file.options):
        options = [*options, "-frames:v", "1"]
    literal = ["-update", "1"] if place.container.is_picture else []
    return [*options, *literal, *forced, f"file:{place.path}"]


async def _accept_sequence(work: Work, place: Staged) -> Output:
    """Each picture is checked as an output of its own, before any is put in place."""
    names = work.store.names_in(place.folder)
    if not names:
        raise MediaFailure(NOTHING_WRITTEN)
    last = await work.inspect(os.path.join(place.folder, names[-1]), Expected(video=True))
    inputs = {work.ports.files.identity(path): path for path in work.inputs}
    size = 0
    for name in names:
        wanted = os.path.join(os.path.dirname(place.target), name)
        same = inputs.get(work.ports.files.identity(wanted))
        target = work.store.target(wanted, [same] if same else [], overwrite=place.overwrite)
        made = os.path.join(place.folder, name)
        work.moves.append(Move(made, target, place.overwrite))
        size += work.store.size_of(made)
        await asyncio.sleep(0)
    streams = summary_of(last, place.target).streams
    return Output(path=place.target, size=size, streams=streams, files=len(names))
