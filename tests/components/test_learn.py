"""The Learn tab's words and controls."""

import re
import subprocess
import sys

import gradio as gr
import pytest

from dontguess.components.learn.lesson import on_scale
from dontguess.components.learn.tab import LESSONS
from dontguess.texts import LANGUAGES, catalogue
from tests.support.serving import ROOT

NAMES = [lesson.name for lesson in LESSONS]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", NAMES)
def test_a_lesson_explains_itself_in_under_120_words(language, name):
    texts = catalogue(language)
    said = f"{texts[f'learn.{name}.moral']} {texts[f'learn.{name}.explanation']}"
    filled = re.sub(r"\{\w+\}", "Gemini 2.5 Pro", said)  # The longest thing that is filled in.
    assert 40 < len(filled.split()) < 120


def test_starting_the_app_loads_no_lesson():
    script = "import sys, app; print([m for m in sys.modules if 'lessons' in m or '.learn' in m])"
    started = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True)
    assert started.stdout.strip() == b"[]"


@pytest.mark.parametrize(
    ("sent", "taken"),
    [(0.333, 0.35), (7, 1), (-1, 0), (10**400, 1), (None, None), ("1", None), (float("nan"), None)],
)
def test_a_slider_takes_only_its_own_stops(sent, taken):
    assert on_scale(gr.Slider(0, 1, step=0.05), sent) == taken
