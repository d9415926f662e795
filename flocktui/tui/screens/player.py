"""Plays one run, or two on one clock."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import ClassVar

import numpy as np
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.timer import Timer

from flocktui.engine.support.inputs import InputError, invalid_value_message, parse_float, parse_int

from ...data.entries import StudyEntry
from ...data.sources import Changed, Fresh, Source
from ...render.camera import Side, one_scale
from ...render.clock import FRAMES_PER_SECOND, Clock
from ...render.meanings import column_notes
from ...render.scene import LEGEND, Layers
from ...render.sparklines import Layout
from ...render.text import printable
from ..widgets.key_line import KeyLine
from ..widgets.pane import Lens, Pane
from ..widgets.picture import Picture, is_ascii
from .fitting import Fitting
from .pick import PickScreen
from .prompt import PromptScreen
from .run_actions import hidden, shown
from .tuning import Tuning

_ZOOM = 2**0.5
_BYTES_PER_SECOND = 50_000  # beyond this it drops frames, so that a slow link keeps up with keys
_BURST = 3000


class PlayerScreen(Tuning, Fitting):
    BINDINGS: ClassVar[list[BindingType]] = [
        shown("space", "play", "Play", tooltip="Play or pause"),
        *Fitting.BINDINGS,
        # The panel takes the arrows while it is open.
        hidden("down", "pick(1)", "Next parameter"),
        hidden("up", "pick(-1)", "Previous parameter"),
        hidden("right", "turn(1)", "Turn the parameter up"),
        hidden("left", "turn(-1)", "Turn the parameter down"),
        hidden("right,l", "step(1)", "Step", tooltip="Step forward"),
        hidden("left,h", "step(-1)", "Step back"),
        hidden("up,k", "speed(1)", "Faster"),
        hidden("down,j", "speed(-1)", "Slower"),
        hidden("right_square_bracket,pagedown", "skip(1)", "Skip forward"),
        hidden("left_square_bracket,pageup", "skip(-1)", "Skip back"),
        hidden("home", "skip(-1000)", "Go to the start"),
        shown("f,end", "final", "Final", tooltip="Jump to where it stabilizes, or to its end"),
        hidden("g", "go_to", "Go to a step"),
        shown("n", "run(1)", "Next", tooltip="Next run"),
        hidden("p", "run(-1)", "Previous run"),
        shown("m", "moving", "Why?", tooltip="Select a bird that is moving, and see why"),
        hidden("b,tab", "bird(1)", "Select the next bird to the right"),
        hidden("B,shift+tab", "bird(-1)", "Select the next bird to the left"),
        shown("c", "compare", "Compare", tooltip="Play a second run beside this one, or close it"),
        hidden("z", "side", "See it from above, behind or beside, if it has height"),
        hidden("s", "layer('segments')", "Show or hide segments"),
        hidden("r", "layer('regions')", "Show or hide regions"),
        hidden("t", "layer('trails')", "Show or hide trails"),
        hidden("a", "label(1)", "Colour and label the birds by the next indicator"),
        hidden("A", "label(-1)", "Colour and label them by the previous one"),
        hidden("i", "sparklines", "Show or hide the indicators"),
        hidden("plus,equals_sign", "zoom(1)", "Zoom in, on the selected bird"),
        hidden("minus", "zoom(-1)", "Zoom out"),
        hidden("0", "fit", "Fit the flock"),
        hidden("H,shift+left", "pan(-8, 0)", "Pan left"),
        hidden("J,shift+down", "pan(0, 4)", "Pan down"),
        hidden("K,shift+up", "pan(0, -4)", "Pan up"),
        hidden("L,shift+right", "pan(8, 0)", "Pan right"),
        hidden("escape,backspace", "back", "Let go of the bird, end the comparison, or go back"),
    ]

    def notes(self) -> str:
        runs = (" ".join([*pane.heading(self.clock.time), pane.remark.text]) for pane in self.panes)
        variables = {
            name: variable
            for pane in self.panes
            if pane.replay and self._layout
            for name, variable in pane.replay.variables.items()
            if name in self._layout.names
        }
        return "\n".join(map(printable, runs)) + (
            "\n\nClick a bird to select it, or the time line to seek. "
            "Drag to pan, and scroll to zoom.\n\n"
            f"{LEGEND}\n\nBirds act one at a time, so the inspector "
            "says what a bird would do if it "
            f"acted next.\n\n{column_notes(variables)}"
        )

    def __init__(
        self,
        source: Source,
        listed: Callable[[int], Source | None] | None = None,
        index: int = 0,
        studies: Sequence[StudyEntry] = (),
        beside: Source | None = None,
        *,
        with_panel: bool = False,
    ) -> None:
        """Makes a player. `listed` gives the run at each index of the source's list."""
        super().__init__()
        self.panes, self.clock, self.overlays = [Pane(source)], Clock.of(source.setup), Layers()
        if beside:
            self.panes.append(Pane(beside, classes="-second"))
        self.clock.playing = True
        self._listed, self.index, self.studies = listed, index, studies
        self._sparklines, self._at_final = True, False
        self._timeline = Picture(bands=3, id="timeline")
        self._ticker: Timer | None = None
        self._ticked = self._owed = 0.0
        self._drawn = 0
        self._layout: Layout | None = None
        self._opened_with = len(self.panes)
        self.altering = asyncio.Lock()
        if with_panel:
            self.open_panel()

    @property
    def real_birds(self) -> Source | None:
        """Those that play alone. Beside a fit's run, they have been fitted already."""
        source = self.panes[0].source
        return source if source.setup.observation and len(self.panes) == 1 else None

    def compose(self) -> ComposeResult:
        self.overlays.is_ascii = is_ascii(self.app)
        yield self.breadcrumbs
        yield Horizontal(*self.panes, id="panes")
        yield self._timeline
        yield KeyLine()

    def draw(self) -> None:
        """Draws, and starts or stops the ticker so that nothing runs while paused or covered."""
        replays = [pane.replay for pane in self.panes if pane.replay]
        self.clock.is_endless = self.can_fly_on
        # A redraw may come before the clock has a new run's horizon, and a tick would then pause.
        is_ready = bool(replays) and all(replay.last <= self.clock.horizon for replay in replays)
        ticking = self.clock.playing and is_ready and self.is_active
        if ticking and not self._ticker:
            self._ticked, self._ticker = (
                time.monotonic(),
                self.set_interval(1 / FRAMES_PER_SECOND, self._tick),
            )
        elif self._ticker and not ticking:
            self._ticker.stop()
            self._ticker = None
        now, setups = self.clock.time, [pane.source.setup for pane in self.panes]
        scales = one_scale([pane.fitting_scale(now) for pane in self.panes], setups)
        self._drawn, width = now, min(pane.size.width for pane in self.panes)
        if (replays and all(replay.is_prepared for replay in replays)) or not self._layout:
            self._layout = Layout.of(replays, width - 2, self.size.height // 5)
        layout = self._layout._replace(width=width - 2) if self._sparklines else None
        for pane, scale in zip(self.panes, scales, strict=True):
            pane.draw(now, self.clock.horizon, scale, self.overlays, layout)
        self._name_runs()
        self._timeline.show(self.clock.draw(self._timeline.size.width if replays else 0))

    def _name_runs(self) -> None:
        headings = [pane.heading(self.clock.time) for pane in self.panes]
        if len(self.panes) == 1:
            self.panes[0].title.show("")
            self.say_where(headings[0][0], status=headings[0][1])
            return
        # Half a screen is narrow, so a seed or a run that both share is named above them.
        first, second = ([*name.split("  "), facts] for name, facts in headings)
        shared = [part for part in first[1:-1] if part in second]
        for pane, parts in zip(self.panes, (first, second), strict=True):
            pane.title.show("  ".join(part for part in parts if part and part not in shared))
        self.say_where("  ".join(["comparison", *shared]))

    def _tick(self) -> None:
        before, self._ticked = self._ticked, time.monotonic()
        # Whole frames, so that at one step a frame a late tick does not skip a step.
        frames = 0 if self.is_held else max(1, int((self._ticked - before) * FRAMES_PER_SECOND))
        self.clock.advance(frames / FRAMES_PER_SECOND)
        self.keep_flying()
        self._owed = max(0, self._owed - (self._ticked - before) * _BYTES_PER_SECOND)
        if not self.clock.playing or (self.clock.time != self._drawn and self._owed < _BURST):
            sent = self._bytes_sent()
            self.draw()
            self._owed += self._bytes_sent() - sent

    def _bytes_sent(self) -> int:
        return sum(picture.bytes_sent for picture in self.query(Picture))

    on_picture_resized = on_pane_changed = on_screen_resume = on_screen_suspend = draw

    def on_pane_loaded(self) -> None:
        self.set_clock()

    def set_clock(self, time: int | None = None) -> None:
        if replays := [pane.replay for pane in self.panes if pane.replay]:
            self._at_final &= time is None
            self.clock.start_at(replays[0].first)
            self.clock.steps = max(replay.setup.steps for replay in replays)
            self.clock.timed = Clock.of(replays[0].setup).timed
            self.clock.horizon = max(replay.last for replay in replays)
            self.clock.with_birds = np.unique(
                np.concatenate([replay.with_birds for replay in replays])
            )
            time = self.clock.time if time is None else time
            self.clock.seek(self.clock.horizon if self._at_final else time)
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
        clock = self.clock
        span = f"{clock.words(0) if clock.first else 0} to {clock.words(clock.steps)}"

        def read(text: str) -> int:
            with suppress(ValueError):
                step = clock.timed.frame_at(parse_float(text)) if clock.timed else parse_int(text)
                if 0 <= step - clock.first <= clock.steps:
                    return step - clock.first
            raise InputError(invalid_value_message("The time", text, f"from {span}"))

        prompt = PromptScreen(
            f"Go to the time, in {clock.timed.units['time']}" if clock.timed else "Go to step",
            span,
            read,
        )
        await self.open(prompt, lambda step: None if step is None else self._pause_at(step))

    def action_speed(self, way: int) -> None:
        self.clock.change_speed(way)
        self.draw()

    def _neighbour(self, way: int) -> Source | None:
        first = self.panes[0].source
        if self._listed is None:
            is_last = first.setup.observation or first.run + way < 0
            return None if is_last else first.at(first.run + way)
        listed = self._listed(self.index + way)
        # Once it is edited, the next run is that of the edited setting.
        is_edited = isinstance(first, Fresh) or (
            isinstance(first, Changed) and first.setup is not first.origin.setup
        )
        return first.at(listed.run) if listed and is_edited else listed

    def action_run(self, way: int) -> None:
        """Goes to the next or previous run. A second pane goes along if it has the same run."""
        first, *others = self.panes
        source = self._neighbour(way)
        if source is None:
            self.notify(f"This is the {'last' if way > 0 else 'first'} run.")
            return
        self.index += way
        twins = [
            pane
            for pane in others
            if pane.source.run == first.source.run and not pane.source.setup.observation
        ]
        self.load({first: source} | {pane: pane.source.at(source.run) for pane in twins})

    def load(self, sources: dict[Pane, Source], time: int = 0, *, playing: bool = True) -> None:
        for pane, source in sources.items():
            pane.load(source)
        self._at_final &= not time
        self.clock.playing, self.clock.first = playing and not self._at_final, 0
        self.clock.steps = max(self.clock.steps, time)
        self.clock.seek(time)
        self.panel.display &= not self.panes[0].source.setup.observation
        self.refresh_bindings()
        self.draw()

    async def action_compare(self) -> None:
        if len(self.panes) > 1:
            await self.panes.pop().remove()
            self._opened_with = 1
            self.set_clock()
            self.refresh_bindings()
        elif self.clock.first:
            self.notify("This flight has dropped its first frames. Press o, and then compare it.")
        else:
            source = self.panes[0].source
            await self.open(PickScreen(source, self.studies, self._neighbour(1)), self._add_pane)

    async def _add_pane(self, source: Source | None) -> None:
        if source:
            pane = Pane(source, classes="-second")
            await self.query_one("#panes").mount(pane)
            self.panes.append(pane)
            self.panel.display = False
            self.set_clock()
            self.refresh_bindings()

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
        is_selecting = any(pane.selected is not None for pane in self.panes)
        return is_selecting or len(self.panes) > self._opened_with or super().can_go_back()

    async def action_back(self) -> None:
        if any(pane.selected is not None for pane in self.panes):
            for pane in self.panes:
                pane.selected = None
            self.draw()
        elif len(self.panes) > self._opened_with:
            await self.action_compare()
        else:
            await super().action_back()
