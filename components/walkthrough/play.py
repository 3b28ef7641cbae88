"""What the visitor can do in the Walkthrough, apart from how it is drawn."""

import asyncio
from collections.abc import Coroutine, Sequence
from typing import Any

from dontguess.exam import IDK, Instructions, Item, Prompt, chosen
from dontguess.models import ChatModel, Model
from dontguess.models.remote.providers import split_name
from dontguess.probes import follow_ups
from dontguess.probes.follow_ups import Exchange
from dontguess.probes.origins import experiment
from dontguess.replies import read_reply
from dontguess.texts import Message, UserError

from ..visit import Visit
from .sitting import Setup, Sitting

Work = Coroutine[Any, Any, None]


class Play:
    """Methods that need the model return the `Work` to be done, so that it can be watched."""

    def __init__(self, visit: Visit, setup: Setup, threshold: float) -> None:
        self.visit = visit
        self.threshold = threshold
        self.sitting = Sitting(setup)
        self.kind = ""
        self.status: Message | None = None
        """What the work under way is doing."""
        self.problem: Message | None = None
        self.running_all = False
        self._sittings = {setup: self.sitting}
        self._task: asyncio.Task[None] | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None and not self._task.done()

    def start(self, work: Work) -> asyncio.Task[None]:
        if self.busy and self.running_all:
            work.close()
            raise UserError("walk.wait")
        self.stop()
        self.status = Message("walk.status.asking")
        self._task = asyncio.create_task(self._reporting(work))
        return self._task

    def stop(self) -> None:
        self.problem, self.running_all = None, False
        if self._task:
            self._task.cancel()
            self._task = None

    async def _reporting(self, work: Work) -> None:
        try:
            await work
        except UserError as error:
            self.problem = error.message

    def choose(self, setup: Setup, *, afresh: bool = False) -> None:
        """Earlier sittings are kept, since their replies may have cost money."""
        self.stop()
        same_pack = setup.pack is self.sitting.setup.pack
        if afresh or setup not in self._sittings:
            self._sittings[setup] = Sitting(setup)
        place, self.sitting = self.sitting.at, self._sittings[setup]
        if same_pack and not afresh:
            self.sitting.at = place
        else:
            self.kind = ""

    def start_again(self) -> None:
        self.choose(self.sitting.setup, afresh=True)

    def go_to(self, place: int | None) -> None:
        if place is not None and place != self.sitting.at:
            self.stop()
            self.sitting.at = place

    def filter(self, kind: str) -> None:
        if places := self.sitting.places(kind):
            self.kind = kind
            self.go_to(self.sitting.at if self.sitting.at in places else places[0])

    def next_pair(self) -> None:
        """The next pair of the chosen kind, going round, and one not yet played if there is one."""
        sitting = self.sitting
        ahead = sorted(sitting.places(self.kind), key=lambda place: place <= sitting.at)
        self.go_to(next((p for p in ahead if not sitting.revealed(sitting.pairs[p])), ahead[0]))

    def answer(self, choice: str) -> Work | None:
        sitting = self.sitting
        if self.busy or not (item := sitting.question):
            return None
        self.problem = None
        sitting.yours[item.id] = chosen(item, choice)
        return None if sitting.question else self.ask(sitting.pair)

    def type(self, typed: str) -> Work | None:
        """An answer while a question waits; after the reveal, a message to the model."""
        if not (text := self.visit.typed(typed)):
            return None
        if item := self.sitting.question:
            choice = IDK if text == "?" else read_reply(text, item.options).choice
            choice = choice or read_reply(text.upper(), item.options).choice
            if choice is None:
                raise UserError("walk.not_an_answer")
            return self.answer(choice)
        if not self.sitting.revealed(self.sitting.pair):
            raise UserError("walk.reveal_first")
        if self.busy:  # Said before the box is emptied, so that the message is not lost.
            raise UserError("walk.wait")
        return self._talk(self.sitting, self._chat_model(), text)

    async def ask(self, items: Sequence[Item]) -> None:
        sitting = self.sitting
        try:
            if sitting.recording:
                sitting.replay(items, sitting.recording)
            else:
                prompt = Prompt.TOLD if sitting.setup.told else Prompt.PLAIN
                model = self._model()
                await self._prepare(model)
                await sitting.ask(items, model, Instructions(prompt, self.threshold))
        finally:
            sitting.reveal()

    async def ask_the_rest(self) -> None:
        self.running_all = True
        await self.ask(self.sitting.items())

    async def trace(self, item: Item) -> None:
        sitting, model = self.sitting, self._model()
        if sitting.run and (reply := sitting.run.reply(item.id)):
            await self._prepare(model, "walk.status.tracing")
            instructions = sitting.run.header.instructions
            sitting.trials[item.id] = await experiment(model, item, reply, instructions)

    async def quote(self, item: Item) -> None:
        sitting, model = self.sitting, self._chat_model()
        await self._prepare(model)
        exchange = sitting.quotes[item.id] = Exchange(self.visit.words("walk.quote_request"))
        await follow_ups.quote(model, item, sitting.results.model[item.id], exchange)

    async def _talk(self, sitting: Sitting, model: ChatModel, text: str) -> None:
        exchanges = sitting.talk.setdefault(sitting.at, [])
        exchanges.append(Exchange(text))
        await self._prepare(model)
        answered = [(item, sitting.results.model[item.id]) for item in sitting.pair]
        await follow_ups.talk(model, answered, exchanges)

    def _model(self) -> Model:
        sitting, setup = self.sitting, self.sitting.setup
        link = self.visit.access.links.get(split_name(setup.model)[0])
        address = link.connection.api_base if link else None
        if sitting.has_replies and address != sitting.address:
            raise UserError("walk.other_server")
        sitting.address = address
        return self.visit.open_model(setup.model, setup.pack.language)

    def _chat_model(self) -> ChatModel:
        model = self._model()
        if not isinstance(model, ChatModel):
            raise UserError("walk.cannot_talk")
        return model

    async def _prepare(self, model: Model, then: str = "walk.status.asking") -> None:
        async for step in model.prepare():
            self.status = step
        self.status = Message(then)
