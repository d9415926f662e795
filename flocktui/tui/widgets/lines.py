"""Lines of text that never wrap, and so leave the rest of the screen to the picture."""

from collections.abc import Sequence
from itertools import pairwise

from rich.text import Text
from textual.widget import Widget

from ...render.text import clipped, printable

_SEPARATOR = " › "
_LONGEST_PLACE = 24


class Line(Widget):
    """One line, which is hidden while it is empty."""

    def __init__(self, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.text, self.display = "", False

    def show(self, text: str) -> None:
        if (text := printable(text)) != self.text:
            self.text, self.display = text, bool(text)
            self.refresh()

    def render(self) -> Text:
        return Text(clipped(self.text, self.size.width), no_wrap=True)


class Breadcrumbs(Widget):
    """The way to this screen. If room is short the first places go, and the last words stay."""

    def __init__(self) -> None:
        super().__init__()
        self.places: Sequence[str] = ()
        self._status = ""

    def show(self, places: Sequence[str], status: str = "") -> None:
        # A place is left out if the next one begins by naming it.
        pairs = pairwise([*map(printable, places), ""])
        distinct = [place for place, after in pairs if not f"{after}  ".startswith(f"{place}  ")]
        if (distinct, status := printable(status)) != (self.places, self._status):
            self.places, self._status = distinct, status
            self.refresh()

    def render(self) -> Text:
        *before, here = self.places or [""]
        status = f"  {self._status}" if self._status else ""
        room = self.size.width - len(status)
        before = [clipped(place, max(_LONGEST_PLACE, room // 3)) for place in before]
        ways = [before, *(["…", *before[dropped:]] for dropped in range(1, len(before) + 1))]
        trails = (_SEPARATOR.join([*way, ""]) for way in ways)
        trail = next((trail for trail in trails if len(trail + here) <= room), "")
        return Text.assemble(
            (trail, "dim"), (_fitted_title(here, room - len(trail)), "bold"), status, no_wrap=True
        )


def _fitted_title(title: str, width: int) -> str:
    """A title with two spaces between its parts. The first part is cut before the others."""
    label, gap, rest = title.partition("  ")
    return clipped(clipped(label, max(12, width - len(gap + rest))) + gap + rest, width)
