"""Work on screenshots with Pillow."""

from collections.abc import Sequence
from io import BytesIO
from itertools import cycle

from PIL import Image, ImageChops

from scenewright.application.ports.screen import Label, Pixel, Shot
from scenewright.domain.geometry import Rect, Size, fit_within
from scenewright.domain.text_style import TextStyle

_LABEL_COLORS = ("#FFD400", "#00E5FF", "#FF6EC7", "#7CFF4F", "#FF9F43", "#C3A6FF")
_LABEL_SIZE = 16
_PNG_BYTES_PER_BUSY_PIXEL = 1.3
_MOST_SAMPLES_A_SIDE = 96
_DEFAULT_QUALITY = 85


def identify(data: bytes) -> Shot:
    with Image.open(BytesIO(data)) as image:
        return Shot(data, Image.MIME[image.format or ""], *image.size)


def png_estimate(jpeg: bytes) -> float:
    """Roughly the PNG's size: flat areas cost it nothing, and every other pixel a byte or two."""
    with Image.open(BytesIO(jpeg)) as image:
        image.draft("L", image.size)
        grey = image.convert("L")
    flat = ImageChops.difference(grey, ImageChops.offset(grey, 1, 0)).histogram()[0]
    return (grey.width * grey.height - flat) * _PNG_BYTES_PER_BUSY_PIXEL


def is_opaque(data: bytes) -> bool:
    return not any(_opened(data).getchannel("A").histogram()[:250])


def sample(data: bytes, canvas: Size, areas: Sequence[Rect]) -> list[list[Pixel]]:
    image = _opened(data)
    scale = image.width / canvas.width
    samples = []
    for area in areas:
        (left, top), _, (right, bottom), _ = area.corners
        part = image.crop((left * scale, top * scale, right * scale + 1, bottom * scale + 1))
        width, height = (min(side, _MOST_SAMPLES_A_SIDE) for side in part.size)
        raw = part.resize((width, height), Image.Resampling.NEAREST).tobytes()
        samples.append(list(zip(raw[0::4], raw[1::4], raw[2::4], raw[3::4], strict=True)))
    return samples


def convert(data: bytes, image_format: str, quality: int) -> bytes:
    return _encoded(_opened(data), image_format, quality)


def redraw(
    data: bytes,
    size: Size,
    box: Size,
    labels: Sequence[Label],
    image_format: str | None,
    quality: int,
    budget: int,
) -> bytes:
    """Fit a screenshot into `box` and label it. One larger than `size` in shape is padded."""
    image = _opened(data)
    size = Size(*image.size) if size.empty else size
    if abs(image.width / image.height - size.width / size.height) > 0.02 or not labels:
        image = image.crop((0, 0, min(size.width, image.width), min(size.height, image.height)))
    width, height = (max(1, round(side)) for side in fit_within(size, box))
    image = image.resize((width, height), Image.Resampling.BICUBIC)
    if labels:
        _annotate(image, labels, width / size.width)
    encoded = _encoded(image, image_format or "png", quality)
    return (
        _encoded(image, "jpeg", quality) if not image_format and len(encoded) > budget else encoded
    )


def _annotate(image: Image.Image, labels: Sequence[Label], scale: float) -> None:
    from PIL import ImageDraw

    from scenewright.adapters.lettering.choosing import Library
    from scenewright.adapters.lettering.drawing import draw
    from scenewright.adapters.lettering.fonts import installed_faces

    library = Library(installed_faces())
    tags: list[tuple[Image.Image, Rect]] = []
    for label, color in zip(labels, cycle(_LABEL_COLORS)):
        points = [
            (min(max(x * scale, 0), image.width - 1), min(max(y * scale, 0), image.height - 1))
            for x, y in label.outline
        ]
        ImageDraw.Draw(image).line([*points, points[0]], color, width=2)
        name = " ".join(label.text.split())[:48]
        style = TextStyle(
            name,
            font_size=_LABEL_SIZE,
            text_color="#000000",
            background_color=color,
            background_opacity=100,
        )
        tag = _opened(draw(style, library))
        left, top = map(min, zip(*points, strict=True))
        place = Rect(min(left, image.width - tag.width), max(0, top - tag.height), *tag.size)
        for _, taken in tags:
            if place.overlap(taken).area:
                place = Rect(place.x, taken.y + taken.height, *tag.size)
        tags.append((tag, place))
    for tag, place in tags:
        image.paste(tag, (round(place.x), round(place.y)))


def _opened(data: bytes) -> Image.Image:
    with Image.open(BytesIO(data)) as image:
        return image.convert("RGBA")


def _encoded(image: Image.Image, image_format: str, quality: int) -> bytes:
    output = BytesIO()
    if image_format in ("jpeg", "jpg"):
        image_format = "jpeg"
        image = Image.alpha_composite(Image.new("RGBA", image.size, "black"), image).convert("RGB")
    quality = _DEFAULT_QUALITY if quality < 0 else quality
    image.save(output, image_format, quality=quality, compress_level=2)
    return output.getvalue()
