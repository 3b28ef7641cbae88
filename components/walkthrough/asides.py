"""Experiments and follow-ups, as the chat shows them. None of them changes a score."""

from collections.abc import Sequence

from markupsafe import Markup

from dontguess.exam import IDK, Item
from dontguess.probes.follow_ups import Exchange
from dontguess.probes.origins import Trial, findings
from dontguess.texts import NO_VALUE, Words

from ..markup import folded, h, html, note, table
from .sitting import Sitting


def trials_table(words: Words, item: Item, trials: Sequence[Trial]) -> Markup:
    head = (html(letter, h("small", item.option(letter))) for letter in "ABC")
    rows = (
        [_condition(words, trial), *(_cell(words, trial, letter) for letter in "ABC")]
        for trial in trials
    )
    replies = (
        note(_condition(words, trial), ": ", trial.reply.text or trial.reply.detail)
        for trial in trials
    )
    measured = any(trial.reply.probabilities for trial in trials)
    return h(
        "div",
        h("p", " ".join(map(words.say, findings(item, trials))), class_="walk-finding"),
        table(["", *head], rows),
        note(words("origins.key_measured" if measured else "origins.key")),
        None if measured else folded(words("exam.raw_reply"), replies),
        class_="walk-trials",
    )


def _condition(words: Words, trial: Trial) -> Markup:
    name = words(f"origins.condition.{trial.condition}", order=" ".join(trial.order))
    if trial.choice not in (None, IDK):
        return html(name)
    return html(name, h("small", words("exam.idk" if trial.choice else "outcome.ungraded")))


def _cell(words: Words, trial: Trial, letter: str) -> str:
    if letter not in trial.order:
        return NO_VALUE
    share = words.percent(trial.support(letter)) if trial.reply.probabilities else ""
    return h("b", f"● {share}") if trial.choice == letter else share


def exchange_reply(words: Words, sitting: Sitting, exchange: Exchange) -> Markup:
    """The model's words, and each of its quotations checked against the passage."""
    passage = sitting.pair[0].row.passage
    checks = (
        h(
            "p",
            h("span", words("walk.found"), class_="dg-right")
            if quotation.span
            else h("span", words("walk.invented"), class_="dg-wrong"),
            " ",
            h("mark", passage[slice(*quotation.span)], class_="dg-evidence")
            if quotation.span
            else quotation.text,
            class_="walk-quotation",
        )
        for quotation in exchange.quotations
    )
    return h(
        "div",
        h("p", exchange.reply or "…", class_="dg-verbatim"),
        checks,
        note(words("walk.brief" if exchange.brief else "walk.unscored")),
        class_="walk-reply",
    )
