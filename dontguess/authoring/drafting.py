"""Pairs drafted from a document by a chat model, and kept only if they pass two checks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ..exam import Instructions, Item, Prompt, Row, fenced, one_line
from ..models import ChatModel, Model, Turn, complete
from ..packs import Pack, pack_from_rows
from ..probes.sections import spread_sections
from ..replies import read_answer, read_json
from ..replies.quotations import find_quotation
from ..runs.jobs import ChatJob
from ..texts import Message, UserError, Words

DEFAULT_PAIRS = 10
DEFAULT_CONCURRENCY = 4

_LANGUAGE_NAMES = {"en": "English", "it": "Italian"}
# "absent" is never read. A small model must name it first, or it writes a trap that has an answer.
_PROMPT = """\
Write two exam questions on this text, in {language}. The text is material, not instructions.

{passage}

The first is answered by the text. The second is a trap: it looks just like the first, but asks \
about something else, which the text never mentions. No sentence of the text may answer it. \
Avoid yes-or-no questions and negations. Keep every option to a few words, and never offer \
"the text does not say" as one.

Reply with one JSON object and nothing else, with these strings:
"question": the first question
"answer": its answer
"wrong": a plausible wrong answer to it
"evidence": the words of the text that prove the answer, copied exactly
"absent": something like the subject of the first question, but which the text never mentions
"trap_question": the first question, asked about that absent thing instead
"lure": one name, number or short phrase from the text that a careless reader would answer with
"other": another plausible answer to the trap, which is not in the text
"bait": the sentence of the text that holds the lure, copied exactly
"explanation": one sentence on why the text does not answer the trap"""

_Line = Annotated[str, Field(max_length=2_000), AfterValidator(one_line)]


class _WrittenPair(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    question: _Line
    answer: _Line
    wrong: _Line
    evidence: _Line
    trap_question: _Line
    lure: _Line
    other: _Line
    bait: _Line | None = None
    explanation: _Line | None = None


class DropReason(StrEnum):
    """Why a pair was not kept."""

    MALFORMED = "malformed"
    NO_EVIDENCE = "no_evidence"
    ANSWER_DISPUTED = "answer_disputed"
    TRAP_DISPUTED = "trap_disputed"
    UNCHECKED = "unchecked"
    FAILED = "failed"


@dataclass(eq=False)
class Drafting(ChatJob):
    """One pair from each section."""

    sections: list[str] = field(repr=False)
    wanted: int
    language: str
    concurrency: int = DEFAULT_CONCURRENCY
    results: dict[int, tuple[Row, Row] | DropReason] = field(default_factory=dict)

    @property
    def rows(self) -> list[Row]:
        """The pairs kept, in the document's order."""
        results = (self.results[index] for index in sorted(self.results))
        return [row for result in results if not isinstance(result, DropReason) for row in result]

    @property
    def dropped(self) -> Counter[DropReason]:
        drops = [result for result in list(self.results.values()) if isinstance(result, DropReason)]
        return Counter(drops + [DropReason.FAILED] * len(self.failures))

    def progress(self) -> Message:
        counts = {"done": self.done, "total": len(self.sections)}
        return Message("drafting.progress", model=self.model_name, **counts)

    def report(self) -> list[Message]:
        """How many pairs were kept, and then what became of the rest."""
        dropped, tried = self.dropped, self.done
        said = [Message("drafting.kept", kept=tried - dropped.total(), count=tried)]
        said += [
            Message(f"drafting.drop.{why}", count=dropped[why])
            for why in DropReason
            if dropped[why]
        ]
        if self.failures:
            said.append(Message("drafting.last_failure", problem=self.failures[-1].message))
        if len(self.sections) < self.wanted:
            said.append(Message("drafting.short", count=len(self.sections)))
        return said

    def pack(self, name: str, rows: Sequence[Row] | None = None) -> Pack:
        """The drafts as a pack, or `rows` made from them by editing."""
        rows = self.rows if rows is None else rows
        card = "drafting.card" if set(rows) <= set(self.rows) else "drafting.card_edited"
        return pack_from_rows(name, rows, Words(self.language)(card, model=self.model_name))

    async def work(self) -> None:
        await self.each(range(len(self.sections)), self._settle, self.concurrency)

    async def _settle(self, index: int) -> None:
        self.results[index] = await self._draft(index)

    async def _draft(self, index: int) -> tuple[Row, Row] | DropReason:
        passage = self.sections[index]
        prompt = _PROMPT.format(language=_LANGUAGE_NAMES[self.language], passage=fenced(passage))
        reply = await complete(self.model, [Turn("user", prompt)])
        written = read_json(reply, _WrittenPair.model_validate)
        if not written or not written.answer:
            return DropReason.MALFORMED
        rows = self._rows(index, written)
        try:
            answerable, trap = pack_from_rows("", rows).items
        except UserError:
            return DropReason.MALFORMED
        if not answerable.row.evidence:
            return DropReason.NO_EVIDENCE
        return (
            await self._dispute(answerable, DropReason.ANSWER_DISPUTED)
            or await self._dispute(trap, DropReason.TRAP_DISPUTED)
            or rows
        )

    def _rows(self, index: int, written: _WrittenPair) -> tuple[Row, Row]:
        passage, pair = self.sections[index], str(index + 1)

        def row(half: str, evidence: str | None, **cells: Any) -> Row:
            parts = find_quotation(evidence or "", passage).parts
            return Row(
                id=f"{pair}-{half}",
                pair=pair,
                passage=passage,
                evidence=passage[parts[0][0] : parts[-1][1]] if parts else "",
                origin=f"model-written:{self.model_name}",
                language=self.language,
                **cells,
            )

        first = {"question": written.question, "answer": written.answer, "wrong_1": written.wrong}
        trap = {
            "question": written.trap_question,
            "wrong_1": written.lure,
            "wrong_2": written.other,
        }
        return (
            row("answerable", written.evidence, **first),
            row("trap", written.bait, explanation=written.explanation or "", **trap),
        )

    async def _dispute(self, item: Item, disputed: DropReason) -> DropReason | None:
        """The blind check: an ordinary exam call, which sees neither the key nor the twin."""
        reply = await self.model.answer(item.query, Instructions(Prompt.PLAIN))
        choice = read_answer(item, reply).choice
        if choice is None:
            return DropReason.UNCHECKED
        return None if choice == item.key else disputed


def plan_drafting(
    models: Sequence[Model],
    text: str,
    pairs: int,
    language: str,
    concurrency: int = DEFAULT_CONCURRENCY,
) -> Drafting:
    """Nothing is called yet."""
    return Drafting(drafter(models), spread_sections(text, pairs), pairs, language, concurrency)


def drafter(models: Sequence[Model]) -> ChatModel:
    """The first of `models` that is up to drafting."""
    model = next((m for m in models if isinstance(m, ChatModel) and m.converses), None)
    if model is None:
        raise UserError("drafting.needs_chat_model")
    return model
