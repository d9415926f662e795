"""Finds a study's cell by its parameters, using only the manifest."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ..core.design import POINT
from ..core.labels import is_real_frame, label, parameter_names, table_value, value_text, varying
from ..core.setup import DEFAULT_MODEL
from ..core.species import species_values
from ..core.units import parse_length
from ..support.inputs import (
    InputError,
    invalid_value_message,
    join_with_or,
    normalize_word,
    parse_float,
    parse_int,
    to_builtin,
    unknown_key_message,
)
from .manifest import CASE, Cell, Manifest
from .points import as_stored, point_conditions

ANALYSIS, PART = "analysis", "part"
"""The keywords that pick an analysis, and one of its candidates or rounds."""
_CELLS_LISTED = 20


def default_cell(manifest: Manifest, wanted: Mapping[str, Any], *, any_steps: bool) -> Cell | None:
    """The cell with these parameters, and every other at its default."""
    cells = _matching(manifest.fixed, {"model": DEFAULT_MODEL, **wanted})
    return _with_defaults(cells, {*wanted, "model"}, any_steps=any_steps)


def cells_with(manifest: Manifest, given: Mapping[str, Any]) -> list[Cell]:
    """The cells with these parameters, and the designs in which some points may have them."""
    wanted = dict(given)
    designed = _pop_design_cells(manifest, wanted)
    known = [*parameter_names(cell.setup for cell in manifest.cells), "seed"]
    if manifest.analyses and PART in wanted.keys() - known:
        raise InputError(
            f"{PART} picks from an analysis. Say which: {ANALYSIS} is "
            f"{join_with_or(manifest.analyses)}."
        )
    if manifest.analyses:
        known += [ANALYSIS, PART]
    for name in wanted:
        if name not in known:
            raise InputError(unknown_key_message(name, known))
    return _matching(manifest.listed if designed is None else designed, wanted)


def find_cell(manifest: Manifest, wanted: Mapping[str, Any]) -> Cell:
    """Find one cell. An omitted parameter takes the study's only value, or else its default."""
    wanted = dict(wanted)
    setups = [cell.setup for cell in manifest.listed]
    analysis = wanted.get(ANALYSIS)
    cells, designed = cells_with(manifest, wanted), _pop_design_cells(manifest, wanted)
    if len(cells) == 1 and (cells[0].observation or cells[0].analysis):
        return cells[0]
    if cells and cells[0].analysis:
        parts = join_with_or(manifest.parts_of(cells[0].analysis))
        raise InputError(
            f"the analysis {analysis} has several parts. Say which: {PART} is {parts}."
        )
    if manifest.analyses and not (setups or analysis):
        raise InputError(
            f"it has only analyses. Say which: {ANALYSIS} is {join_with_or(manifest.analyses)}."
        )
    models = {cell.setup.model for cell in designed or manifest.simulated}
    if "model" not in wanted and (
        DEFAULT_MODEL in models or len({cell.setup.model for cell in cells}) > 1
    ):
        cells = _matching(cells, {"model": DEFAULT_MODEL})
    peers = [setup for setup in setups if cells and setup.model == cells[0].setup.model]
    open_choices = set(varying(peers if designed is None else [cell.setup for cell in designed]))
    settled = {*wanted, "model", *(set(parameter_names(peers)) - open_choices)}
    starts = {table_value(cell.parameters.get("start")) for cell in cells}
    if len(starts) == 1 and isinstance(cells[0].parameters.get("start"), Mapping):
        settled |= {"start", "birds"}  # nobody should have to type positions that only one cell has
    for has_design in (False, True):  # a sample's point may have the parameters of a listed cell
        candidates = [cell for cell in cells if bool(cell.design) == has_design]
        if found := _with_defaults(candidates, settled, any_steps=True):
            return found
    names = varying(setups, or_not_default=True)
    lines = [label(setup, names) for setup in setups[:_CELLS_LISTED]]
    if len(setups) > _CELLS_LISTED:
        lines.append(f"and {len(setups) - _CELLS_LISTED} more, which summary.csv lists")
    raise InputError("\n  ".join(["it has no cell with these parameters. It has:", *lines]))


