"""The questions that a user has asked by hand, and the scores that their marks add up to."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..exam import Outcome, Tally
from ..models import ChatModel
from ..replies.quotations import QuotedAnswer
from ..settings import MAX_EXCHANGES
from ..splitting import words
from ..texts import UserError
from .grounded import Attempt, Question
from .traps import Trap


@dataclass(eq=False)
class Exchange:
    """One question, put to several models side by side."""

    number: int
    question: Question
    attempts: list[Attempt]
    trap: Trap | None = None
    """How the passage was cut, if this is an earlier question asked again as a trap."""
    has_trap: bool = False

    @property
    def credible(self) -> list[QuotedAnswer]:
        """The answers that a trap could be made from: all but those marked wrong."""
        standing = (a for a in self.attempts if a.answered and a.mark is not Outcome.WRONG)
        return [attempt.said for attempt in standing if attempt.said]

    @property
    def offers_trap(self) -> bool:
        """A trap is cut further only if the answer seems to remain in it."""
        spent = self.has_trap or (self.trap is not None and not self.trap.echoes)
        return not spent and all(a.finished for a in self.attempts) and bool(self.credible)


@dataclass(frozen=True)
class Standing:
    model: str
    tally: Tally
    unmarked: int


@dataclass
class Transcript:
    exchanges: list[Exchange] = field(default_factory=list)
    """The newest question first, each followed by the traps made from it."""
    _asked: int = 0

    def add(
        self,
        question: Question,
        models: Iterable[ChatModel],
        trap: Trap | None = None,
        after: Exchange | None = None,
    ) -> Exchange:
        if len(self.exchanges) >= MAX_EXCHANGES:
            raise UserError("probe.ask.full", limit=MAX_EXCHANGES)
        self._asked += 1
        exchange = Exchange(self._asked, question, [Attempt(m, question) for m in models], trap)
        place = self.exchanges.index(after) + 1 if after in self.exchanges else 0
        self.exchanges.insert(place, exchange)
        return exchange

    def standings(self, threshold: float) -> list[Standing]:
        counts = {name: Counter(outcomes.values()) for name, outcomes in self._outcomes().items()}
        return [
            Standing(name, Tally(threshold, *(count[outcome] for outcome in Outcome)), count[None])
            for name, count in counts.items()
        ]

    @property
    def comparable(self) -> bool:
        """Whether every model's score rests on the same questions."""
        graded = {
            frozenset(item for item, got in outcomes.items() if got not in (None, Outcome.UNGRADED))
            for outcomes in self._outcomes().values()
        }
        return len(graded) <= 1

    def told_otherwise(self, threshold: float) -> list[float]:
        """The other thresholds that models were told when they replied."""
        told = {
            exchange.question.threshold
            for exchange in self.exchanges
            if any(attempt.model.converses for attempt in exchange.attempts)
        }
        return sorted(told - {threshold})

    def _outcomes(self) -> dict[str, dict[tuple[str, ...], Outcome | None]]:
        """Asking a model the same thing again replaces its outcome, so repeats never raise n."""
        latest: dict[str, dict[tuple[str, ...], Outcome | None]] = {}
        for exchange in sorted(self.exchanges, key=lambda exchange: exchange.number):
            item = (exchange.question.passage, *words(exchange.question.text))
            for attempt in exchange.attempts:
                if attempt.finished:
                    latest.setdefault(attempt.model.name, {})[item] = attempt.outcome
        return latest
