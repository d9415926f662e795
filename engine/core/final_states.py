"""Many runs without their frames, as a file holds them and as they are measured."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..support.arrays import Columns, Floats, concatenate, padded, select_rows, stack_rows
from .design import POINT_RUN, POINT_SEED
from .run import Run
from .setup import Setup
from .space import Space
from .variables import SPACE, Variables, merge_variables


@dataclass(frozen=True, eq=False)
class FinalStates:
    """Consecutive runs of one setup, without their frames."""

    setup: Setup
    seed: int
    runs: range
    finals: Columns
    """Each track's last frame, as (run, bird)."""
    traits: Columns
    results: Columns
    variables: Variables
    frames_checksums: dict[int, int] = field(default_factory=dict)
    """Each run's `frames_checksum`, by the run's number."""
    points: Columns = field(default_factory=dict)
    """For a design: each run's point, its varied parameters, and its own `space` as a row.

    A run's number is then only its row in the cell. Smaller flocks are padded with absent birds.
    """
    recent: Columns = field(default_factory=dict)
    """The positions in a design's `recent_frames`, as (run, bird, frame)."""

    @classmethod
    def of(cls, runs: Sequence[Run]) -> Self:
        first = runs[0]
        return cls(
            first.setup,
            first.seed,
            range(first.number, first.number + len(runs)),
            stack_rows([{name: run.final(name) for name in run.tracks} for run in runs]),
            stack_rows([run.traits for run in runs]),
            stack_rows([run.results for run in runs]),
            merge_variables(run.variables for run in runs),
            {run.number: run.frames_checksum for run in runs if run.frames_checksum is not None},
            recent=stack_rows([run.recent for run in runs]),
        )

    @classmethod
    def of_design(
        cls, setup: Setup, seed: int, rows: range, runs: Sequence[Run], points: Columns
    ) -> Self:
        assert setup.design
        alike = [
            replace(
                run,
                number=row,
                tracks={name: padded(track, setup.birds) for name, track in run.tracks.items()},
                traits={name: padded(trait, setup.birds) for name, trait in run.traits.items()},
                recent={name: padded(track, setup.birds) for name, track in run.recent.items()},
            )
            for row, run in zip(rows, runs, strict=True)
        ]
        derived = {
            name: np.array([run.setup.parameters[name] for run in runs])
            for name in setup.design.derived
        }
        lengths = {SPACE: np.array([run.setup.space for run in runs])}
        return replace(cls.of(alike), setup=setup, seed=seed, points=points | derived | lengths)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        first, rows = parts[0], [len(part.runs) for part in parts]
        return cls(
            first.setup,
            first.seed,
            range(first.runs.start, parts[-1].runs.stop),
            concatenate([part.finals for part in parts], rows),
            concatenate([part.traits for part in parts], rows),
            concatenate([part.results for part in parts], rows),
            merge_variables(part.variables for part in parts),
            {run: value for part in parts for run, value in part.frames_checksums.items()},
            concatenate([part.points for part in parts], rows),
            concatenate([part.recent for part in parts], rows),
        )

    @cached_property
    def lengths(self) -> Floats | None:
        """For a design, the `Space` by which each run is measured, as a row."""
        if not self.points or not self.setup.reference_space:
            return self.points.get(SPACE)
        return np.column_stack(
            Space(*self.points[SPACE].T).with_lengths_of(self.setup.reference_space)
        )

    def select(self, runs: range) -> Self:
        parts: dict[str, Any] = {
            name: select_rows(getattr(self, name), self.runs, runs)
            for name in ("finals", "traits", "results", "points", "recent")
        }
        return replace(self, runs=runs, **parts)

    def run(self, number: int) -> Run:
        """One of the runs. In a design it has its point's parameters and seed, and number there."""
        row = self.runs.index(number)
        setup, seed, run_number = self.setup, self.seed, number
        if setup.design and self.lengths is not None:
            values = {name: self.points[name][row].item() for name in setup.design.varied}
            setup = setup.at_point(values, Space(*self.lengths[row].tolist()))
            seed, run_number = int(self.points[POINT_SEED][row]), int(self.points[POINT_RUN][row])
        birds = slice(setup.birds)
        return Run(
            setup,
            seed,
            run_number,
            {name: values[row, birds, None] for name, values in self.finals.items()},
            {name: values[row, birds] for name, values in self.traits.items()},
            {name: values[row] for name, values in self.results.items()},
            self.variables,
            has_frames=False,
            frames_checksum=self.frames_checksums.get(number),
            recent={name: values[row, birds] for name, values in self.recent.items()},
        )
