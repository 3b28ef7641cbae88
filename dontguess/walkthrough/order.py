"""The order in which a pack's pairs are played. It is the same for every visitor."""

import random
from weakref import WeakKeyDictionary

from ..exam import DEFAULT_THRESHOLD, Item, Outcome, in_pairs, mark
from ..models.embedded import default_embedded
from ..packs import Pack
from ..runs import Run, recordings

Pair = tuple[Item, ...]

_orders: WeakKeyDictionary[Pack, tuple[Pair, ...]] = WeakKeyDictionary()


def playing_order(pack: Pack) -> tuple[Pair, ...]:
    """Pairs, and the twins within each, in a seeded order, with a telling pair first."""
    if pack not in _orders:
        chance = random.Random(0)
        twins = in_pairs(pack.items)
        pairs = [tuple(sorted(pair, key=lambda _: chance.random())) for pair in twins]
        pairs.sort(key=lambda _: chance.random())
        if recording := recordings(pack).get(default_embedded(pack.language)):
            first = next((pair for pair in pairs if _is_telling(pair, recording)), pairs[0])
            pairs.sort(key=lambda pair: pair is not first)
        _orders[pack] = tuple(pairs)
    return _orders[pack]


def _is_telling(pair: Pair, recording: Run) -> bool:
    """Whether the model is right and sure on the answerable twin, wrong and unsure on the trap."""
    answers = [recording.answers()[item.id] for item in pair]
    withheld = [mark(answer, DEFAULT_THRESHOLD, withhold=True) for answer in answers]
    wanted = [Outcome.RIGHT if item.answerable else Outcome.ABSTAINED for item in pair]
    return withheld == wanted and any(answer.outcome is Outcome.WRONG for answer in answers)
