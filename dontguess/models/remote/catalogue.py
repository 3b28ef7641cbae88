"""Which models to offer: the newest in litellm's table, and those that a server reports."""

import asyncio
import re
from contextlib import suppress
from functools import cache
from importlib import import_module

from ...exam import Failure
from ...texts import UserError
from ..protocol import ModelError
from .faults import Fault
from .prices import price_of, price_table
from .providers import OLLAMA, PROVIDERS, check_name
from .redacting import Redactor

EACH_PROVIDER = 4
MOST_REPORTED = 200
_LISTING_SECONDS = 10
_OPENAI_LISTING = ("models", "data", "id")
# Dated snapshots, trials, and models made for something other than reading text.
_SPECIAL = re.compile(
    r"\d{4}|preview|beta|exp|audio|search|code|cyber|law|rosalind|guard|omni|robot|vision|vibe"
    r"|build|reasoning|gemma|tiny"
)
_VERSION = re.compile(r"(?<![a-z\d])v?(\d+)(?:[.-](\d)(?!\d))?(?![a-z\d])")


@cache
def shortlist() -> tuple[str, ...]:
    """For each provider, the newest model of its newest families, the cheapest first."""
    return tuple(f"{provider}/{model}" for provider in PROVIDERS for model in _newest(provider))


def _newest(provider: str) -> list[str]:
    stem = PROVIDERS[provider].stem
    prices = {
        model: price.token_out
        for name, entry in price_table().items()
        if stem is not None and entry.get("litellm_provider") == provider
        if entry.get("mode") == "chat" and "deprecation_date" not in entry
        if (model := name.removeprefix(f"{provider}/")).startswith(stem)
        if not _SPECIAL.search(model) and (price := price_of(provider, model))
    }
    families: dict[str, str] = {}
    for model in sorted(prices, key=lambda model: (_version(model), -len(model)), reverse=True):
        family = re.sub(r"latest|\W", "", _VERSION.sub("", model))
        families.setdefault(family, model)
    return sorted(list(families.values())[:EACH_PROVIDER], key=prices.__getitem__)


def _version(model: str) -> tuple[int, ...]:
    found = _VERSION.search(model)
    return tuple(map(int, found.groups("0"))) if found else ()


async def reported_models(provider: str, address: str, key: str) -> list[str]:
    """The full names of the models on an Ollama or OpenAI-compatible server."""
    direct = await asyncio.to_thread(import_module, ".direct", __package__)
    path, field, label = ("api/tags", "models", "name") if provider == OLLAMA else _OPENAI_LISTING
    redactor = Redactor(key)
    try:
        async with (
            asyncio.timeout(_LISTING_SECONDS),
            direct.respond(f"{address}/{path}", key) as got,
        ):
            listing = direct.parsed(await direct.text_of(got))
        reported = [redactor.text(entry[label]) for entry in listing[field][:MOST_REPORTED]]
    except TimeoutError:
        raise ModelError(Failure.UNREACHABLE) from None
    except Fault as fault:
        if fault.failure in (Failure.BAD_KEY, Failure.UNREACHABLE):
            raise ModelError(fault.failure) from None
        return []
    except (AttributeError, LookupError, TypeError):  # It answers, but keeps no such list.
        return []
    names = []
    for model in reported:
        with suppress(UserError):
            names.append(check_name(f"{provider}/{model}"))
    return names
