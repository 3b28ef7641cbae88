"""What one visitor has before them in the tab."""

from dontguess.exam import DEFAULT_THRESHOLD, Item
from dontguess.packs import BUNDLED, DEFAULT_PACK, bundled_pack
from dontguess.runs.board import Board, Entry
from dontguess.runs.comparison import Comparison

from ..visit import Visit


class Scene:
    def __init__(self, visit: Visit) -> None:
        # SQuAD takes a download, so it is listed only once it has been chosen.
        packs = [bundled_pack(name) for name in BUNDLED if name != "squad"]
        first = bundled_pack(DEFAULT_PACK[visit.words.language])
        self.comparison = Comparison(
            visit.runs, {p.fingerprint: p for p in packs}, first.fingerprint
        )
        self.threshold = DEFAULT_THRESHOLD
        self.listed: list[Entry] = []
        """The runs that can be ticked, as the page last listed them."""
        self.board = Board([])
        """Kept between paintings, so that moving t only marks it again."""
        self.unfolded: set[str] = set()
        self.grid_start, self.grid_open = 0, ""
        self._grid: tuple[object, list[Item]] = (None, [])

    def grid_items(self) -> list[Item]:
        """Their order is kept while the rows are, so that a verdict does not move its item away."""
        rows = [(e.name, len(e.answers)) for e in self.board.models], self.comparison.fingerprint
        if self._grid[0] != rows:
            self._grid = rows, self.board.items_in_order()
            self.grid_start, self.grid_open = 0, ""
        return self._grid[1]
