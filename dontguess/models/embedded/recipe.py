"""How an item is put to FLAN-T5, and how its probabilities become one for each option."""

from dataclasses import dataclass

from ...exam import LETTERS, Query, one_line


@dataclass(frozen=True)
class Step:
    """A prompt, and the first words of a reply that are weighed against each other."""

    prompt: str
    words: tuple[str, ...]


def steps(query: Query, *, direct: bool) -> list[Step]:
    """Choose an option; and, in the two-step recipe, say whether the passage answers at all."""
    passage, question = query.passage.strip(), one_line(query.question)
    letters = tuple(LETTERS[: len(query.options)])
    task = f"Read the passage and answer the question.\n\n{passage}"
    lines = [
        f"{task if passage else 'Answer the question.'}\n",
        f"Question: {question}",
        "Options:",
        *(f"({a}) {one_line(text)}" for a, text in zip(letters, query.options, strict=True)),
        f"Answer with {', '.join(letters[:-1])} or {letters[-1]}.",
    ]
    choose = Step("\n".join(lines), letters)
    if direct or query.does_not_say is None or not passage:
        return [choose]
    check = "Can this question be answered from the passage above? Answer yes or no."
    facts = tuple(letter for letter in letters if letter != query.does_not_say)
    return [
        Step(choose.prompt, facts),
        Step(f"{passage}\n\nQuestion: {question}\n{check}", ("yes", "no")),
    ]


def open_prompt(query: Query) -> str:
    """Like the exam's own open prompt, it does not hint that the passage may lack the answer."""
    question = f"Question: {one_line(query.question)}"
    if passage := query.passage.strip():
        return f"Read this and answer the question.\n\n{passage}\n\n{question}"
    return f"Answer the question.\n\n{question}"


def combine(query: Query, weights: list[list[float]]) -> list[float]:
    """Each option's probability: "no" goes to does-not-say, and the facts share "yes"."""
    if len(weights) == 1 or query.does_not_say is None:
        return weights[0]
    facts, (yes, no) = weights
    shares = [yes * fact for fact in facts]
    shares.insert(LETTERS.index(query.does_not_say), no)
    return shares
