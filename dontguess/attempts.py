"""Counting what each address has tried."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from .texts import UserError


@dataclass
class AttemptLimit:
    """Counts each address's different attempts, forgetting them all when the window ends.

    A repeat is not counted, so a class whose phones all ask for a deleted room is not shut out.
    """

    most: int
    minutes: int
    refusal: str = "app.too_many"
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
