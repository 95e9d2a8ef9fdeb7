"""Changing a file's format."""

from typing import Annotated

from scenewright.application.declaration import Param, declared
from scenewright.application.media.action import (
    AudioChoices,
    Ranged,
    Track,
    Transforms,
    media_action,
)
from scenewright.application.media.index import entry_point
from scenewright.application.media.outcome import Outcome
from scenewright.application.media.raw import RawArguments, font_checker, opened_inputs
from scenewright.application.media.work import Stage, Work
from scenewright.domain.editing.containers import Container
from scenewright.domain.editing.encoding import (
    EVEN_SIZE,
    check_bitrate,
    check_name,
    check_size,
    copy_warnings,
    filtering,
    given,
    needs_even_size,
    select,
    sized,
    video_encoding,
)
from scenewright.domain.editing.media import Stream, length_within, seeking
from scenewright.domain.editing.verdict import Expected
from scenewright.domain.errors import InvalidArgument, Refused, quoted

_KEEPS_LENGTH = ("c", "codec", "vcodec", "acodec", "crf", "preset", "tune", "b", "movflags")


@declared
class Convert(AudioChoices, Ranged, Transforms):
    """Re-encode; codec "copy" copies."""

    video_codec: Annotated[str | None, Param("Such as libx264, or copy.", obvious=True)] = None
    preset: Annotated[str | None, Param("The encoder's speed preset.", obvious=True)] = None
    video_bitrate: Annotated[str | None, Param('Such as "2M".', obvious=True)] = None
    crf: Annotated[int | None, Param("Lower is better.", ge=0, le=63, obvious=True)] = None
    fps: Annotated[float | None, Param("Frames per second.", gt=0, le=1000, obvious=True)] = None
    resolution: Annotated[
        tuple[int, ...] | None,
        Param("[w, h]; -1 keeps the aspect.", min_items=2, max_items=2),
    ] = None
    extra_args: Annotated[RawArguments, Param("More output options, checked as in run.")] = ()

    def check(self) -> None:
        check_name(self.video_codec, "video_codec")
        check_name(self.preset, "preset")
        check_bitrate(self.video_bitrate, "video_bitrate")
        check_size(self.resolution, "resolution")
        if self.video_codec == "copy" and (self.resolution or self.fps):
            raise InvalidArgument("video_codec: a copy cannot change resolution or fps.")

    def files(self) -> tuple[list[str], list[str]] | None:
        return None if "-i" in self.extra_args else super().files()


@media_action("convert")
async def convert(op: Convert, work: Work) -> Outcome:
    from scenewright.domain.safety.ffmpeg.command import parse_command, rendered, require_an_end

    extra = parse_command(op.extra_args)
    if extra.outputs:
        raise Refused(
            f"extra_args: {quoted(extra.outputs[0].path or '-')} would be a second output. "
            "Use run for several outputs."
        )
    span = op.span()
    if span.end is None:
        require_an_end(extra)
    media = await work.source(op.input)
    more_inputs = opened_inputs(work, extra)
    staged = await work.stage(op.output, op.overwrite)
    media.require_within(span.start)
    container = staged.container
    chosen_by_caller = extra.has("map", "filter_complex", "lavfi")
    kept = select(
        media, container, video=not extra.has("vn"), audio=[] if extra.has("an") else None
    )

    # A second -vf would replace the first, so ours and the caller's become one chain.
    theirs = [option for option in extra.trailing if option.filters_video]
    others = [option for option in extra.trailing if not option.filters_video]
    filters = rendered(theirs[-1:], font_checker(work))[1:]
    args = [] if chosen_by_caller else kept.maps()
    if kept.video:
        codec = extra.video_codec or op.video_codec
        args += _video(op, work, kept.video, container, codec, filters, chosen_by_caller)
    else:
        args += filtering("-vf", filters)
    args += op.audio_options(kept.audio, container)
    args += [] if chosen_by_caller else kept.extra_codecs(container)
    if op.video_codec == "copy" and span.start:
        work.warn("A copy starts at the keyframe before start. trim cuts exactly.")

    seconds = length_within(span, media.length_of(kept.timed))
    expected = kept.expecting(None if container.is_picture else seconds)
    if any(option.name not in _KEEPS_LENGTH for option in extra.options):
        expected = Expected()
    entry = span.start if op.video_codec == "copy" else await entry_point(work, media, span.start)
    if entry == span.start:
        inputs = [*media.input(*seeking(entry)), *more_inputs]
    else:
        inputs = [*media.input_from(span.start, entry), *more_inputs, "-ss", "0"]
    *defaults, path = staged.arguments
    await work.ffmpeg(
        [*inputs, *span.limit, *args, *defaults, *rendered(others, font_checker(work)), path],
        Stage(seconds),
        level=extra.level,
        folder=await work.pass_folder(extra),
    )
    dropped = None if chosen_by_caller else kept.dropped or None
    return Outcome(output=await work.verify(staged, expected), dropped=dropped)


def _video(
    op: Convert,
    work: Work,
    video: Stream,
    container: Container,
    codec: str | None,
    filters: list[str],
    has_own_graph: bool,
) -> list[str]:
    size = sized(op.resolution, video.shown_size) if op.resolution else None
    even = needs_even_size(codec or container.video or "")
    if size and even and (size[0] % 2 or size[1] % 2):
        raise InvalidArgument("resolution: this codec needs an even width and height.")
    if codec == "copy":
        work.warn(*copy_warnings(video, container))
        return ["-c:v", "copy", *filtering("-vf", filters)]
    retimed = bool(op.fps or filters or has_own_graph) or any(
        word in op.extra_args for word in ("-r", "-r:v", "-vsync", "-fps_mode", "-fpsmax")
    )
    encoding = video_encoding(video, container, codec, size=size, keep_times=not retimed)
    work.warn(*encoding.warnings)
    scale = [f"scale={size[0]}:{size[1]}", "setsar=1"] if size else []
    # What size the caller's filters give is not known.
    ending = [EVEN_SIZE] if filters and even else encoding.filters
    chain = [*scale, *filters, *([] if has_own_graph else ending)]
    choices = {"-preset": op.preset, "-b:v": op.video_bitrate, "-crf": op.crf, "-r": op.fps}
    return [*filtering("-vf", chain), *encoding.options, *given(choices)]


@declared
class ExtractAudio(AudioChoices, Track, Transforms):
    """Sound only."""


@media_action("extract_audio")
async def extract_audio(op: ExtractAudio, work: Work) -> Outcome:
    media = await work.source(op.input)
    staged = await work.stage(op.output, op.overwrite)
    if not staged.container.audio:
        raise InvalidArgument(f"output: the format of {quoted(op.output)} holds no sound.")
    kept = select(media, staged.container, video=False, audio=media.require_audio(op.track))
    seconds = media.length_of(kept.audio)
    args = [
        *media.input(),
        *kept.maps(),
        *op.audio_options(kept.audio, staged.container),
        *staged.arguments,
    ]
    await work.ffmpeg(args, Stage(seconds))
    output = await work.verify(staged, kept.expecting(seconds))
    return Outcome(output=output, dropped=kept.dropped or None)
