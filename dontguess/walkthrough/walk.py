"""All that a visitor can do in the Walkthrough. Call its methods on the event loop."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..exam import DEFAULT_THRESHOLD, IDK, Instructions, Item, Prompt, chosen
from ..models import ChatModel, Model
from ..probes import follow_ups
from ..probes.follow_ups import Exchange
from ..probes.origins import TraceJob
from ..replies import read_reply
from ..runs import Run, RunStore
from ..runs.jobs import Job
from ..runs.plan import page_job
from ..texts import Message, UserError
from .playthrough import Matchup, Playthrough


@dataclass(eq=False)
class FollowUpJob(Job[ChatModel]):
    follow_up: Callable[[], Awaitable[None]]

    async def work(self) -> None:
        await self.follow_up()


@dataclass(eq=False)
class Walk:
    playthrough: Playthrough
    store: RunStore
    open_model: Callable[[str, str], Model]
    start_job: Callable[[Job[Any]], None] = Job.start
    threshold: float = DEFAULT_THRESHOLD

    def __post_init__(self) -> None:
        self.kind = ""
        """The kind of trap that "next" keeps to, or "" for any."""
        self.problem: Message | None = None
        self.asked_all = False
        """Whether the last thing done was to run the rest."""
        self.job: Job[Any] | None = None
        """Dropped as soon as it ends, because its model holds a key."""
        self._awaited: Sequence[int] = ()
        self._earlier: dict[Matchup, Playthrough] = {}

    @property
    def is_played(self) -> bool:
        play = self.playthrough
        return bool(play.yours or play.revealed or self._earlier or self.job)

    def stop(self) -> None:
        if job := self.job:
            job.stop()
            self._end(job)
        self.problem, self.asked_all = None, False

    def turn_to(self, fresh: Playthrough) -> None:
        """Take up a matchup, or return to it if it has been played before."""
        left = self.playthrough
        if fresh.matchup == left.matchup:
            return
        self.stop()
        if left.yours or left.revealed:
            self._earlier[left.matchup] = left
        self.playthrough = self._earlier.pop(fresh.matchup, fresh)
        if fresh.matchup.pack is left.matchup.pack:
            self.playthrough.at = left.at
        else:
            self.kind = ""

    def start_again(self) -> None:
        """The run stays in the store, so the same questions are not paid for twice."""
        self.stop()
        self.playthrough, self.kind = Playthrough(self.playthrough.matchup), ""

    def go_to(self, place: int) -> None:
        play = self.playthrough
        if place != play.at and place in range(len(play.pairs)):
            self.stop()
            play.at = int(place)
            self.kind = self.kind if place in play.places(self.kind) else ""

    def keep_to(self, kind: str) -> None:
        if places := self.playthrough.places(kind):
            self.kind = kind
            self.go_to(self.playthrough.at if self.playthrough.at in places else places[0])

    def next_pair(self) -> None:
        """The next pair of the chosen kind, going round, and one not yet played if there is one."""
        play = self.playthrough
        played = set(play.revealed)
        self.go_to(min(play.places(self.kind), key=lambda p: (p in played, p <= play.at)))

    def answer(self, choice: str) -> None:
        """A letter or `IDK`. The model is asked once the visitor has answered both twins."""
        play = self.playthrough
        if not self.job and (item := play.question):
            self.problem, play.yours[item.id] = None, chosen(item, choice)
            if not play.question:
                self.ask([play.at])

    def say(self, text: str) -> None:
        """An answer while a question waits; after the reveal, a message to the model."""
        play = self.playthrough
        if self.job:
            raise UserError("walk.wait")
        if play.question:
            self.answer(_read_choice(text, play.question))
            return
        if not play.is_revealed:
            raise UserError("walk.reveal_first")
        model, exchanges = self._chat_model(), play.talk.setdefault(play.at, [])
        exchanges.append(Exchange(text))
        answered = [(item, play.said(item)) for item in play.pair]
        with self._attempt():
            self._start(FollowUpJob(model, partial(follow_ups.talk, model, answered, exchanges)))

    def ask(self, places: Sequence[int]) -> None:
        """Reveal those pairs, after making whatever calls the run lacks."""
        play = self.playthrough
        with self._attempt():
            if not any(map(play.lacks, places)):
                play.reveal(places)
                return
            model = self._model()
            items = [item for place in places for item in play.pairs[place]]
            job = page_job(model, [self._run_of(model)], items)
            self.store.check_room(replies=job.total - job.done)
            self._start(job, places)

    def ask_the_rest(self) -> None:
        self.ask(self.playthrough.places())
        self.asked_all = True

    def trace(self, item: Item) -> None:
        """Ask a revealed item again under changed conditions."""
        run, variants = self.playthrough.run, self.playthrough.variants.setdefault(item.id, [])
        with self._attempt():
            if run and (reply := run.reply(item.id)):
                self._start(TraceJob(self._model(), item, reply, run.header.instructions, variants))

    def quote(self, item: Item, request: str) -> None:
        play = self.playthrough
        with self._attempt():
            model = self._chat_model()
            exchange = play.quotes[item.id] = Exchange(request)
            follow_up = partial(follow_ups.quote, model, item, play.said(item), exchange)
            self._start(FollowUpJob(model, follow_up))

    @contextmanager
    def _attempt(self) -> Iterator[None]:
        """New work replaces the old, unless that is the whole pack. A refusal stays on show."""
        if self.job and self.asked_all:
            raise UserError("walk.wait")
        self.stop()
        try:
            yield
        except UserError as error:
            self.problem = error.message

    def _start(self, job: Job[Any], awaited: Sequence[int] = ()) -> None:
        self.job, self._awaited = job, awaited
        self.start_job(job)
        job.when_ended(partial(self._end, job))

    def _end(self, job: Job[Any]) -> None:
        if job is self.job:
            self.playthrough.reveal(self._awaited)
            self.problem = job.error.message if job.error and not job.stopped else None
            self.job = None

    def _run_of(self, model: Model) -> Run:
        """The first call fixes the t that the model is told: the rest are asked the same way."""
        play, run = self.playthrough, self.playthrough.run
        if not run or run not in self.store.runs:  # Compare can remove a run, or replace it.
            now = Instructions(Prompt.TOLD if play.matchup.told else Prompt.PLAIN, self.threshold)
            instructions = run.header.instructions if run and run.records else now
            run = play.run = self.store.open(model, play.matchup.pack, instructions)
        return run

    def _model(self) -> Model:
        matchup, run = self.playthrough.matchup, self.playthrough.run
        model = self.open_model(matchup.model, matchup.pack.language)
        if run and set(run.servers) - {model.server}:
            raise UserError("walk.other_server")
        return model

    def _chat_model(self) -> ChatModel:
        if not isinstance(model := self._model(), ChatModel):
            raise UserError("walk.cannot_talk")
        return model


def _read_choice(text: str, item: Item) -> str:
    choice = IDK if text == "?" else read_reply(text, item.options).choice
    if not (choice := choice or read_reply(text.upper(), item.options).choice):
        raise UserError("walk.not_an_answer")
    return choice
