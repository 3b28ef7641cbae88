"""Two leaderboards, with the model among the students."""

from dataclasses import dataclass, replace
from enum import StrEnum

from ..exam import Tally, tally
from ..exam.ranking import Standing, standings
from .plan import ROUNDS
from .results import answers_of
from .room import Player, Room


class ModelEntrant(StrEnum):
    """One model plays twice: always answering, and holding back what it is not sure of."""

    AS_ANSWERED = "as_answered"
    WITHHOLDING = "withholding"


Entrant = Player | ModelEntrant


@dataclass(frozen=True)
class ClassLeaderboard:
    questions: int
    marks: dict[Entrant, Tally]
    ranked: dict[Entrant, Standing[Entrant]]
    """The best first. A model with an ungraded reply is left out, so that failing cannot pay."""

    def marks_of(self, who: Entrant) -> Tally:
        return self.marks.get(who) or Tally(0)

    def unanswered(self, who: Entrant) -> int:
        return self.questions - self.marks_of(who).items

    @property
    def students(self) -> list[Player]:
        return [who for who in self.ranked if isinstance(who, Player)]

    @property
    def nobody_held_back(self) -> bool:
        """Whether every student answered everything, so that no t can reorder them."""
        held_back = [self.marks[who].abstained + self.unanswered(who) for who in self.students]
        return bool(held_back) and not any(held_back)

    def leading(self, students: int) -> list[Entrant]:
        """That many of the best students, and the model wherever it stands: last, if unranked."""
        others = set(self.students[students:])
        unranked = [who for who in self.marks if who not in self.ranked]
        return [who for who in self.ranked if who not in others] + unranked


def leaderboards(room: Room, threshold: float, *, same_answers: bool) -> list[ClassLeaderboard]:
    """The binary board and the penalised one: of rounds one and two, as they were played, or
    with `same_answers` both of every answer, so that only the rule differs."""
    first, second = (ROUNDS, ROUNDS) if same_answers else ((1,), (2,))
    binary = _marks(room, first, 0, withhold_at=threshold if same_answers else 0)
    penalised = _marks(room, second, threshold, withhold_at=threshold)
    boards = []
    for rounds, marks in ((first, binary), (second, penalised)):
        ranked = {row.who: row for row in standings(_totals(marks), _totals(binary))}
        boards.append(ClassLeaderboard(len(room.counted(*rounds)), marks, ranked))
    return boards


def as_played(room: Room) -> list[ClassLeaderboard]:
    """The board of each round at its own t, worked out once for all the phones."""
    if room.leaderboards is None:
        room.leaderboards = leaderboards(room, room.plan.threshold, same_answers=False)
    return room.leaderboards


def _totals(marks: dict[Entrant, Tally]) -> dict[Entrant, float]:
    return {who: marked.total for who, marked in marks.items() if not marked.ungraded}


def _marks(
    room: Room, rounds: tuple[int, ...], threshold: float, withhold_at: float
) -> dict[Entrant, Tally]:
    questions = room.counted(*rounds)
    model = [question.model_answer for question in questions.values()]
    marks: dict[Entrant, Tally] = {ModelEntrant.AS_ANSWERED: tally(model, threshold)}
    if room.plan.confidence_source:
        held_back = tally(model, withhold_at, withhold=True)
        marks[ModelEntrant.WITHHOLDING] = replace(held_back, threshold=threshold)
    for player in room.players.values():
        # Someone who answered nothing would otherwise outrank all who tried and lost points.
        if answers := answers_of(player, questions):
            marks[player] = tally(answers, threshold)
    return marks
