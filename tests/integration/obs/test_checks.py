import shutil

import pytest
from PIL import Image


def color(name, **more):
    return {"name": name, "type": "color", "color": "#102040", "width": 400, "height": 100} | more


def text(name, **more):
    return {"name": name, "type": "text", "text": name, "fontSize": 48, "x": 20, "y": 20} | more


def image(file, **more):
    return {"name": "Subject", "type": "image", "file": file} | more


CASES = {
    "good": ([color("Panel"), text("Subject"), image("wide.png", name="Logo", y=300)], []),
    "off_canvas": ([color("Subject", x=2000)], ["off_canvas"]),
    "partly_off_canvas": ([color("Subject", x=1000)], ["partly_off_canvas"]),
    "hidden items are not judged": ([color("Subject", x=2000, enabled=False)], []),
    "cropped away": ([color("Subject", cropLeft=400)], ["zero_size"]),
    "empty text": ([text("Subject", text="")], ["zero_size"]),
    "covered by two": ([color("Subject"), color("L", width=200), color("R", x=200)], ["covered"]),
    "covered by a picture": ([color("Subject"), image("wide.png", name="Top")], ["covered"]),
    "under a tint": ([color("Subject"), color("Tint", opacity=50)], []),
    "under a frame": ([color("Subject"), image("frame.png", name="Top")], []),
    "distorted": ([image("wide.png", width=200, height=200, fit="stretch")], ["distorted"]),
    "cover is not distortion": ([image("wide.png", width=150, height=150, fit="cover")], []),
    "upscaled": ([image("wide.png", width=1200, height=300)], ["upscaled"]),
    "text_spill": (
        [color("Panel"), text("Subject", text="Far too long for that panel")],
        ["text_spill"],
    ),
    "across two panels": ([color("L", width=100), color("R", x=100), text("Subject")], []),
    "text_overlap": ([text("Other"), text("Subject", x=60, y=30)], ["text_overlap"]),
    "low_contrast": ([color("Panel", color="#EEEEEE"), text("Subject")], ["low_contrast"]),
    "an outline helps": ([color("Panel", color="#EEEEEE"), text("Subject", outline=True)], []),
    "blank_media": ([{"name": "Subject", "type": "media", "source": "clip.mp4"}], ["blank_media"]),
    "sound is not blank": ([{"name": "Subject", "type": "media", "source": "tone.wav"}], []),
}


@pytest.mark.parametrize("case", CASES)
async def test_each_fault_is_found_and_nothing_else(tools, files, tmp_path, monkeypatch, case):
    items, kinds = CASES[case]
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "art"))
    frame = Image.new("RGBA", (400, 100), "white")
    frame.paste((0, 0, 0, 0), (20, 20, 380, 80))
    frame.save("frame.png")

    applied = await tools.scene_apply(scenes=[{"name": "Main", "items": items}])

    assert [(p["kind"], p["item"]) for p in applied["problems"]] == [
        (kind, "Subject") for kind in kinds
    ]
    assert (await tools.scene_check())["problems"] == applied["problems"]


async def test_faults_made_in_obs_itself_are_found(tools, obs):
    obs.add("Logo", "image_source", file="/nowhere/logo.png")
    obs.add("Clip", "ffmpeg_source", local_file="/tmp/no such clip.mp4")
    obs.add(
        "Title", "text_ft2_source_v2", text="Live 配信", font={"face": "DejaVu Sans", "size": 40}
    )

    obs.picture()
    problems = (await tools.scene_check(sceneName="Main"))["problems"]

    assert [(p["item"], p["kind"]) for p in problems] == [
        ("Logo", "missing_file"), ("Clip", "missing_file"), ("Title", "missing_glyphs"),
    ]  # fmt: skip
