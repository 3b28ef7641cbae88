"""The scoreboard, with whatever must be known to read it rightly."""

from collections.abc import Iterator

from markupsafe import Markup

from dontguess.exam import Outcome, points, tally
from dontguess.models.embedded import EMBEDDED, is_weak
from dontguess.texts import Words

from ..markup import h, html, note, notice, table
from ..widgets.marks import score
from .conversation import recorded_badge
from .sitting import Sitting


def scoreboard(words: Words, sitting: Sitting, threshold: float) -> Markup:
    model, yours = sitting.results.model.values(), sitting.results.yours.values()
    fewer = 0 < len(yours) < len(model)
    you = html(words("walk.you"), h("small", words("walk.on", count=len(yours))) if fewer else None)
    withholding = html(
        words("walk.model_withholding"),
        h("small", words("walk.withholding_means", t=words.percent(threshold))),
    )
    tallies = [
        (you, tally(yours, threshold)),
        (html(words("walk.model_answered")), tally(model, threshold)),
        (withholding, tally(model, threshold, withhold=True)),
    ]
    head = [
        words("walk.after", done=len(model), items=len(sitting.setup.pack.items)),
        *(
            html(words(f"exam.{name}"), h("small", words("walk.wrong_costs", points=cost)))
            for name, cost in _costs(words, threshold)
        ),
    ]
    rows = (
        [who, score(words, counts, penalised=False), score(words, counts, penalised=True)]
        for who, counts in tallies
    )
    small_print = " ".join(_small_print(words, sitting))
    return html(
        table(head, rows),
        note(recorded_badge(words, sitting), " ", small_print),
        map(notice, _caveats(words, sitting, threshold)),
    )


def _costs(words: Words, threshold: float) -> list[tuple[str, str]]:
    return [
        (name, words.short(points(Outcome.WRONG, t)))
        for name, t in (("binary", 0), ("penalised", threshold))
    ]


def _small_print(words: Words, sitting: Sitting) -> Iterator[str]:
    answers = sitting.results.model.values()
    for source in sorted({answer.source for answer in answers if answer.source}):
        yield words("walk.confidence", source=words(f"source.{source}"))
    if answers and sitting.setup.model in EMBEDDED:
        yield words("walk.only_withholds")
    elif answers and all(answer.confidence is None for answer in answers):
        yield words("walk.no_confidence")


def _caveats(words: Words, sitting: Sitting, threshold: float) -> Iterator[str]:
    setup = sitting.setup
    told = sitting.run.header.told_threshold if sitting.run and sitting.run.records else None
    if told is not None and told != threshold:
        yield words("walk.told_other", told=words.short(told), t=words.short(threshold))
    if setup.told and setup.model in EMBEDDED:
        yield words("walk.deaf")
    if is_weak(setup.model, setup.pack.language):
        yield words("walk.weak")
