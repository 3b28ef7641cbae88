"""A user's file as bytes, and as text in the encodings that editors and spreadsheets save."""

from pathlib import Path

from ..settings import MEGABYTE, OWN_MACHINE, Limits
from ..texts import UserError

_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]


def read_file(path: Path, limits: Limits = OWN_MACHINE) -> bytes:
    most = limits.megabytes * MEGABYTE
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise UserError("packs.cannot_read", name=path.name, reason=error.strerror) from None
    if len(data) > most:
        raise UserError("packs.too_big", limit=limits.megabytes)
    return data


def decoded(data: bytes) -> str | None:
    """None if the bytes are not text."""
    from charset_normalizer import from_bytes

    # Of the encodings that fit, the strictest: valid UTF-8 is hardly ever meant as anything else.
    fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    best = min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding), default=None)
    text = str(best).removeprefix("\ufeff")
    return None if best is None or "\0" in text[:1000] else text
