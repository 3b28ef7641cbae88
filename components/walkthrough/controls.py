"""The buttons, the line of status, and the lists for finding a pair."""

from urllib.parse import urlencode

from markupsafe import Markup

from dontguess.exam import LETTERS, chosen
from dontguess.packs import BUNDLED
from dontguess.probes.origins import TraceJob
from dontguess.texts import Words
from dontguess.walkthrough import Playthrough, Walk

from ..markup import h, html, note, notice
from ..widgets.marks import trap_kind
from .conversation import option_label

MOST_LISTED = 500


def buttons(words: Words, play: Playthrough, *, working: bool) -> Markup:
    item = None if working else play.question
    answers = [chosen(item, letter) for letter in LETTERS[: len(item.options)]] if item else []
    options = (h("button", option_label(words, a), data_pick=f"answer:{a.choice}") for a in answers)
    if working:
        offered = {"stop": True}
    elif play.is_revealed:
        offered = {"next": len(play.pairs) > 1, "rest": not play.is_finished}
        offered["again"] = bool(play.failed())
    else:
        offered = {"idk": item is not None, "watch": True}
    actions = (
        h("button", words(f"walk.{n}"), data_pick=n, data_show=n == "next" and "#walk-chat")
        for n in filter(offered.get, offered)
    )
    # Gradio reuses an element of the same tag, which would leave the focus on another button.
    row = h("nav" if play.is_revealed else "div", actions, id="walk-buttons")
    return html(h("div", options, id="walk-options"), row)


def status(words: Words, walk: Walk) -> Markup:
    if not (job := walk.job):
        return notice(words.say(walk.problem)) if walk.problem else html()
    doing = "walk.status.tracing" if isinstance(job, TraceJob) else "walk.status.asking"
    count = words("walk.status.count", done=job.done, items=job.total)
    bar = (" ", count, h("progress", value=job.done, max=job.total)) if walk.asked_all else None
    return h("p", words.say(job.status) if job.status else words(doing), bar, role="status")


def kind_choices(words: Words, play: Playthrough) -> list[tuple[str, str]]:
    kinds = sorted({item.row.trap for item in play.matchup.pack.items if item.row.trap})
    return [(words("walk.any_kind"), ""), *((trap_kind(words, kind), kind) for kind in kinds)]


def pair_choices(play: Playthrough, kind: str) -> list[tuple[str, int]]:
    """Pairs go by their passage's first words: a question would give the trap away."""
    nearest = sorted(play.places(kind), key=lambda place: abs(place - play.at))[:MOST_LISTED]
    return [(f"{p + 1}. {play.pairs[p][0].row.passage[:45]}…", p) for p in sorted(nearest)]


def public_place(play: Playthrough) -> dict[str, str]:
    """The pack and the pair as a link names them. A visitor's own pack is never named."""
    name = play.matchup.pack.name
    return {"pack": name, "pair": play.pair[0].pair} if name in BUNDLED else {}


def share_link(words: Words, play: Playthrough, threshold: float) -> Markup:
    if not (place := public_place(play)):
        return note(words("walk.private_pack"))
    link = {"href": f"?{urlencode(place | {'t': threshold})}", "target": "_blank"}
    return h("a", words("walk.share"), class_="dg-button", data_copied=words("walk.copied"), **link)
