"""Real and simulated flocks, measured alike so that they can stand side by side."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.run import Run
from ...core.space import Space
from ...indicators.frames import Frames
from ...indicators.measuring import concatenate_values, measure_flight, measure_frames
from ...indicators.registry import INDICATORS, Indicator, of_kind, select_indicators
from ...inference.arms import ARM_INDICATORS
from ...inference.null_tests import NullSettings
from ...store.manifest import Cell
from ...store.results import Results
from ...support.arrays import Array, Columns
from ...support.source_locations import PluginError
from ...support.statistics import Estimate, estimate
from ..sizes import PAIRS_IN_A_NULL_DRAW
from ..wording import cell_name

MOST_SIMULATED, MOST_RUNS, MOST_WHOLE_RUNS = 6, 1000, 20
SAVING = "drag_saving"
_FOR_THE_TEXT = ("formation", "follows", *ARM_INDICATORS, SAVING)
_FEWEST_FRAMES = 10


@dataclass(frozen=True, eq=False)
class Sample:
    """The final frames of a cell's runs. A real flight is a subclass, with one run's frames."""

    title: str
    label: str
    """A short title, for an axis."""
    file_pattern: str
    """The name of its figures and tables, with {} for their kind."""
    cell: Cell
    frames: Frames
    indicators: Sequence[Indicator]
    """Those that its cell stores."""
    runs: Sequence[Run]
    """For the indicators of a whole flight."""

    @cached_property
    def frame_indicators(self) -> list[Indicator]:
        names = [one.name for one in of_kind(self.indicators, "frame", "flock")]
        return select_indicators([*names, *_FOR_THE_TEXT], window="all")

    @cached_property
    def values(self) -> Columns:
        """A user's indicator may not be made for these frames, and then it has no value."""
        return measure_frames(self.frames, self.frame_indicators, failures={})

    @cached_property
    def _means(self) -> dict[str, Estimate]:
        """Of the indicators that give one number."""
        columns = dict(self.values)
        for indicator in of_kind(self.indicators, "flight", "flock") if self.runs else ():
            with suppress(PluginError):
                parts = [measure_flight(run, [indicator]) for run in self.runs]
                columns |= concatenate_values(parts)
        return {
            name: self._mean(own)
            for name, own in columns.items()
            if own.ndim == 1 and own.dtype.kind != "U"
        }

    def mean(self, name: str) -> Estimate:
        """With a length in wingspans, so that birds of any size can be compared."""
        is_in_steps = INDICATORS[name].variable.unit == "time" and not self.cell.observation
        if name not in self._means or is_in_steps:  # a step has no duration
            return estimate(np.array([]))
        mean = self._means[name].within(INDICATORS[name].bounds(self.frames.birds))
        return Estimate(mean.runs, *(value / self._unit(name) for value in mean[1:]))

    def _unit(self, name: str) -> float:
        return self.frames.space.wingspan if INDICATORS[name].variable.unit == "length" else 1

    def _mean(self, values: Array) -> Estimate:
        return estimate(values)

    @cached_property
    def formations(self) -> Counter[str]:
        return Counter(self.values["formation"].tolist())

    @cached_property
    def frames_for_nulls(self) -> int:
        """Fewer for more birds, so that a report stays quick, and none if too few would be left."""
        present = int((~np.isnan(self.frames.tracks["x"])).sum(axis=1).max(initial=1))
        frames = min(
            NullSettings().frames, PAIRS_IN_A_NULL_DRAW // max(present**2, 20 * self.frames.birds)
        )
        return frames if frames >= _FEWEST_FRAMES and len(self.frames) else 0

    @property
    def lengths(self) -> str:
        space = self.frames.space
        depth, reach = space.region_depth / space.wingspan, space.reach / space.wingspan
        return f"regions {depth:.3g} deep, {reach:.3g} to each side"


def loaded_indicators(results: Results, cell: Cell) -> list[Indicator]:
    """`flocktui figure` has a user's code only if it is given the plugin."""
    return [INDICATORS[name] for name in results.manifest.indicators_of(cell) if name in INDICATORS]


def simulated_samples(results: Results) -> list[Sample]:
    """The first simulated cells, by the lengths of each real flight that has its own."""
    spaces = dict[str, Space]()
    for cell in results.manifest.observed:
        if not any(_are_alike(cell.setup.space, other) for other in spaces.values()):
            spaces[str(cell.parameters["tracks"])] = cell.setup.space
    samples = [
        sample
        for name, space in spaces.items()
        for sample in _simulated(results, space, f", measured like {name}" * (len(spaces) > 1))
    ]
    return [
        replace(one, label=f"Simulated {count}", file_pattern=f"simulated-{{}}-{count}")
        for count, one in enumerate(samples, 1)
    ]


def _are_alike(one: Space, other: Space) -> bool:
    return np.allclose(one.like(other), one, equal_nan=True)


def _simulated(results: Results, like: Space, remark: str) -> Iterator[Sample]:
    # Cells that differ only in their window have the same final frames.
    by_runs = sorted(results.manifest.fixed, key=lambda cell: cell.runs)
    largest = {cell.files[0].path: cell for cell in by_runs}
    cells = [one for one in results.manifest.fixed if largest[one.files[0].path] is one]
    for cell in cells[:MOST_SIMULATED]:
        files = [one for one in cell.files if one.first < MOST_RUNS]
        frames = Frames.of_final_states(results.stored(cell).final_states(files))[:MOST_RUNS]
        if "direction" not in frames.features:
            continue
        setup = replace(cell.setup, space=cell.setup.space.like(like))
        chosen = loaded_indicators(results, cell)
        wanted = MOST_WHOLE_RUNS if of_kind(chosen, "flight", "flock") else 0
        runs = [replace(run, setup=setup) for run in results.with_frames(cell, wanted)]
        name = cell_name(cell.setup, without=["window"])
        title = f"Simulated: {name}{remark}".replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
        yield Sample(title, "", "", cell, replace(frames, space=setup.space), chosen, runs)
