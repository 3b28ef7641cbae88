"""The Walkthrough: its controls, wired to the play."""

import asyncio
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Any

import gradio as gr

from dontguess.exam import IDK
from dontguess.models.embedded import default_embedded
from dontguess.texts import Message, UserError

from ..visit import Trigger, View, Visit
from ..widgets.basic import follow_threshold, picked
from .browse import linked_pack, linked_place, linked_threshold
from .play import Play, Work
from .screen import Screen
from .sitting import Setup

_TICK_SECONDS = 0.25
_TO_CHAT = "() => dgShow('#walk-chat', '#walk-options button, #walk-buttons button')"
_TO_BUTTONS = "() => dgShow(null, '#walk-options button, #walk-buttons button')"
_TO_REPORT = "() => dgShow('#report section', '#walk-buttons button')"


def render(visit: Visit) -> None:
    pack, problem = linked_pack(visit.link, visit.words.language)
    play = Play(visit, Setup(pack, default_embedded(pack.language)), linked_threshold(visit.link))
    place = linked_place(visit.link, play.sitting)
    play.go_to(place)
    play.problem = problem or (Message("walk.bad_link") if place is None else None)
    Wiring(play, Screen(play))


class Wiring:
    def __init__(self, play: Play, screen: Screen) -> None:
        self.play, self.screen = play, screen
        button = {name: button.click for name, button in screen.buttons.items()}
        for letter, option in screen.options.items():
            self._act(option.click, partial(play.answer, letter), then=_TO_BUTTONS)
        self._act(button["idk"], partial(play.answer, IDK), then=_TO_BUTTONS)
        self._act(button["watch"], lambda: play.ask(play.sitting.pair), then=_TO_BUTTONS)
        self._act(button["again"], lambda: play.ask(play.sitting.failed()), then=_TO_BUTTONS)
        self._act(button["rest"], play.ask_the_rest, then=_TO_REPORT)
        self._act(button["next"], play.next_pair, then=_TO_CHAT)
        self._act(button["stop"], play.stop)
        self._act(screen.kind.input, play.filter, screen.kind)
        self._act(screen.jump.input, play.go_to, screen.jump)
        self._act(screen.restart.click, play.start_again, then=_TO_CHAT)

        on, outputs = play.visit.on, screen.outputs
        on(screen.box.submit, self._type, [screen.box], outputs)
        on(screen.report.click, self._pick, [], outputs, trigger_mode="multiple")
        setup: list[Any] = [screen.packs.dropdown, screen.models.dropdown, screen.told, screen.live]
        on([c.change for c in setup], self._choose, setup, outputs, trigger_mode="always_last")
        marked = [screen.chat, screen.board, screen.share]
        later = [screen.report, screen.by_item, screen.by_threshold]
        follow_threshold(play.visit, screen.slider, (self._move, marked), (screen.summaries, later))

    def _act(
        self, trigger: Trigger, action: Callable[..., Work | None], *inputs: Any, then: str = ""
    ) -> None:
        """`then` is a script that moves the eye and the keyboard's focus afterwards."""

        async def handler(*values: Any) -> AsyncIterator[View]:
            async for view in self._watch(action(*values)):
                yield view

        done = self.play.visit.on(trigger, handler, inputs, self.screen.outputs)
        if then:
            done.then(None, js=then)

    async def _watch(self, work: Work | None) -> AsyncIterator[View]:
        """The screen as it changes, until the work is done, stopped or left behind."""
        if work:
            task = self.play.start(work)
            try:
                shown: View = {}
                while (await asyncio.wait([task], timeout=_TICK_SECONDS))[1]:
                    now = self.screen.progress()
                    news = {part: value for part, value in now.items() if value != shown.get(part)}
                    if news:
                        yield news if shown else self.screen.whole()
                    shown = now
            finally:
                task.cancel()
            if not task.cancelled():
                task.result()
        yield self.screen.whole()

    async def _type(self, text: str) -> AsyncIterator[View]:
        work = self.play.type(text)
        yield {self.screen.box: ""}
        async for view in self._watch(work):
            yield view

    async def _pick(self, event: gr.EventData) -> AsyncIterator[View]:
        """A button in the chat or the report."""
        play, sitting, work = self.play, self.play.sitting, None
        action, _, number = picked(event).partition(":")
        items = {str(n): item for n, item in enumerate(sitting.pair, 1)}
        if action == "open" and number in map(str, sitting.places()):
            play.kind = ""
            play.go_to(int(number))
        elif action in ("trace", "quote") and number in items and sitting.revealed(sitting.pair):
            work = (play.trace if action == "trace" else play.quote)(items[number])
        else:
            return
        async for view in self._watch(work):
            yield view

    async def _choose(self, pack_name: str, model: str, told: bool, live: bool) -> View:
        pack = await asyncio.to_thread(self.screen.packs.open, pack_name)
        if not (name := self.play.visit.typed(model)):
            raise UserError("app.not_offered")
        name = default_embedded(pack.language) if name == "local" else name
        self.play.choose(Setup(pack, name, bool(told), bool(live)))
        return self.screen.whole()

    def _move(self, threshold: float) -> View:
        self.play.threshold = threshold
        return self.screen.marks()
