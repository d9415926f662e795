"""Where the player gets its runs."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from .assignments import Recipe
from .library import Cell

if TYPE_CHECKING:
    from .replay import Replay


@dataclass(frozen=True)
class Stored:
    cell: Cell
    run: int

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.cell.model, self.cell.seed, self.run)

    def at(self, run: int) -> Stored:
        return replace(self, run=run)

    def open(self) -> Replay:
        from .replay import open_replay  # here, in the background: it imports numba

        return open_replay(self.cell.file_of(self.run), self.run).prepare()

    def open_end(self) -> Replay:
        from engine.store.read import read_run

        from .replay import end_of

        replay = end_of(read_run(self.cell.file_of(self.run), self.run, with_frames=False))
        _ = replay.anatomy(0), replay.context  # loads the kernels
        return replay


@dataclass(frozen=True)
class Fresh:
    recipe: Recipe

    @property
    def run(self) -> int:
        return self.recipe.run

    def at(self, run: int) -> Fresh:
        return Fresh(self.recipe._replace(run=run))

    def open(self) -> Replay:
        from .replay import fly_replay

        return fly_replay(*self.recipe).prepare()


Source = Stored | Fresh
