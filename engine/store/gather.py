"""Collects a study's indicators into indicators.nc, its sweep files and summary.csv.

It goes cell by cell, so its memory does not grow with the study.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError

from ..core.design import POINT, POINT_SEED, is_listed_range
from ..core.labels import (
    UNIT_COLUMNS,
    parameter_names,
    table_value,
    unit_columns,
    value_text,
    varying,
)
from ..core.setup import Setup
from ..core.variables import COORDINATES, Variable, Variables, merge_variables
from ..indicators.kernels.shapes import SHARES
from ..indicators.summary import Summary, Values
from ..support.arrays import Array
from ..support.files import write_text
from ..support.spreadsheets import csv_text
from . import layout
from .manifest import Cell, Manifest, Sweep
from .netcdf import Writer, created, opened, stored_type
from .results import Results
from .run_files import point_coordinates

_RUNS_PER_CHUNK = 1000
_Types = dict[str, np.dtype[Any]]
_FILE = TypeAdapter(list[Summary], config=ConfigDict(ser_json_inf_nan="strings"))


class _Target(NamedTuple):
    writer: Writer
    position: tuple[int, ...]
    shape: tuple[int, ...]
    """The shape of the cell's part: its runs, or its points and the runs of each."""


def gather(results: Results, into: Path) -> None:
    manifest = results.manifest
    types, summaries, variables = [], [], []
    for cell in manifest.cells:
        values = results.values(cell)
        variables.append(values.variables)
        types.append({name: stored_type(column) for name, column in values.columns.items()})
        summaries.append(results.summary(cell))
    write_summaries(into, summaries)
    cells = manifest.listed
    if not cells:
        return
    types, variables = types[: len(cells)], variables[: len(cells)]
    write_text(into / layout.SUMMARY, csv_text(_summary_rows(cells, summaries)))
    with ExitStack() as files:

        def new_file(name: str, runs: int, **others: str) -> Writer:
            attributes = {"study": manifest.name, "seed": manifest.seed, **others}
            writer = files.enter_context(created(into / name, attributes))
            writer.add("run", np.arange(runs), ["run"], COORDINATES["run"].attributes())
            return writer

        writer = new_file(layout.INDICATORS, max(cell.runs for cell in cells))
        # Cells with fewer runs are padded, and padding a boolean would make its mean wrong.
        _define(
            writer,
            ["cell"],
            _cell_coordinates(writer, cells),
            [*types, {}],
            merge_variables(variables),
        )
        targets = [
            [_Target(writer, (cell_index,), (cell.runs,))] for cell_index, cell in enumerate(cells)
        ]
        for name, sweep in manifest.sweeps.items():
            shape = (sweep.points, sweep.runs // sweep.points) if sweep.points else (sweep.runs,)
            writer = new_file(layout.sweep_file(name), shape[-1], sweep=name)
            coordinates = _sweep_coordinates(writer, manifest, sweep)
            coordinates += _point_coordinates(writer, results, sweep)
            sweep_types = [types[cell_index] for cell_index in sweep.cells]
            about = merge_variables(variables[cell_index] for cell_index in sweep.cells)
            _define(writer, list(sweep.dimensions), coordinates, sweep_types, about)
            for index, cell_index in zip(np.ndindex(sweep.shape), sweep.cells, strict=True):
                targets[cell_index].append(_Target(writer, index, shape))
        for cell, its_targets in zip(cells, targets, strict=True):
            for name, column in results.columns(cell).items():
                for writer, index, sizes in its_targets:
                    part = column[: math.prod(sizes)].reshape(sizes)
                    writer.fill(name, (*index, *map(slice, sizes)), part)


def read_gathered(folder: Path, index: int, runs: int) -> Values:
    """One cell of indicators.nc, for results that were copied without their other files."""
    with opened(folder / layout.INDICATORS) as reader:
        variables = {
            name: reader.variable(name)
            for name, stored in reader.file.variables.items()
            if stored.dimensions[:2] == ("cell", "run")
        }
        columns = {name: reader.read(name, index)[:runs] for name in variables}
    has_stable = not np.isnan(columns["stable"] + columns["stabilization_time"]).any()
    columns["stable"] = columns["stable"].astype(bool) if has_stable else np.full(runs, np.nan)
    return Values(columns, variables)


def _summary_rows(cells: list[Cell], summaries: Sequence[Summary]) -> Iterator[list[object]]:
    names = parameter_names(cell.setup for cell in cells)
    yield ["cell", *names, "indicator", "count", "mean", "sd", "ci_low", "ci_high", "unit"]
    for cell_index, (cell, summary) in enumerate(zip(cells, summaries, strict=False)):
        values = [_fixed_value(cell.parameters.get(name, "")) for name in names]
        for name, moments in summary.moments.items():
            if moments.runs or name not in SHARES:
                unit = summary.variables[name].unit
                yield [cell_index, *values, name, *summary.mean(name), unit]


def _cell_coordinates(writer: Writer, cells: list[Cell]) -> list[str]:
    setups = [cell.setup for cell in cells]
    writer.add("cell", range(len(setups)), ["cell"], Variable("Cell").attributes())
    runs = [cell.runs for cell in cells]
    writer.add("runs", runs, ["cell"], Variable("Runs stored").attributes())
    names = parameter_names(setups)
    for name in names:
        writer.add(name, parameter_column(setups, name), ["cell"], _about(setups, name))
    for name in unit_columns(setups):
        dimension = UNIT_COLUMNS[name]
        about = Variable(f"Unit of the cell's {dimension}s").attributes()
        writer.add(name, [setup.units[dimension] for setup in setups], ["cell"], about)
        names.append(name)
    return ["runs", *names]


def _sweep_coordinates(writer: Writer, manifest: Manifest, sweep: Sweep) -> list[str]:
    """Write each parameter along the dimensions that change it, and a fixed one along none."""
    setups = [manifest.cells[cell_index].setup for cell_index in sweep.cells]
    for name in sweep.along:
        writer.add(name, sweep.dimensions[name], [name], Variable(name.capitalize()).attributes())
    changing = varying(setups)
    names = [
        name
        for name in dict.fromkeys([*sweep.dimensions, *parameter_names(setups)])
        if name in changing or all(name in setup.parameters for setup in setups)
        if name not in sweep.sampled
    ]
    for name in names:
        grid = parameter_column(setups, name).reshape(sweep.shape)
        dimensions: list[str] = []
        for key in sweep.dimensions:
            first = grid.take([0], len(dimensions))
            changes = (grid.astype(str) != first.astype(str)).any()
            if changes or name in (key, *sweep.along.get(key, ())):
                dimensions.append(key)
            else:
                grid = first.squeeze(len(dimensions))
        writer.add(name, grid, dimensions, _about(setups, name))
    return [name for name in names if name not in sweep.dimensions]


def _point_coordinates(writer: Writer, results: Results, sweep: Sweep) -> list[str]:
    """Write the points of a sample, which are the same in each of its cells."""
    if not sweep.points:
        return []
    cell = results.manifest.cells[sweep.cells[0]]
    points = results.values(cell)[: sweep.runs : sweep.runs // sweep.points].points
    wanted = {name: points[name] for name in (POINT, POINT_SEED, *sweep.sampled)}
    for name, values, about in point_coordinates(cell.setup, wanted):
        writer.add(name, values, [POINT], about)
    return list(wanted)[1:]


def _fixed_value(value: Any) -> Any:
    """A parameter's value for a table. One that varies within its cell has none."""
    return None if is_listed_range(value) else table_value(value)


def parameter_column(setups: Sequence[Setup], name: str) -> Array:
    """A parameter's value in each setup: NaN or "" for none, a range, or a model without it."""
    values = [_fixed_value(setup.parameters.get(name)) for setup in setups]
    if not any(isinstance(value, str) for value in values):
        return np.array([np.nan if value is None else value for value in values])
    return np.array(["" if value is None else value_text(value) for value in values])


def _about(setups: Sequence[Setup], name: str) -> dict[str, str]:
    about = next(setup.describe(name) for setup in setups if name in setup.parameters)
    return about.variable().attributes()


def _define(
    writer: Writer,
    dimensions: list[str],
    coordinates: list[str],
    types: Sequence[_Types],
    variables: Variables,
) -> None:
    sizes = {name: len(dimension) for name, dimension in writer.file.dimensions.items()}
    chunks = [*(1 for _ in dimensions), min(sizes["run"], _RUNS_PER_CHUNK)]
    if POINT in sizes:
        dimensions = [*dimensions, POINT]
        chunks.insert(-1, min(sizes[POINT], _RUNS_PER_CHUNK // chunks[-1]))
    for name in dict.fromkeys(name for cell_types in types for name in cell_types):
        dtype = np.result_type(*{cell_types.get(name, np.dtype(float)) for cell_types in types})
        attributes = {**variables[name].attributes(), "coordinates": " ".join(coordinates)}
        writer.define(name, dtype, [*dimensions, "run"], attributes, chunks)


def write_summaries(folder: Path, summaries: list[Summary]) -> None:
    write_text(folder / layout.SUMMARIES, _FILE.dump_json(summaries).decode())


def read_summaries(folder: Path) -> list[Summary]:
    """Each cell's summary, or [] if the file is unreadable. The measure files hold the data too."""
    try:
        return _FILE.validate_json((folder / layout.SUMMARIES).read_bytes())
    except (OSError, ValidationError):
        return []
