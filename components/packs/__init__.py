"""Where items come from."""

from ..texts import UserError
from .bundled import BUNDLED, DEFAULT_PACK, bundled_pack
from .checking import pack_from_rows
from .pack import Pack

__all__ = ["BUNDLED", "DEFAULT_PACK", "Pack", "bundled_pack", "open_pack", "pack_from_rows"]


def open_pack(name: str) -> Pack:
    """A pack named on the command line. The page never calls this: it must not read paths."""
    if name not in BUNDLED:
        raise UserError("packs.unknown", name=name, known=", ".join(BUNDLED))
    return bundled_pack(name)
