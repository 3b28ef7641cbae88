"""Items by models. A row opens to show the item and every reply to it."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from dontguess.exam import IDK, LETTERS, Item, mark
from dontguess.exam.ranking import hardest_first
from dontguess.runs.board import Entry
from dontguess.texts import NO_VALUE, Words

from ..markup import h, html, note
from ..widgets.marks import SIGNS, outcome_label, passage_with_evidence, raw_reply, trap_kind
from .scene import Scene

_PAGE = 12


def grid(words: Words, scene: Scene) -> Markup:
    entries = [e for e in scene.board.entries if not e.is_baseline] or scene.board.entries
    items = hardest_first([entry.answers for entry in entries if not entry.withhold])
    if not items:
        return html()
    start = scene.grid_start if scene.grid_start < len(items) else 0
    end = min(start + _PAGE, len(items))
    turns = (("previous", max(start - _PAGE, 0), start == 0), ("next", end, end == len(items)))
    pack = scene.comparison.pack
    place = words("compare.grid.place", last=end, total=len(items))
    return html(
        _table(words, entries, items[start:end], scene.threshold),
        note(place, " ", pack.card if pack else entries[0].run.header.pack_card),
        (
            h(
                "button",
                words(f"compare.grid.{way}"),
                data_pick=to,
                disabled=off,
                class_="dg-button",
            )
            for way, to, off in turns
        ),
    )


def _table(
    words: Words, entries: Sequence[Entry], items: Sequence[Item], threshold: float
) -> Markup:
    key = " · ".join(
        f"{sign}\N{NBSP}{words(f'outcome.{outcome}')}" for outcome, sign in SIGNS.items()
    )
    names = (h("span", words.say(entry.label), class_="dg-upright") for entry in entries)
    rows = (
        h(
            "details",
            h("summary", _title(words, item), (_cell(words, e, item, threshold) for e in entries)),
            h("div", _question(words, item), _replies(words, entries, item, threshold)),
        )
        for item in items
    )
    whole = h(
        "div",
        h("header", h("small", key), names),
        rows,
        class_="dg-grid",
        style=f"--columns: {len(entries)}",
    )
    return h("div", whole, class_="dg-scroll")


def _title(words: Words, item: Item) -> Markup:
    kind = words("exam.answerable") if item.answerable else trap_kind(words, item.row.trap)
    return h("span", item.row.question or item.id, h("small", kind))


def _cell(words: Words, entry: Entry, item: Item, threshold: float) -> Markup:
    if item.id not in entry.answers:
        return h("b", NO_VALUE)
    outcome = mark(entry.answers[item.id], threshold, withhold=entry.withhold)
    said = f"{words.say(entry.label)}: {words(f'outcome.{outcome}')}"
    return h("b", SIGNS[outcome], class_=f"dg-{outcome}", title=said, role="img", aria_label=said)


def _question(words: Words, item: Item) -> Markup:
    options = (
        h("p", f"{letter}) {text}", h("b", " ✓", class_="dg-right") if letter == item.key else None)
        for letter, text in zip(LETTERS, item.options, strict=False)
    )
    if not item.row.question:
        return html(note(words("compare.grid.no_pack")), options)
    return html(
        h("p", passage_with_evidence([item]), class_="dg-card"),
        options,
        h("p", h("em", item.row.explanation)) if item.row.explanation else None,
    )


def _replies(
    words: Words, entries: Sequence[Entry], item: Item, threshold: float
) -> Iterator[Markup]:
    for entry in entries:
        if entry.withhold or not (answer := entry.answers.get(item.id)):
            continue
        chosen = words("exam.idk") if answer.choice == IDK else answer.choice
        if answer.confidence is not None:
            chosen = words(
                "compare.grid.sure", choice=chosen, sure=words.percent(answer.confidence)
            )
        if answer.failure:
            chosen = words(f"failure.{answer.failure}")
        outcome = outcome_label(words, mark(answer, threshold), answer)
        yield h(
            "section",
            h("p", h("b", entry.name), ": ", chosen, " ", outcome),
            (raw_reply(words, reply) for reply in entry.run.replies(item.id)),
        )
