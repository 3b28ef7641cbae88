"""Models' names made short enough for a row or a legend, and still told apart."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

_SHORT = 24
_LONGEST = 40


class ModelName(NamedTuple):
    shown: str
    own_words: str = ""
    """What the shortening left out that tells it from another model."""


def brief_names(models: Iterable[str]) -> dict[str, ModelName]:
    """A long name loses its provider and organisation, and then its middle."""
    alike = defaultdict(list)
    for model in dict.fromkeys(models):
        alike[_clipped(model.rpartition("/")[2] or model)].append(model)
    names: dict[str, ModelName] = {}
    for ending, group in alike.items():
        if max(map(len, group)) <= _SHORT:
            names |= {model: ModelName(model) for model in group}
            continue
        shared = set.intersection(*(set(_words(model)) for model in group))
        for model in group:
            own = "-".join(word for word in _words(model) if word not in shared)
            names[model] = ModelName(ending, _clipped(own))
    return names


def _words(name: str) -> list[str]:
    return re.findall(r"[^-/:\s]+", name)


def _clipped(text: str) -> str:
    half = _LONGEST // 2
    return text if len(text) <= _LONGEST else f"{text[: half - 1]}…{text[-half:]}"