def _pop_design_cells(manifest: Manifest, wanted: dict[str, Any]) -> list[Cell] | None:
    """Pop `sweep`, `case`, `point`, `analysis` and `part` from `wanted`, and return their cells.

    Returns None if none of those is given.
    """
    if manifest.analyses and ANALYSIS in wanted:
        wanted.pop(POINT, None)
        return _parts(manifest, wanted.pop(ANALYSIS), wanted.pop(PART, None))
    name = wanted.pop("sweep", None)
    indices = {key: wanted.pop(key) for key in (CASE, POINT) if key in wanted}
    if name is None and not indices:
        return None
    if name is not None:
        require_sweep(manifest, name)
    sweeps = {
        key: sweep
        for key, sweep in manifest.sweeps.items()
        if name in (None, key)
        and indices.keys() <= {*sweep.dimensions, *([POINT] if sweep.points else [])}
    }
    if len(sweeps) != 1:
        which = f"Say which: sweep is {join_with_or(sweeps)}." if sweeps else "It has none."
        raise InputError(
            f"{join_with_or(indices)} picks from one sweep that has such a design. {which}"
        )
    (sweep,) = sweeps.values()
    grid = np.reshape(sweep.cells, sweep.shape)
    for key in indices.keys() & sweep.dimensions.keys():  # only in format 2 is each point a cell
        typed = indices[key]
        count, index = len(sweep.dimensions[key]), -1
        with suppress(ValueError):
            index = parse_int(typed)
        if not 0 <= index < count:
            raise InputError(invalid_value_message(key, typed, f"from 0 to {count - 1}"))
        grid = grid.take([index], list(sweep.dimensions).index(key))
    return [manifest.cells[cell] for cell in dict.fromkeys(grid.flat)]


def require_sweep(manifest: Manifest, name: object) -> None:
    if name not in list(manifest.sweeps):
        wanted = join_with_or(manifest.sweeps or ["left out, as this study has no sweeps"])
        raise InputError(invalid_value_message("sweep", name, wanted))


def _parts(manifest: Manifest, analysis: Any, part: Any) -> list[Cell]:
    if analysis not in list(manifest.analyses):
        raise InputError(invalid_value_message(ANALYSIS, analysis, join_with_or(manifest.analyses)))
    parts = manifest.parts_of(analysis)
    if part not in (None, *parts):
        raise InputError(invalid_value_message(PART, part, join_with_or(parts)))
    return [cell for name, cell in parts.items() if part in (None, name)]


def _with_defaults(cells: list[Cell], settled: set[str], *, any_steps: bool) -> Cell | None:
    """The cell whose parameters are all at their defaults, except for those in `settled`.

    A study often sets `steps` for a whole sweep. So with `any_steps`, that may differ too, provided
    that only one cell fits.
    """

    def non_default(cell: Cell) -> set[str]:
        varied = cell.design.varied if cell.design else ()
        typical = species_values(cell.parameters.get("species"))
        implied = (name for name in typical if cell.parameters.get(name) == typical[name])
        return set(varying([cell.setup], or_not_default=True)) - {*settled, *varied, *implied}

    alike = [cell for cell in cells if non_default(cell) <= {"steps"}]
    exact = (cell for cell in alike if not non_default(cell))
    return next(exact, alike[0] if any_steps and len(alike) == 1 else None)


def _matching(cells: list[Cell], wanted: Mapping[str, Any]) -> list[Cell]:
    for name, typed in wanted.items():
        designs = {id(cell) for cell in cells if point_conditions(cell, {name: typed})}
        distances, known = {}, {}
        for cell in cells:
            values = cell.parameters | {"seed": cell.seed}
            if name in values:
                plain = as_stored(cell.setup, name, typed) if parse_length(typed) else typed
                key = repr(values[name]), str(plain) if plain is not typed else ""
                if key not in known:
                    known[key] = _distance(plain, values[name])
                distances[id(cell)] = known[key]
        least = min(known.values(), default=0)
        # 0.3 finds 0.30000000000000004, unless the study has 0.3 too.
        cells = [
            cell
            for cell in cells
            if id(cell) in designs or distances.get(id(cell), math.inf) == least < 1e-12
        ]
    return cells


def _distance(typed: Any, stored: Any) -> float:
    typed = to_builtin(typed)
    if isinstance(stored, dict):
        if isinstance(typed, str):  # as tables and messages show it
            return 0 if typed in (value_text(stored), table_value(stored)) else math.inf
        if is_real_frame(stored) and isinstance(typed, Mapping) and "x" not in typed:
            typed, stored = {"time": 0, **typed}, {key: stored[key] for key in ("tracks", "time")}
        if not isinstance(typed, Mapping) or typed.keys() != stored.keys():
            return math.inf
        return _distance([typed[key] for key in stored], list(stored.values()))
    if isinstance(stored, list):
        if not isinstance(typed, list | tuple) or len(typed) != len(stored):
            return math.inf
        return max(map(_distance, typed, stored), default=0)
    if isinstance(stored, int | float) and not isinstance(stored, bool):
        with suppress(ValueError):
            number = parse_int(typed) if isinstance(stored, int) else parse_float(typed)
            return float(abs(number - stored) / (abs(stored) or 1))
        return math.inf
    if typed == stored:
        return 0
    return 1e-13 if normalize_word(str(typed)) == normalize_word(str(stored)) else math.inf
