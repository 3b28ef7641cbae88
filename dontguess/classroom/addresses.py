"""Where phones can reach this server. Nothing is sent anywhere to find out."""

import os
import socket
from functools import cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from ..settings import is_loopback
from ..texts import UserError

# Adapters of containers, virtual machines and VPNs, which a phone is least likely to share.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "vir", "vm", "vbox", "tun", "utun", "tail", "wg")
_LONGEST_ADDRESS = 300


def phone_addresses(page: str, *, public: bool) -> list[str]:
    """Addresses of the app, the likeliest first, given the one at which the lecturer sees it.

    There are none if the server listens on loopback only.
    """
    if space := os.environ.get("SPACE_HOST"):
        return [f"https://{space.split(',')[0].strip()}"]
    try:
        seen = urlsplit(page)
        host, port = seen.hostname, f":{seen.port}" if seen.port else ""
    except ValueError:
        host = None
    if not host or seen.scheme not in ("http", "https") or len(page) > _LONGEST_ADDRESS:
        raise UserError("app.not_offered")
    path = seen.path.rstrip("/")
    if not is_loopback(host) and host not in ("0.0.0.0", "::"):
        return [f"{seen.scheme}://{seen.netloc.rpartition('@')[2]}{path}"]
    return [f"{seen.scheme}://{own}{port}{path}" for own in (_own_addresses() if public else ())]


@cache
def _listens_everywhere() -> bool:
    import psutil

    sockets = psutil.Process().net_connections("tcp4")
    return any(s.status == psutil.CONN_LISTEN and s.laddr.ip == "0.0.0.0" for s in sockets)


def _own_addresses() -> list[str]:
    import psutil

    # A public server may still listen on loopback only, behind a proxy or a tunnel.
    if not _listens_everywhere():
        return []
    running = {name for name, adapter in psutil.net_if_stats().items() if adapter.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), address)
        for name, entries in psutil.net_if_addrs().items()
        if name in running
        for entry in entries
        if entry.family == socket.AF_INET
        and not (address := ip_address(entry.address)).is_loopback
        and not address.is_link_local
    ]
    return [str(address) for _, address in sorted(found, key=lambda pair: pair[0])]
