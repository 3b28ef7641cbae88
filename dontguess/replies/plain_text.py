"""What a reply holds once its reasoning and its wrapping are taken off."""

import json
import re
from collections.abc import Callable
from typing import TypeVar

Shape = TypeVar("Shape")

_THOUGHT = r"(?:seed:)?(?:think|thinking|thought|reasoning|analysis|scratchpad)"
# A server that drops special tokens leaves "analysis…assistantfinal…" of a reply in channels.
_THOUGHT_ENDS = re.compile(
    rf"[<\[◁]\|?(?:/|end_(?:of_)?){_THOUGHT}\|?[>\]▷]|<\|channel\|>final|assistantfinal"
    r"|\.\.\.done thinking\.",
    re.IGNORECASE,
)
_THOUGHT_BEGINS = re.compile(
    rf"[<\[◁]\|?(?:start_|begin_of_)?{_THOUGHT}\|?[>\]▷]|<\|channel\|>analysis"
    r"|\A(?-i:analysis(?=[A-Z]))",
    re.IGNORECASE,
)
_LABELS = re.compile(r"\\(?:boxed|fbox)|<(?:final_)?(answer|confidence)>", re.IGNORECASE)
_TAG = r"(?!<(?:[A-J]|IDK)>)</?[a-zA-Z_|][\w|]{0,20}>"
_BREAKS = re.compile(_TAG + r"|```\w{0,9}|\\n(?![a-z])|\\\\|\}")
_FORMATTING = re.compile(
    r"\\(?:text|math)[a-z]{0,4}|\\[()\[\]]|[*`$#{\\\u200b\ufeff]|\b__?(?!\{)|_?_\b(?!\{)"
)
_SNAKE_CASE = re.compile(r"_(?<=[a-z]{2}_)(?=[a-z]{2})", re.IGNORECASE)
_FULL_WIDTH = {code: code - ord("！") + ord("!") for code in range(ord("！"), ord("～") + 1)}
_PLAIN = str.maketrans("’‘“”–—−", "''\"\"---") | _FULL_WIDTH
_MOST_OPENINGS = 20


def without_reasoning(text: str) -> str:
    return _THOUGHT_BEGINS.split(_THOUGHT_ENDS.split(text)[-1], maxsplit=1)[0].strip()


def plain(text: str) -> str:
    """No Markdown, LaTeX, tags or blank lines. A box or an answer tag becomes "answer:"."""
    text = _LABELS.sub(lambda label: f" {label[1] or 'answer'}: ", text)
    text = _FORMATTING.sub("", _BREAKS.sub("\n", text)).translate(_PLAIN)
    lines = _SNAKE_CASE.sub(" ", text).splitlines()
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))


def read_json(reply: str, validate: Callable[[object], Shape]) -> Shape | None:
    """The first JSON object that passes `validate`, whatever prose or code fence surrounds it."""
    reply = without_reasoning(reply)
    for opening in list(re.finditer("{", reply))[:_MOST_OPENINGS]:
        try:
            return validate(json.JSONDecoder(strict=False).raw_decode(reply, opening.start())[0])
        except (ValueError, RecursionError):
            continue
    return None
