"""Plays one run, or two on one clock."""

import time
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.timer import Timer

from engine.field_estimates import DRAG_CAVEAT
from engine.inputs import InputError, refusal
from engine.labels import value_text

from ..assignments import Recipe, amended
from ..clock import FRAMES_PER_SECOND, Clock
from ..library import Study
from ..sky import LEGEND, Layers
from ..sources import Fresh, Source
from ..widgets.pane import Lens, Pane
from ..widgets.picture import Picture
from .base import Page
from .pick import PickScreen
from .prompt import PromptScreen

_ZOOM = 2**0.5
_BYTES_PER_SECOND = 50_000  # beyond this it drops frames, so that a slow link keeps up with keys
_BURST = 3000
_EVERY_RUN = range(10**9)
_shown = partial(Binding, priority=True)
_hidden = partial(_shown, show=False)


class PlayerScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        _shown("space", "play", "Play", tooltip="Play or pause"),
        _shown("right,l", "step(1)", "Step", key_display="←→", tooltip="Step forward"),
        _hidden("left,h", "step(-1)", "Step back"),
        _hidden("up,k", "speed(1)", "Faster"),
        _hidden("down,j", "speed(-1)", "Slower"),
        _hidden("right_square_bracket,pagedown", "skip(1)", "Skip forward"),
        _hidden("left_square_bracket,pageup", "skip(-1)", "Skip back"),
        _hidden("home", "skip(-1000)", "Go to the start"),
        _shown("f,end", "final", "Final", tooltip="Jump to where it stabilizes, or to its end"),
        _hidden("g", "go_to", "Go to a step"),
        _shown("n", "run(1)", "Next", tooltip="Next run"),
        _hidden("p", "run(-1)", "Previous run"),
        _shown("m", "moving", "Why?", tooltip="Select a bird that is moving, and see why"),
        _hidden("b,tab", "bird(1)", "Select the next bird to the right"),
        _hidden("B,shift+tab", "bird(-1)", "Select the next bird to the left"),
        _shown("c", "compare", "Compare", tooltip="Play a second run beside this one, or close it"),
        _shown("e", "edit", "Edit", tooltip="Change a parameter or the seed, and simulate it"),
        _hidden("x", "reseed", "Simulate it with the next seed"),
        _hidden("s", "layer('segments')", "Show or hide segments"),
        _hidden("r", "layer('regions')", "Show or hide regions"),
        _hidden("t", "layer('trails')", "Show or hide trails"),
        _hidden("i", "sparklines", "Show or hide the indicators"),
        _hidden("plus,equals_sign", "zoom(1)", "Zoom in, on the selected bird"),
        _hidden("minus", "zoom(-1)", "Zoom out"),
        _hidden("0", "fit", "Fit the flock"),
        _hidden("H,shift+left", "pan(-8, 0)", "Pan left"),
        _hidden("J,shift+down", "pan(0, 4)", "Pan down"),
        _hidden("K,shift+up", "pan(0, -4)", "Pan up"),
        _hidden("L,shift+right", "pan(8, 0)", "Pan right"),
        _hidden("escape,backspace", "back", "Let go of the bird, or go back"),
    ]
    NOTES = (
        "Click a bird to select it, or the time line to seek. Drag to pan, and scroll to zoom.\n\n"
        f"{LEGEND}\n\nBirds act one at a time, so the inspector says what a bird would do if it "
        f"acted next. {DRAG_CAVEAT}"
    )

    def __init__(
        self, source: Source, runs: Sequence[int] = _EVERY_RUN, studies: Sequence[Study] = ()
    ) -> None:
        """`runs` gives the order of next and previous."""
        super().__init__()
        self.panes, self.clock, self.overlays = (
            [Pane(source)],
            Clock(source.recipe.model.steps, playing=True),
            Layers(),
        )
        self.run = source.run
        """The run that we are at among `runs`."""
        self._runs, self._studies = runs, studies
        self._sparklines, self._at_final = True, False
        self._timeline = Picture(bands=3, id="timeline")
        self._ticker: Timer | None = None
        self._ticked = self._owed = 0.0
        self._drawn = 0

    def compose(self) -> ComposeResult:
        yield Horizontal(*self.panes, id="panes")
        yield self._timeline
        yield self.footer()

    def draw(self) -> None:
        """Also starts or stops the ticker, so that nothing runs while we are paused or covered."""
        replays = [pane.replay for pane in self.panes if pane.replay]
        ticking = self.clock.playing and bool(replays) and self.is_active
        if ticking and not self._ticker:
            self._ticked, self._ticker = (
                time.monotonic(),
                self.set_interval(1 / FRAMES_PER_SECOND, self._tick),
            )
        elif self._ticker and not ticking:
            self._ticker.stop()
            self._ticker = None
        now, scale = (
            self.clock.time,
            max(pane.fitting_scale(self.clock.time) for pane in self.panes),
        )
        self._drawn, width = now, min(pane.size.width for pane in self.panes)
        for pane in self.panes:
            pane.draw(
                now,
                self.clock.horizon,
                scale,
                self.overlays,
                sparklines=width if self._sparklines else 0,
            )
        self._timeline.show(self.clock.draw(self._timeline.size.width if replays else 0))

    def _tick(self) -> None:
        before, self._ticked = self._ticked, time.monotonic()
        # Whole frames, so that at one step a frame a late tick does not skip a step.
        self.clock.advance(
            max(1, int((self._ticked - before) * FRAMES_PER_SECOND)) / FRAMES_PER_SECOND
        )
        self._owed = max(0, self._owed - (self._ticked - before) * _BYTES_PER_SECOND)
        if not self.clock.playing or (self.clock.time != self._drawn and self._owed < _BURST):
            sent = self._bytes_sent()
            self.draw()
            self._owed += self._bytes_sent() - sent

    def _bytes_sent(self) -> int:
        return sum(picture.bytes_sent for picture in self.query(Picture))

    on_picture_resized = on_pane_changed = on_screen_resume = on_screen_suspend = draw

    def on_pane_loaded(self) -> None:
        if replays := [pane.replay for pane in self.panes if pane.replay]:
            self.clock.steps = max(replay.model.steps for replay in replays)
            self.clock.horizon = max(replay.last for replay in replays)
            self.clock.seek(self.clock.horizon if self._at_final else self.clock.time)
            if all(replay.only_the_end for replay in replays):
                self._pause_at(self.clock.steps)
        self.draw()

    def _pause_at(self, step: int) -> None:
        self.clock.playing = self._at_final = False
        self.clock.seek(step)
        self.draw()

    def action_play(self) -> None:
        if all(pane.replay and pane.replay.only_the_end for pane in self.panes):
            return
        self._at_final = False
        self.clock.toggle()
        self.draw()

    def action_step(self, steps: int) -> None:
        self._pause_at(self.clock.time + steps)

    def action_skip(self, way: int) -> None:
        self._at_final = False
        self.clock.seek(
            min(self.clock.horizon, self.clock.time + way * max(1, self.clock.horizon // 20))
        )
        self.draw()

    def action_final(self) -> None:
        self._pause_at(self.clock.horizon)
        self._at_final = True  # and so for the next run too

    async def action_go_to(self) -> None:
        steps = max(pane.source.recipe.model.steps for pane in self.panes)

        def read(text: str) -> int:
            if not text.strip().isdecimal() or int(text) > steps:
                raise InputError(refusal("The step", text, f"from 0 to {steps}"))
            return int(text)

        prompt = PromptScreen("Go to step", f"0 to {steps}", read)
        await self.open(prompt, lambda step: None if step is None else self._pause_at(step))

    def action_speed(self, way: int) -> None:
        self.clock.change_speed(way)
        self.draw()

    def _neighbour(self, run: int, way: int) -> int | None:
        place = self._runs.index(run) + way if run in self._runs else -1
        return self._runs[place] if 0 <= place < len(self._runs) else None

    def action_run(self, way: int) -> None:
        """A second pane with the same run goes along. One with another run stays put."""
        first = self.panes[0].source.run
        run = self._neighbour(first if first in self._runs else self.run, way)
        if run is None:
            self.notify(f"This is the {'last' if way > 0 else 'first'} run.")
            return
        self.run = run
        self._load({pane: pane.source.at(run) for pane in self.panes if pane.source.run == first})

    def _load(self, sources: dict[Pane, Source]) -> None:
        for pane, source in sources.items():
            pane.load(source)
        self.clock.playing = not self._at_final
        self.clock.seek(0)
        self.draw()

    async def action_edit(self) -> None:
        recipe = self.panes[-1].source.recipe
        now = {**recipe.model.parameters(), "seed": recipe.seed, "run": recipe.run}
        settings = "  ".join(f"{name}={value_text(value)}" for name, value in now.items())
        await self.open(
            PromptScreen("Change", "birds=20 seed=3", partial(amended, recipe), settings), self._fly
        )

    def action_reseed(self) -> None:
        recipe = self.panes[-1].source.recipe
        self._fly(recipe._replace(seed=recipe.seed + 1))

    def _fly(self, recipe: Recipe | None) -> None:
        if recipe:
            self._load({self.panes[-1]: Fresh(recipe)})

    async def action_compare(self) -> None:
        if len(self.panes) > 1:
            await self.panes.pop().remove()
            self.on_pane_loaded()
        else:
            source = self.panes[0].source
            await self.open(
                PickScreen(source, self._studies, self._neighbour(source.run, 1)), self._add_pane
            )

    async def _add_pane(self, source: Source | None) -> None:
        if source:
            pane = Pane(source, classes="-second")
            await self.query_one("#panes").mount(pane)
            self.panes.append(pane)
            self.on_pane_loaded()

    def action_bird(self, way: int) -> None:
        first, *others = self.panes
        first.select_next(self.clock.time, way)
        for pane in others:  # the same number is the same bird, if they share their start
            if pane.replay and (first.selected or 0) < pane.replay.model.birds:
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

    def action_sparklines(self) -> None:
        self._sparklines = not self._sparklines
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

    def on_click(self, event: events.Click) -> None:
        if (spot := self._timeline.spot(event)) is not None:
            self._at_final = False
            self.clock.seek_column(spot.x, self._timeline.size.width)
            self.draw()

    def can_go_back(self) -> bool:
        return any(pane.selected is not None for pane in self.panes) or super().can_go_back()

    def action_back(self) -> None:
        if all(pane.selected is None for pane in self.panes):
            super().action_back()
            return
        for pane in self.panes:
            pane.selected = None
        self.draw()
