"""The formats that can be written, by extension, and what each one holds."""

from pathlib import PurePath
from typing import NamedTuple

from scenewright.domain.editing.media import Media
from scenewright.domain.errors import Refused, quoted, suggestion


class Container(NamedTuple):
    muxer: str
    video: str | None = None
    """The default encoder, if it holds video at all. Likewise `audio` and `subtitles`."""
    audio: str | None = None
    codecs: str = ""
    """What can be copied into it, by ffprobe's names."""
    many_tracks: bool = False
    subtitles: str | None = None
    holds_cover: bool = False
    variable_rate: bool = False

    @property
    def is_picture(self) -> bool:
        return self.muxer == "image2"

    @property
    def keeps_rotation(self) -> bool:
        """In a copy, with every version of ffmpeg."""
        return self.muxer in ("mp4", "mov", "ipod", "3gp")

    def accepts(self, codec: str) -> bool:
        return codec in self.codecs.split()


_PCM = "pcm_s16le pcm_s24le pcm_s32le pcm_f32le"
_BIG_PCM = "pcm_s16be pcm_s24be pcm_s32be"
_MP4_CODECS = "h264 hevc av1 vp9 mpeg4 mpeg2video aac mp3 ac3 eac3 alac opus mov_text"
_MOV_CODECS = f"h264 hevc mpeg4 prores dnxhd mjpeg qtrle png aac mp3 ac3 alac {_PCM} {_BIG_PCM}"
_MKA_CODECS = f"aac mp3 mp2 ac3 eac3 dts truehd alac flac opus vorbis {_PCM} {_BIG_PCM}"
_MKV_CODECS = (
    f"h264 hevc av1 vp8 vp9 mpeg4 mpeg2video prores ffv1 mjpeg theora utvideo {_MKA_CODECS} "
    "subrip ass webvtt dvd_subtitle hdmv_pgs_subtitle"
)
_MP4 = Container("mp4", "libx264", "aac", _MP4_CODECS, True, "mov_text", True, True)
_TS = Container(
    "mpegts", "libx264", "aac", "h264 hevc mpeg2video aac mp3 mp2 ac3", True, variable_rate=True
)
_MPEG = Container("mpeg", "mpeg2video", "mp2", "mpeg1video mpeg2video mp2 mp3 ac3", True)
_M4A = Container("ipod", None, "aac", "aac alac ac3", True, holds_cover=True)
_OGG = Container("ogg", None, "libvorbis", "vorbis opus flac")
_AIFF = Container("aiff", None, "pcm_s16be", _BIG_PCM)

CONTAINERS = {
    ".mp4": _MP4,
    ".mkv": Container("matroska", "libx264", "aac", _MKV_CODECS, True, "ass", False, True),
    ".mov": _MP4._replace(muxer="mov", codecs=f"{_MOV_CODECS} mov_text", holds_cover=False),
    ".webm": Container(
        "webm", "libvpx-vp9", "libopus", "vp8 vp9 av1 opus vorbis", True, "webvtt", False, True
    ),
    ".gif": Container("gif", "gif", None, "gif"),
    ".mp3": Container("mp3", None, "libmp3lame", "mp3", holds_cover=True),
    ".wav": Container("wav", None, "pcm_s16le", f"{_PCM} pcm_u8"),
    ".m4a": _M4A,
    ".flac": Container("flac", None, "flac", "flac", holds_cover=True),
    ".opus": Container("opus", None, "libopus", "opus"),
    ".png": Container("image2", "png"),
    ".jpg": Container("image2", "mjpeg"),
    ".jpeg": Container("image2", "mjpeg"),
    ".webp": Container("webp", "libwebp"),
    ".bmp": Container("image2", "bmp"),
    ".tif": Container("image2", "tiff"),
    ".tiff": Container("image2", "tiff"),
    ".apng": Container("apng", "apng", None, "apng"),
    ".m4v": _MP4._replace(muxer="ipod", codecs="h264 mpeg4 aac ac3 alac mov_text"),
    ".3gp": Container("3gp", "libx264", "aac", "h264 h263 mpeg4 aac"),
    ".ts": _TS,
    ".mts": _TS,
    ".m2ts": _TS,
    ".flv": Container("flv", "libx264", "aac", "h264 flv1 aac mp3", variable_rate=True),
    ".avi": Container("avi", "mpeg4", "libmp3lame", f"mpeg4 mjpeg ffv1 mp3 ac3 {_PCM}", True),
    ".mpg": _MPEG,
    ".mpeg": _MPEG,
    ".wmv": Container("asf", "msmpeg4", "wmav2", "wmv1 wmv2 wmv3 msmpeg4v3 wmav2", True),
    ".ogv": _OGG._replace(video="libtheora", codecs="theora vorbis opus flac"),
    ".mxf": Container("mxf", "mpeg2video", "pcm_s16le", "mpeg2video dnxhd pcm_s16le", True),
    ".y4m": Container("yuv4mpegpipe", "wrapped_avframe"),
    ".h264": Container("h264", "libx264", None, "h264"),
    ".hevc": Container("hevc", "libx265", None, "hevc"),
    ".m4b": _M4A,
    ".mka": Container("matroska", None, "libvorbis", _MKA_CODECS, True),
    ".aac": Container("adts", None, "aac", "aac"),
    ".ac3": Container("ac3", None, "ac3", "ac3"),
    ".ogg": _OGG,
    ".oga": _OGG,
    ".aif": _AIFF,
    ".aiff": _AIFF,
    ".caf": Container("caf", None, "pcm_s16be", f"alac {_PCM} {_BIG_PCM}"),
    ".wma": Container("asf", None, "wmav2", "wmav2"),
    ".srt": Container("srt", codecs="subrip", subtitles="srt"),
    ".vtt": Container("webvtt", codecs="webvtt", subtitles="webvtt"),
    ".ass": Container("ass", codecs="ass", subtitles="ass"),
}


def extension_of(path: str) -> str:
    return PurePath(path).suffix.lower()


def container_of(path: str) -> Container:
    extension = extension_of(path)
    if extension not in CONTAINERS:
        raise Refused(
            f"{quoted(path)} does not end in the extension of a media format. "
            f"{suggestion(extension, CONTAINERS, 'Extensions')}"
        )
    return CONTAINERS[extension]


def clip_extension(media: Media) -> str:
    """For a cut of this file that OBS will play."""
    if media.video is None:
        return ".wav"
    if media.video.has_alpha:
        return ".webm"
    return ".mkv" if media.demuxer == "matroska" and not media.video.rotation else ".mp4"


def writing(path: str, container: Container, *, one_frame: bool = False) -> list[str]:
    """The last arguments of a command that writes one file."""
    if container.is_picture:  # Without -update, a `%d` anywhere in the path is expanded.
        return ["-frames:v", "1", "-update", "1", f"file:{path}"]
    return [*(["-frames:v", "1"] if one_frame else []), f"file:{path}"]


def muxer_options(container: Container) -> list[str]:
    if container.muxer in ("mp4", "mov", "ipod"):
        return ["-movflags", "+faststart"]  # A browser can play the file while it loads.
    if container.muxer == "wav":
        return ["-rf64", "auto"]  # A plain header cannot count past 4 GB.
    return []
