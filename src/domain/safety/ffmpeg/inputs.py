"""How a file is opened: as a local media file, never as a playlist, a device or raw bytes."""

import re

DEMUXERS = (
    *("mov", "matroska", "avi", "flv", "mpegts", "mpeg", "asf", "ogg", "mxf", "dv", "nut", "rm"),
    *("h264", "hevc", "m4v", "mpegvideo", "ivf", "obu", "yuv4mpegpipe", "gif", "apng"),
    *("wav", "w64", "aiff", "caf", "flac", "mp3", "aac", "ac3", "eac3", "dts", "truehd"),
    *("amr", "au", "ape", "wv", "tta", "srt", "webvtt", "ass"),
    *("png_pipe", "jpeg_pipe", "webp_pipe", "bmp_pipe", "tiff_pipe", "ppm_pipe", "pgm_pipe"),
)
SIGNATURE_BYTES = 4096

_PICTURES = {
    "apng": rb"\x89PNG(?:(?!IDAT).)*acTL",
    "png_pipe": rb"\x89PNG",
    "jpeg_pipe": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp_pipe": rb"RIFF....WEBP",
    "bmp_pipe": rb"BM....\0\0\0\0",
    "tiff_pipe": rb"II\*\0|MM\0\*",
}


def picture_demuxer(start: bytes) -> str | None:
    """Left alone, ffmpeg goes by a picture's name: it trusts the extension and expands `%d`."""
    return next(
        (name for name, sign in _PICTURES.items() if re.match(sign, start, re.DOTALL)), None
    )


def opening(path: str, demuxer: str | None = None) -> list[str]:
    """Both whitelists bind only the next input, so every input carries them."""
    formats = ["-format_whitelist", demuxer or ",".join(DEMUXERS)]
    forced = ["-f", demuxer] if demuxer else []
    return ["-protocol_whitelist", "file", *formats, *forced, "-i", f"file:{path}"]


def listing(entries: list[tuple[str, float | None]]) -> str:
    """The concat demuxer's list of these files, each with its length if known."""
    lines = ["ffconcat version 1.0"]
    for path, seconds in entries:
        lines.append("file 'file:" + path.replace("'", "'\\''") + "'")
        if seconds is not None:
            lines.append(f"duration {seconds:.6f}")
    return "\n".join(lines) + "\n"


def opening_list(path: str, demuxers: set[str]) -> list[str]:
    """Opens a `listing` of our own, whose entries are of these formats."""
    formats = ",".join(["concat", *sorted(demuxers)])
    whitelists = ["-protocol_whitelist", "file", "-format_whitelist", formats]
    return [*whitelists, "-f", "concat", "-safe", "0", "-i", f"file:{path}"]
