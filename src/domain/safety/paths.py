"""Which spellings name a plain file, and whether a path lies inside allowed folders."""

import re
from collections.abc import Iterable
from pathlib import PurePath, PureWindowsPath

from scenewright.domain.errors import Refused, quoted

# ffmpeg reads `subfile,,start,0,:x` as a protocol too.
_SCHEME = re.compile(r"\s*[A-Za-z][A-Za-z0-9+.\-]*(:|,,)")
_DRIVE_ROOT = re.compile(r"[A-Za-z]:[\\/]")
_DEVICE = re.compile(r"[\\/]{2}[.?][\\/](?![A-Za-z]:[\\/]|UNC[\\/])", re.IGNORECASE)
_WINDOWS_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|COM\d|LPT\d) *(\.|$)", re.IGNORECASE)
_SEQUENCE = re.compile(r"((?:[^%]|%%)*)%\d{0,2}d((?:[^%]|%%)*)")


def require_plain_path(path: str) -> None:
    """Refuse URLs, ffmpeg protocols, drive-relative paths and Windows device paths."""
    if _DEVICE.match(path):
        raise Refused(f"{quoted(path)} names a device, not a file.")
    if _SCHEME.match(path) and not _DRIVE_ROOT.match(path):
        raise Refused(
            f"{quoted(path)} is a URL, a protocol or a drive-relative path, not a file path. "
            'If a file really has that name, put "./" before it.'
        )


def is_absolute_anywhere(path: str) -> bool:
    """Whether `path` is absolute on some system: a remote OBS may run on any of them."""
    return path.startswith(("/", "\\\\")) or bool(_DRIVE_ROOT.match(path))


def require_inside(real_path: PurePath, roots: Iterable[PurePath], setting: str) -> None:
    """`real_path` and `roots` have their links and `..` resolved. No roots means anywhere."""
    allowed = list(roots)
    if allowed and not any(real_path.is_relative_to(root) for root in allowed):
        raise Refused(
            f"{quoted(str(real_path))} is outside the folders that {setting} allows: "
            f"{', '.join(map(str, allowed))}."
        )


def require_ordinary_name(path: PurePath) -> None:
    """On Windows, `NUL.mp4` is a device and `notes.txt:a.mp4` a hidden part of `notes.txt`."""
    if isinstance(path, PureWindowsPath) and (":" in path.name or _WINDOWS_DEVICE.match(path.name)):
        raise Refused(f"{quoted(path.name)} is not a name that Windows allows a file to have.")


def sequence_names(name: str) -> re.Pattern[str] | None:
    """What the files of a numbered sequence such as `shot%03d.png` are called, if it is one."""
    if not (parts := _SEQUENCE.fullmatch(name)):
        return None
    before, after = (re.escape(part.replace("%%", "%")) for part in parts.groups())
    return re.compile(f"{before}-?[0-9]+{after}", re.IGNORECASE)
