"""The scoreboard, and the report at the end of a run."""

from collections import defaultdict

from markupsafe import Markup

from dontguess.exam import Answer, Item, Outcome, Tally, halves, mistakes, points, tally, wilson
from dontguess.packs.export import table_bytes
from dontguess.runs import Run, result_rows, run_text
from dontguess.texts import Words
from dontguess.walkthrough import Playthrough

from ..markup import folded, h, html, note, notice, table
from ..visit import Visit
from ..widgets.basic import download_link, price
from ..widgets.marks import interval, outcome_label, score, trap_kind
from .conversation import option_label, recorded_badge

MOST_ROWS = 200


def report(visit: Visit, play: Playthrough, threshold: float, *, is_new: bool) -> Markup:
    if not (play.is_finished and play.run):
        return html()
    words, answers = visit.words, list(play.scorecard.model.values())
    return h(
        "section",
        h("h2", words("walk.report.title", model=play.matchup.model)),
        (h("p", words.say(s), class_="walk-verdict") for s in play.scorecard.verdict(threshold)),
        _halves(words, answers, threshold),
        _kinds(words, play, threshold),
        _every_item(words, play, threshold),
        h("p", _downloads(visit, play.run, threshold)),
        note(recorded_badge(words, play), " ", play.matchup.pack.card),
        class_="dg-card",
        data_new=is_new,
    )


def _halves(words: Words, answers: list[Answer], threshold: float) -> Markup:
    def row(name: str, counts: Tally) -> list[str]:
        right = words("walk.report.right_of", right=counts.right, graded=counts.graded)
        return [
            html(words(name), h("small", right)),
            html(score(words, counts, penalised=False), interval(words, counts.binary_interval)),
            html(score(words, counts, penalised=True), interval(words, counts.penalised_interval)),
        ]

    answerable, traps = halves(answers)
    parts = {"exam.answerable": answerable, "exam.traps": traps, "walk.report.all": answers}
    rows = [row(name, tally(part, threshold)) for name, part in parts.items() if part]
    rows.append(row("walk.report.all_withholding", tally(answers, threshold, withhold=True)))
    named = mistakes(answers, threshold).most_common()
    wrong = ", ".join(f"{words(f'outcome.{name}')} {count}" for name, count in named)
    head = [words("walk.report.intervals"), words("exam.binary"), words("exam.penalised")]
    return html(table(head, rows), note(words("walk.report.wrong", kinds=wrong)) if wrong else None)


def _kinds(words: Words, play: Playthrough, threshold: float) -> Markup | None:
    caught = defaultdict(list)
    for place, pair in enumerate(play.pairs):
        for item in pair:
            if not item.answerable and play.scorecard.model[item.id].outcome is Outcome.WRONG:
                caught[item.row.trap].append(_opener(place, item))

    def entry(kind: str, counts: Tally) -> Markup:
        share = words("walk.report.caught", wrong=counts.wrong, graded=counts.graded)
        bounds = interval(words, wilson(counts.wrong, counts.graded), percent=True)
        links = h("ul", (h("li", link) for link in caught[kind][:MOST_ROWS]))
        return h("div", h("p", h("b", trap_kind(words, kind)), f": {share} ", bounds), links)

    kinds = [entry(*kind) for kind in play.scorecard.traps_by_kind(threshold)[:MOST_ROWS]]
    listing = h("div", kinds, class_="walk-kinds")
    return html(h("h3", words("walk.report.kinds")), listing) if kinds else None


def _every_item(words: Words, play: Playthrough, threshold: float) -> Markup:
    def row(place: int, item: Item) -> list[str]:
        answer = play.scorecard.model[item.id]
        earned = h("small", words.short(points(answer.outcome, threshold), signed=True))
        return [
            html(_opener(place, item), h("small", option_label(words, answer))),
            words.percent(answer.confidence),
            html(outcome_label(words, answer.outcome, answer), earned),
        ]

    placed = [(place, item) for place, pair in enumerate(play.pairs) for item in pair]
    rows = (row(place, item) for place, item in placed[:MOST_ROWS])
    head = (words(f"walk.report.column.{name}") for name in ("question", "sure", "outcome"))
    cut = note(words("walk.report.first_rows", rows=MOST_ROWS)) if len(placed) > MOST_ROWS else None
    return folded(words("walk.report.every_item"), table(head, rows, "walk-items"), cut)


def _opener(place: int, item: Item) -> Markup:
    opens = {"data_pick": f"open:{place}", "data_show": "#walk-chat"}
    return h("button", item.row.question, class_="walk-link", **opens)


def _downloads(visit: Visit, run: Run, threshold: float) -> list[Markup]:
    files = {
        "run.jsonl": lambda: run_text(run).encode(),
        "results.csv": lambda: table_bytes(result_rows(run, threshold), "csv"),
        "results.xlsx": lambda: table_bytes(result_rows(run, threshold), "xlsx"),
    }
    return [download_link(visit, f"↓ {name}", name, make) for name, make in files.items()]


def scoreboard(words: Words, play: Playthrough, threshold: float) -> Markup:
    card = play.scorecard
    fewer = 0 < len(card.yours) < len(card.model)
    on = h("small", words("walk.on", count=len(card.yours))) if fewer else None
    means = h("small", words("walk.withholding_means", t=words.percent(threshold)))
    tallies = [
        (html(words("walk.you"), on), tally(card.yours.values(), threshold)),
        (html(words("walk.model_answered")), card.answered(threshold)),
        (html(words("walk.model_withholding"), means), card.withholding(threshold)),
    ]
    head = [words("walk.after", done=len(card.model), items=len(play.matchup.pack.items))]
    for name, t in (("binary", 0), ("penalised", threshold)):
        cost = words("walk.wrong_costs", points=words.short(points(Outcome.WRONG, t)))
        head.append(html(words(f"exam.{name}"), h("small", cost)))
    rows = (
        [who, score(words, counts, penalised=False), score(words, counts, penalised=True)]
        for who, counts in tallies
    )
    return html(
        h("p", price(words, threshold), class_="walk-price"),
        table(head, rows),
        note(recorded_badge(words, play), " ", " ".join(map(words.say, play.small_print()))),
        (notice(words.say(caveat)) for caveat in play.caveats(threshold)),
    )
