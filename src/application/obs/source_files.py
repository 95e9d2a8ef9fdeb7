"""The path that OBS is given for a file that a caller named."""

from pathlib import PureWindowsPath

from scenewright.application.obs.any_input import Workshop
from scenewright.application.obs.trials import file_of
from scenewright.domain.errors import InvalidArgument, NotFound, quoted
from scenewright.domain.safety.paths import is_absolute_anywhere, require_plain_path
from scenewright.domain.safety.redaction import refuse_redacted
from scenewright.domain.safety.sources import (
    HEAD_BYTES,
    check_content,
    check_extension,
    content_offset,
)
from scenewright.domain.scenes.model import Source

_LONGEST_STEM = 48


def spelled_as_before(path: str, source: Source) -> str:
    """OBS's own window writes Windows paths with "/". Respelling one would reopen the file."""
    before = file_of(source) or ""
    on_windows = is_absolute_anywhere(path) and not path.startswith("/")
    return before if on_windows and PureWindowsPath(before) == PureWindowsPath(path) else path


def path_for_obs(path: str, extensions: tuple[str, ...], workshop: Workshop) -> str:
    """Checked as far as can be from here. Whether OBS can open it is proved when it is added."""
    refuse_redacted(path)
    require_plain_path(path)
    check_extension(path, extensions)
    files = workshop.ports.files
    if not workshop.ports.studio.is_local:
        if not is_absolute_anywhere(path):
            raise InvalidArgument(
                f"OBS is on another machine, so {quoted(path)} must be an absolute path there."
            )
        files.locate(path)  # The read roots bind a remote OBS too.
        return _unseen(path, workshop)
    if not is_absolute_anywhere(path):
        path = path.replace("\\", "/")  # Scene files travel between systems.
    located = files.locate(path, workshop.folder)
    try:
        offset = content_offset(files.read(located, HEAD_BYTES))
        check_content(located, files.read(located, offset + HEAD_BYTES)[offset:])
    except NotFound:
        # Through a tunnel, a container or WSL, loopback leads to a machine with other files.
        if not is_absolute_anywhere(path):
            raise
        return _unseen(path, workshop)
    return located


def _unseen(path: str, workshop: Workshop) -> str:
    if workshop.unseen is not None:
        workshop.unseen.add(path)
    return path


def file_stem(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2][:_LONGEST_STEM]
