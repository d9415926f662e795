"""Results as plain tables: a row for each run, or for each bird and time."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core.design import POINT, POINT_RUN, POINT_SEED
from ..core.labels import UNIT_COLUMNS, parameter_names, table_value, unit_columns
from ..core.run import Run
from ..core.variables import VALUE_DIMENSIONS
from ..indicators.frames import Frames
from ..indicators.measuring import measure_frames, with_bird_names
from ..indicators.registry import BIRD_AXES, INDICATORS, Per, of_kind
from ..store.lookup import PART, cells_with, require_sweep
from ..store.manifest import Cell, Manifest
from ..store.points import matching_runs, point_conditions
from ..store.results import Results
from ..support.arrays import Array, Columns, as_exported, has_value, is_boolean
from ..support.inputs import InputError, invalid_value_message, join_with_or

_COLUMN_NAMES = {POINT_SEED: "seed", POINT_RUN: "run"}
"""A point's labels as columns, so that a row has the seed and run with which to `simulate` it."""


def table(
    study: str | PathLike[str], *, sweep: str | None = None, per: Per = "flock", **parameters: Any
) -> pd.DataFrame:
    """Gather a study's stored indicators as a table.

    Parameters
    ----------
    study : str or path
        The folder of the study's results.
    sweep : str, optional
        Only the runs of this sweep.
    per : {"flock", "bird", "pair"}, optional
        A row for each run, for each bird of each run, or for each pair of its birds, with the
        indicators of that kind.
    **parameters
        Only the runs that have these, whatever their other parameters are. `analysis` gives the
        runs of that analysis, which are otherwise left out, and `part` those of one of its parts.

    Returns
    -------
    pandas.DataFrame
        `cell`, and `sweeps` or `part`, say where a row is from. Parameters and indicators follow.

    Examples
    --------
    >>> runs = flocktui.table("results/demo", sweep="angle")
    >>> runs.groupby("search_angle").leaders.count().to_dict()
    {170.0: 12, 180.0: 12}
    """
    tables = cell_tables(Path(study).expanduser(), sweep, per, parameters)
    return pd.concat(tables, ignore_index=True)


def cell_tables(
    folder: Path, sweep: str | None, per: Per, parameters: Mapping[str, Any]
) -> Iterator[pd.DataFrame]:
    """A table for each cell that has these parameters, all with the same columns and types."""
    if per not in tuple(BIRD_AXES):
        raise InputError(invalid_value_message("per", per, join_with_or(BIRD_AXES)))
    results = Results.open(folder)
    manifest = results.manifest
    chosen: list[tuple[int, dict[str, int]]] = [
        (cell_index, {}) for cell_index in range(len(manifest.cells))
    ]
    most = None
    if sweep is not None:
        require_sweep(manifest, sweep)
        swept = manifest.sweeps[sweep]
        indices = (
            dict(zip(swept.dimensions, index, strict=True)) for index in np.ndindex(swept.shape)
        )
        designs = [{key: index[key] for key in swept.along} for index in indices]
        chosen, most = list(zip(swept.cells, designs, strict=True)), swept.runs
    fitting = set(
        map(id, cells_with(manifest, {**parameters, **({} if sweep is None else {"sweep": sweep})}))
    )
    chosen = [(index, design) for index, design in chosen if id(manifest.cells[index]) in fitting]
    if not chosen:
        advice = (
            f" For an analysis, add analysis: {join_with_or(manifest.analyses)}."
            if manifest.analyses
            else ""
        )
        raise InputError(f"{folder} has no cell with these parameters.{advice}")
    cells = [manifest.cells[cell_index] for cell_index, _ in chosen]
    names = parameter_names(cell.setup for cell in cells)
    names += unit_columns([cell.setup for cell in cells])
    kinds: dict[str, set[str]] = {}
    for cell in cells:
        for name, column in _columns(results, cell, per).items():
            kinds.setdefault(name, set())
            if has_value(column).any():
                kinds[name].add("b" if is_boolean(column) else column.dtype.kind)
    if not kinds:
        raise InputError(f"{folder} has no indicator with a value for each {per}.")
    for cell, (cell_index, design) in zip(cells, chosen, strict=True):
        count = min(cell.runs, most or cell.runs)
        columns = {
            name: column[:count].ravel() for name, column in _columns(results, cell, per).items()
        }
        shape = count, *[cell.setup.birds] * BIRD_AXES[per]
        runs, *birds = np.indices(shape).reshape(len(shape), -1)
        labels = {
            name: cell.setup.bird_labels()[indices]
            for name, indices in zip(VALUE_DIMENSIONS[1:], birds, strict=False)
        }
        units = {name: cell.setup.units[dimension] for name, dimension in UNIT_COLUMNS.items()}
        known = cell.parameters | units
        settings = {name: table_value(known.get(name, np.nan)) for name in names}
        values = {
            name: _typed(columns.get(name, runs * np.nan), kind) for name, kind in kinds.items()
        }
        origin = {"cell": cell_index, **_origin(manifest, cell_index, runs), **design}
        rows = origin | settings | {"seed": cell.seed, "run": runs}
        points = {name: column[runs] for name, column in results.values(cell).points.items()}
        is_wanted = (
            matching_runs(points, point_conditions(cell, parameters)) if points else slice(None)
        )
        if points:
            rows |= {_COLUMN_NAMES.get(name, name): column for name, column in points.items()}
        elif any(other.design for other in cells):
            rows[POINT] = np.nan
        order = [
            *origin,
            *([POINT] if POINT in rows and POINT not in origin else []),
            *names,
            "seed",
            "run",
        ]
        yield pd.DataFrame({name: rows[name] for name in order} | labels | values)[is_wanted]


