"""What OBS may be told to open. Its image and media sources hand any string to FFmpeg."""

import re
from urllib.parse import unquote, urlsplit

from scenewright.domain.errors import MediaFailure, Refused, quoted, suggestion

STREAM_SCHEMES = (
    *("http", "https", "rtmp", "rtmps", "rtsp", "rtsps"),
    *("rtp", "srt", "rist", "udp", "tcp"),
)
STREAM_FORMATS = (
    *("mpegts", "flv", "live_flv", "hls", "rtsp", "rtp", "mp4", "mov", "matroska", "webm"),
    *("mjpeg", "mpjpeg", "h264", "hevc", "mp3", "aac", "ogg", "wav", "flac"),
)
IMAGE_EXTENSIONS = ("png", "jpg", "jpeg", "gif", "webp", "bmp", "tga", "psd", "jxr", "tif", "tiff")
AUDIO_EXTENSIONS = (
    *("mp3", "wav", "m4a", "aac", "flac", "ogg", "oga", "opus", "aif", "aiff", "wma", "ac3"),
    *("mka", "caf"),
)
MEDIA_EXTENSIONS = (
    *("mp4", "m4v", "mov", "mkv", "webm", "avi", "flv", "ts", "m2ts", "mts", "mpg", "mpeg"),
    *("wmv", "mxf", "ogv", "3gp", "vob", "asf", "nut", "y4m", "gif", "apng"),
    *("png", "jpg", "jpeg", "webp", "bmp", *AUDIO_EXTENSIONS),
)
HEAD_BYTES = 512
_ID3_HEADER_BYTES = 10

_URL = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+)://")
# FFmpeg picks a demuxer by content, and these go on to open other files or addresses.
_PLAYLIST = re.compile(rb"(\xef\xbb\xbf)?\s*(#EXT|ffconcat|<|v=0|\[playlist|# VobSub)", re.I)


def scheme_of(source: str) -> str | None:
    found = _URL.match(source)
    return found.group(1).lower() if found else None


def path_in_file_url(url: str) -> str:
    parts = urlsplit(url, allow_fragments=False)
    path = unquote(parts.path + (f"?{parts.query}" if parts.query else ""))
    if "\0" in path:
        raise Refused(f"{quoted(url)} does not name a file.")
    if re.fullmatch(r"[A-Za-z]:", parts.netloc):
        return parts.netloc + path
    if parts.netloc not in ("", "localhost"):
        return f"//{parts.netloc}{path}"
    return path[1:] if re.match(r"/[A-Za-z]:/", path) else path


def check_stream(url: str, input_format: str | None) -> None:
    scheme = scheme_of(url)
    if scheme not in STREAM_SCHEMES or not url.startswith(scheme) or not url.isprintable():
        raise Refused(f"A network source is a URL that begins with {', '.join(STREAM_SCHEMES)}.")
    if input_format is not None and input_format not in STREAM_FORMATS:
        hint = suggestion(input_format, STREAM_FORMATS, "Formats")
        raise Refused(f"inputFormat {quoted(input_format)} is not allowed. {hint}")


def check_extension(path: str, allowed: tuple[str, ...]) -> None:
    if control := re.search(r"[\x00-\x1f]", path):
        raise Refused(
            f"{quoted(path)} holds the control character {quoted(control.group())}. In TOML, put "
            "a Windows path in single quotes; in JSON, double each backslash."
        )
    if path.rpartition(".")[2].lower() not in allowed:
        raise Refused(f"{quoted(path)} does not end in one of: {', '.join(allowed)}.")


def content_offset(head: bytes) -> int:
    """FFmpeg looks for a file's format behind any ID3 tag, so we must too."""
    if not head.startswith(b"ID3") or len(head) < _ID3_HEADER_BYTES:
        return 0
    length = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(head[9:5:-1]))
    has_footer = bool(head[5] & 0x10)
    return length + _ID3_HEADER_BYTES * (1 + has_footer)


def check_content(path: str, head: bytes) -> None:
    if not head:
        raise MediaFailure(f"{quoted(path)} is empty.")
    if _PLAYLIST.match(head):
        raise Refused(f"{quoted(path)} is a playlist or a text document, not media.")
