"""What a run is likely to cost, before it is made."""

from collections.abc import Sequence

from .remote.prices import price_of, table_entry
from .remote.providers import split_name

_CHARACTERS_A_TOKEN = 4
_REPLY_TOKENS = 20
_REASONED_REPLY_TOKENS = 400


def is_built_in(name: str) -> bool:
    """Whether it is an embedded model or a baseline, which need no key and cost nothing."""
    return name.partition("/")[0] in ("local", "baseline")


def estimate_cost(name: str, prompts: Sequence[str]) -> float | None:
    """Roughly, in US dollars, for one reply to each prompt. None where the price is unknown."""
    if is_built_in(name):
        return 0.0
    provider, model = split_name(name)
    if not (price := price_of(provider, model)):
        return None
    entry = table_entry(provider, model)
    reply = _REASONED_REPLY_TOKENS if entry.get("supports_reasoning") else _REPLY_TOKENS
    return price.of(sum(map(len, prompts)) // _CHARACTERS_A_TOKEN, reply * len(prompts))
