"""Which streams an output keeps, and how they are encoded unless the caller says otherwise."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from scenewright.domain.editing.containers import Container
from scenewright.domain.editing.media import Media, Stream
from scenewright.domain.editing.verdict import Expected
from scenewright.domain.errors import InvalidArgument, MediaFailure, quoted
from scenewright.domain.timecode import decimal

LARGEST_SIDE = 16_384
EVEN_SIZE = "crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0"

_TEXT_SUBTITLES = ("subrip", "ass", "ssa", "webvtt", "mov_text", "text")
_H264 = re.compile(r"libx264|h264|libopenh264")
_NEEDS_EVEN_SIZE = re.compile(r"libx26[45]|libopenh264|h264.*|hevc.*|libsvtav1|msmpeg4")
_TAKES_ANY_TIMES = re.compile(r"libx26[45]|h264|hevc|libvpx.*|vp[89]|libaom-av1")
_KILOBITS_PER_CHANNEL = {"aac": 96, "libmp3lame": 96, "libopus": 64, "wmav2": 96}
_NAME = re.compile(r"[A-Za-z0-9][\w-]{0,39}", re.ASCII)
_BITRATE = re.compile(r"\d{1,12}(\.\d{1,6})?[kKMG]?", re.ASCII)


class Selection(NamedTuple):
    video: Stream | None
    audio: list[Stream]
    extras: list[Stream]
    """Subtitles and cover art."""
    dropped: list[str]

    @property
    def timed(self) -> list[Stream]:
        return [self.video, *self.audio] if self.video else self.audio

    def expecting(self, seconds: float | None) -> Expected:
        return Expected(self.video is not None, len(self.audio), seconds)

    def maps(self) -> list[str]:
        return [word for s in (*self.timed, *self.extras) for word in ("-map", f"0:{s.number}")]

    def extra_codecs(self, container: Container) -> list[str]:
        """Goes after the video's options, which would otherwise bind cover art too."""
        words = []
        for place, stream in enumerate(self.extras, len(self.timed)):
            as_is = stream.kind == "cover" or container.accepts(stream.codec)
            words += [f"-c:{place}", "copy" if as_is else container.subtitles or "copy"]
        return words


def select(
    media: Media,
    container: Container,
    *,
    video: bool = True,
    audio: list[Stream] | None = None,
    retimed: bool = False,
) -> Selection:
    """All that the container can hold. What the caller left out is not reported as dropped.

    Subtitles and chapters cannot follow an output that is `retimed`.
    """
    wanted_audio = media.audio if audio is None else audio
    picture = media.video if video and container.video else None
    tracks = wanted_audio[: None if container.many_tracks else 1] if container.audio else []
    extras, dropped = [], []
    for stream in media.streams:
        unwanted = (stream.kind in ("video", "cover", "subtitle") and not video) or (
            stream.kind == "audio" and stream not in wanted_audio
        )
        if unwanted or stream is picture or stream in tracks or _is_chapter_track(stream):
            continue
        if not retimed and _fits(stream, container, has_video=picture is not None):
            extras.append(stream)
        else:
            dropped.append(f"stream {stream.number} ({stream.kind}, {stream.codec})")
    if retimed and media.report.get("chapters"):
        dropped.append("chapters")
    if not (picture or tracks or extras):
        raise MediaFailure(f"{quoted(media.path)} has no stream that the output's format can hold.")
    return Selection(picture, tracks, extras, dropped)


def _is_chapter_track(stream: Stream) -> bool:
    return stream.kind == "data" and stream.report.get("codec_tag_string") == "text"


def _fits(stream: Stream, container: Container, *, has_video: bool) -> bool:
    if stream.kind == "cover":
        return container.holds_cover and not has_video and stream.codec in ("mjpeg", "png")
    if stream.kind != "subtitle" or not container.subtitles:
        return False
    return container.accepts(stream.codec) or stream.codec in _TEXT_SUBTITLES


def track_tags(tracks: list[Stream]) -> list[str]:
    """A filter graph's outputs lose the names and languages of their tracks."""
    return [
        word
        for place, track in enumerate(tracks)
        for key in ("title", "language", "handler_name")
        if (value := track.report.get("tags", {}).get(key))
        for word in (f"-metadata:s:a:{place}", f"{key}={value}")
    ]


class VideoEncoding(NamedTuple):
    filters: list[str]
    """To end the filter chain with."""
    options: list[str]
    warnings: list[str]


NO_VIDEO = VideoEncoding([], [], [])


def video_encoding(
    source: Stream,
    container: Container,
    codec: str | None = None,
    *,
    size: tuple[int, int] | None = None,
    keep_times: bool = True,
) -> VideoEncoding:
    """Browsers play only 8-bit 4:2:0, which in H.264 takes even sizes.

    `size` is that of the frames, if filters change it. `keep_times` keeps a variable rate.
    """
    encoder = codec or container.video or ""
    filters, warnings = [], []
    options = ["-c:v", encoder] if codec or encoder in ("libx264", "libvpx-vp9") else []
    width, height = size or source.upright_size
    if needs_even_size(encoder) and (width % 2 or height % 2):
        filters.append(EVEN_SIZE)
        warnings.append(f"{width}x{height} was cropped by one pixel: {encoder} needs even sizes.")
    if encoder == "libvpx-vp9" and codec is None:
        options += ["-pix_fmt", "yuva420p" if source.has_alpha else "yuv420p"]
    elif _H264.fullmatch(encoder):
        options += ["-pix_fmt", "yuv420p"]
        if source.has_alpha and source.codec != "gif":
            warnings.append("H.264 has no transparency. A .webm output keeps it.")
    if source.is_hdr and "-pix_fmt" in options:
        warnings.append("HDR video was reduced to 8 bits without tone mapping.")
    if encoder in ("libx265", "hevc") and container.muxer in ("mp4", "mov"):
        options += ["-tag:v", "hvc1"]  # Apple's players refuse the default tag.
    if keep_times and container.variable_rate and _TAKES_ANY_TIMES.fullmatch(encoder):
        options += ["-fps_mode:v", "vfr", "-enc_time_base:v", ratio(source)]
    return VideoEncoding(filters, options, warnings)


