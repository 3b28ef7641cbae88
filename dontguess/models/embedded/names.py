"""Which embedded models there are, and which suits a language."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Checkpoint:
    name: str
    revision: str
    """A commit on the hub, pinned so that everyone runs the weights that were recorded."""

    @property
    def repository(self) -> str:
        return f"google/{self.name}"


BASE = Checkpoint("flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2")
LARGE = Checkpoint("flan-t5-large", "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a")
SMALL = Checkpoint("flan-t5-small", "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab")

DIRECT = "-direct"
CHECKPOINTS = {
    f"local/{checkpoint.name}{recipe}": checkpoint
    for checkpoint in (BASE, LARGE, SMALL)
    for recipe in ("", DIRECT)
}
EMBEDDED = tuple(CHECKPOINTS)


def default_embedded(language: str) -> str:
    # In Italian the two-step recipe makes even large say does-not-say far too often.
    return f"local/{LARGE.name}{DIRECT}" if language == "it" else f"local/{BASE.name}"


def resolve(name: str, language: str) -> str:
    return default_embedded(language) if name == "local" else name


def is_weak(name: str, language: str) -> bool:
    """Whether it reads that language too poorly for its mistakes to say much about bluffing."""
    name = resolve(name, language)
    if language == "it":
        return name in CHECKPOINTS and name != default_embedded(language)
    return CHECKPOINTS.get(name) is SMALL
