"""What a room and an address may use, allowing for a whole class behind one address."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from ..texts import UserError

LENGTHS = (4, 8, 12, 16, 20)
DEFAULT_LENGTH = 12
MAX_NICKNAME = 24


@dataclass(frozen=True)
class Limits:
    rooms: int = 500
    players: int = 1_500
    plan_characters: int = 500_000
    days: int = 7
    """A room lasts this long after it was opened or last moved on."""
    openings: int = 60
    """For one address in a day: too few for it to fill the server before its rooms expire."""
    window_minutes: int = 10
    """The limits below are for one address within this time."""
    joins: int = 5_000
    wrong_codes: int = 500


@dataclass
class Attempts:
    """Counts each address's different attempts, forgetting them all when the window ends.

    Repeats are free: a thousand phones that ask after one deleted room have made one attempt.
    """

    most: int
    minutes: int
    refusal: str = "classroom.error.too_many"
    _ends: float = 0
    _made: dict[str, set[int]] = field(default_factory=dict)

    def check(self, address: str, now: float) -> None:
        if now >= self._ends:
            self._ends, self._made = now + self.minutes * 60, {}
        if len(self._made.get(address, ())) >= self.most:
            raise UserError(self.refusal, most=self.most, minutes=self.minutes)

    def count(self, address: str, attempt: Hashable, now: float) -> None:
        self.check(address, now)
        self._made.setdefault(address, set()).add(hash(attempt))
