"""Keeping keys out of whatever a server sends back."""

import os
import re

HIDDEN = "[key]"
# Anything shorter is a placeholder such as "none", and hiding it would damage replies.
_SHORTEST_KEY = 8
_SECRET_VARIABLE = re.compile(r"(API_KEY|ACCESS_KEY|_TOKEN|SECRET)$")
_PARTLY_MASKED = re.compile(r"\bsk-[\w*.-]{6,}")
_DETAIL_CHARACTERS = 400


class Redactor:
    """Hides the key in use, and any in the environment, which litellm may have sent by itself."""

    def __init__(self, key: str) -> None:
        others = (value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name))
        self._key = key
        keys = {each.strip() for each in (key, *others)}
        self._keys = sorted((k for k in keys if len(k) >= _SHORTEST_KEY), key=len, reverse=True)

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
