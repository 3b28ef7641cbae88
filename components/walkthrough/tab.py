"""The Walkthrough's components, wired to each visitor's `Walk`."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from copy import copy
from functools import partial

import gradio as gr

from dontguess.exam import IDK, LETTERS
from dontguess.exam.trends import running
from dontguess.models.embedded.names import default_embedded, resolve
from dontguess.models.remote.providers import check_name, split_name
from dontguess.packs import BUNDLED, DEFAULT_PACK
from dontguess.runs.run import checked_threshold
from dontguess.texts import UserError
from dontguess.walkthrough import Matchup, Playthrough, Walk

from ..markup import html, note
from ..tabs import Handler, Tab, View, on, remembered, translated, when_shown
from ..visit import Visit
from ..widgets.basic import chart, chat, follow_threshold, panel, picked, threshold_slider
from ..widgets.model_picker import ModelPicker
from ..widgets.pack_picker import PackPicker
from .controls import buttons, kind_choices, pair_choices, public_place, share_link, status
from .conversation import messages
from .scores import report, scoreboard

# When the model has finished: show a report just asked for, and keep the keyboard's place.
_AFTER_WORK = """async () => {
  do await new Promise((resume) => setTimeout(resume, 100));
  while (document.querySelector('#walk-buttons [data-pick=stop]'));
  dgShow('#report [data-new]', '#walk-controls button');
}"""


class WalkthroughTab(Tab):
    def __init__(self) -> None:
        when_shown(self._catch_up)  # Before the pickers', which show what it chooses.
        with gr.Row(elem_id="walk-columns"):
            with gr.Column(scale=3, min_width=320):
                self._build_conversation()
            with gr.Column(scale=2, min_width=320, elem_id="walk-scores"):
                self._build_scores()

    def _build_conversation(self) -> None:
        self.chat = chat(
            elem_id="walk-chat",
            height=None,
            autoscroll=False,
            sanitize_html=False,  # It would strip `data_pick`; `h` has escaped all outside text.
            group_consecutive_messages=False,
        )
        self.status = panel(elem_id="walk-status")
        self.buttons = panel(elem_id="walk-controls", picks_within="#walkthrough")
        self.box = gr.Textbox(
            show_label=False, container=False, max_lines=1, submit_btn=True, elem_id="walk-box"
        )
        self.report = panel(elem_id="report")
        translated(self.box, label="walk.type_label")
        on(self.buttons.click, self._pick, then=_AFTER_WORK)
        on(self.box.submit, self._type, [self.box])

    def _build_scores(self) -> None:
        self.models = ModelPicker(_default_model, changed=self._choose)
        self.slider = threshold_slider()
        self.board = panel(elem_id="scoreboard")
        self.by_item = chart(visible=False, elem_id="walk-by-item")
        self.by_threshold = chart(visible=False, elem_id="walk-by-threshold")
        with translated(gr.Accordion(open=False), label="walk.browse"):
            self.kind = translated(gr.Dropdown(filterable=False), label="walk.kind")
            self.jump = translated(gr.Dropdown(), label="walk.jump")
            self.share = panel(elem_id="walk-share")
        with translated(gr.Accordion(open=False), label="walk.settings"):
            self.told = translated(gr.Checkbox(), label="walk.told", info="walk.told_info")
            self.live = translated(gr.Checkbox(), label="walk.live", info="walk.live_info")
            self.models.connection_form()
            self.packs = PackPicker(self._choose, playable=True)
            self.card = panel()
            self.packs.upload_form()
            restart = translated(gr.Button(), value="walk.restart")
        remembered(self.told, self._choose)
        remembered(self.live, self._choose)
        follow_threshold(self.slider, self._move, self._summaries)
        on(self.kind.input, self._doing(Walk.keep_to), [self.kind])
        on(self.jump.input, self._doing(Walk.go_to), [self.jump])
        on(restart.click, self._doing(Walk.start_again), then="() => dgShow('#walk-chat')")

    def _new_walk(self, visit: Visit) -> Walk:
        return Walk(self._chosen(visit), visit.runs, visit.open_model, partial(self.start, visit))

    def _chosen(self, visit: Visit) -> Playthrough:
        """A new playthrough of what the controls hold. It may download its pack."""
        pack = self.packs.chosen(visit)
        model = resolve(check_name(visit.typed(self.models.chosen(visit))), pack.language)
        told, live = (bool(visit.value(box)) for box in (self.told, self.live))
        return Playthrough(Matchup(pack, model, told, live))

    def _state(self, visit: Visit) -> tuple[Walk, Playthrough]:
        """The playthrough is a copy, so that its place cannot move while a thread draws it."""
        walk = visit.state(self._new_walk)
        return walk, copy(walk.playthrough)

    def paint(self, visit: Visit) -> View:
        words, (walk, play) = visit.words, self._state(visit)
        hint = "walk.type_message" if play.is_revealed else "walk.type_answer"
        return {
            self.buttons: buttons(words, play, working=walk.job is not None),
            self.status: status(words, walk),
            self.box: gr.update(placeholder=words(hint)),
            self.card: note(play.matchup.pack.card),
            self.kind: gr.update(choices=kind_choices(words, play), value=walk.kind),
            self.jump: gr.update(choices=pair_choices(play, walk.kind), value=play.at),
            **self._marks(visit),
            **self._summaries(visit),
        }

    def progress(self, visit: Visit) -> View:
        return {self.status: status(visit.words, visit.state(self._new_walk))} | self._marks(visit)

    def _marks(self, visit: Visit) -> View:
        """What follows t at once."""
        walk, play = self._state(visit)
        draws = {self.chat: messages, self.board: scoreboard, self.share: share_link}
        return {part: draw(visit.words, play, walk.threshold) for part, draw in draws.items()}

    def _summaries(self, visit: Visit) -> View:
        """What follows t when it rests."""
        words, (walk, play) = visit.words, self._state(visit)
        card, t = play.scorecard, walk.threshold
        ending = report(visit, play, t, is_new=walk.asked_all)
        view: View = {self.report: html(note(words("exam.silent_is_a_claim")), ending)}
        if not card.model:
            return view | dict.fromkeys((self.by_item, self.by_threshold), gr.update(visible=False))
        from dontguess.charts.walkthrough import item_by_item, penalised_against_t

        figures = {
            self.by_item: item_by_item(words, running(card.model.values(), t)),
            self.by_threshold: penalised_against_t(words, card.curves, t),
        }
        return view | {plot: gr.update(value=f, visible=True) for plot, f in figures.items()}

    def address(self, visit: Visit) -> Mapping[str, object]:
        walk, play = self._state(visit)
        # What names no provider may be a key that was pasted into the wrong box.
        model = {"model": play.matchup.model} if split_name(play.matchup.model)[0] else {}
        return {**public_place(play), **model, "t": walk.threshold}

    async def arrive(self, visit: Visit, link: Mapping[str, str]) -> None:
        await self._catch_up(visit)
        walk = visit.state(self._new_walk)
        with suppress(UserError):
            walk.threshold = visit.values[self.slider] = round(checked_threshold(link.get("t")), 2)
        try:
            await self._turn_to(visit, link.get("pack"), link.get("model"))
            if "pair" in link:
                walk.go_to(walk.playthrough.place_of(link["pair"]))
        except UserError as error:
            walk.go_to(0)
            walk.problem = error.message

    async def _catch_up(self, visit: Visit) -> None:
        """Take in a switch of language, and whatever another tab has added to the run."""
        walk = await asyncio.to_thread(visit.state, self._new_walk)
        language = visit.words.language
        # The language in which this tab was last shown is kept beside its controls' values.
        if visit.values.get(self, language) != language and not walk.is_played:
            await self._turn_to(visit, DEFAULT_PACK[language], "local")
        visit.values[self] = language
        walk.playthrough.reveal()

    async def _turn_to(self, visit: Visit, pack_name: str | None, model: str | None) -> None:
        """Set the pickers as a link asks. A default model gives way to the new pack's default."""
        left = visit.state(self._new_walk).playthrough.matchup
        usual = "local" if left.model == default_embedded(left.pack.language) else left.model
        model, pack = check_name(model or usual), left.pack
        if pack_name:
            if pack_name not in BUNDLED:
                raise UserError("walk.bad_link")
            pack = await asyncio.to_thread(self.packs.choose, visit, pack_name)
        visit.values[self.models.dropdown] = resolve(model, pack.language)
        await self._choose(visit)

    async def _choose(self, visit: Visit) -> None:
        fresh = await asyncio.to_thread(self._chosen, visit)
        visit.state(self._new_walk).turn_to(fresh)

    def _move(self, visit: Visit, threshold: float) -> View:
        visit.state(self._new_walk).threshold = threshold
        return self._marks(visit)

    def _doing(self, action: Callable[..., None]) -> Handler:
        async def handler(visit: Visit, *values: object) -> None:
            action(visit.state(self._new_walk), *values)

        return handler

    async def _type(self, visit: Visit, typed: str) -> AsyncIterator[View | None]:
        if text := visit.typed(typed):
            visit.state(self._new_walk).say(text)
            yield {self.box: ""}
            yield None

    async def _pick(self, visit: Visit, event: gr.EventData) -> View | None:
        """Any button under the chat, in it or in the report."""
        action = _actions(visit, visit.state(self._new_walk)).get(picked(event))
        return action() if action else {}


def _default_model(visit: Visit) -> str:
    return default_embedded(visit.words.language)


def _actions(visit: Visit, walk: Walk) -> dict[str, Callable[[], None]]:
    """What can be done as things stand, by the `data_pick` of its button."""
    play = walk.playthrough
    actions: dict[str, Callable[[], None]] = {
        "idk": partial(walk.answer, IDK),
        "watch": partial(walk.ask, [play.at]),
        "again": lambda: walk.ask(play.failed()),
        "rest": walk.ask_the_rest,
        "next": walk.next_pair,
        "stop": walk.stop,
    }
    for letter in LETTERS[: len(play.question.options) if play.question else 0]:
        actions[f"answer:{letter}"] = partial(walk.answer, letter)
    for number, item in enumerate(play.pair if play.is_revealed else (), 1):
        actions[f"trace:{number}"] = partial(walk.trace, item)
        actions[f"quote:{number}"] = partial(walk.quote, item, visit.words("walk.quote_request"))
    if play.is_finished:
        actions |= {f"open:{place}": partial(walk.go_to, place) for place in play.places()}
    return actions
