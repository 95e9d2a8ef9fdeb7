"""The only files that the CLI itself writes: pictures and scene files."""

import os
from collections.abc import Collection
from itertools import count

from scenewright.domain.errors import Conflict, InvalidArgument, MediaFailure, quoted
from scenewright.entrypoints.calling import Outcome

PICTURE_FORMATS = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}


def check_target(path: str, extensions: Collection[str], *, overwrite: bool) -> str:
    """Returns the extension."""
    extension = os.path.splitext(path)[1].lower()
    if extension not in extensions:
        raise InvalidArgument(f"--output must end in {' or '.join(extensions)}.")
    if not overwrite and os.path.lexists(path):
        raise Conflict(f"{quoted(path)} exists. Pass --overwrite to replace it.")
    return extension


def save(path: str, data: bytes) -> str:
    """A failure leaves an existing file whole. Returns the absolute path."""
    target = os.path.abspath(path)
    staged = f"{target}.{os.getpid()}.part"
    try:
        with open(staged, "xb") as file:
            file.write(data)
        os.replace(staged, target)
    except OSError as error:
        if os.path.exists(staged):
            os.remove(staged)
        raise MediaFailure(f"Cannot write {quoted(target)}: {error.strerror}.") from None
    return target


def with_picture_saved(outcome: Outcome, path: str | None, stem: str) -> Outcome:
    picture = outcome.reply.picture
    if picture is None:
        return outcome
    if path is None:
        extension = picture.mime_type.removeprefix("image/").replace("jpeg", "jpg")
        names = (f"{stem}-{number}.{extension}" for number in count(1))
        path = next(name for name in names if not os.path.lexists(name))
    data = {**outcome.reply.data, "file": save(path, picture.data)}
    return outcome._replace(reply=outcome.reply._replace(data=data))