def needs_even_size(encoder: str) -> bool:
    return bool(_NEEDS_EVEN_SIZE.fullmatch(encoder))


def ratio(stream: Stream) -> str:
    return f"{stream.time_base.numerator}/{stream.time_base.denominator}"


def audio_encoders(tracks: list[Stream], container: Container, codec: str | None) -> list[str]:
    """The caller's codec or the format's, and lossless sound stays so where it can."""
    words = []
    for place, track in enumerate(tracks):
        encoder = codec or _encoder_for(track, container)
        # Only some builds have the lib* encoders; ffmpeg then picks another for the format.
        if codec or not encoder.startswith("lib"):
            words += [f"-c:a:{place}", encoder]
        if encoder == "libopus" and track.channels > 2:  # It knows one layout for each count.
            words += [f"-ac:a:{place}", str(track.channels)]
    return words


def audio_encoding(
    tracks: list[Stream], container: Container, codec: str | None = None, rate: str | None = None
) -> list[str]:
    """For sound that has to be encoded again though the caller asked only for an edit."""
    words = audio_encoders(tracks, container, codec)
    for place, track in enumerate(tracks):
        encoder = codec or _encoder_for(track, container)
        if rate or encoder in _KILOBITS_PER_CHANNEL:
            channels = min(track.channels, 2) if encoder == "libmp3lame" else track.channels
            generous = f"{_KILOBITS_PER_CHANNEL.get(encoder, 0) * max(1, channels)}k"
            words += [f"-b:a:{place}", rate or generous]
        if encoder == "aac" and not rate:  # ffmpeg's manual rates it the better one at such rates.
            words += [f"-aac_coder:a:{place}", "fast"]
    return words


def _encoder_for(track: Stream, container: Container) -> str:
    stays = is_lossless(track.codec) and container.accepts(track.codec)
    plays = container.muxer != "mp4"  # Browsers take only AAC for granted there.
    return track.codec if stays and plays else container.audio or ""


def is_lossless(codec: str) -> bool:
    return codec in ("flac", "alac") or bool(re.match(r"pcm_[sf]\d\d", codec))


def audio_copying(tracks: list[Stream], container: Container) -> list[str]:
    """A copy, if the container takes every track as it is."""
    if all(container.accepts(track.codec) for track in tracks):
        return ["-c:a", "copy"]
    return audio_encoding(tracks, container)


def copy_warnings(video: Stream, container: Container) -> list[str]:
    upright = not video.rotation or container.keeps_rotation
    return [] if upright else ["This format may lose the video's rotation in a copy."]


def video_copying(video: Stream, container: Container) -> VideoEncoding:
    """A copy, if the container takes the video as it is and keeps it upright."""
    if container.accepts(video.codec) and not copy_warnings(video, container):
        return VideoEncoding([], ["-c:v", "copy"], [])
    encoding = video_encoding(video, container)
    note = f"The video was re-encoded: this format cannot hold its {video.codec} as it is."
    return encoding._replace(warnings=[note, *encoding.warnings])


def given(choices: Mapping[str, object]) -> list[str]:
    """The options that have a value."""
    return [w for flag, value in choices.items() if value is not None for w in (flag, str(value))]


def filtering(flag: str, filters: list[str]) -> list[str]:
    return [flag, ",".join(filters)] if filters else []


GAPLESS = "aresample=async=1:first_pts=0"
"""Fills a late start and any gaps with silence, for filters that count samples, not time."""


def exactly(seconds: float) -> str:
    """Filters that pad or cut sound to this length."""
    return f"apad=whole_dur={decimal(seconds)},atrim=end={decimal(seconds)}"


def tempo_filters(factor: float) -> list[str]:
    """atempo skips samples above 2 and refuses to go under 0.5, so larger steps are chained."""
    steps = []
    while not 0.5 <= factor <= 2:
        steps.append(2.0 if factor > 2 else 0.5)
        factor /= steps[-1]
    return [f"atempo={step:.10g}" for step in (*steps, factor)]


def check_name(value: str | None, argument: str) -> None:
    if value is not None and not _NAME.fullmatch(value):
        raise InvalidArgument(f"{argument}: {quoted(value)} is not a plain name such as libx264.")


def check_bitrate(value: str | None, argument: str) -> None:
    if value is not None and not _BITRATE.fullmatch(value):
        raise InvalidArgument(f'{argument}: {quoted(value)} is not a rate such as "128k" or "2M".')


def check_size(size: tuple[int, ...] | None, argument: str) -> None:
    if size and (max(size) < 1 or not all(s in (-1, -2) or 0 < s <= LARGEST_SIDE for s in size)):
        raise InvalidArgument(
            f"{argument}: each side must be 1 to {LARGEST_SIDE}; one may be -1, to keep the aspect."
        )


def sized(wanted: tuple[int, ...], shape: tuple[int, int]) -> tuple[int, int]:
    """Fills in a negative side from the shape, as an even number."""
    width, height = wanted
    if width < 0:
        width = max(2, 2 * round(height * shape[0] / shape[1] / 2))
    if height < 0:
        height = max(2, 2 * round(width * shape[1] / shape[0] / 2))
    return width, height