def _origin(manifest: Manifest, cell: int, runs: Array) -> dict[str, Any]:
    if analysis := manifest.cells[cell].analysis:
        parts = manifest.analyses[analysis].parts
        return {PART: next(part for part, index in parts.items() if index == cell)}
    return {"sweeps": _sweeps_with(manifest, cell, runs.max() + 1)[runs]}


def _columns(results: Results, cell: Cell, per: Per) -> Columns:
    if per == "flock":
        return results.columns(cell)
    columns = results.stored(cell).values(with_arrays=True).columns
    return {name: column for name, column in columns.items() if column.ndim == 1 + BIRD_AXES[per]}


def _sweeps_with(manifest: Manifest, cell: int, runs: int) -> Array:
    """For each run, the sweeps that it belongs to. Those that share a cell may differ in runs."""
    sizes = {name: sweep.runs for name, sweep in manifest.sweeps.items() if cell in sweep.cells}
    names = np.full(runs, "", object)
    for size in sorted(set(sizes.values()), reverse=True):
        names[:size] = ", ".join(name for name in sizes if sizes[name] >= size)
    return names


def _typed(column: Any, kinds: set[str]) -> Any:
    series = pd.Series(column).where(has_value(column))
    if kinds == {"i"}:  # birds, by their numbers
        return series.astype("Int64")
    return series.astype("boolean" if kinds == {"b"} else "string" if "U" in kinds else float)


def track_table(run: Run) -> pd.DataFrame:
    """A row for each bird and time at which it is present, with the indicators of each bird."""
    time, bird = np.indices((run.setup.steps + 1, run.setup.birds)).reshape(2, -1)
    tracks = {name: run.full_track(name)[bird, time] for name in run.tracks}
    traits = {name: trait[bird] for name, trait in run.traits.items()}
    coordinates = run.setup.coordinates()
    labels = {"bird": coordinates["bird"][bird], "time": coordinates["time"][time]}
    of_birds = of_kind(INDICATORS.values(), "frame", "bird")
    measured = with_bird_names(measure_frames(Frames.of_run(run), of_birds), coordinates["bird"])
    values = {
        name: as_exported(column).ravel()
        for name, column in measured.items()
        if name not in tracks | traits
    }
    rows = pd.DataFrame({"run": run.number, **labels, **tracks, **traits, **values})
    return rows[rows.x.notna()]
