"""What a media file holds, read from ffprobe's report."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from scenewright.domain.errors import InvalidArgument, MediaFailure, quoted
from scenewright.domain.safety.ffmpeg.inputs import opening
from scenewright.domain.timecode import decimal

_INDEXED = ("mov", "matroska")
_BARE = ("h264", "hevc", "m4v", "mpegvideo", "obu")
_LONG_GROUP_SECONDS = 20
_GUESSED_LENGTH = ("mp3", "aac", "ac3", "eac3", "dts", "mpeg", "mpegts", "mpegvideo", "amr")
_WITH_ALPHA = ("yuva", "gbrap", "rgba", "bgra", "argb", "abgr", "ya")
_USUAL_RATE = Fraction(30)
_HIGHEST_RATE = 240


def _ratio(text: str | None) -> Fraction | None:
    top, _, bottom = (text or "0/0").replace(":", "/").partition("/")
    return Fraction(int(top), int(bottom)) if int(top) and int(bottom) else None


class Stream:
    def __init__(self, report: Mapping[str, Any]) -> None:
        self.report = report
        self.number: int = report["index"]
        self.codec: str = report.get("codec_name", "unknown")
        cover = report.get("disposition", {}).get("attached_pic")
        self.kind: str = "cover" if cover else report.get("codec_type", "data")
        self.width: int = report.get("width", 0)
        self.height: int = report.get("height", 0)
        self.channels: int = report.get("channels", 0)
        self.sample_rate = int(report.get("sample_rate", 0))
        self.time_base = _ratio(report.get("time_base")) or Fraction(1, 1000)
        sides = report.get("side_data_list", ())
        turn: Mapping[str, Any] = next((side for side in sides if "rotation" in side), {})
        self.rotation = round(turn.get("rotation", 0)) % 360
        """Degrees anticlockwise."""
        self.display_matrix: str | None = turn.get("displaymatrix")

    @property
    def upright_size(self) -> tuple[int, int]:
        """In pixels as filters get them, after rotation."""
        return (self.height, self.width) if self.rotation % 180 == 90 else (self.width, self.height)

    @property
    def pixel_aspect(self) -> Fraction:
        """Of an upright pixel."""
        aspect = _ratio(self.report.get("sample_aspect_ratio")) or Fraction(1)
        return 1 / aspect if self.rotation % 180 == 90 else aspect

    @property
    def shown_size(self) -> tuple[int, int]:
        """Upright, in square pixels."""
        width, height = self.upright_size
        return max(1, round(width * self.pixel_aspect)), height

    @property
    def frame_rate(self) -> Fraction:
        """The nominal rate. With a variable one, ffprobe's may be only the time base."""
        rates = (_ratio(self.report.get(key)) for key in ("r_frame_rate", "avg_frame_rate"))
        return next((rate for rate in rates if rate and rate <= _HIGHEST_RATE), _USUAL_RATE)

    @property
    def has_side_alpha(self) -> bool:
        """WebM's way to hold transparency, which only libvpx decodes."""
        tags = {key.lower(): value for key, value in self.report.get("tags", {}).items()}
        return self.codec in ("vp8", "vp9") and tags.get("alpha_mode") == "1"

    @property
    def has_alpha(self) -> bool:
        return self.has_side_alpha or self.report.get("pix_fmt", "").startswith(_WITH_ALPHA)

    @property
    def is_hdr(self) -> bool:
        return self.report.get("color_transfer") in ("smpte2084", "arib-std-b67")

    @property
    def end(self) -> float | None:
        """On the file's own clock, which need not start at 0."""
        if tagged := self.report.get("tags", {}).get("DURATION"):  # Matroska's way
            try:
                hours, minutes, seconds = map(float, tagged.split(":"))
            except ValueError:
                return None
            return hours * 3600 + minutes * 60 + seconds
        if "duration" in self.report:
            return float(self.report.get("start_time", 0)) + float(self.report["duration"])
        return None


class Span(NamedTuple):
    """Seconds from the start of a file. No end means up to its end."""

    start: float
    end: float | None

    @property
    def limit(self) -> list[str]:
        return [] if self.end is None else ["-t", decimal(self.end - self.start)]


WHOLE = Span(0, None)


