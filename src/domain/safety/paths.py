"""Which spellings name a plain file, and whether a path lies inside allowed folders."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from scenewright.domain.errors import Refused, quoted

# ffmpeg reads `subfile,,start,0,:x` as a protocol too.
_SCHEME = re.compile(r"\s*[A-Za-z][A-Za-z0-9+.\-]*(:|,,)")
_DRIVE_ROOT = re.compile(r"[A-Za-z]:[\\/]")
_DEVICE = re.compile(r"[\\/]{2}[.?][\\/](?![A-Za-z]:[\\/]|UNC[\\/])", re.IGNORECASE)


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
