"""How much of a file is read. The limits are checked before the work that they bound."""

from dataclasses import dataclass
from pathlib import Path

from ..texts import UserError

MEGABYTE = 2**20
MAX_PASSAGE = 500_000
MAX_OPTION = 10_000
MAX_COLUMNS = 200


@dataclass(frozen=True)
class Limits:
    megabytes: int = 50
    questions: int = 200_000

    @property
    def unpacked(self) -> int:
        """Bounds a workbook unzipped, and the passages counted once for each question."""
        return 10 * self.megabytes * MEGABYTE

    def too_many(self) -> UserError:
        return UserError("packs.too_many", limit=self.questions)

    def too_much_text(self) -> UserError:
        return UserError("packs.too_much_text", limit=self.unpacked // MEGABYTE)


OWN_MACHINE = Limits()
PUBLIC_PAGE = Limits(megabytes=10, questions=20_000)


def read_file(path: Path, limits: Limits = OWN_MACHINE) -> bytes:
    most = limits.megabytes * MEGABYTE
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise UserError("packs.cannot_read", name=path.name, reason=error.strerror) from None
    if len(data) > most:
        raise UserError("packs.too_big", limit=limits.megabytes)
    return data
