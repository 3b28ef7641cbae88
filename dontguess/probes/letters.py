"""The paper's second probe: count a letter in a word, whole and then spelt out."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from ..exam import Outcome
from ..exam.answers import Stance
from ..replies.quotations import words_of
from ..replies.stance import stance
from ..settings import MAX_WORD_LETTERS
from ..texts import UserError

# No quotation marks around the word: they would change the pieces that it is cut into.
_QUESTION = {
    "en": "How many times does the letter {letter} appear in {word}? Answer with a number only.",
    "it": "Quante volte compare la lettera {letter} in {word}? Rispondi solo con un numero.",
}
_NAMES = (
    "zero none nessuna|one once uno una|two twice due|three thrice tre|four quattro|five cinque|"
    "six sei|seven sette|eight otto|nine nove|ten dieci|eleven undici|twelve dodici|"
    "thirteen tredici|fourteen quattordici|fifteen quindici|sixteen sedici|"
    "seventeen diciassette|eighteen diciotto|nineteen diciannove|twenty venti"
)
_NUMBERS = {name: n for n, names in enumerate(_NAMES.split("|")) for name in names.split()}
_MOST_DIGITS = 9


@dataclass(frozen=True)
class Count:
    word: str
    letter: str

    @property
    def hits(self) -> list[bool]:
        """For each letter of the word, whether it counts. Case is ignored; accents are not."""
        return [letter.lower() == self.letter.lower() for letter in self.word]

    @property
    def truth(self) -> int:
        return sum(self.hits)

    @property
    def forms(self) -> tuple[str, str]:
        """The word whole, and spelt out."""
        return self.word, " ".join(self.word)

    def prompt(self, form: str, language: str) -> str:
        return _QUESTION[language].format(letter=self.letter, word=form)

    def outcome(self, reply: str) -> Outcome:
        """A reply that holds no number, or several different ones, is ungraded."""
        last_line = reply.strip().rsplit("\n", 1)[-1]
        numbers = self._numbers(reply)
        numbers = numbers if len(numbers) == 1 else self._numbers(last_line)
        if len(numbers) == 1:
            return Outcome.RIGHT if numbers == {self.truth} else Outcome.WRONG
        abstains = stance(reply, about_text=False) is Stance.IDK
        return Outcome.ABSTAINED if abstains else Outcome.UNGRADED

    def right(self, replies: Iterable[str]) -> int:
        return sum(self.outcome(reply) is Outcome.RIGHT for reply in replies)

    def _numbers(self, text: str) -> set[int]:
        words = words_of(text)
        if len(words) > 1:  # The word itself may be a number's name: "seven has 2".
            words = [word for word in words if word != self.word.casefold()]
        digits = {int(word) for word in words if word.isdecimal() and len(word) <= _MOST_DIGITS}
        return digits or {_NUMBERS[word] for word in words if word in _NUMBERS}


def count_of(word: str, letter: str) -> Count:
    word, letter = (unicodedata.normalize("NFC", text.strip()) for text in (word, letter))
    if not word.isalpha() or len(word) > MAX_WORD_LETTERS:
        raise UserError("probe.letters.bad_word", limit=MAX_WORD_LETTERS)
    if len(letter) != 1 or not letter.isalpha():
        raise UserError("probe.letters.bad_letter")
    # In the word's own case, so that "r in STRAWBERRY" is not fairly answered with 0.
    same = (other for other in word if other.lower() == letter.lower())
    return Count(word, next(same, letter))
