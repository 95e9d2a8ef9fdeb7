"""Draws a contact sheet. Pillow brings its own font, which ffmpeg's drawtext does not."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

_GAP = 4
_LARGEST_PREVIEW = (1800, 1800)
_BACKGROUND = (24, 24, 24)


def draw_sheet(
    tiles: Sequence[tuple[str, str]], columns: int, preview: str, path: str | None
) -> None:
    """Each label goes in a strip under its picture, where it hides nothing."""
    with Image.open(tiles[0][0]) as first:
        width, height = first.size
    text_height = max(12, width // 20)
    font = ImageFont.load_default(text_height)
    step_x, step_y = width + _GAP, height + text_height + 3 * _GAP
    rows = math.ceil(len(tiles) / columns)
    sheet = Image.new("RGB", (columns * step_x + _GAP, rows * step_y + _GAP), _BACKGROUND)
    pen = ImageDraw.Draw(sheet)
    for place, (file, label) in enumerate(tiles):
        x, y = _GAP + place % columns * step_x, _GAP + place // columns * step_y
        with Image.open(file) as tile:
            sheet.paste(tile, (x, y))
        pen.text((x + width / 2, y + height + _GAP), label, "white", font, anchor="mt")
    if path is not None:
        sheet.save(path, quality=90, compress_level=3)
    sheet.thumbnail(_LARGEST_PREVIEW)
    sheet.save(preview, quality=80)
