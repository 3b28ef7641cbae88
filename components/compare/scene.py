"""What one visitor has before them in the tab."""

from dontguess.exam import DEFAULT_THRESHOLD
from dontguess.packs import DEFAULT_PACK, bundled_pack
from dontguess.runs.board import Board, Entry
from dontguess.runs.comparison import Comparison

from ..visit import Visit


class Scene:
    def __init__(self, visit: Visit) -> None:
        pack = bundled_pack(DEFAULT_PACK[visit.words.language])
        self.comparison = Comparison.of(visit.runs, pack)
        self.threshold = DEFAULT_THRESHOLD
        self.listed: list[Entry] = []
        """The runs that can be ticked, as the page last listed them."""
        self.board = Board([])
        """Kept between paintings, so that moving t only marks it again."""
        self.unfolded: set[str] = set()
        self.grid_start = 0
