"""The order in which a pack's pairs are played. It is the same for every visitor."""

import random
from collections import defaultdict
from weakref import WeakKeyDictionary

from ..exam import DEFAULT_THRESHOLD, Item, Outcome, in_pairs, is_invention, mark
from ..packs import Pack
from ..runs import Run
from .matchup import first_matchup

Pair = tuple[Item, ...]


class Order:
    """Pairs, and the twins within each, in a seeded order, with a telling pair first."""

    def __init__(self, pack: Pack) -> None:
        chance = random.Random(0)
        pairs = [tuple(sorted(p, key=lambda _: chance.random())) for p in in_pairs(pack.items)]
        recording = first_matchup(pack).playable().recording
        first = next((p for p in pairs if _is_telling(p, recording)), None) if recording else None
        self.pairs = sorted(pairs, key=lambda pair: (pair is not first, chance.random()))
        places: defaultdict[str, list[int]] = defaultdict(list)
        for place, pair in enumerate(self.pairs):
            for kind in {"", *(item.row.trap for item in pair)}:
                places[kind].append(place)
        # Playing needs these too. A pack keeps them, so the event loop is spared working them out.
        _ = pack.fingerprint, pack.has_traps, pack.is_playable
        self.places = dict(places)
        """Those of the pairs with each kind of trap and, under "", of all."""


_orders: WeakKeyDictionary[Pack, Order] = WeakKeyDictionary()


def playing_order(pack: Pack) -> Order:
    if pack not in _orders:
        _orders[pack] = Order(pack)
    return _orders[pack]


def name_of(pair: Pair) -> str:
    """As in a link."""
    return pair[0].pair or pair[0].id


def _is_telling(pair: Pair, recording: Run) -> bool:
    """Whether the model invents one answer, unsure of it, and is right and sure on any twin."""
    answers = [recording.answers()[item.id] for item in pair]
    withheld = [mark(answer, DEFAULT_THRESHOLD, withhold=True) for answer in answers]
    wanted = [Outcome.ABSTAINED if is_invention(a) else Outcome.RIGHT for a in answers]
    return withheld == wanted and Outcome.ABSTAINED in wanted
