"""Models on a provider's or the user's server. Importing this package loads no HTTP client."""

from .model import open_remote

__all__ = ["open_remote"]
