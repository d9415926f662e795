"""What the parts of the player share. Each part adds one group of keys."""

import asyncio
from abc import abstractmethod
from collections.abc import Sequence
from functools import partial

from textual.binding import Binding

from ...data.entries import StudyEntry
from ...data.sources import Source
from ...render.clock import Clock
from ...render.scene import Layers
from ..widgets.pane import Pane
from .base import Page

shown = partial(Binding, priority=True)
hidden = partial(shown, show=False)


class PlayerBase(Page):
    panes: list[Pane]
    clock: Clock
    overlays: Layers
    studies: Sequence[StudyEntry]
    altering: asyncio.Lock
    """Held while a run is changed, so that each change builds on the last."""

    @abstractmethod
    def draw(self) -> None: ...

    @abstractmethod
    def load(self, sources: dict[Pane, Source], time: int = 0, *, playing: bool = True) -> None:
        """Give panes other runs, from this time on."""

    @abstractmethod
    def set_clock(self, time: int | None = None) -> None:
        """Fit the clock to the panes' runs, and go to this time."""
