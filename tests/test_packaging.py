"""The project installs, and runs away from its checkout."""

import re
from importlib.metadata import version

from tests.support.serving import ROOT

SHIPPED = [
    path.relative_to(ROOT)
    for folder in ("dontguess", "components", "data")
    for path in (ROOT / folder).rglob("*")
    if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
]


def test_the_wheel_holds_every_file(installed):
    placed = [path if path.parts[0] == "dontguess" else "dontguess" / path for path in SHIPPED]
    assert [path for path in placed if not (installed / path).exists()] == []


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
