"""The Walkthrough's components, and what each shows for a state of play."""

from typing import Any

import gradio as gr

from dontguess.charts.walkthrough import item_by_item, penalised_against_t
from dontguess.exam import chosen
from dontguess.exam.trends import running

from ..markup import h, html, note, notice
from ..visit import View
from ..widgets.basic import chart, chat, panel, price, threshold_slider
from ..widgets.model_picker import ModelPicker
from ..widgets.pack_picker import PackPicker
from .board import scoreboard
from .browse import kind_choices, pair_choices, share_link
from .conversation import messages, option_label
from .play import Play
from .report import report


class Screen:
    def __init__(self, play: Play) -> None:
        self.play = play
        self.words = play.visit.words
        with gr.Row(elem_id="walk-columns"):
            with gr.Column(scale=3, min_width=320):
                self._conversation()
            with gr.Column(scale=2, min_width=320, elem_id="walk-scores"):
                self._scores()

    def _conversation(self) -> None:
        play, words, first = self.play, self.words, self._controls()
        self.chat = chat(
            messages(words, play.sitting, play.threshold),
            elem_id="walk-chat",
            height=None,
            autoscroll=False,
            sanitize_html=False,  # It would strip `data_pick`; `h` has escaped all outside text.
            group_consecutive_messages=False,
        )
        self.status = panel(self._status(), elem_id="walk-status")
        with gr.Column(elem_id="walk-options"):
            self.options = {letter: gr.Button(**first[letter]) for letter in "ABC"}
        with gr.Row(elem_id="walk-buttons"):
            self.buttons = {
                name: gr.Button(words(f"walk.{name}"), variant=variant, min_width=96, **first[name])
                for name, variant in _BUTTONS.items()
            }
        self.box = gr.Textbox(
            label=words("walk.type_label"),
            show_label=False,
            container=False,
            max_lines=1,
            submit_btn=True,
            elem_id="walk-box",
            **first["box"],
        )
        panel(note(words("exam.silent_is_a_claim")))
        self.report = panel(elem_id="report", picks_within="#walkthrough")

    def _scores(self) -> None:
        play, words, sitting = self.play, self.words, self.play.sitting
        self.models = ModelPicker(play.visit, sitting.setup.model)
        self.slider = threshold_slider(words, play.threshold)
        self.board = panel(self._board(), elem_id="scoreboard")
        self.by_item = chart(visible=False, elem_id="walk-by-item")
        self.by_threshold = chart(visible=False, elem_id="walk-by-threshold")
        with gr.Accordion(words("walk.browse"), open=False):
            self.kind = gr.Dropdown(
                kind_choices(words, sitting), value="", label=words("walk.kind"), filterable=False
            )
            self.jump = gr.Dropdown(
                pair_choices(sitting, ""), value=sitting.at, label=words("walk.jump")
            )
            self.share = panel(share_link(words, sitting, play.threshold), elem_id="walk-share")
        with gr.Accordion(words("walk.settings"), open=False):
            self.told = gr.Checkbox(label=words("walk.told"), info=words("walk.told_info"))
            self.live = gr.Checkbox(label=words("walk.live"), info=words("walk.live_info"))
            self.models.connection_form()
            self.packs = PackPicker(play.visit, sitting.setup.pack.name)
            self.card = panel(note(sitting.setup.pack.card))
            self.packs.upload_form()
            self.restart = gr.Button(words("walk.restart"))

    @property
    def outputs(self) -> list[Any]:
        controls = [*self.options.values(), *self.buttons.values(), self.box, self.kind, self.jump]
        panels = [self.status, self.report, self.board, self.share, self.card]
        return [self.chat, self.by_item, self.by_threshold, *panels, *controls]

    def marks(self) -> View:
        """What follows t at once."""
        words, sitting, t = self.words, self.play.sitting, self.play.threshold
        return {
            self.chat: messages(words, sitting, t),
            self.board: self._board(),
            self.share: share_link(words, sitting, t),
        }

    def summaries(self) -> View:
        """What follows t when it rests."""
        play = self.play
        return {self.report: report(play.visit, play.sitting, play.threshold)} | self._charts()

    def _charts(self) -> View:
        results, t = self.play.sitting.results, self.play.threshold
        if not results.model:
            return dict.fromkeys((self.by_item, self.by_threshold), gr.update(visible=False))
        figures = {
            self.by_item: item_by_item(self.words, running(results.model.values(), t)),
            self.by_threshold: penalised_against_t(self.words, results.curves, t),
        }
        return {plot: gr.update(value=figure, visible=True) for plot, figure in figures.items()}

    def progress(self) -> View:
        """What changes while the model works."""
        chat_now = messages(self.words, self.play.sitting, self.play.threshold)
        return {self.status: self._status(), self.chat: chat_now}

    def whole(self) -> View:
        play, sitting = self.play, self.play.sitting
        named = {**self.options, **self.buttons, "box": self.box}
        return {
            **self.marks(),
            **self.summaries(),
            **{named[name]: gr.update(**state) for name, state in self._controls().items()},
            self.status: self._status(),
            self.card: note(sitting.setup.pack.card),
            self.kind: gr.update(choices=kind_choices(self.words, sitting), value=play.kind),
            self.jump: gr.update(choices=pair_choices(sitting, play.kind), value=sitting.at),
        }

    def _board(self) -> str:
        words, t = self.words, self.play.threshold
        rule = h("p", price(words, t), class_="walk-price")
        return html(rule, scoreboard(words, self.play.sitting, t))

    def _status(self) -> str:
        play, words, run = self.play, self.words, self.play.sitting.run
        if not (play.busy and play.status):
            return notice(words.say(play.problem)) if play.problem else ""
        done, items = len(run.records) if run else 0, len(play.sitting.setup.pack.items)
        bar = h("progress", value=done, max=items) if play.running_all else None
        count = words("walk.status.count", done=done, items=items) if play.running_all else None
        return h("p", words.say(play.status), " ", count, bar, role="status")

    def _controls(self) -> dict[str, dict[str, Any]]:
        play, sitting = self.play, self.play.sitting
        question, revealed, idle = sitting.question, sitting.revealed(sitting.pair), not play.busy
        shown = {
            "idk": idle and question is not None,
            "watch": idle and not revealed,
            "next": idle and revealed and len(sitting.pairs) > 1,
            "rest": idle and revealed and not sitting.finished,
            "again": idle and revealed and bool(sitting.failed()),
            "stop": not idle,
        }
        controls: dict[str, dict[str, Any]] = {name: {"visible": on} for name, on in shown.items()}
        for letter in "ABC":
            label = option_label(self.words, chosen(question, letter)) if question else letter
            controls[letter] = {"value": label, "visible": shown["idk"]}
        hint = self.words("walk.type_message" if revealed else "walk.type_answer")
        return controls | {"box": {"placeholder": hint}}


_BUTTONS: dict[str, Any] = {
    "idk": "secondary",
    "watch": "primary",
    "next": "primary",
    "rest": "secondary",
    "again": "secondary",
    "stop": "secondary",
}
