"""FLAN-T5 on the host's own processor: no key, compiler or GPU.

Importing this package loads no library and no weights.
"""

from .model import open_embedded
from .names import EMBEDDED, default_embedded, is_weak
from .tokens import MAX_TOKENS, token_pieces

__all__ = ["EMBEDDED", "MAX_TOKENS", "default_embedded", "is_weak", "open_embedded", "token_pieces"]
