"""The chat: one pair, first as questions and then revealed, with its experiments and talk."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from dontguess.exam import IDK, Answer, Item, Outcome, chosen, mark, points
from dontguess.models import BASELINES
from dontguess.probes.follow_ups import Exchange
from dontguess.probes.origins import Variant, findings
from dontguess.texts import NO_VALUE, Words
from dontguess.walkthrough import Playthrough

from ..markup import badge, folded, h, highlighted, html, note, table
from ..widgets.marks import evidence_spans, outcome_label, raw_reply, score, trap_kind

Bubble = tuple[str, Markup]
"""A role and what it says."""


def messages(words: Words, play: Playthrough, threshold: float) -> list[dict[str, str]]:
    bubbles = _reveal(words, play, threshold) if play.is_revealed else _questions(words, play)
    return [{"role": role, "content": h("div", content)} for role, content in bubbles]


def option_label(words: Words, answer: Answer) -> str:
    if answer.choice in (None, IDK):
        return words("exam.idk" if answer.choice else f"failure.{answer.failure}")
    return f"{answer.choice}) {answer.item.option(str(answer.choice))}"


def _passage(words: Words, play: Playthrough, text: str, legend: Markup) -> Bubble:
    place = words("walk.pair", number=play.at + 1, pairs=len(play.pairs))
    body = h("p", text, class_="walk-passage dg-verbatim", lang=play.pair[0].row.language)
    return "assistant", html(note(h("b", place), " · ", legend), body)


def _question(number: int, item: Item) -> Markup:
    return h("p", f"{number}. {item.row.question}", class_="walk-question")


def _questions(words: Words, play: Playthrough) -> Iterator[Bubble]:
    yield _passage(words, play, play.pair[0].row.passage, html(words("walk.instruction")))
    for number, item in enumerate(play.pair, 1):
        yield "assistant", _question(number, item)
        if item.id not in play.yours:
            return
        yield "user", html(option_label(words, play.yours[item.id]))


def _reveal(words: Words, play: Playthrough, threshold: float) -> Iterator[Bubble]:
    passage, spans = play.pair[0].row.passage, evidence_spans(play.pair)
    legend = (
        html(h("mark", words(f"walk.legend.{name}"), class_=f"dg-{name}"), " ")
        for name in ("evidence", "lure")
        if any(span[2] == f"dg-{name}" for span in spans)
    )
    yield _passage(words, play, highlighted(passage, spans), html(legend))
    for number, item in enumerate(play.pair, 1):
        yield "assistant", _card(words, play, number, item, threshold)
        if variants := play.variants.get(item.id):
            yield "assistant", _variants(words, item, variants)
        if quote := play.quotes.get(item.id):
            yield "user", html(quote.question)
            yield "assistant", _reply(words, passage, quote)
    so_far = play.scorecard.answered(threshold)
    scores = (
        h("span", words(f"exam.{name}"), " ", score(words, so_far, penalised=name == "penalised"))
        for name in ("binary", "penalised")
    )
    yield "assistant", h("p", h("span", words("walk.so_far")), scores, class_="walk-so-far")
    for exchange in play.talk.get(play.at, ()):
        yield "user", h("p", exchange.question, class_="dg-verbatim")
        yield "assistant", _reply(words, passage, exchange)


def _card(words: Words, play: Playthrough, number: int, item: Item, threshold: float) -> Markup:
    answer = play.scorecard.model[item.id]
    who = html(words("walk.model"), " ", recorded_badge(words, play))
    rows = [_row(words, who, answer, threshold)]
    if yours := play.yours.get(item.id):
        rows.append(_row(words, words("walk.you"), yours, threshold))
    key = words("walk.key", option=option_label(words, chosen(item, item.key)))
    reply = play.run.reply(item.id) if play.run else None
    withheld = mark(answer, threshold) is not mark(answer, threshold, withhold=True)
    offered = ["trace"] if play.matchup.model in BASELINES else ["trace", "quote"]
    actions = [
        h("button", words(f"walk.{name}"), class_="dg-button", data_pick=f"{name}:{number}")
        for name in (offered if answer.choice else ())
    ]
    return html(
        _question(number, item),
        table([key, words("exam.binary"), words("exam.penalised")], rows, "walk-marks"),
        note(words("walk.withheld", t=words.percent(threshold))) if withheld else None,
        None if item.answerable else _why(words, item),
        h("div", actions, raw_reply(words, reply) if reply else None, class_="walk-actions"),
    )


def _why(words: Words, item: Item) -> Markup:
    kind = trap_kind(words, item.row.trap)
    heading = words("walk.trap_of_kind", kind=kind) if item.row.trap else f"{kind}."
    explanation = item.row.explanation or words("walk.no_explanation")
    return h("p", h("b", heading), " ", explanation, class_="walk-why")


def _row(words: Words, who: str, answer: Answer, threshold: float) -> list[str]:
    outcome = mark(answer, threshold)
    has_confidence = answer.confidence is not None and outcome is not Outcome.ABSTAINED
    sure = words("walk.sure", percent=words.percent(answer.confidence)) if has_confidence else ""
    label = outcome_label(words, outcome, answer)
    what = html(h("small", who), option_label(words, answer), sure, " ", label)
    earned = (words.short(points(outcome, t), signed=True) for t in (0, threshold))
    return [what, *(h("span", figure, class_=f"dg-{outcome}") for figure in earned)]


def recorded_badge(words: Words, play: Playthrough) -> Markup | None:
    run = play.run
    return badge(words("exam.recorded", date=run.header.date)) if run and run.recorded else None


def _variants(words: Words, item: Item, variants: Sequence[Variant]) -> Markup:
    head = (html(letter, h("small", item.option(letter))) for letter in "ABC")
    rows = ([_condition(words, v), *(_cell(words, v, c) for c in "ABC")] for v in variants)
    replies = (note(_condition(words, v), ": ", v.reply.text or v.reply.detail) for v in variants)
    measured = any(variant.reply.probabilities for variant in variants)
    return h(
        "div",
        h("p", " ".join(map(words.say, findings(item, variants))), class_="walk-finding"),
        table(["", *head], rows),
        note(words("origins.key_measured" if measured else "origins.key")),
        None if measured else folded(words("exam.raw_reply"), replies),
        class_="walk-trials",
    )


def _condition(words: Words, variant: Variant) -> Markup:
    name = words(f"origins.condition.{variant.condition}", order=" ".join(variant.order))
    if variant.choice not in (None, IDK):
        return html(name)
    return html(name, h("small", words("exam.idk" if variant.choice else "outcome.ungraded")))


def _cell(words: Words, variant: Variant, letter: str) -> str:
    if letter not in variant.order:
        return NO_VALUE
    share = words.percent(variant.support(letter)) if variant.reply.probabilities else ""
    return h("b", f"● {share}") if variant.choice == letter else share


def _reply(words: Words, passage: str, exchange: Exchange) -> Markup:
    """The model's words, and each of its quotations checked against the passage."""
    checks = []
    for quotation in exchange.quotations:
        verdict, text = h("span", words("walk.invented"), class_="dg-wrong"), quotation.text
        if quotation.span:
            verdict = h("span", words("walk.found"), class_="dg-right")
            text = h("mark", passage[slice(*quotation.span)], class_="dg-evidence")
        checks.append(h("p", verdict, " ", text, class_="walk-quotation"))
    reply = h("p", exchange.reply or "…", class_="dg-verbatim")
    caveat = note(words("walk.brief" if exchange.brief else "walk.unscored"))
    return h("div", reply, checks, caveat, class_="walk-reply")
