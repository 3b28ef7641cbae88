"""What the host allows, read from the environment."""

import math
import os
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path

import platformdirs

DATA = Path(__file__).parents[1] / "data"


def cache_folder() -> Path:
    """Downloads that can be fetched again: converted models, SQuAD."""
    return Path(os.environ.get("DONTGUESS_CACHE") or platformdirs.user_cache_dir("dontguess"))


def home_folder() -> Path:
    """What cannot be fetched again: the classroom database."""
    return Path(os.environ.get("DONTGUESS_HOME") or platformdirs.user_data_dir("dontguess"))


@dataclass(frozen=True)
class Settings:
    public: bool = False
    """Whether strangers can reach the page: on a Space, or on any address but loopback."""
    idle_minutes: float = 60
    max_typed_characters: int = 2_000
    host_models: tuple[str, ...] = ()
    """The only models on which a public page spends the host's keys."""
    visitor_budget: float = 0.25
    total_budget: float = 5.0
    """US dollars, since the server started."""
    allow_addresses: bool = False

    @property
    def takes_addresses(self) -> bool:
        return self.allow_addresses or not self.public

    @property
    def max_upload_mb(self) -> int:
        return 10 if self.public else 50

    @classmethod
    def for_host(cls, host: str) -> "Settings":
        return cls(
            public="SPACE_ID" in os.environ or _switch("DONTGUESS_PUBLIC") or not is_loopback(host),
            idle_minutes=_amount("DONTGUESS_IDLE_MINUTES", cls.idle_minutes),
            host_models=tuple(os.environ.get("DONTGUESS_MODELS", "").replace(",", " ").split()),
            visitor_budget=_amount("DONTGUESS_VISITOR_BUDGET", cls.visitor_budget),
            total_budget=_amount("DONTGUESS_TOTAL_BUDGET", cls.total_budget),
            allow_addresses=_switch("DONTGUESS_ALLOW_ADDRESSES"),
        )


def _amount(variable: str, default: float) -> float:
    try:
        amount = float(os.environ.get(variable) or default)
    except ValueError:
        amount = math.nan
    if not 0 <= amount < math.inf:
        raise _misset("models.bad_amount", variable)
    return amount


def _switch(variable: str) -> bool:
    value = os.environ.get(variable, "").strip().lower()
    if value not in ("", "0", "false", "no", "1", "true", "yes"):
        raise _misset("models.bad_switch", variable)
    return value in ("1", "true", "yes")


def _misset(key: str, variable: str) -> Exception:
    from .texts import UserError  # Not above, because `texts` finds its files through this module.

    return UserError(key, variable=variable)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
