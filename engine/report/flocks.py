"""Real and simulated flocks in one form, so that they can stand side by side."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.run import FinalStates, Run
from ..indicators.frames import Frames
from ..indicators.judging import flock_frames
from ..store.manifest import Cell
from ..support.arrays import Floats
from .results import Results
from .wording import cell_name

MOST_SIMULATED, MOST_RUNS = 6, 1000


@dataclass(frozen=True, eq=False)
class FrameSample:
    """The frames of a real flight that have two birds or more, or the ends of a cell's runs."""

    cell: Cell
    frames: Frames
    run: Run | None = None

    @property
    def title(self) -> str:
        setup = self.cell.setup
        name = cell_name(setup).replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
        return str(setup.parameters["tracks"]) if self.run else f"Simulated: {name}"

    @cached_property
    def formations(self) -> Counter[str]:
        return Counter(self.frames.scores.columns["formation"].tolist())

    @cached_property
    def links(self) -> tuple[Floats, Floats]:
        across, along = self.frames.links
        return across[~np.isnan(across)], along[~np.isnan(across)]

    @property
    def lengths(self) -> str:
        space = self.frames.space
        depth, reach = space.region_depth / space.wingspan, space.reach / space.wingspan
        return f"regions {depth:.3g} deep, {reach:.3g} to each side"


def flocks_of(results: Results) -> list[FrameSample]:
    """Each real flight, and then the first simulated cells whose birds have regions."""
    flocks = []
    for cell in results.manifest.observed:
        run = results.run(cell, 0)
        flocks.append(FrameSample(cell, flock_frames(run), run))
    simulated = [
        cell for cell in results.manifest.simulated if "regions" in cell.setup.space.features
    ]
    for cell in simulated[:MOST_SIMULATED]:
        files = [file for file in cell.files if file.first < MOST_RUNS]
        final_states = FinalStates.concatenate(list(map(results.stored(cell).final_states, files)))
        finals = {name: final[:MOST_RUNS] for name, final in final_states.finals.items()}
        flocks.append(FrameSample(cell, Frames(finals, cell.setup.space)))
    return flocks