class Media:
    def __init__(self, path: str, report: Mapping[str, Any]) -> None:
        self.path = path
        self.report = report
        container = report.get("format", {})
        self.demuxer: str = container.get("format_name", "").split(",")[0]
        self.size = int(container.get("size", 0))
        self.origin = float(container.get("start_time", 0))
        """The timestamp that counts as time 0."""
        self.streams = [Stream(stream) for stream in report.get("streams", ())]
        self.audio = [stream for stream in self.streams if stream.kind == "audio"]
        self.video = next((stream for stream in self.streams if stream.kind == "video"), None)
        self.is_still = self.demuxer.endswith("_pipe")
        self.is_bare = self.demuxer in _BARE
        self.duration: float | None = None
        if "duration" in container and not self.is_still:
            # Matroska states where the file ends, which is its length only if it starts at 0.
            late = max(0.0, self.origin) if self.demuxer == "matroska" else 0.0
            stated = float(container["duration"])
            self.duration = stated - late if stated > late else stated

    @property
    def is_indexed(self) -> bool:
        """Whether a seek is sure to land on a keyframe at or before its target."""
        return self.demuxer in _INDEXED

    @property
    def times_its_frames(self) -> bool:
        """AVI and bare streams store no presentation times."""
        return self.demuxer in (*_INDEXED, "mpegts", "flv", "nut")

    def timed(self, *, video: bool = True) -> list[Stream]:
        return [self.video, *self.audio] if video and self.video else self.audio

    def blind_entry(self, seconds: float) -> float:
        """Where to seek to reach this time, without looking up a keyframe."""
        if self.video is None or self.demuxer in (*_INDEXED, "avi"):
            return seconds
        return max(0.0, seconds - _LONG_GROUP_SECONDS)

    def input(self, *options: str) -> list[str]:
        """The arguments that open this file, and nothing that it may point to."""
        if self.video and self.video.has_side_alpha:
            options = (*options, "-c:v", "libvpx-vp9" if self.video.codec == "vp9" else "libvpx")
        return [*options, *opening(self.path, self.demuxer)]

    def input_from(self, start: float, entry: float, *options: str) -> list[str]:
        """Decodes from `entry`, with `start` as time 0. What comes before is the caller's to drop.

        Without -copyts, 7.1 misplaces an MPEG-TS file's times after a seek. Shifting them with
        setpts instead would make it forget the frame rate.
        """
        shift = ["-copyts", "-itsoffset", decimal(-self.origin - start), "-noaccurate_seek"]
        return self.input(*shift, *seeking(entry), *options)

    def length_of(self, streams: list[Stream]) -> float | None:
        """When the last of these streams ends, if the file can be trusted to know."""
        if self.duration is None or self.demuxer in _GUESSED_LENGTH:
            return None
        ends = [stream.end for stream in streams if stream.kind in ("video", "audio")]
        known = [end - self.origin for end in ends if end is not None]
        if known and len(known) == len(ends):
            return min(max(known), self.duration)
        return self.duration if len(ends) == len(self.streams) else None

    def require_video(self) -> Stream:
        if self.video is None:
            raise MediaFailure(f"{quoted(self.path)} has no video.")
        return self.video

    def require_audio(self, track: int | None = None) -> list[Stream]:
        """Every audio track, or the one with this number, from 1 as OBS counts them."""
        if not self.audio:
            raise MediaFailure(f"{quoted(self.path)} has no audio.")
        if track is not None and track > len(self.audio):
            raise InvalidArgument(f"track: {quoted(self.path)} has only {len(self.audio)}.")
        return self.audio if track is None else [self.audio[track - 1]]

    def require_within(self, seconds: float) -> None:
        if self.is_bare and seconds > 0:
            raise MediaFailure(
                f"{quoted(self.path)} is a bare stream, without times. "
                "Convert it to .mp4 or .mkv first."
            )
        limit = 0.0 if self.is_still else self.duration
        if limit is not None and seconds > 0 and seconds >= limit:
            raise MediaFailure(
                f"{decimal(seconds)} s is past the end of {quoted(self.path)}, "
                f"which lasts {decimal(limit)} s."
            )


def seeking(seconds: float) -> list[str]:
    return ["-ss", decimal(seconds)] if seconds > 0 else []


def length_within(span: Span, length: float | None) -> float | None:
    """How much of `span` lies in a file of this length."""
    if length is None:
        return None
    return max(0.0, (length if span.end is None else min(length, span.end)) - span.start)
