"""The scoreboard, with whatever must be known to read it rightly."""

from markupsafe import Markup

from dontguess.exam import Outcome, points, tally
from dontguess.texts import Words
from dontguess.walkthrough import Playthrough

from ..markup import h, html, note, notice, table
from ..widgets.basic import price
from ..widgets.marks import score
from .conversation import recorded_badge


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
