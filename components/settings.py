"""What the host allows, read from the environment."""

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

    @property
    def max_upload_mb(self) -> int:
        return 10 if self.public else 50

    @classmethod
    def for_host(cls, host: str) -> "Settings":
        return cls(public="SPACE_ID" in os.environ or not is_loopback(host))


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
