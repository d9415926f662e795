"""Flies and measures a cell's runs in memory, in batches that threads can share."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from ..core.final_states import FinalStates
from ..core.run import Run
from ..core.variables import SPACE
from ..indicators.measuring import measure_runs, needs_frames
from ..indicators.registry import Indicator
from ..indicators.summary import Values
from ..plugins.generators import refusing_shared_generators
from ..plugins.revisions import loaded_revisions
from ..plugins.values import require_one_type
from ..support.arrays import Columns, concatenate, select_rows
from ..support.stopping import map_in_threads, stop_flag
from .designs import CellRequest, fly_points
from .fly import fly_run, is_built_in

_RUNS_PER_BATCH = 100
_POSITIONS_PER_BATCH = 1_000_000
_SECONDS_WORTH_A_THREAD, _SECONDS_PER_BATCH = 0.01, 1


class MeasuredRuns(NamedTuple):
    states: FinalStates
    values: Values
    with_frames: dict[int, Run]


class _Batch(NamedTuple):
    states: FinalStates
    indicators: Columns
    with_frames: dict[int, Run]


@dataclass(frozen=True)
class RunsInMemory:
    """The runs of a cell, from run `first` on. For a design, `points` has a row for each."""

    cell: CellRequest
    indicators: Sequence[Indicator]
    first: int = 0
    points: Columns | None = None
    fly_run: Callable[..., Run] = fly_run

    def fly(self, cores: int, on_progress: Callable[[int], object] | None = None) -> MeasuredRuns:
        """Fly and measure them all. `on_progress` gets the size of each batch that is done.

        Built-in code runs in threads. A user's may not be safe there, so it runs in this one.
        """
        model, revisions = self.cell.model, loaded_revisions()
        users = [indicator for indicator in self.indicators if indicator.location]
        parts, kept = self._parts(cores, bool(users)), self._numbers[: self.cell.with_frames]
        if (
            is_built_in(model)
            and self.cell.runs * model.seconds_per_run() > _SECONDS_WORTH_A_THREAD
        ):
            flown = map_in_threads(self._fly_batch, parts, cores)
        else:
            flown = (self._fly_batch(part) for part in parts)
        modules, batches = revisions.users_modules(model.model), []
        with closing(flown):
            for part in parts:
                with refusing_shared_generators(modules):
                    states, columns, runs = next(flown)
                    if users:
                        columns |= measure_runs(states, runs.__getitem__, users)
                batches.append(
                    _Batch(states, columns, {key: runs[key] for key in runs if key in kept})
                )
                if on_progress:
                    on_progress(len(part))
        return self._joined(batches)

    def measure(self, states: FinalStates) -> Values:
        """The values of runs that have been flown, if their final frames are enough for those."""
        with refusing_shared_generators(loaded_revisions().users_modules(self.cell.model.model)):
            columns = measure_runs(states, states.run, self.indicators)
        return self._joined([_Batch(states, columns, {})]).values

    def _joined(self, batches: list[_Batch]) -> MeasuredRuns:
        model, revisions = self.cell.model, loaded_revisions()
        require_one_type(
            (model.model, batch.states.results | batch.indicators) for batch in batches
        )
        states = FinalStates.concatenate([batch.states for batch in batches])
        sizes = [len(batch.states.runs) for batch in batches]
        columns = concatenate([batch.indicators for batch in batches], sizes)
        values = Values(
            states.results
            | {indicator.name: columns[indicator.name] for indicator in self.indicators},
            states.variables | revisions.variables(self.indicators, states.setup.units),
            {name: column for name, column in states.points.items() if name != SPACE},
        )
        whole = {number: run for batch in batches for number, run in batch.with_frames.items()}
        return MeasuredRuns(states, values, whole)

    @property
    def _numbers(self) -> range:
        return range(self.first, self.first + self.cell.runs)

    def _parts(self, cores: int, has_users_indicators: bool) -> list[range]:
        runs, setup = self.cell.runs, self.cell.setup
        size = min(_RUNS_PER_BATCH, -(-runs // (2 * cores)))
        size = min(size, int(_SECONDS_PER_BATCH / self.cell.model.seconds_per_run()))
        if needs_frames(setup, self.indicators):
            size = min(size, _POSITIONS_PER_BATCH // (setup.birds * setup.steps))
        # A first batch of one run shows a fault in a user's indicator before the long work.
        edges = sorted({int(has_users_indicators), *range(0, runs, max(1, size)), runs})
        return [self._numbers[start:end] for start, end in pairwise(edges)]

    def _fly_batch(self, numbers: range) -> _Batch:
        model, seed, setup = self.cell.model, self.cell.seed, self.cell.setup
        wants_frames = needs_frames(setup, self.indicators)
        points = select_rows(self.points or {}, self._numbers, numbers)
        if points:
            flying = fly_points(setup, points, keep_frames=wants_frames)
        else:
            kept = self._numbers if wants_frames else self._numbers[: self.cell.with_frames]
            flying = (
                self.fly_run(model, seed, number, keep_frames=number in kept) for number in numbers
            )
        runs = []
        for run in flying:
            runs.append(run)
            if stop_flag()[0]:
                raise KeyboardInterrupt  # nobody waits for this batch any more
        require_one_type((model.model, run.results) for run in runs)
        if points:
            states = FinalStates.of_design(setup, seed, numbers, runs, points)
        else:
            states = replace(FinalStates.of(runs), setup=setup)
        whole = {number: run for number, run in zip(numbers, runs, strict=True) if run.has_frames}
        built_in = [indicator for indicator in self.indicators if not indicator.location]
        return _Batch(states, measure_runs(states, whole.__getitem__, built_in), whole)
