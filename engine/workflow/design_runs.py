"""Flies the runs of one file of a design. A search picks their points from its earlier results."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..core.design import POINT, POINT_RUN, POINT_SEED
from ..core.final_states import FinalStates
from ..core.run import Run
from ..indicators.summary import Values
from ..inference.search import best_rows, profile
from ..models.registry import make_model
from ..plugins.values import require_one_type
from ..simulation.fly import fly_run
from ..simulation.points import runs_of_points, sampled_runs
from ..store.cells import StoredCell
from ..store.manifest import Cell, Manifest, RunFile
from ..store.points import runs_stored_elsewhere
from ..store.questions import SearchQuestion
from ..store.run_files import RunReader
from ..support.arrays import Columns
from ..support.inputs import InputError, error_context, with_values
from .pace import PaceNotes


def fly_design(
    folder: Path, manifest: Manifest, cell: Cell, file: RunFile, pace: PaceNotes
) -> FinalStates:
    assert cell.design
    if cell.stage:
        points = runs_of_points(cell.design, _chosen_points(folder, manifest, cell), file.runs)
    else:
        points = sampled_runs(cell.design, cell.seed, file.runs)
    stored = {
        int(row): states.run(int(other))
        for path, rows, others in runs_stored_elsewhere(folder, cell, file)
        for states in [RunReader(path).final_states]
        for row, other in zip(rows, others, strict=True)
    }
    runs = list(pace.counting(_runs(cell, file.runs, points, stored)))
    require_one_type((cell.setup.model, run.results) for run in runs)
    return FinalStates.of_design(cell.setup, cell.seed, file.runs, runs, points)


def _runs(cell: Cell, rows: range, points: Columns, stored: dict[int, Run]) -> Iterator[Run]:
    assert cell.design
    fixed, names = cell.setup.model_parameters, list(cell.design.ranges)
    model_at = lru_cache(1)(
        lambda *values: make_model(fixed | dict(zip(names, values, strict=True)))
    )
    columns = (points[name].tolist() for name in (POINT_SEED, POINT_RUN, *names))
    for row, seed, number, *values in zip(rows, *columns, strict=True):
        try:
            yield stored.get(row) or fly_run(model_at(*values), seed, number, keep_frames=False)
        except InputError:
            with error_context(with_values(dict(zip(names, values, strict=True)) | {"seed": seed})):
                raise


def _chosen_points(folder: Path, manifest: Manifest, cell: Cell) -> Columns:
    """The points of a later stage of a search, each with its seed and its parameters."""
    question = manifest.analyses[cell.analysis]
    assert cell.design
    assert isinstance(question, SearchQuestion)
    rounds = [manifest.cells[index] for index in question.rounds[: cell.stage]]
    parts = [StoredCell(folder, one).values().numbers for one in rounds]
    so_far = Values.concatenate(parts, [range(one.runs) for one in rounds])
    (name,), count = question.indicators, cell.runs // cell.design.runs
    scores = question.sign * so_far.columns.get(name, so_far.points[POINT] * np.nan).astype(float)
    leading = so_far[best_rows(so_far.points[POINT], scores, parts[-1].points[POINT], count)].points
    if cell.design.method == "round":
        return leading
    # The search used each point's own seed, so the study's seed is fresh.
    best = {name: leading[name][0].item() for name in cell.design.ranges}
    labels = {POINT: np.arange(count), POINT_SEED: np.full(count, cell.seed)}
    return labels | profile(best, cell.design.ranges)
