"""The player's keys for how a frame is seen: the selected bird, the layers and the camera."""

from typing import ClassVar

from textual.binding import BindingType

from ...render.camera import Side
from ..widgets.pane import Lens
from .player_base import PlayerBase, hidden, shown

_ZOOM = 2**0.5


class ViewActions(PlayerBase):
    BINDINGS: ClassVar[list[BindingType]] = [
        shown("m", "moving", "Why?", tooltip="Select a bird that is moving, and see why"),
        hidden("b,tab", "bird(1)", "Select the next bird to the right"),
        hidden("B,shift+tab", "bird(-1)", "Select the next bird to the left"),
        hidden("z", "side", "See it from above, behind or beside, if it has height"),
        hidden("s", "layer('segments')", "Show or hide segments"),
        hidden("r", "layer('regions')", "Show or hide regions"),
        hidden("t", "layer('trails')", "Show or hide trails"),
        hidden("a", "label(1)", "Colour and label the birds by the next indicator"),
        hidden("A", "label(-1)", "Colour and label them by the previous one"),
        hidden("i", "layer('sparklines')", "Show or hide the indicators"),
        hidden("plus,equals_sign", "zoom(1)", "Zoom in, on the selected bird"),
        hidden("minus", "zoom(-1)", "Zoom out"),
        hidden("0", "fit", "Fit the flock"),
        hidden("H,shift+left", "pan(-8, 0)", "Pan left"),
        hidden("J,shift+down", "pan(0, 4)", "Pan down"),
        hidden("K,shift+up", "pan(0, -4)", "Pan up"),
        hidden("L,shift+right", "pan(8, 0)", "Pan right"),
    ]

    def action_bird(self, way: int) -> None:
        first, *others = self.panes
        first.select_next(self.clock.time, way)
        for pane in others:  # the same number is the same bird, if they share their start
            if pane.replay and (first.selected or 0) < pane.replay.setup.birds:
                pane.selected = first.selected
        self.draw()

    def action_moving(self) -> None:
        found = [pane.select_next(self.clock.time, 1, moving=True) for pane in self.panes]
        if self.panes[0].replay and not any(found):
            self.notify("No bird is moving. Press b to select any bird.")
        self.clock.playing = False
        self.draw()

    def action_layer(self, name: str) -> None:
        setattr(self.overlays, name, not getattr(self.overlays, name))
        self.draw()

    def action_label(self, way: int) -> None:
        replays = (pane.replay for pane in self.panes if pane.replay)
        names = ["", *dict.fromkeys(name for replay in replays for name in replay.birds.variables)]
        now = names.index(self.overlays.indicator) if self.overlays.indicator in names else 0
        self.overlays.indicator = names[(now + way) % len(names)]
        if len(names) == 1:
            self.notify("No indicator has a value for each of these birds.")
        self.draw()

    def action_side(self) -> None:
        if not any(pane.replay and "z" in pane.replay.run.tracks for pane in self.panes):
            self.notify("These birds fly in one plane.")
            return
        sides = list(Side)
        side = sides[(sides.index(self.panes[0].side) + 1) % len(sides)]
        for pane in self.panes:
            pane.side, pane.lens = side, Lens()
        self.draw()

    def action_zoom(self, way: int) -> None:
        for pane in self.panes:
            pane.zoom(_ZOOM**way, self.clock.time)
        self.draw()

    def action_pan(self, columns: int, rows: int) -> None:
        for pane in self.panes:
            pane.pan(columns, rows)
        self.draw()

    def action_fit(self) -> None:
        for pane in self.panes:
            pane.lens = Lens()
        self.draw()

    def on_mouse_scroll_up(self) -> None:
        self.action_zoom(1)

    def on_mouse_scroll_down(self) -> None:
        self.action_zoom(-1)
