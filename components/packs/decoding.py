"""Bytes as text, in the encodings that people's editors and spreadsheets save."""

_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]


def decoded(data: bytes) -> str | None:
    """None if the bytes are not text."""
    from charset_normalizer import from_bytes

    # Of the encodings that fit, the strictest: valid UTF-8 is hardly ever meant as anything else.
    fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    best = min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding), default=None)
    text = str(best).removeprefix("\ufeff")
    return None if best is None or "\0" in text[:1000] else text
