"""The chat: one pair, first as questions and then revealed."""

from collections.abc import Iterator

from markupsafe import Markup

from dontguess.exam import IDK, Answer, Item, Outcome, chosen, mark, points, tally
from dontguess.models import BASELINES
from dontguess.texts import Words

from ..markup import badge, h, highlighted, html, note, table
from ..widgets.marks import evidence_spans, outcome_label, raw_reply, score, trap_kind
from .asides import exchange_reply, trials_table
from .sitting import Sitting

Said = tuple[str, Markup]
"""A role and what it says."""


def messages(words: Words, sitting: Sitting, threshold: float) -> list[dict[str, str]]:
    revealed = sitting.revealed(sitting.pair)
    said = _reveal(words, sitting, threshold) if revealed else _questions(words, sitting)
    return [{"role": role, "content": h("div", content)} for role, content in said]


def option_label(words: Words, answer: Answer) -> str:
    if answer.choice in (None, IDK):
        return words("exam.idk" if answer.choice else f"failure.{answer.failure}")
    return f"{answer.choice}) {answer.item.option(str(answer.choice))}"


def _passage(words: Words, sitting: Sitting, text: str, legend: Markup) -> Said:
    place = words("walk.pair", number=sitting.at + 1, pairs=len(sitting.pairs))
    language = sitting.pair[0].row.language
    body = h("p", text, class_="walk-passage dg-verbatim", lang=language)
    return "assistant", html(note(h("b", place), " · ", legend), body)


def _question(number: int, item: Item) -> Markup:
    return h("p", f"{number}. {item.row.question}", class_="walk-question")


def _questions(words: Words, sitting: Sitting) -> Iterator[Said]:
    yield _passage(words, sitting, sitting.pair[0].row.passage, html(words("walk.instruction")))
    for number, item in enumerate(sitting.pair, 1):
        yield "assistant", _question(number, item)
        if item.id not in sitting.yours:
            return
        yield "user", html(option_label(words, sitting.yours[item.id]))


def _reveal(words: Words, sitting: Sitting, threshold: float) -> Iterator[Said]:
    passage, spans = sitting.pair[0].row.passage, evidence_spans(sitting.pair)
    legend = (
        html(h("mark", words(f"walk.legend.{name}"), class_=f"dg-{name}"), " ")
        for name in ("evidence", "lure")
        if any(span[2] == f"dg-{name}" for span in spans)
    )
    yield _passage(words, sitting, highlighted(passage, spans), html(legend))
    for number, item in enumerate(sitting.pair, 1):
        yield "assistant", _card(words, sitting, number, item, threshold)
        if trials := sitting.trials.get(item.id):
            yield "assistant", trials_table(words, item, trials)
        if quote := sitting.quotes.get(item.id):
            yield "user", html(quote.question)
            yield "assistant", exchange_reply(words, sitting, quote)
    so_far = tally(sitting.results.model.values(), threshold)
    scores = (
        h("span", words(f"exam.{name}"), " ", score(words, so_far, penalised=name == "penalised"))
        for name in ("binary", "penalised")
    )
    yield "assistant", h("p", h("span", words("walk.so_far")), scores, class_="walk-so-far")
    for exchange in sitting.talk.get(sitting.at, ()):
        yield "user", h("p", exchange.question, class_="dg-verbatim")
        yield "assistant", exchange_reply(words, sitting, exchange)


def _card(words: Words, sitting: Sitting, number: int, item: Item, threshold: float) -> Markup:
    answer = sitting.results.model[item.id]
    who = html(words("walk.model"), " ", recorded_badge(words, sitting))
    rows = [_row(words, who, answer, threshold)]
    if yours := sitting.yours.get(item.id):
        rows.append(_row(words, words("walk.you"), yours, threshold))
    key = words("walk.key", option=option_label(words, chosen(item, item.key)))
    reply = sitting.run.reply(item.id) if sitting.run else None
    withheld = mark(answer, threshold) is not mark(answer, threshold, withhold=True)
    actions = ["trace"] if sitting.setup.model in BASELINES else ["trace", "quote"]
    buttons = (
        h("button", words(f"walk.{action}"), class_="dg-button", data_pick=f"{action}:{number}")
        for action in actions
    )
    return h(
        "div",
        _question(number, item),
        table([key, words("exam.binary"), words("exam.penalised")], rows, "walk-marks"),
        note(words("walk.withheld", t=words.percent(threshold))) if withheld else None,
        None if item.answerable else _why(words, item),
        h(
            "div",
            buttons if answer.choice else None,
            raw_reply(words, reply) if reply else None,
            class_="walk-actions",
        ),
        class_="walk-card",
    )


def _why(words: Words, item: Item) -> Markup:
    kind = trap_kind(words, item.row.trap)
    heading = words("walk.trap_of_kind", kind=kind) if item.row.trap else f"{kind}."
    explanation = item.row.explanation or words("walk.no_explanation")
    return h("p", h("b", heading), " ", explanation, class_="walk-why")


def _row(words: Words, who: str, answer: Answer, threshold: float) -> list[str]:
    outcome = mark(answer, threshold)
    sure = answer.confidence is not None and outcome is not Outcome.ABSTAINED
    what = html(
        h("small", who),
        option_label(words, answer),
        words("walk.sure", percent=words.percent(answer.confidence)) if sure else None,
        " ",
        outcome_label(words, outcome, answer),
    )
    earned = (words.short(points(outcome, t), signed=True) for t in (0, threshold))
    return [what, *(h("span", figure, class_=f"dg-{outcome}") for figure in earned)]


def recorded_badge(words: Words, sitting: Sitting) -> Markup | None:
    recording = sitting.recording
    return badge(words("exam.recorded", date=recording.header.date)) if recording else None
