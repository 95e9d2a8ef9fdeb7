import io
import random

import pytest
from PIL import Image

from tests.integration.servers import wiring_for
from tests.tools import Tools


async def shot(tools, **arguments):
    outcome = await tools.outcome("screenshot", **arguments)
    assert not outcome.error, outcome.message
    data, picture = outcome.reply.data, outcome.reply.picture
    image = Image.open(io.BytesIO(picture.data))
    assert (data["width"], data["height"], data["bytes"]) == (*image.size, len(picture.data))
    assert data["mimeType"] == picture.mime_type == Image.MIME[image.format]
    return image


@pytest.fixture
async def wide(tools, files):
    await tools.image_add(sceneName="Main", imageName="Wide", file=str(files / "wide.png"))


async def test_a_simple_scene_is_a_png_with_transparency(tools, wide):
    image = await shot(tools)

    assert (image.format, image.size) == ("PNG", (1280, 720))
    assert (image.getpixel((50, 50)), image.getpixel((600, 600))[3]) == ((255, 0, 0, 255), 0)


async def test_a_noisy_scene_is_a_jpeg_under_a_megabyte(tools, tmp_path):
    noise = Image.frombytes("RGB", (1280, 720), random.Random(1).randbytes(1280 * 720 * 3))
    noise.save(tmp_path / "noise.bmp")
    await tools.image_add(sceneName="Main", file=str(tmp_path / "noise.bmp"))

    result = await tools.screenshot()

    assert result["mimeType"] == "image/jpeg"
    assert result["bytes"] * 4 / 3 < 1_000_000


async def test_a_scene_full_of_sharp_text_is_still_a_png(tools):
    await tools.color_add(sceneName="Main", color="#102030", width=1280, height=720)
    await tools.text_add(
        sceneName="Main", text="Fixtures, results and tables for today\n" * 10, fontSize=56
    )

    assert (await shot(tools)).format == "PNG"


@pytest.mark.parametrize(
    ("source", "box", "size"),
    [
        ("Main", (400, 400), (400, 225)),
        ("Wide", (200, 200), (200, 50)),
        ("Wide", (4096, 8), (32, 8)),
        ("Wide", (8, 8), (8, 2)),
    ],
)
async def test_width_and_height_are_a_box_to_fit_in(tools, wide, source, box, size):
    assert (await shot(tools, sourceName=source, width=box[0], height=box[1])).size == size


async def test_a_filter_cropped_input_is_shown_without_padding(tools, wide):
    await tools.filter_add(
        sourceName="Wide", filterName="Cut", filterKind="crop_filter", settings={"left": 300}
    )

    image = await shot(tools, sourceName="Wide", width=200, height=300)

    assert image.size == (200, 200)
    assert image.getpixel((195, 195)) == (0, 0, 255, 255)


@pytest.mark.parametrize(
    ("asked", "made"), [("png", "PNG"), ("jpg", "JPEG"), ("jpeg", "JPEG"), ("webp", "WEBP")]
)
async def test_every_format_works_whatever_the_build(tools, wide, asked, made):
    assert (await shot(tools, format=asked, width=64)).format == made


async def test_annotations_outline_and_name_each_item(tools, wide):
    await tools.scene_item_transform_set(sceneName="Main", sceneItemId="Wide", x=200, y=200)

    image = (await shot(tools, annotate=True, width=640)).convert("RGB")

    assert image.getpixel((250, 150)) == image.getpixel((101, 95)) == (255, 212, 0)
    assert image.getpixel((200, 125)) == (0, 255, 0)


async def test_the_limits_have_clear_errors(tools, environment, files, wide):
    await tools.media_add(sceneName="Main", mediaName="Tone", source=str(files / "tone.wav"))
    assert "has no picture" in await tools.error("screenshot", sourceName="Tone")

    async with wiring_for(environment, OBS_MCP_MAX_IMAGE_BYTES="100") as ports:
        assert "OBS_MCP_MAX_IMAGE_BYTES" in await Tools(ports).error("screenshot")
