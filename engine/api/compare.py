"""Contrasts between the cells of a study, for Python users."""

import math
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import Field

from ..core.labels import setup_label, table_value
from ..indicators.kernels.shapes import SHARES
from ..indicators.summary import Values
from ..inference.contrasts import contrast
from ..store.manifest import Cell, Manifest
from ..store.results import Results, find_in
from ..support.arrays import has_value
from ..support.inputs import (
    InputError,
    Settings,
    error_context,
    format_value,
    invalid_value_message,
    to_builtin,
    unknown_key_message,
)

_EXAMPLE = "as in search_angle=[180, 170]"


class _Precision(Settings):
    within: float | None = Field(ge=1e-9)


def compare(
    study: str | PathLike[str], indicator: str, *, within: float | None = None, **parameters: Any
) -> pd.DataFrame:
    """Compare an indicator between cells that differ in one parameter.

    Runs are paired by their number where the cells share their starts.

    Parameters
    ----------
    study : str or path
        The folder of the study's results.
    indicator : str
        Any stored number of a run, or a share of runs such as `share_v`.
    within : float, optional
        Add `runs_needed`: the `runs` that would give an interval of plus or minus this.
    **parameters
        One has a list of values, of which the first is the baseline. The others pick the cells, as
        for `load`.

    Returns
    -------
    pandas.DataFrame
        For each later value: its `difference` from the first, the 95% interval from `low` to
        `high`, that difference over the pooled standard deviation as `effect_size`, and the `runs`
        that it rests on.

    Examples
    --------
    >>> found = flocktui.compare("results/demo", "leaders", birds=15, search_angle=[180, 170])
    >>> found.index.tolist(), int(found.runs[170]), bool(found.difference[170] > 0)
    ([170], 12, True)
    """
    within = _Precision.checked({"within": within}).within
    if not isinstance(study, str | PathLike) or not isinstance(indicator, str):
        raise InputError(
            'Give a study\'s folder and one indicator\'s name, as in "results/mine", "leaders".'
        )
    folder = Path(study).expanduser()
    results, (name, values) = Results.open(folder), _listed(parameters)
    with error_context(folder):
        cells = [_cell(results, parameters, name, value) for value in values]
        for cell, cell_values in cells:
            _require_number(results.manifest, cell, cell_values, indicator)
    if len(units := {values.numbers.variables[indicator].unit for _, values in cells}) > 1:
        raise InputError(
            f"these cells give {indicator} in {' and '.join(sorted(units))}, which cannot be "
            "compared."
        )
    if within and within >= 1 and (indicator in SHARES or indicator == "stable"):
        raise InputError(
            invalid_value_message("within", within, "a fraction, such as 0.05 for 5 points")
        )
    rows, (baseline, theirs) = [], cells[0]
    for cell, cell_values in cells[1:]:
        is_paired = cell.shares_starts_with(baseline)
        column = cell_values.numbers.columns[indicator]
        found = contrast(column, theirs.numbers.columns[indicator], is_paired=is_paired)
        runs, difference, _, low, high = found.difference
        rows.append(
            {"difference": difference, "low": low, "high": high}
            | {"effect_size": found.effect_size, "runs": runs}
        )
        if within:  # runs without a value must be simulated too
            usable = (
                runs / min(cell.runs, baseline.runs)
                if is_paired
                else runs / (cell if found.ours.runs == runs else baseline).runs
            )
            needed = found.runs_needed(within)
            rows[-1]["runs_needed"] = needed if math.isnan(needed) else math.ceil(needed / usable)
    return pd.DataFrame(rows, pd.Index(list(map(table_value, values[1:])), name=name))


def _listed(parameters: dict[str, Any]) -> tuple[str, list[Any]]:
    lists = {
        name: list(plain)
        for name, value in parameters.items()
        if isinstance(plain := to_builtin(value), list | tuple)
    }
    if len(lists) != 1 or any(len(values) < 2 for values in lists.values()):
        raise InputError(f"Give exactly one parameter a list of two values or more, {_EXAMPLE}.")
    return lists.popitem()


def _cell(
    results: Results, parameters: dict[str, Any], name: str, value: Any
) -> tuple[Cell, Values]:
    with error_context(f"for {name} = {format_value(value)}"):
        stored = find_in(results.folder, results.manifest, {**parameters, name: value})
    if stored.cell.design:
        raise InputError("these parameters pick a sample of many points. Say which, with point.")
    if stored.cell.observation:
        raise InputError("a real flight is one run. For its intervals, use flight_means.")
    return stored.cell, stored.values()


def _require_number(manifest: Manifest, cell: Cell, values: Values, indicator: str) -> None:
    if indicator in values.numbers.columns:
        if not has_value(values.numbers.columns[indicator]).any():
            raise InputError(f"no run of {setup_label(cell.setup)} has a value of {indicator}.")
    elif indicator in manifest.indicators:
        raise InputError(
            f"{indicator} is not one number for each run. For a formation, compare share_v and "
            f"its like."
        )
    else:
        raise InputError(unknown_key_message(indicator, values.numbers.columns))
