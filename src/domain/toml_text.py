"""Read the bytes of a TOML file that a person wrote."""

import re
from typing import Any

from scenewright.domain.errors import InvalidArgument

WINDOWS_PATH_HINT = "Put a Windows path in single quotes, as in 'C:\\media\\logo.png'."


def parse_toml(data: bytes, most_bytes: int) -> dict[str, Any]:
    import tomllib

    if len(data) > most_bytes:
        raise InvalidArgument(f"the file is larger than the limit of {most_bytes} bytes.")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InvalidArgument("the file is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise InvalidArgument("the file is nested too deeply.") from None
    except ValueError as error:
        raise InvalidArgument(f"not valid TOML: {error}.{_hint(str(error), data)}") from None


def _hint(message: str, data: bytes) -> str:
    if "escape" in message.lower() or "hex" in message:
        return f" {WINDOWS_PATH_HINT}"
    number = re.search(r"line (\d+)", message)
    line = data.split(b"\n")[int(number[1]) - 1].decode() if number else ""
    if re.search("[\u00a0\u2018\u2019\u201c\u201d]", line):
        return " That line has a curly quote or a no-break space; retype it."
    return ""
