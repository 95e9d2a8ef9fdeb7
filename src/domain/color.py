"""Colours as users write them (`#RRGGBB`, opacity 0-100) and as OBS stores them (0xAABBGGRR)."""

import re

from scenewright.domain.errors import InvalidArgument, quoted

_HEX = re.compile(r"#?[0-9a-fA-F]{6}")


def normal_hex(text: str, argument: str = "color") -> str:
    if not _HEX.fullmatch(text):
        raise InvalidArgument(
            f"{argument} must be six hex digits like #1A2B3C, got {quoted(text)}."
        )
    return "#" + text[-6:].upper()


def channels(color: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(color[-6:])
    return red, green, blue


def alpha(opacity: int) -> int:
    return (opacity * 255 + 50) // 100


def pack(color: str, opacity: int = 0) -> int:
    return int.from_bytes(bytes([*channels(color), alpha(opacity)]), "little")


def unpack(packed: object) -> tuple[str, int]:
    """The colour and its opacity. Like OBS, it reads anything but a number as 0."""
    number = int(packed) if isinstance(packed, int | float) else 0
    parts = (number & 0xFFFFFFFF).to_bytes(4, "little")
    return "#" + parts[:3].hex().upper(), round(parts[3] * 100 / 255)


def luminance(rgb: tuple[float, ...]) -> float:
    """Relative luminance as WCAG defines it, from channels of 0-255."""
    shares = (channel / 255 for channel in rgb[:3])
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one: float, other: float) -> float:
    """The WCAG ratio of two luminances: 1 is none, 21 is black on white."""
    return (max(one, other) + 0.05) / (min(one, other) + 0.05)
