"""Which model plays which pack, and how it is asked."""

from dataclasses import dataclass, replace

from ..exam import Prompt, Style
from ..models import BASELINES
from ..models.embedded.names import CHAT_MODEL, FLAN, default_embedded
from ..packs import Pack
from ..runs import Run, recordings


@dataclass(frozen=True)
class Matchup:
    """What tells two playthroughs apart. Their models' answers never mix."""

    pack: Pack
    model: str
    style: Style = Style.OPEN
    told: bool = False
    live: bool = False
    """Whether a model that has a recording is asked all the same."""

    @property
    def recording(self) -> Run | None:
        prompt = Prompt.TOLD if self.told and self.model not in FLAN else Prompt.PLAIN
        return None if self.live else recordings(self.pack, self.style, prompt).get(self.model)

    def styles(self) -> list[Style]:
        """Those that can be played. Where only one is recorded, the other needs `live`."""
        if not all(item.options for item in self.pack.items):
            return [Style.OPEN]
        if self.model in BASELINES:
            return [Style.CHOICE]
        recorded = [style for style in Style if replace(self, style=style).recording]
        return recorded or list(Style)

    def playable(self) -> "Matchup":
        """In its own style if that can be played, and otherwise in the other."""
        style = self.style if self.style in (styles := self.styles()) else styles[0]
        return replace(self, pack=self.pack.in_style(style), style=style)


def first_matchup(pack: Pack) -> Matchup:
    """The chat model where it is recorded. Elsewhere a model that is a smaller download."""
    chatting = Matchup(pack, CHAT_MODEL)
    return chatting if chatting.recording else Matchup(pack, default_embedded(pack.language))
