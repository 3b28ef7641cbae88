"""A reply without its reasoning blocks, and without Markdown, LaTeX, JSON's braces or tags."""

import re

_THOUGHT = r"(?:think|thinking|thought|reasoning|analysis|scratchpad)"
_THOUGHT_ENDS = re.compile(rf"[<\[]/{_THOUGHT}[>\]]|<\|channel\|>final", re.IGNORECASE)
_THOUGHT_BEGINS = re.compile(rf"[<\[]{_THOUGHT}[>\]]|<\|channel\|>analysis", re.IGNORECASE)
_LABELS = re.compile(r"\\(?:boxed|fbox)|<(?:final_)?(answer|confidence)>", re.IGNORECASE)
_BREAKS = re.compile(
    r"(?!<(?:[A-J]|IDK)>)</?[a-zA-Z_|][\w|]{0,20}>|```\w{0,9}|\\n(?![a-z])|\\\\|\}"
)
_FORMATTING = re.compile(
    r"\\(?:text|math)[a-z]{0,4}|\\[()\[\]]|[*`$#{\\\u200b\ufeff]|\b__?(?!\{)|_?_\b(?!\{)"
)
_SNAKE_CASE = re.compile(r"(?<=[a-z]{2})_(?=[a-z]{2})", re.IGNORECASE)
_PLAIN = str.maketrans("’‘“”–—−：（）", "''\"\"---:()")
_WORD = re.compile(r"(?<![\w)])-(?=\d)|\w+(?:[.,:/]\d+|'t)*|[%+<>]")


def without_reasoning(text: str) -> str:
    return _THOUGHT_BEGINS.split(_THOUGHT_ENDS.split(text)[-1], maxsplit=1)[0]


def plain(text: str) -> str:
    """A box or an answer tag becomes the label "answer:". No line is blank."""
    text = _LABELS.sub(lambda label: f" {label[1] or 'answer'}: ", text)
    text = _FORMATTING.sub("", _BREAKS.sub("\n", text)).translate(_PLAIN)
    lines = _SNAKE_CASE.sub(" ", text).splitlines()
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))


def spaced_words(text: str) -> str:
    """Words and whole numbers between spaces, so that "2" is not found in "2.5" or "-2"."""
    return f" {' '.join(_WORD.findall(text.casefold())).replace('- ', '-')} "
