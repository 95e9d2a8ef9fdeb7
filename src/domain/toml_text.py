"""Read the bytes of a TOML file that a person wrote."""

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
        escape = any(word in str(error).lower() for word in ("escape", "hex"))
        hint = f" {WINDOWS_PATH_HINT}" if escape else ""
        raise InvalidArgument(f"not valid TOML: {error}.{hint}") from None
