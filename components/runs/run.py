"""A run: one model's replies to one pack, as they were given."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ..exam import Answer, Asking, Prompt, Reply, Stub, read_answer
from ..models import Model
from ..packs import Pack


@dataclass(frozen=True, kw_only=True)
class Header:
    model: str
    revision: str = ""
    prompt: Prompt
    t: float
    hears_rule: bool = True
    pack: str
    pack_fingerprint: str
    pack_items: int
    date: str

    @classmethod
    def of(cls, model: Model, pack: Pack, asking: Asking) -> "Header":
        return cls(
            model=model.name,
            revision=model.revision,
            prompt=asking.prompt,
            t=asking.threshold,
            hears_rule=model.hears_rule,
            pack=pack.name,
            pack_fingerprint=pack.fingerprint,
            pack_items=len(pack.items),
            date=datetime.now(UTC).date().isoformat(),
        )

    @property
    def asking(self) -> Asking:
        return Asking(self.prompt, self.t)

    @property
    def told_threshold(self) -> float | None:
        """The t that the model was told, if it was told one."""
        return self.t if self.hears_rule and self.prompt is Prompt.TOLD else None


@dataclass(frozen=True, slots=True)
class Record:
    """One line of a run."""

    item: Stub
    reply: Reply
    repeat: int = 0


@dataclass(eq=False)
class Run:
    header: Header
    recorded: bool = False
    """Whether it ships with the app, and so must be labelled as recorded wherever it is shown."""
    records: dict[tuple[str, int], Record] = field(default_factory=dict)
    """By item id and repeat. Asking again replaces a failed call."""

    def add(self, record: Record) -> None:
        self.records[record.item.id, record.repeat] = record

    def extend(self, records: Iterable[Record]) -> None:
        for record in records:
            self.add(record)

    def reply(self, item_id: str) -> Reply | None:
        record = self.records.get((item_id, 0))
        return record.reply if record else None

    def needs(self, item_id: str, repeat: int = 0) -> bool:
        """Whether that call is missing or failed."""
        record = self.records.get((item_id, repeat))
        return record is None or record.reply.failure is not None

    def answers(self) -> dict[str, Answer]:
        """One answer for each item asked, by item id."""
        return {r.item.id: read_answer(r.item, r.reply) for r in self.records.values()}
