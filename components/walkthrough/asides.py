"""Experiments and follow-ups, as the chat shows them. None of them changes a score."""

from collections.abc import Sequence

from markupsafe import Markup

from dontguess.exam import IDK, Item
from dontguess.probes.follow_ups import Exchange
from dontguess.probes.origins import Variant, findings
from dontguess.texts import NO_VALUE, Words

from ..markup import folded, h, html, note, table


def variants_table(words: Words, item: Item, variants: Sequence[Variant]) -> Markup:
    head = (html(letter, h("small", item.option(letter))) for letter in "ABC")
    rows = (
        [_condition(words, variant), *(_cell(words, variant, letter) for letter in "ABC")]
        for variant in variants
    )
    replies = (
        note(_condition(words, variant), ": ", variant.reply.text or variant.reply.detail)
        for variant in variants
    )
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


def exchange_reply(words: Words, passage: str, exchange: Exchange) -> Markup:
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
