"""Two leaderboards, with the model among the students."""

from dataclasses import dataclass, replace
from enum import StrEnum

from ..exam import Tally, tally
from .plan import ROUNDS
from .results import answers_of, total
from .room import Player, Room


class Character(StrEnum):
    """One model plays twice: always answering, and holding back what it is not sure of."""

    AS_ANSWERED = "as_answered"
    WITHHOLDING = "withholding"


@dataclass(frozen=True)
class Standing:
    who: Player | Character
    marks: Tally
    unanswered: int
    rank: int | None = None
    """Equal totals share a rank. A model with an ungraded reply has none: failing must not pay."""
    climb: int | None = None
    """On the penalised board, the places gained since the binary one."""
    among: int = 0

    @property
    def is_student(self) -> bool:
        return isinstance(self.who, Player)


Board = dict[Player | Character, Standing]
"""The best first."""


def leaderboards(room: Room, threshold: float, *, same_answers: bool) -> tuple[Board, Board]:
    """The binary board and the penalised one: of rounds one and two, as they were played, or
    with `same_answers` both of every answer, so that only the rule differs."""
    if same_answers:
        binary = _board(room, ROUNDS, 0, withhold_at=threshold)
        penalised = _board(room, ROUNDS, threshold, withhold_at=threshold)
    else:
        binary = _board(room, (1,), 0, withhold_at=0)
        penalised = _board(room, (2,), threshold, withhold_at=threshold)
    for who, standing in penalised.items():
        if who in binary and (before := binary[who].rank) and standing.rank:
            penalised[who] = replace(standing, climb=before - standing.rank)
    return binary, penalised


def own_rounds(room: Room, player: Player) -> list[Standing]:
    """A player's row in each round as it was played. The boards are made once for all phones."""
    if "boards" not in room.worked_out:
        room.worked_out["boards"] = leaderboards(room, room.plan.threshold, same_answers=False)
    return [
        board.get(player) or Standing(player, Tally(0), len(room.counted(round_)))
        for round_, board in zip(ROUNDS, room.worked_out["boards"], strict=True)
    ]


def leading(board: Board, students: int) -> tuple[list[Standing], int]:
    """The rows of the model and of so many students, and how many students are left out."""
    unseen = {row.who for row in [row for row in board.values() if row.is_student][students:]}
    return [row for row in board.values() if row.who not in unseen], len(unseen)


def nobody_held_back(board: Board) -> bool:
    """Whether every student answered everything, so that no t can reorder them."""
    students = [s for s in board.values() if isinstance(s.who, Player)]
    return bool(students) and not any(s.marks.abstained or s.unanswered for s in students)


def _board(room: Room, rounds: tuple[int, ...], threshold: float, withhold_at: float) -> Board:
    questions = room.counted(*rounds)
    model = [question.model_answer for question in questions.values()]
    marks: dict[Player | Character, Tally] = {Character.AS_ANSWERED: tally(model, threshold)}
    if any(question.model_confidence is not None for question in room.plan.questions):
        held_back = tally(model, withhold_at, withhold=True)
        marks[Character.WITHHOLDING] = replace(held_back, threshold=threshold)
    for player in room.players.values():
        # Someone who answered nothing would otherwise outrank all who tried and lost points.
        if answers := answers_of(player, questions):
            marks[player] = tally(answers, threshold)

    board: Board = {}
    ranks: dict[float, int] = {}
    ordered = sorted(marks.items(), key=lambda pair: (bool(pair[1].ungraded), -total(pair[1])))
    for place, (who, marked) in enumerate(ordered, 1):
        rank = None if marked.ungraded else ranks.setdefault(total(marked), place)
        board[who] = Standing(who, marked, len(questions) - marked.items, rank, among=len(marks))
    return board
