"""The panel in which a model's parameters are turned."""

from typing import Any

from textual import events

from flocktui.engine.core.setup import Setup

from ...render.canvas import Ink
from ...render.parameter_panel import draw_parameters
from .picture import Picture


class ParameterPanel(Picture):
    def __init__(self) -> None:
        super().__init__(bands=1)
        self.display = False
        self.setup: Setup | None = None
        self.wanted: dict[str, Any] = {}
        """The values that were asked for, and that the flight does not have yet."""
        self._cursor = self._top = 0
        self._message = ""
        self._drawn: object = None

    @property
    def values(self) -> dict[str, Any]:
        return self.setup.model_parameters | self.wanted if self.setup else {}

    @property
    def chosen(self) -> str:
        return list(self.values)[self._cursor]

    def open(self, setup: Setup) -> None:
        from ...data.sliders import first_to_turn

        is_new, self.setup, self.display = self.setup is None, setup, True
        if is_new:
            self._cursor = list(self.values).index(first_to_turn(setup.model))

    def move(self, rows: int) -> None:
        self._cursor = (self._cursor + rows) % len(self.values)
        self.say("")

    def say(self, message: str) -> None:
        """Show a message in place of the chosen parameter's meaning."""
        self._message = message
        if self.setup:
            self.draw(self.setup)

    def draw(self, setup: Setup) -> None:
        from ...data.sliders import allowed  # the first screen does not wait for the models

        state = setup, dict(self.wanted), self._cursor, self._message, self.size
        if state == self._drawn:
            return
        self._drawn, self.setup = state, setup
        self.wanted = {name: self.wanted[name] for name in self.wanted if name in setup.parameters}
        self._cursor = min(self._cursor, len(self.values) - 1)
        meaning = f"{setup.describe(self.chosen).meaning}: {allowed(setup.model, self.chosen)}."
        note = (self._message, Ink.BAD) if self._message else (meaning, Ink.GUIDE)
        canvas, self._top = draw_parameters(setup, self.values, self._cursor, note, self.size)
        self.show(canvas)

    def on_click(self, event: events.Click) -> None:
        if (spot := self.spot(event)) is not None and self._top + spot.y < len(self.values):
            self.move(self._top + spot.y - self._cursor)
