"""The project installs, and runs away from its checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import version

import pytest
from playwright.sync_api import expect

from tests.support.serving import ROOT, Server

SHIPPED = [
    path.relative_to(ROOT)
    for folder in ("components", "data")
    for path in (ROOT / folder).rglob("*")
    if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder into which pip has built and installed a wheel."""
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("installed")
    for name in ("pyproject.toml", "requirements.txt", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    for name in ("components", "data"):
        shutil.copytree(ROOT / name, source / name)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", target, source], check=True)
    return target


def test_the_package_list_names_every_folder():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    folders = {".".join(["dontguess", *path.parent.parts]) for path in SHIPPED}
    assert set(project["tool"]["setuptools"]["packages"]) == folders


def test_the_wheel_holds_every_file(installed):
    assert [path for path in SHIPPED if not (installed / "dontguess" / path).exists()] == []


def test_the_installed_command_runs_and_serves(installed, tmp_path, visitor):
    command, env = [str(installed / "bin" / "dontguess")], {"PYTHONPATH": str(installed)}
    printed = subprocess.check_output(
        [*command, "run", "baseline/does-not-say", "--json"], cwd=tmp_path, env=os.environ | env
    )
    assert json.loads(printed)["penalised"] == -1
    with Server(env, command, cwd=tmp_path) as server:
        page = visitor(server.url)
        page.get_by_role("button", name="Just watch").click()
        expect(page.locator("#walk-chat")).to_contain_text("hallucination")


def test_a_space_gets_the_major_version_of_gradio_that_is_tested():
    front_matter = (ROOT / "README.md").read_text(encoding="utf-8").split("---")[1]
    major = re.search(r"^sdk_version: (\d+)\.", front_matter, re.MULTILINE)[1]
    assert major == version("gradio").partition(".")[0]


def test_every_link_between_the_docs_leads_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert len(links) > 20
    assert [link for link in links if not link.exists()] == []
