"""Providers, and what makes a model's name, a server's address and a key well formed."""

import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from ...texts import UserError
from .prices import price_table


@dataclass(frozen=True)
class Provider:
    label: str
    key_variables: tuple[str, ...]
    usual_address: str = ""
    """Set for servers that people run themselves, which need no key."""
    takes_address: bool = True
    """Whether litellm is known to send an address no credential but the key that it is given."""
    stem: str | None = None
    """How the names of the models worth listing begin."""


# The providers that the page offers, by litellm's prefix. The command line takes any.
PROVIDERS = {
    "openai": Provider("OpenAI", ("OPENAI_API_KEY",), stem="gpt-"),
    "anthropic": Provider("Anthropic", ("ANTHROPIC_API_KEY",), stem="claude-"),
    "gemini": Provider("Gemini", ("GEMINI_API_KEY", "GOOGLE_API_KEY"), stem="gemini-"),
    "mistral": Provider("Mistral", ("MISTRAL_API_KEY",), takes_address=False, stem="mistral-"),
    "deepseek": Provider("DeepSeek", ("DEEPSEEK_API_KEY",), takes_address=False, stem="deepseek-v"),
    "xai": Provider("xAI", ("XAI_API_KEY",), takes_address=False, stem="grok-"),
    "groq": Provider("Groq", ("GROQ_API_KEY",), takes_address=False, stem=""),
    "openrouter": Provider("OpenRouter", ("OPENROUTER_API_KEY",), takes_address=False),
    "ollama_chat": Provider("Ollama", ("OLLAMA_API_KEY",), "http://localhost:11434"),
    "hosted_vllm": Provider("vLLM", ("HOSTED_VLLM_API_KEY",), "http://localhost:8000/v1"),
    "llamafile": Provider("llama.cpp", ("LLAMAFILE_API_KEY",), "http://localhost:8080/v1"),
    "lm_studio": Provider("LM Studio", ("LM_STUDIO_API_KEY",), "http://localhost:1234/v1"),
}
OLLAMA = "ollama_chat"

_NAME = re.compile(r"[A-Za-z0-9][\w.:@+/-]{0,199}", re.ASCII)
# litellm reads an address or an environment variable out of a name that holds one of these.
_SMUGGLED = re.compile(r"://|os\.environ|(^|/)\.\.(/|$)")
_KEY = re.compile(r"[!-~]{1,2000}")


def check_name(name: object) -> str:
    if not isinstance(name, str) or not _NAME.fullmatch(name) or _SMUGGLED.search(name):
        raise UserError("models.bad_name")
    return name


def split_name(name: str) -> tuple[str, str]:
    """The provider ("" if none can be told) and the provider's own name for the model."""
    provider, slash, model = name.partition("/")
    if not slash:
        return price_table().get(name, {}).get("litellm_provider", ""), name
    # litellm's `ollama/` wraps the prompt in a template of its own; the chat route does not.
    return (OLLAMA if provider == "ollama" else provider), model


def check_address(address: str, provider: str) -> str:
    """An address as people paste it, in the form that the provider's client wants."""
    address = address.strip()
    try:
        parts = urlsplit(address if "://" in address else f"http://{address}")
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    # A password or a query could hold a key, and addresses are shown and stored.
    if not usable or not _KEY.fullmatch(address) or re.search(r"[@?#\\]", address):
        raise UserError("models.bad_address")
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    if provider in (OLLAMA, "anthropic"):
        path = re.sub(r"/(v1|api|api/chat)$", "", path)
    elif not path and provider in ("openai", "hosted_vllm", "llamafile", "lm_studio"):
        path = "/v1"
    return f"{parts.scheme}://{parts.netloc}{path}"


def check_key(key: str) -> str:
    key = key.strip()
    if key and (not _KEY.fullmatch(key) or key.startswith(("os.environ/", "oidc/"))):
        raise UserError("models.malformed_key")
    return key


def environment_key(provider: str) -> str:
    variables = PROVIDERS[provider].key_variables if provider in PROVIDERS else ()
    return next(filter(None, map(os.environ.get, variables)), "")


def environment_address(provider: str) -> str:
    """An address that the host has set for litellm to use in place of the provider's own."""
    prefix = provider.removesuffix("_chat").upper()
    return os.environ.get(f"{prefix}_BASE_URL") or os.environ.get(f"{prefix}_API_BASE", "")


def needs_key(provider: str) -> bool:
    return provider in PROVIDERS and not PROVIDERS[provider].usual_address
