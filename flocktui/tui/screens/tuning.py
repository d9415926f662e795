"""The player's panel of parameters, and the flight without end that goes with it."""

from typing import Any, ClassVar

from textual import work
from textual.binding import BindingType

from flocktui.engine.core.labels import value_text
from flocktui.engine.support.inputs import InputError

from ...data.sources import Changed, Source, model_for
from ...render.text import printable
from ..widgets.pane import SIMULATING
from ..widgets.parameters import ParameterPanel
from .playback import Playback
from .player_base import hidden, shown
from .prompt import PromptScreen

_SECONDS_AHEAD, _FEWEST_AHEAD = 1, 90
"""How near the last frame may come, in seconds and in steps, before the birds fly further."""
_PATIENCE = 0.5  # seconds
_PANEL_ACTIONS = ("pick", "turn", "type_value")


class Tuning(Playback):
    BINDINGS: ClassVar[list[BindingType]] = [
        shown("T", "panel", "Tune", tooltip="Show or hide the parameters, to turn them in flight"),
        hidden("enter", "type_value", "Type a value for the parameter"),
    ]
    is_endless = False
    """Whether the panel has been open, after which the birds fly on."""
    _is_flying_further = False

    @property
    def panel(self) -> ParameterPanel:
        return self.panes[0].panel

    @property
    def can_fly_on(self) -> bool:
        """Whether the flight goes on beyond its last frame."""
        replay = self.panes[0].replay
        return self.is_endless and len(self.panes) == 1 and bool(replay and replay.can_fly_on)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "panel":
            return len(self.panes) == 1 and not self.panes[0].source.setup.observation
        if action in _PANEL_ACTIONS:
            return self.panel.display
        return super().check_action(action, parameters)

    def action_panel(self) -> None:
        if self.panel.display:
            self.panel.display = False
        else:
            try:
                self.open_panel()
            except InputError as error:
                self.report(error)
        self.set_clock()

    def open_panel(self) -> None:
        setup = self.panes[0].source.setup
        model_for(setup)  # which fails if its plugin is not loaded
        self.panel.open(setup)
        self.is_endless = True

    def check_panel(self) -> None:
        """Close the panel if the run that was loaded has no model here."""
        if self.panel.display:
            try:
                self.open_panel()
                self.panel.say("")
            except InputError:
                self.panel.display = False

    def action_pick(self, rows: int) -> None:
        self.panel.move(rows)

    async def action_turn(self, way: int) -> None:
        from ...data.sliders import turned

        name, values = self.panel.chosen, self.panel.values
        assert self.panel.setup
        value = turned(self.panel.setup.model, name, values[name], way)
        if value != values[name]:
            self._ask_for(name, value)
        elif not isinstance(value, int | float):
            await self.action_type_value()

    async def action_type_value(self) -> None:
        from ...data.assignments import parse_value
        from ...data.sliders import allowed

        name, setup = self.panel.chosen, self.panel.setup
        assert setup
        about, now = setup.describe(name), printable(value_text(self.panel.values[name]))
        words = f"{about.variable().label}: {allowed(setup.model, name)}."
        await self.open(
            PromptScreen(printable(name), now, str.strip, printable(words)),
            lambda text: self._ask_for(name, parse_value(text)) if text else None,
        )

    def _ask_for(self, name: str, value: Any) -> None:
        self.panel.wanted[name] = value
        self.panel.say("")
        self._tune()

    @work
    async def _tune(self) -> None:
        """Gives the flight the wanted values. Those asked for meanwhile go together in the next."""
        from ...data.changing import tuned

        async with self.altering:
            pane, time, wanted = self.panes[0], self.clock.time, dict(self.panel.wanted)
            source, replay, message = pane.source, pane.replay, ""
            if not wanted:
                return
            has_ended = not self.clock.playing and time >= self.clock.horizon

            def change() -> Source:
                nonlocal message
                changed, reason = tuned(source, replay, time, wanted)
                message = reason and f"It starts again, as {reason}."
                return changed

            waiting = self.set_timer(_PATIENCE, lambda: self.panel.say(SIMULATING))
            try:
                if await pane.alter(change):
                    self.clock.playing |= has_ended
                    self.set_clock(time if isinstance(pane.source, Changed) else 0)
            except InputError as error:
                message = " ".join(str(error).splitlines())
            waiting.stop()
            asked = self.panel.wanted
            self.panel.wanted = {
                key: asked[key] for key in asked if (key, asked[key]) not in wanted.items()
            }
            self.panel.say(message)

    def pause_at(self, step: int) -> None:
        if self.clock.is_endless and step > self.clock.steps:
            self._fly_further(_FEWEST_AHEAD, self.clock.first + step)
        super().pause_at(step)

    def keep_flying(self) -> None:
        """Flies further in the background, if the clock is nearing the last frame."""
        ahead = max(_FEWEST_AHEAD, _SECONDS_AHEAD * self.clock.speed)
        is_near = self.clock.time + ahead > self.clock.horizon
        if self.clock.is_endless and is_near and not self._is_flying_further:
            self._is_flying_further = True
            self._fly_further(2 * ahead)

    @work
    async def _fly_further(self, steps: int, goal: int | None = None) -> None:
        """Flies so many steps beyond the frame in view, or beyond a step to which it then goes."""
        from ...data.changing import flown_further

        async with self.altering:
            pane, time = self.panes[0], self.clock.time if goal is None else goal - self.clock.first
            source, replay = pane.source, pane.replay
            try:
                if replay and await pane.alter(lambda: flown_further(source, replay, time, steps)):
                    self.set_clock(goal - pane.replay.first if goal and pane.replay else None)
            except InputError as error:
                self.is_endless = self.clock.is_endless = False
                self.report(error)
        self._is_flying_further = False
