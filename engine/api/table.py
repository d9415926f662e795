"""Results as plain tables: a row for each run, or for each bird and time."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core.labels import parameter_names, table_value
from ..core.run import Run
from ..store.cells import StoredCell
from ..store.discover import study_at
from ..store.lookup import cells_with
from ..store.manifest import Manifest
from ..support.arrays import Array, Ints, has_value, is_boolean
from ..support.inputs import InputError, invalid_value_message, join_with_or


def table(
    study: str | PathLike[str], *, sweep: str | None = None, **parameters: Any
) -> pd.DataFrame:
    """A row for each stored run of a study, or of one of its sweeps: parameters, then indicators.

    Any parameters that are given keep only the cells that have them, whatever their others are.
    The columns `cell` and `sweeps` say where each row is from.

        runs = flocktui.table("results/mine")
        runs.groupby("search_angle").leaders.mean()
    """
    return pd.concat(cell_tables(Path(study).expanduser(), sweep, parameters), ignore_index=True)


def cell_tables(
    folder: Path, sweep: str | None, parameters: Mapping[str, Any]
) -> Iterator[pd.DataFrame]:
    """One for each cell, all with the same columns and types. `parameters` pick among the cells."""
    manifest = study_at(folder).finished
    if manifest is None:
        raise InputError(f"{folder}: the workflow has not finished this study.")
    if sweep is not None and sweep not in manifest.sweeps:
        raise InputError(invalid_value_message("sweep", sweep, join_with_or(manifest.sweeps)))
    chosen: list[tuple[int, dict[str, int]]] = [
        (cell_index, {}) for cell_index in range(len(manifest.cells))
    ]
    most = None
    if sweep is not None:
        own = manifest.sweeps[sweep]
        indices = (dict(zip(own.dimensions, index, strict=True)) for index in np.ndindex(own.shape))
        designs = [{key: index[key] for key in own.along} for index in indices]
        chosen, most = list(zip(own.cells, designs, strict=True)), own.runs
    fitting = set(map(id, cells_with(manifest, parameters)))
    chosen = [one for one in chosen if id(manifest.cells[one[0]]) in fitting]
    if not chosen:
        raise InputError(f"{folder} has no cell with these parameters.")
    stored = {
        cell_index: StoredCell(folder, manifest.cells[cell_index]) for cell_index, _ in chosen
    }
    names = parameter_names(one.cell.setup for one in stored.values())
    kinds: dict[str, set[str]] = {}
    for one in stored.values():
        for name, column in one.values().columns.items():
            kinds.setdefault(name, set()).update(
                ["b" if is_boolean(column) else column.dtype.kind]
                if has_value(column).any()
                else []
            )
    for cell_index, design in chosen:
        cell, columns = stored[cell_index].cell, stored[cell_index].values().first(most).columns
        runs = np.arange(min(cell.runs, most or cell.runs))
        own_values = {name: table_value(cell.parameters.get(name, np.nan)) for name in names}
        values = {
            name: _typed(columns.get(name, runs * np.nan), kind) for name, kind in kinds.items()
        }
        yield pd.DataFrame(
            {"cell": cell_index, "sweeps": _sweeps_with(manifest, cell_index, runs), **design}
            | {**own_values, "seed": cell.seed, "run": runs, **values}
        )


def _sweeps_with(manifest: Manifest, cell: int, runs: Ints) -> Array:
    """For each run, the sweeps that it belongs to. Those that share a cell may differ in runs."""
    sizes = {name: sweep.runs for name, sweep in manifest.sweeps.items() if cell in sweep.cells}
    names = np.full(len(runs), "", object)
    for size in sorted(set(sizes.values()), reverse=True):
        names[:size] = ", ".join(name for name in sizes if sizes[name] >= size)
    return names


def _typed(column: Any, kinds: set[str]) -> Any:
    series = pd.Series(column).where(has_value(column))
    return series.astype("boolean" if kinds == {"b"} else "string" if "U" in kinds else float)


def track_table(run: Run) -> pd.DataFrame:
    """A row for each bird and time at which it is there."""
    time, bird = np.indices((run.setup.steps + 1, run.setup.birds)).reshape(2, -1)
    tracks = {name: run.full_track(name)[bird, time] for name in run.tracks}
    traits = {name: trait[bird] for name, trait in run.traits.items()}
    coordinates = run.setup.coordinates()
    labels = {"bird": coordinates["bird"][bird], "time": coordinates["time"][time]}
    rows = pd.DataFrame({"run": run.number, **labels, **tracks, **traits})
    return rows[rows.x.notna()]
