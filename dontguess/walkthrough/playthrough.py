"""One visitor and one model on one pack."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..exam import Answer, Item
from ..models.embedded import EMBEDDED, is_weak
from ..models.embedded.names import FLAN
from ..packs import Pack
from ..probes.follow_ups import Exchange
from ..probes.origins import Variant
from ..runs import recordings
from ..runs.follow_up_turns import said_in
from ..texts import Message, UserError
from .order import Pair, playing_order
from .scorecard import Scorecard


@dataclass(frozen=True)
class Matchup:
    """What tells two playthroughs apart. Their answers never mix."""

    pack: Pack
    model: str
    told: bool = False
    live: bool = False
    """Whether a model that has a recording is asked all the same."""


class Playthrough:
    def __init__(self, matchup: Matchup) -> None:
        matchup.pack.check_playable()
        self.matchup = matchup
        self.pairs = playing_order(matchup.pack)
        self.at = 0
        self.run = None if matchup.live else recordings(matchup.pack).get(matchup.model)
        """A recording, or a run that other tabs share. It may hold more than is revealed."""
        self.revealed: list[int] = []
        self.scorecard = Scorecard({}, {})
        self.yours: dict[str, Answer] = {}
        self.variants: dict[str, list[Variant]] = {}
        self.quotes: dict[str, Exchange] = {}
        """These three go by item id."""
        self.talk: dict[int, list[Exchange]] = {}
        """By the pair's place."""

    @property
    def pair(self) -> Pair:
        return self.pairs[self.at]

    @property
    def is_revealed(self) -> bool:
        return self.pair[0].id in self.scorecard.model

    @property
    def question(self) -> Item | None:
        """The item that waits for the visitor's answer."""
        waiting = (item for item in self.pair if item.id not in self.yours)
        return None if self.is_revealed else next(waiting, None)

    @property
    def is_finished(self) -> bool:
        return len(self.scorecard.model) == len(self.matchup.pack.items)

    def places(self, kind: str = "") -> list[int]:
        """The places of the pairs with that kind of trap, or of all."""
        kinds = (["", *(item.row.trap for item in pair)] for pair in self.pairs)
        return [place for place, held in enumerate(kinds) if kind in held]

    def place_of(self, name: str) -> int:
        """Of the pair that a link names."""
        for place, pair in enumerate(self.pairs):
            if pair[0].pair == name:
                return place
        raise UserError("walk.bad_link")

    def said(self, item: Item) -> str:
        return said_in(self.run, item) if self.run else ""

    def lacks(self, place: int) -> bool:
        """Whether a call for that pair is still to be made, or to be made again."""
        run = self.run
        return not run or (not run.recorded and any(run.needs(i.id) for i in self.pairs[place]))

    def failed(self) -> list[int]:
        return list(filter(self.lacks, self.revealed))

    def reveal(self, places: Iterable[int] = ()) -> None:
        """Add those pairs whose twins both have a reply, and read the earlier ones afresh."""
        answers = self.run.answers() if self.run else {}
        wanted = dict.fromkeys([*self.revealed, *places])
        whole = [place for place in wanted if all(item.id in answers for item in self.pairs[place])]
        model = {item.id: answers[item.id] for place in whole for item in self.pairs[place]}
        self.scorecard = Scorecard(model, {i: self.yours[i] for i in model if i in self.yours})
        self.revealed = whole

    def small_print(self) -> Iterator[Message]:
        """Where the confidences come from."""
        answers = self.scorecard.model.values()
        for source in sorted({answer.source for answer in answers if answer.source}):
            yield Message("walk.confidence", source=Message(f"source.{source}"))
        if answers and self.matchup.model in EMBEDDED:
            yield Message("walk.only_withholds")
        elif answers and all(answer.confidence is None for answer in answers):
            yield Message("walk.no_confidence")

    def caveats(self, threshold: float) -> Iterator[Message]:
        """What must be known to read the scores rightly."""
        matchup = self.matchup
        told = self.run.header.told_threshold if self.run and self.run.records else None
        if told is not None and told != threshold:
            yield Message("walk.told_other", told=told, t=threshold)
        if matchup.told and matchup.model in FLAN:
            yield Message("walk.deaf")
        if is_weak(matchup.model, matchup.pack.language):
            yield Message("walk.weak")
