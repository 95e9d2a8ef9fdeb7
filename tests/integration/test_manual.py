"""The manual's examples run, its generated pages are current, and its links lead somewhere."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import jsonschema
import pytest
from PIL import Image

from tests.integration.raw_obs import RawObs
from tests.integration.servers import COMMAND, environment_for, obs_program, running_obs, wiring_for
from tests.tools import Tools

PROJECT = Path(__file__).parents[2]
PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted((PROJECT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    with running_obs(obs_program("host", None), size=(1920, 1080)) as running:
        yield running


@pytest.fixture(scope="module")
def props(tmp_path_factory):
    folder = tmp_path_factory.mktemp("props")
    sources = (
        "-f lavfi -i testsrc2=s=320x180:r=30:d=10 -f lavfi -i sine=d=10 -g 30 -preset ultrafast"
    )
    subprocess.run(["ffmpeg", "-v", "error", *sources.split(), folder / "talk.mp4"], check=True)
    Image.new("RGB", (200, 200), "teal").save(folder / "logo.png")
    subprocess.run(
        [shutil.copytree(PROJECT / "examples", folder / "examples") / "make-backdrop"], check=True
    )
    return folder


@pytest.fixture
def environment(sandbox, tmp_path):
    obs = RawObs(sandbox.url, sandbox.password)
    obs.reset()
    obs.close()
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return environment_for(sandbox, tmp_path) | {"PATH": path}


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_a_pages_commands_run_in_order(page, props, environment, tmp_path):
    folder = shutil.copytree(props, tmp_path / "work")
    for text in blocks(page, "toml"):
        if named := re.match(r"# (\S+\.toml)\n", text):
            (folder / named[1]).write_text(text)

    for command in re.findall(r"(?m)^\$ (.*)", "".join(blocks(page, "console"))):
        done = subprocess.run(
            command, shell=True, cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"


@pytest.mark.parametrize("name", ["starting-soon", "lower-third", "scoreboard"])
async def test_an_example_fits_the_schema_has_no_problems_and_settles(props, environment, name):
    file = props / "examples" / f"{name}.toml"
    schema = json.loads((PROJECT / "docs" / "scene-file.schema.json").read_text())
    jsonschema.validate(tomllib.loads(file.read_text()), schema)

    async with wiring_for(environment) as ports:
        assert (await Tools(ports).scene_apply(file=str(file)))["problems"] == []
        assert (await Tools(ports).scene_apply(file=str(file)))["changes"] == []


async def test_the_operation_in_the_architecture_page_works(environment):
    from scenewright.application.obs import items

    [code] = blocks(PROJECT / "docs" / "architecture.md", "python")
    names = dict(vars(items))
    exec(code, names)

    async with wiring_for(environment) as ports:
        assert (await names["scene_item_count"].call({"sceneName": "Main"}, ports)).data == {
            "count": 0
        }


def test_the_sandbox_command_runs_a_script_and_leaves_nothing(tmp_path):
    script = ["sh", "-c", 'echo "$SCENEWRIGHT_STATE_DIR"; "$@" scene list', "-", *COMMAND]
    obs_program("host", None)

    output = subprocess.check_output(
        [*COMMAND, "sandbox", "--size", "64x64", "--", *script], text=True
    )

    assert "currentProgramSceneName: Scene" in output
    assert not Path(output.splitlines()[0]).parent.exists()


def test_generated_pages_are_current():
    for name, generate in runpy.run_path(PROJECT / "scripts" / "generate_docs.py")[
        "GENERATED"
    ].items():
        current = (PROJECT / "docs" / name).read_text(encoding="utf-8") == generate()
        assert current, f"docs/{name} is stale: run python scripts/generate_docs.py"


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
        ):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
                assert anchor in [heading.replace(" ", "-") for heading in headings], (
                    page.name,
                    anchor,
                )
