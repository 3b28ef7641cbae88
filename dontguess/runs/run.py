"""A run: one model's replies to one pack, as they were given."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ..exam import Answer, Failure, Instructions, Item, Prompt, Reply
from ..models import Model
from ..packs import Pack
from ..replies import read_answer
from ..replies.agreement import agreed
from ..settings import MAX_REPEATS

# The model did reply, so the call took time and had a price.
_REPLIED = (None, Failure.EMPTY, Failure.CUT_OFF, Failure.REFUSED, Failure.UNREADABLE)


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
    def of(cls, model: Model, pack: Pack, instructions: Instructions) -> "Header":
        return cls(
            model=model.name,
            revision=model.revision,
            prompt=instructions.prompt,
            t=instructions.threshold,
            hears_rule=model.hears_rule,
            pack=pack.name,
            pack_fingerprint=pack.fingerprint,
            pack_items=len(pack.items),
            date=datetime.now(UTC).date().isoformat(),
        )

    @property
    def instructions(self) -> Instructions:
        return Instructions(self.prompt, self.t)

    @property
    def told_threshold(self) -> float | None:
        """The t that the model was told, if it was told one."""
        return self.t if self.hears_rule and self.prompt is Prompt.TOLD else None

    def differs_in(self, other: "Header") -> str | None:
        """The first field that makes `other` another run, which cannot continue this one."""
        names = ["model", "revision", "pack_fingerprint", "t"]
        if self.hears_rule:
            names.append("prompt")
        return next((name for name in names if getattr(self, name) != getattr(other, name)), None)


@dataclass(frozen=True, slots=True)
class Record:
    """One line of a run."""

    item: Item
    reply: Reply
    repeat: int = 0

    @property
    def failed(self) -> bool:
        """Whether the call brought no reply at all."""
        return self.reply.failure not in _REPLIED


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

    def replies(self, item_id: str) -> list[Reply]:
        """Every repeat's reply."""
        records = (self.records.get((item_id, repeat)) for repeat in range(MAX_REPEATS))
        return [record.reply for record in records if record]

    def needs(self, item_id: str, repeat: int = 0) -> bool:
        """Whether that call is missing or failed, or its reply was empty, cut off or refused."""
        record = self.records.get((item_id, repeat))
        return record is None or record.reply.failure is not None

    @property
    def repeats(self) -> int:
        return 1 + max((repeat for _, repeat in self.records), default=0)

    @property
    def cost(self) -> float | None:
        """US dollars, or None unless the price of every reply is known."""
        costs = [record.reply.cost for record in self.records.values() if not record.failed]
        return None if not costs or None in costs else sum(filter(None, costs), 0.0)

    @property
    def seconds(self) -> float | None:
        """The mean time of a call that brought a reply."""
        times = [record.reply.seconds for record in self.records.values() if not record.failed]
        return sum(times) / len(times) if times else None

    def answers(self) -> dict[str, Answer]:
        """One answer for each item asked, by item id, however many repeats there were."""
        if self.repeats == 1:
            return {r.item.id: read_answer(r.item, r.reply) for r in self.records.values()}
        repeats: dict[str, list[Answer]] = {}
        for record in sorted(self.records.values(), key=lambda record: record.repeat):
            repeats.setdefault(record.item.id, []).append(read_answer(record.item, record.reply))
        return {id_: agreed(answers) for id_, answers in repeats.items()}
