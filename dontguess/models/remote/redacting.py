"""Keeping keys out of whatever a server sends back."""

import os
import re
from itertools import filterfalse

HIDDEN = "[key]"
# A short string or an ordinary word, such as "anything", stands in for a key on servers that want
# none. A reply may well contain it, and must be kept as it came.
_PLACEHOLDER = re.compile(r".{,7}|[A-Za-z][a-z-]{,14}|[A-Z]{,15}|\d{,15}")
_SECRET_VARIABLE = re.compile(r"(API_KEY|ACCESS_KEY|_TOKEN|SECRET)$")
_PARTLY_MASKED = re.compile(r"\bsk-[\w*.-]{6,}")
_DETAIL_CHARACTERS = 400


class Redactor:
    """Hides the key in use, and any in the environment, which litellm may have sent by itself."""

    def __init__(self, key: str) -> None:
        others = (value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name))
        self._key = key
        keys = {each.strip() for each in (key, *others)}
        self._keys = sorted(filterfalse(_PLACEHOLDER.fullmatch, keys), key=len, reverse=True)

    def text(self, text: str) -> str:
        for key in self._keys:
            text = text.replace(key, HIDDEN)
        # JSON can carry half a character, which no file or page can hold.
        return text.encode(errors="replace").decode()

    def detail(self, detail: str) -> str:
        """An error's text as one short printable line."""
        detail = _PARTLY_MASKED.sub(HIDDEN, self.text(detail.replace("\\/", "/")))
        if self._key:
            detail = re.sub(rf"(?<!\w){re.escape(self._key)}(?!\w)", HIDDEN, detail)
        return "".join(filter(str.isprintable, " ".join(detail.split())[:_DETAIL_CHARACTERS]))

    def so_far(self, text: str) -> tuple[str, str]:
        """Streamed text split into what can be shown and an end that may be the start of a key."""
        text = self.text(text)
        starts = range(max(len(text) - len(self._keys[0]), 0), len(text)) if self._keys else ()
        cut = next(
            (i for i in starts if any(k.startswith(text[i:]) for k in self._keys)), len(text)
        )
        return text[:cut], text[cut:]
