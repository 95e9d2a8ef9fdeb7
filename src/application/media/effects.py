"""Watermarks and changes of speed."""

from typing import Annotated, Literal

from scenewright.application.declaration import Param, declared
from scenewright.application.media.action import Transforms, media_action
from scenewright.application.media.outcome import Outcome
from scenewright.application.media.work import Stage, Work
from scenewright.domain.editing.encoding import (
    GAPLESS,
    audio_copying,
    audio_encoding,
    filtering,
    select,
    tempo_filters,
    video_copying,
    video_encoding,
)
from scenewright.domain.errors import InvalidArgument, quoted
from scenewright.domain.timecode import LONGEST_SECONDS, decimal

Position = Literal["top-left", "top-right", "bottom-left", "bottom-right", "center"]


@declared
class Watermark(Transforms):
    """Overlay the picture watermark_path."""

    watermark_path: Annotated[str, Param("The logo.", obvious=True)]
    position: Annotated[Position, Param("Where it goes.", obvious=True)] = "bottom-right"
    margin: Annotated[float, Param("From the edges, in pixels.", ge=0, obvious=True)] = 20
    watermark_scale: Annotated[float, Param("Share of the video's width.", gt=0, le=4)] = 0.15
    opacity: Annotated[float, Param("0 is invisible.", ge=0, le=1, obvious=True)] = 1

    def files(self) -> tuple[list[str], list[str]]:
        return [self.input, self.watermark_path], [self.output]


@media_action("watermark")
async def watermark(op: Watermark, work: Work) -> Outcome:
    media, logo = await work.sources([op.input, op.watermark_path])
    staged = await work.stage(op.output, op.overwrite)
    video, mark, container = media.require_video(), logo.require_video(), staged.container
    if not container.video:
        raise InvalidArgument(f"output: the format of {quoted(op.output)} holds no picture.")
    frame = video.upright_size
    width = max(1, round(frame[0] * op.watermark_scale))
    height = max(1, round(width * video.pixel_aspect * mark.shown_size[1] / mark.shown_size[0]))
    x, y = _corner(op, frame, (width, height))
    if x >= frame[0] or y >= frame[1] or x + width <= 0 or y + height <= 0:
        raise InvalidArgument(f"margin: puts the logo outside the {frame[0]}x{frame[1]} picture.")

    kept = select(media, container)
    encoding = video_encoding(video, container)
    work.warn(*encoding.warnings)
    faded = f",colorchannelmixer=aa={decimal(op.opacity)}" if op.opacity < 1 else ""
    # An animated logo loops, and ends with the video.
    looping = [] if logo.is_still else ["-stream_loop", "-1"]
    overlay = f"overlay={x}:{y}" + ("" if logo.is_still else ":shortest=1")
    overlay += ":format=auto" if container.is_picture else ""
    graph = (
        f"[1:{mark.number}]format=rgba,scale={width}:{height}{faded}[logo];"
        f"[0:{video.number}][logo]{','.join([overlay, *encoding.filters])}[v]"
    )
    quality = ["-preset", "fast", "-crf", "22"] if container.video == "libx264" else []
    seconds = None if container.is_picture else media.length_of(kept.timed)
    await work.ffmpeg(
        [
            *(*media.input(), *logo.input(*looping), "-filter_complex", graph),
            *("-map", "[v]", *kept.maps()[2:], *encoding.options, *quality),
            *(*audio_copying(kept.audio, container), *kept.extra_codecs(container)),
            *staged.arguments,
        ],
        Stage(seconds),
    )
    output = await work.verify(staged, kept.expecting(seconds))
    return Outcome(output=output, dropped=kept.dropped or None)


def _corner(op: Watermark, frame: tuple[int, int], logo: tuple[int, int]) -> tuple[int, int]:
    free_x, free_y, margin = frame[0] - logo[0], frame[1] - logo[1], round(op.margin)
    if op.position == "center":
        return free_x // 2, free_y // 2
    return (
        margin if op.position.endswith("left") else free_x - margin,
        margin if op.position.startswith("top") else free_y - margin,
    )


@declared
class Speed(Transforms):
    """speed_factor 2 is twice as fast, pitch kept."""

    speed_factor: Annotated[float, Param("2 is twice as fast.", gt=0, le=100, obvious=True)]
    video_only: Annotated[bool, Param("Drop the sound.")] = False
    audio_only: Annotated[bool, Param("Retime only the sound.")] = False

    def check(self) -> None:
        if self.video_only and self.audio_only:
            raise InvalidArgument("Give video_only or audio_only, not both.")


@media_action("speed")
async def speed(op: Speed, work: Work) -> Outcome:
    media = await work.source(op.input)
    staged = await work.stage(op.output, op.overwrite)
    container, factor = staged.container, op.speed_factor
    if media.is_still:
        raise InvalidArgument(f"{quoted(op.input)} is a still picture, which has no speed.")
    if op.video_only:
        media.require_video()
    if op.audio_only:
        media.require_audio()
    if (media.duration or 1) / factor > LONGEST_SECONDS:
        raise InvalidArgument(f"speed_factor: the output would last over {LONGEST_SECONDS} s.")
    kept = select(media, container, audio=[] if op.video_only else None, retimed=True)
    args = [*media.input(), *kept.maps()]
    if kept.video:
        if op.audio_only:
            encoding, retiming = video_copying(kept.video, container), []
        else:
            encoding = video_encoding(kept.video, container, keep_times=False)
            retiming = [f"setpts=PTS/{factor!r}", f"fps={kept.video.frame_rate}"]
        work.warn(*encoding.warnings)
        args += [*filtering("-vf", [*retiming, *encoding.filters]), *encoding.options]
    if kept.audio:
        args += filtering("-af", [GAPLESS, *tempo_filters(factor)])
        args += audio_encoding(kept.audio, container)
    length = media.length_of(kept.audio if op.audio_only else kept.timed)
    seconds = length and length / factor
    await work.ffmpeg([*args, "-map_chapters", "-1", *staged.arguments], Stage(seconds))
    # atempo loses up to a window of sound at the end, which a slow speed stretches.
    output = await work.verify(staged, kept.expecting(length and max(0, length - 0.1) / factor))
    return Outcome(output=output, dropped=kept.dropped or None)
