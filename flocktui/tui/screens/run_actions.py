"""The player's actions besides playback: edit a run, try a what-if, copy its call, and save it."""

import math
import os
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import work
from textual.binding import BindingType

from flocktui.engine.core.labels import value_text
from flocktui.engine.support.arrays import FARTHEST
from flocktui.engine.support.inputs import InputError, invalid_value_message, parse_float

from ...data.replay import Replay
from ...data.sources import Changed, FlownOn, Fresh, Source
from ...render.text import printable
from ..background import in_background
from ..widgets.pane import Pane
from .player_base import PlayerBase, hidden, shown
from .prompt import NoticeScreen, PromptScreen


class RunActions(PlayerBase):
    BINDINGS: ClassVar[list[BindingType]] = [
        shown(
            "e", "edit", "Edit", tooltip="Change a parameter, or let a model fly on from real birds"
        ),
        hidden("x", "reseed", "Simulate it with the next seed"),
        hidden("d,delete", "remove", "What if: remove the selected bird, and fly on"),
        hidden("v", "displace", "What if: move the selected bird, and fly on"),
        hidden("o", "original", "Undo the what-ifs and the changes in flight"),
        shown("y", "copy", "Python", tooltip="Copy the Python call for this run, and show it"),
        hidden("w", "save", "Save this frame, or the animation"),
    ]

    @property
    def _edited(self) -> Pane:
        """The last pane of simulated birds, if there is one."""
        return min(reversed(self.panes), key=lambda pane: bool(pane.source.setup.observation))

    async def _fly_on(
        self, pane: Pane, bird: int | None = None, move: tuple[float, float] | None = None
    ) -> None:
        """Asks for a model and flies on with it, as real birds have none for a what-if."""
        from ...data.assignments import flown_on

        if pane.replay:
            self.clock.playing = False
            read = partial(
                flown_on, pane.source, pane.replay, self.clock.time, bird=bird, move=move
            )
            advice = "A model flies on from this frame. Enter alone takes the thesis's large birds."
            prompt = PromptScreen("Fly on as", "model=migrants region_depth=100", read, advice)
            await self.open(prompt, lambda source: self.load({pane: source}) if source else None)

    async def action_edit(self) -> None:
        from ...data.assignments import amended

        source = self._edited.source
        if source.setup.observation:
            await self._fly_on(self._edited)
            return
        now = {**source.setup.model_parameters, "seed": source.seed, "run": source.run}
        settings = printable(
            "  ".join(f"{name}={value_text(value)}" for name, value in now.items())
        )
        await self.open(
            PromptScreen("Change", "birds=20 seed=3", partial(amended, source), settings), self._fly
        )

    def action_reseed(self) -> None:
        source = self._edited.source
        if source.setup.observation:
            self.notify(
                "These are real birds, so they have no seed. Press e to let a model fly on."
            )
        elif isinstance(source, Fresh):
            self._fly(replace(source, seed=source.seed + 1))
        else:
            self._fly(Fresh(source.setup, source.seed + 1, source.run))

    def _fly(self, source: Source | None) -> None:
        if source:
            self.load({self._edited: source})

    def _pane_for_what_if(self) -> Pane | None:
        self.clock.playing = False
        for pane in reversed(self.panes):
            if pane.replay and pane.selected is not None and not pane.replay.only_the_end:
                return pane
        self.notify("Select a bird first, with b or the mouse.")
        return None

    async def action_remove(self) -> None:
        if pane := self._pane_for_what_if():
            await self._what_if(pane, None)

    async def action_displace(self) -> None:
        if pane := self._pane_for_what_if():
            setup = pane.source.setup
            unit, wingspan = setup.units["length"], setup.space.wingspan
            example = f"{2 * wingspan:.3g} {-wingspan:.3g}"
            heading = printable(f"Move bird {setup.bird_name(pane.selected or 0)}")
            prompt = PromptScreen(
                heading, example, _parse_move, f"To the right and forward, in {unit}."
            )
            await self.open(
                prompt, lambda move: self.run_worker(self._what_if(pane, move)) if move else None
            )

    async def _what_if(self, pane: Pane, move: tuple[float, float] | None) -> None:
        if pane.source.setup.observation:
            await self._fly_on(pane, pane.selected, move)
        else:
            self._disturb(pane, move)

    @work
    async def _disturb(self, pane: Pane, move: tuple[float, float] | None) -> None:
        from ...data.changing import disturbed

        async with self.altering:
            if pane.replay is None or pane.selected is None:
                return
            time = min(self.clock.time, pane.replay.setup.steps)
            try:
                change = partial(disturbed, pane.source, pane.replay, time, pane.selected, move)
                if await pane.alter(change):
                    pane.selected, self.clock.playing = None, True
                    self.set_clock(time)
            except InputError as error:
                self.report(error)

    def action_original(self) -> None:
        for pane in self.panes:
            source = pane.source
            if isinstance(source, FlownOn):
                self.load({pane: source.origin}, source.time, playing=self.clock.playing)
            elif isinstance(source, Changed):
                time = min((change.step for change in source.flight.changes[1:]), default=0)
                self.load({pane: source.origin}, time, playing=self.clock.playing)

    async def action_copy(self) -> None:
        calls = "\n".join(pane.source.python() for pane in self.panes)
        self.app.copy_to_clipboard(calls)
        await self.open(NoticeScreen("Copied, if your terminal allows it", calls))

    async def action_save(self) -> None:
        replay, time = self._edited.replay, self.clock.time
        if replay and replay.is_prepared:
            advice = "This frame as .png, .pdf or .svg. The animation as .gif, .webp or .mp4."
            prompt = PromptScreen("Save as", f"run-{replay.run.number}.gif", self._new_file, advice)
            await self.open(prompt, lambda path: self._save(replay, time, path) if path else None)

    def _new_file(self, text: str) -> Path:
        from ...render.animation import require_format

        path = Path(os.path.expanduser(text.strip()))  # noqa: PTH111  (it never raises)
        require_format("The name", path)
        if any(
            path.resolve().is_relative_to(study.folder.resolve())
            for study in self.studies
            if study.is_study
        ):
            raise InputError("That is inside the results, which this never writes to.")
        if os.path.lexists(path):
            raise InputError(f"{path} exists already.")
        return path

    @work
    async def _save(self, replay: Replay, time: int, path: Path) -> None:
        from ...render.animation import STILLS, write_animation, write_still

        copy = Replay(replay.run, is_prepared=True)  # as the player still uses `replay`
        is_still = path.suffix.lower() in STILLS
        self.notify(printable(f"Writing {path}…"), markup=False, timeout=2)
        try:
            await in_background(
                partial(write_still, copy, time, path)
                if is_still
                else partial(write_animation, copy, path)
            )
            self.notify(printable(f"Wrote {path}."), markup=False)
        except (InputError, OSError) as error:
            self.report(error)


def _parse_move(text: str) -> tuple[float, float]:
    try:
        dx, dy = map(parse_float, re.split(r",?\s+", text.strip()))
        if math.hypot(dx, dy) < FARTHEST / 100:
            return dx, dy
    except ValueError:
        pass
    raise InputError(invalid_value_message("The move", text, "two numbers, such as 2 -1"))
