"""Real and simulated flocks, measured alike so that they can stand side by side."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.run import Run
from ..core.space import Space
from ..indicators.frames import Frames
from ..indicators.measuring import concatenate_values, measure_flight, measure_frames
from ..indicators.registry import INDICATORS, of_kind, select_indicators
from ..store.manifest import Cell
from ..store.results import Results
from ..support.arrays import Columns, Floats, mean_of_known
from ..support.source_locations import PluginError
from .wording import cell_name

MOST_SIMULATED, MOST_RUNS, MOST_WHOLE_RUNS = 6, 1000, 20
_FOR_THE_FIGURES = (
    "formation",
    "follows",
    "across",
    "along",
    "opening_angle",
    "tip_spacing",
    "depth",
)


@dataclass(frozen=True, eq=False)
class FrameSample:
    """The frames in a real flight's window, or the final frames of a cell's runs."""

    title: str
    cell: Cell
    frames: Frames
    means: dict[str, float]
    """Of the study's indicators that give one number."""
    run: Run | None = None
    """The real flight."""

    @cached_property
    def values(self) -> Columns:
        return measure_frames(self.frames, select_indicators(_FOR_THE_FIGURES))

    @cached_property
    def formations(self) -> Counter[str]:
        return Counter(self.values["formation"].tolist())

    @cached_property
    def links(self) -> tuple[Floats, Floats]:
        """`across` and `along` of every bird that follows another, in any frame."""
        follows = ~np.isnan(self.values["across"])
        return self.values["across"][follows], self.values["along"][follows]

    @property
    def with_arms(self) -> int:
        """How many of its frames have an opening angle."""
        return int((~np.isnan(self.values["opening_angle"])).sum())

    @property
    def lengths(self) -> str:
        space = self.frames.space
        depth, reach = space.region_depth / space.wingspan, space.reach / space.wingspan
        return f"regions {depth:.3g} deep, {reach:.3g} to each side"


def frame_samples(results: Results) -> list[FrameSample]:
    """Each real flight, and then the first simulated cells, by each flight's lengths."""
    samples, spaces = [], dict[str, Space]()
    for cell in results.manifest.observed:
        run, name = results.run(cell, 0), str(cell.parameters["tracks"])
        means = {key: one.mean for key, one in results.summary(cell).moments.items()}
        samples.append(
            FrameSample(name, cell, Frames.of_run(run).in_window(cell.window), means, run)
        )
        if not any(_are_alike(run.setup.space, other) for other in spaces.values()):
            spaces[name] = run.setup.space
    for name, space in spaces.items():
        samples += _simulated(results, space, f", measured like {name}" if len(spaces) > 1 else "")
    return samples


def _are_alike(one: Space, other: Space) -> bool:
    return np.allclose(one.like(other), one, equal_nan=True)


def _simulated(results: Results, like: Space, remark: str) -> Iterator[FrameSample]:
    chosen = [INDICATORS[name] for name in results.manifest.indicators]
    of_frames, of_flights = of_kind(chosen, "frame", "flock"), of_kind(chosen, "flight", "flock")
    # Cells that differ only in their window have the same final frames.
    by_runs = sorted(results.manifest.simulated, key=lambda cell: cell.runs)
    largest = {cell.files[0].path: cell for cell in by_runs}
    cells = [one for one in results.manifest.simulated if largest[one.files[0].path] is one]
    for cell in cells[:MOST_SIMULATED]:
        states = results.stored(cell).final_states(
            [one for one in cell.files if one.first < MOST_RUNS]
        )
        frames = Frames.of_final_states(states)[:MOST_RUNS]
        if "direction" not in frames.features:
            continue
        setup = replace(cell.setup, space=cell.setup.space.like(like))
        frames = replace(frames, space=setup.space)
        # A user's indicator may not be made for these lengths, and then it has no value here.
        columns = measure_frames(frames, of_frames, failures={})
        if of_flights and cell.trajectories:
            runs = (replace(run, setup=setup) for run in results.with_frames(cell, MOST_WHOLE_RUNS))
            with suppress(PluginError):
                columns |= concatenate_values([measure_flight(run, of_flights) for run in runs])
        means = {
            name: float(mean_of_known(own, 0))
            for name, own in columns.items()
            if own.dtype.kind != "U"
        }
        name = cell_name(cell.setup, without=["window"]).replace(
            " = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}"
        )
        yield FrameSample(f"Simulated: {name}{remark}", cell, frames, means)
