"""The Learn tab's words and controls."""

import re

import gradio as gr
import pytest

from dontguess.components.learn.tab import LESSONS, on_scale
from dontguess.texts import LANGUAGES, catalogue

NAMES = [lesson.name for lesson in LESSONS]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", NAMES)
def test_a_lesson_explains_itself_in_under_120_words(language, name):
    texts = catalogue(language)
    said = f"{texts[f'learn.{name}.moral']} {texts[f'learn.{name}.explanation']}"
    filled = re.sub(r"\{\w+\}", "Gemini 2.5 Pro", said)  # The longest thing that is filled in.
    assert 40 < len(filled.split()) < 120


@pytest.mark.parametrize(
    ("sent", "taken"),
    [(0.333, 0.35), (7, 1), (-1, 0), (10**400, 1), (None, None), ("1", None), (float("nan"), None)],
)
def test_a_slider_takes_only_its_own_stops(sent, taken):
    assert on_scale(gr.Slider(0, 1, step=0.05), sent) == taken
