"""Plays one run, or two on one clock."""

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import ClassVar

import numpy as np
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.timer import Timer

from ...data.entries import StudyEntry
from ...data.sources import Changed, Fresh, Source
from ...render.camera import one_scale
from ...render.clock import FRAMES_PER_SECOND, Clock
from ...render.meanings import column_notes
from ...render.scene import LEGEND, Layers
from ...render.sparklines import Layout
from ...render.text import printable
from ..widgets.key_line import KeyLine
from ..widgets.pane import Pane
from ..widgets.picture import Picture, is_ascii
from .fitting import Fitting
from .pick import PickScreen
from .player_base import hidden, shown
from .run_actions import RunActions
from .tuning import Tuning
from .view_actions import ViewActions

_BYTES_PER_SECOND = 50_000  # beyond this it drops frames, so that a slow link keeps up with keys
_BURST = 3000


class PlayerScreen(RunActions, ViewActions, Fitting, Tuning):
    BINDINGS: ClassVar[list[BindingType]] = [
        shown("n", "run(1)", "Next", tooltip="Next run"),
        hidden("p", "run(-1)", "Previous run"),
        shown("c", "compare", "Compare", tooltip="Play a second run beside this one, or close it"),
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
        layout = self._layout._replace(width=width - 2) if self.overlays.sparklines else None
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
        frames = max(1, int((self._ticked - before) * FRAMES_PER_SECOND))
        if self.panel.wanted:  # the clock waits for a change, which holds from the frame in view
            frames = 0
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
            self.at_final &= time is None
            self.clock.start_at(replays[0].first)
            self.clock.steps = max(replay.setup.steps for replay in replays)
            self.clock.timed = Clock.of(replays[0].setup).timed
            self.clock.horizon = max(replay.last for replay in replays)
            self.clock.with_birds = np.unique(
                np.concatenate([replay.with_birds for replay in replays])
            )
            time = self.clock.time if time is None else time
            self.clock.seek(self.clock.horizon if self.at_final else time)
            if all(replay.only_the_end for replay in replays):
                self.pause_at(self.clock.steps)
        self.draw()

    def _neighbour(self, way: int) -> Source | None:
        first = self.panes[0].source
        if self._listed is None:
            is_last = first.setup.observation or first.run + way < 0
            return None if is_last else first.at(first.run + way)
        listed = self._listed(self.index + way)
        # Once it is edited, the next run is that of the edited setting.
        is_edited = isinstance(first.origin if isinstance(first, Changed) else first, Fresh)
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
        self.at_final &= not time
        self.clock.playing, self.clock.first = playing and not self.at_final, 0
        self.clock.steps = max(self.clock.steps, time)
        self.clock.seek(time)
        self.check_panel()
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

    def on_click(self, event: events.Click) -> None:
        if (spot := self._timeline.spot(event)) is not None:
            self.at_final = False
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
