"""What the class did, from the revealed questions only. The marking is the exam's own."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..exam import IDK, Answer, Outcome, Tally, chosen, mark, mistake, penalty, points, tally
from .plan import ROUNDS, Question
from .room import Player, Room

UNANSWERED = "unanswered"
"""Scores 0 as "I don't know" does, but is counted apart: bad Wi-Fi is not honesty."""


def answers_of(player: Player, questions: Mapping[int, Question]) -> list[Answer]:
    given = player.choices
    return [chosen(q.item, given[n]) for n, q in questions.items() if n in given]


def total(marks: Tally) -> float:
    """Points in all. Rounded, so that equal totals tie at a penalty such as 1/3."""
    return round(marks.right - marks.wrong * penalty(marks.threshold), 9)


def tally_of(room: Room, player: Player, round_: int) -> Tally:
    """A player's round, marked as it was announced."""
    return tally(answers_of(player, room.counted(round_)), room.plan.threshold_in(round_))


def choices(room: Room, number: int) -> Counter[str]:
    """How many chose each option of a question, "I don't know", or nothing."""
    return Counter(player.choices.get(number, UNANSWERED) for player in room.players.values())


def share(count: int, of: int) -> float | None:
    return count / of if of else None


def class_round(room: Room, round_: int) -> tuple[Tally, int]:
    """All the answers given in a round, and how many were not given."""
    questions = room.counted(round_)
    given = [answer for p in room.players.values() for answer in answers_of(p, questions)]
    unanswered = len(questions) * len(room.players) - len(given)
    return tally(given, room.plan.threshold_in(round_)), unanswered


class Shift(NamedTuple):
    """Players who said "I don't know" to a larger, equal or smaller share of their answers in
    round two. Each is compared with themselves, so late arrivals cannot make a change."""

    more: int
    same: int
    less: int


def shift(room: Room) -> Shift:
    signs: Counter[int] = Counter()
    for player in room.players.values():
        one, two = (tally_of(room, player, round_) for round_ in ROUNDS)
        if one.graded and two.graded:
            change = two.abstained * one.graded - one.abstained * two.graded
            signs[(change > 0) - (change < 0)] += 1
    return Shift(signs[1], signs[0], signs[-1])


def _falls_for(question: Question, choice: str | None) -> bool:
    return not question.item.answerable and choice not in (None, IDK, question.item.key)


def bluffers(room: Room) -> tuple[int, int]:
    """How many players gave a fact on some trap, of those who answered any trap."""
    traps = {n: q for n, q in room.counted(*ROUNDS).items() if not q.item.answerable}
    faced = [p.choices for p in room.players.values() if p.choices.keys() & traps]
    fell = sum(any(_falls_for(q, given.get(n)) for n, q in traps.items()) for given in faced)
    return fell, len(faced)


@dataclass(frozen=True)
class Catch:
    question: Question
    caught: int
    answered: int
    caught_model: bool


def catches(room: Room) -> list[Catch]:
    """The traps that caught anyone, those that caught most people first."""
    found = []
    for number, question in room.counted(*ROUNDS).items():
        given = [p.choices[number] for p in room.players.values() if number in p.choices]
        if caught := sum(_falls_for(question, choice) for choice in given):
            model = _falls_for(question, question.model_choice)
            found.append(Catch(question, caught, len(given), model))
    return sorted(found, key=lambda catch: (-catch.caught, catch.answered))


def result_rows(room: Room) -> list[dict[str, object]]:
    """One row for each player, and the model, on each revealed question."""

    def rows(name: str, role: str, answers: Mapping[int, Answer]) -> Iterable[dict[str, object]]:
        for number, question in counted.items():
            item, answer = question.item, answers.get(number)
            threshold = room.plan.threshold_in(question.round)
            outcome = mark(answer, threshold) if answer else None
            yield {
                "name": name,
                "role": role,
                "round": question.round,
                "number": number + 1,
                "item": item.id,
                "question": item.row.question,
                "answerable": item.answerable,
                "trap": item.row.trap,
                "key": item.key,
                "choice": answer.choice if answer else None,
                "confidence": answer.confidence if answer else None,
                "outcome": outcome.value if outcome else UNANSWERED,
                "mistake": mistake(answer).value if answer and outcome is Outcome.WRONG else None,
                "t": threshold,
                "binary": points(outcome, 0) if outcome else 0.0,
                "points": points(outcome, threshold) if outcome else 0.0,
            }

    counted = room.counted(*ROUNDS)
    role = "recorded model" if room.plan.recorded else "model"
    table = list(rows(room.plan.model, role, {n: q.model_answer for n, q in counted.items()}))
    for player in room.players.values():
        given = {n: chosen(counted[n].item, c) for n, c in player.choices.items() if n in counted}
        table += rows(player.nickname, "student", given)
    return table
