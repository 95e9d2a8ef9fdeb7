import pytest

from tests.integration.servers import wiring_for
from tests.tools import Tools

TITLE = {"sceneName": "Main", "textName": "Title", "fontSize": 64}
JAPANESE = {
    "text": "配信まもなく開始 Live",
    "bold": True,
    "textColor": "#FFFFFF",
    "backgroundColor": "#18212F",
    "backgroundOpacity": 75,
    "outlineColor": "#000080",
    "outlineSize": 3,
    "width": 900,
    "height": 160,
}


def count(picture, color, slack=12):
    counts = picture.getcolors(1 << 24)
    return sum(
        n
        for n, pixel in counts
        if all(abs(a - b) <= slack for a, b in zip(pixel, color, strict=False))
    )


async def test_plain_text_stays_editable_in_obs(tools, obs):
    added = await tools.text_add(
        **TITLE, text="Hello", textColor="#ff0000", bold=True, outline=True
    )

    assert (added["renderer"], added["inputKind"]) == ("freetype", "text_ft2_source_v2")
    assert (added["font"]["name"], added["outline"]["color"]) == ("Arial", "#000000")
    assert obs.settings("Title")["text"] == "Hello"
    assert count(obs.picture(), (255, 0, 0, 255)) > 1000

    changed = await tools.text_set(textName="Title", text="Hello again, world", italic=False)
    width = changed["placements"][0]["box"]["width"]
    assert width == pytest.approx(obs.drawn()[2], abs=8)
    assert width > 2 * added["box"]["width"]
    assert (changed["font"]["size"], changed["font"]["bold"], changed["textColor"]) == (
        64,
        True,
        "#FF0000",
    )


async def test_japanese_with_background_and_outline_is_drawn_inside_its_box(tools, obs):
    added = await tools.text_add(**TITLE, **JAPANESE, x=100, y=100)

    picture, (left, top, right, bottom) = obs.picture(), obs.drawn()
    assert added["renderer"] == "image"
    assert (left, top) == (100, 100)
    assert right == 1000 or bottom == 260
    assert (right <= 1000, bottom <= 260) == (True, True)
    assert picture.getpixel((103, 103))[3] == pytest.approx(191, abs=2)
    assert count(picture, (255, 255, 255, 255)) > 10_000
    assert count(picture, (0, 0, 128, 255)) > 5_000
    # Missing glyphs would all be the same box.
    cell = 64 * added["box"]["width"] / added["transform"]["sourceWidth"]
    cells = [picture.crop((128 + n * cell, 110, 128 + (n + 1) * cell, 220)) for n in range(8)]
    assert len({count(each, (255, 255, 255, 255)) // 20 for each in cells}) >= 6


async def test_drawn_text_is_text_to_another_process_and_keeps_its_id(tools, obs, environment):
    added = await tools.text_add(**TITLE, **JAPANESE)

    async with wiring_for(environment) as ports:
        other = Tools(ports)
        info = await other.text_info(textId=added["textId"])
        assert (info["text"], info["backgroundOpacity"]) == (JAPANESE["text"], 75)
        assert info["outline"] == {"enabled": True, "size": 3, "color": "#000080", "opacity": 100}
        assert len(str(info)) < 3000
        assert "Use the text tools" in await other.error("image_set", imageName="Title", x=1)

        changed = await other.text_set(textName="Title", text="終了", textColor="#FF0000")
        assert (changed["textId"], changed["font"]["bold"]) == (added["textId"], True)
        assert count(obs.picture(), (255, 0, 0, 255)) > 2000
        await other.text_remove(textName="Title")
    assert obs.items() == []


@pytest.mark.parametrize(
    "style",
    [
        {"underline": True},
        {"strikeout": True},
        {"backgroundColor": "#112233", "backgroundOpacity": 50},
        {"outline": True, "outlineSize": 6},
        {"outline": True, "outlineColor": "#FF0000"},
        {"align": "right"},
        {"text": "日本語"},
        {"fontSize": 300},
        {"fontSize": 256, "text": "éàüñçößÅÉÜØÆ"},
    ],
    ids=str,
)
async def test_a_style_that_freetype_lacks_is_drawn_or_refused_but_never_dropped(tools, obs, style):
    plain = TITLE | {"text": "Long line\nHi"}
    await tools.text_add(**plain | {"textName": "Plain"}, renderer="image")
    await tools.text_add(**plain | {"textName": "Native"})

    assert (await tools.text_add(**plain | style))["renderer"] == "image"
    assert obs.picture("Title").tobytes() != obs.picture("Plain").tobytes()
    assert 'renderer "image"' in await tools.error("text_set", textName="Native", **style)
    assert "cannot draw" in await tools.error(
        "text_add", **plain | style | {"textName": "X"}, renderer="freetype"
    )


async def test_alignment_places_text_in_its_box(tools, obs):
    await tools.text_add(
        **TITLE, text="Hi", backgroundColor="#FF0000", align="center", width=1000, height=100
    )
    left, _, right, _ = obs.drawn()
    assert (left + right) / 2 == pytest.approx(500, abs=1)

    await tools.text_set(textName="Title", align="right")
    assert obs.drawn()[2] == 1000


@pytest.mark.parametrize("renderer", ["freetype", "image"])
async def test_an_uninstalled_font_is_reported_with_its_stand_in(tools, renderer):
    added = await tools.text_add(**TITLE, text="Hi", fontName="No Such Face", renderer=renderer)

    assert added["font"]["name"] == "No Such Face"
    assert added["fontUsed"] in added["notes"][0]
    assert [problem["kind"] for problem in (await tools.scene_check())["problems"]] == [
        "missing_font"
    ]


async def test_new_characters_keep_appearing_after_many_updates(tools, obs):
    await tools.text_add(
        **TITLE | {"fontSize": 200}, text="一", fontName="Noto Sans CJK JP", renderer="freetype"
    )

    for update in range(14):
        await tools.text_set(
            textName="Title", text="".join(chr(0x6C34 + update * 8 + n) for n in range(8))
        )

    assert obs.picture("Title").getchannel("A").getbbox()[2] > 1500


async def test_for_another_host_unverifiable_fonts_travel_as_a_picture(tools, obs, monkeypatch):
    monkeypatch.setattr(type(tools.ports.studio), "is_local", False)

    assert (await tools.text_add(**TITLE, text="配信"))["renderer"] == "image"
    assert obs.settings("Title")["file"].startswith("data:image/png;base64,")
    assert obs.drawn()


async def test_the_box_is_that_of_the_text_as_obs_has_laid_it_out(tools, obs):
    for size in range(20, 40):
        added = await tools.text_add(sceneName="Main", text="Wide " * 5, fontSize=size)
        obs.batch([("Sleep", {"sleepFrames": 1})] * 2, execution=1)

        assert added["box"]["width"] == obs.items()[-1]["sceneItemTransform"]["sourceWidth"] > 0
