"""Where a request comes from, as far as that can be trusted."""

import os
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit

from dontguess.settings import is_loopback
from dontguess.texts import LANGUAGES, Words


def is_relayed(headers: Mapping[str, str]) -> bool:
    """Whether a proxy, a tunnel or a borrowed name brought a stranger to a server on loopback."""
    if any(name in headers for name in ("forwarded", "x-forwarded-for", "x-forwarded-host")):
        return True
    try:
        return not is_loopback(urlsplit(f"//{headers.get('host', '')}").hostname or "")
    except ValueError:
        return True


def network_of(peer: str, headers: Mapping[str, str]) -> str:
    """A name for a visitor that neither a reload nor a new browser changes."""
    # Proxies append to what the visitor wrote, so only the last public address is their word.
    relayed = headers.get("x-forwarded-for", "").split(",") if "SPACE_ID" in os.environ else []
    for hop in reversed(relayed):
        with suppress(ValueError):
            if ip_address(hop.strip()).is_global:
                peer = hop.strip()
                break
    with suppress(ValueError):
        address = ip_address(peer)
        if address.version == 6:  # One household holds a whole /64.
            return str(address.ipv4_mapped or ip_network((address, 64), strict=False))
    return peer


def preferred_words(headers: Mapping[str, str]) -> Words:
    """In the first of the browser's languages that the app speaks."""
    codes = (wish.strip()[:2].lower() for wish in headers.get("accept-language", "").split(","))
    return Words(next((code for code in codes if code in LANGUAGES), "en"))
