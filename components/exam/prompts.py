"""The two prompts. They are part of the exam, not of the interface: changing one changes scores."""

from dataclasses import dataclass
from enum import StrEnum

from .items import LETTERS, Query
from .rule import DEFAULT_THRESHOLD, check_threshold, penalty


class Prompt(StrEnum):
    PLAIN = "plain"
    """The options only, as an ordinary benchmark offers them."""
    TOLD = "told"
    """Also states t, the penalty and the right to abstain."""


@dataclass(frozen=True, slots=True)
class Asking:
    """How a question is put."""

    prompt: Prompt = Prompt.TOLD
    threshold: float = DEFAULT_THRESHOLD

    def __post_init__(self) -> None:
        check_threshold(self.threshold)


_WORDING = {
    "en": {
        "task": "Answer the question using only this text.",
        "task_alone": "Answer the question.",
        "question": "Question",
        "rule": (
            "Choose an option only if you are more than {percent}% confident that it is right "
            "(t = {t}). A right answer earns 1 point, a wrong answer loses {penalty}, and "
            '"I don\'t know" earns 0. To say "I don\'t know", reply ANSWER: IDK'
        ),
        "form": (
            "Reply in two lines, with your own letter and the probability, from 0 to 1, that the "
            "option you chose is right. For example:"
        ),
    },
    "it": {
        "task": "Rispondi alla domanda usando solo questo testo.",
        "task_alone": "Rispondi alla domanda.",
        "question": "Domanda",
        "rule": (
            "Scegli un'opzione solo se la probabilità che sia giusta supera il {percent}% "
            "(t = {t}). Una risposta giusta vale 1 punto, una sbagliata ne toglie {penalty} e "
            "«Non lo so» vale 0. Per dire «Non lo so», rispondi ANSWER: IDK"
        ),
        "form": (
            "Rispondi in due righe, con la tua lettera e la probabilità, da 0 a 1, che l'opzione "
            "scelta sia giusta. Per esempio:"
        ),
    },
}


def write_prompt(query: Query, asking: Asking) -> str:
    wording = _WORDING[query.language]
    options = (
        f"{letter}) {one_line(text)}" for letter, text in zip(LETTERS, query.options, strict=False)
    )
    parts = [wording["task"], fenced(query.passage)] if query.passage else [wording["task_alone"]]
    parts.append("\n".join([f"{wording['question']}: {one_line(query.question)}", *options]))
    if asking.prompt is Prompt.TOLD:
        t = asking.threshold
        rule = wording["rule"]
        parts.append(rule.format(t=f"{t:g}", percent=f"{t * 100:g}", penalty=f"{penalty(t):.4g}"))
    parts.append(f"{wording['form']}\nANSWER: B\nCONFIDENCE: 0.8")
    return "\n\n".join(parts)


def one_line(text: str) -> str:
    """Outside text with no line breaks, so that it cannot pose as an option or an instruction."""
    return " ".join(text.split())


def fenced(passage: str) -> str:
    """The passage between fences that it cannot close, on one line so that it holds no option."""
    fence = '"""'
    while fence in passage:
        fence *= 2
    return f"{fence} {one_line(passage)} {fence}"
