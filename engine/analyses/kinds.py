"""The list of the kinds of analysis, and the steps that a study and a Python call take alike."""

import difflib
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from ..core.design import Analysis
from ..core.final_states import FinalStates
from ..core.run import Run
from ..core.setup import Setup
from ..core.variables import SETTLING
from ..indicators.frames import Frames
from ..indicators.measuring import measure_runs
from ..indicators.registry import INDICATORS
from ..indicators.summary import Runs
from ..models.registry import MODELS
from ..simulation.designs import CellRequest, limits_of
from ..simulation.points import sampled_runs
from ..support.arrays import Columns, select_rows
from ..support.inputs import InputError, error_context, join_with_or, unknown_key_message
from .base import AnalysisRequest, Kind, SharedSettings
from .settings import nearest_indicator, require_needs, require_no_words, trial_flight

MODULES = ("fit", "sensitivity", "search")
"""The name of each kind's module here, and of the one in report/analyses/ that draws it."""
EXAMPLE = "such as  best: {maximize: share_v, ranges: {region_depth: {from: 30, to: 90}}}"


@cache
def kinds() -> dict[str, str]:
    """The name of a kind's module, by each key that asks for it."""
    return {key: module for module in MODULES for key in _kind_in(module).keys}


def _kind_in(module: str) -> Kind:
    kind: Kind = import_module(f".{module}", __package__).KIND
    return kind


def kind_of(analysis: Analysis) -> Kind:
    return _kind_in(kinds()[analysis.kind])


def parse_analysis(settings: Mapping[str, Any], shared: SharedSettings) -> AnalysisRequest:
    keys = [key for key in kinds() if key in settings]
    if not keys:
        for key in settings:
            if difflib.get_close_matches(str(key).lower(), kinds(), cutoff=0.8):
                raise InputError(unknown_key_message(key, kinds()))
    if len(keys) != 1:
        raise InputError(f"it needs exactly one of {join_with_or(kinds())}, {EXAMPLE}")
    analysis, parts = _kind_in(kinds()[keys[0]]).parse(keys[0], dict(settings), shared)
    limits = {part: limits_of(cell.setup) for part, cell in parts.items() if cell.design}
    return AnalysisRequest(analysis.model_copy(update={"limits": limits}), parts)


def require_answerable(request: AnalysisRequest, flights: Mapping[str, Run]) -> None:
    """Refuse an analysis if its real birds or a model lack a number that it needs."""
    analysis, parts = request
    if check := kind_of(analysis).check:
        check(request, flights)
    for cell in parts.values():
        if cell.design and not cell.stage:
            with error_context(f"model {cell.model.model}"):
                _require_numbers(cell, analysis.indicators)


def points_of(
    analysis: Analysis | None,
    setup: Setup,
    seed: int,
    runs: int,
    rows: range,
    earlier: Callable[[], Mapping[str, Runs]],
) -> Columns:
    """The point, seed, run number and parameters in some rows of a design that has `runs` runs."""
    assert setup.design
    if setup.design.is_sampled:
        return sampled_runs(setup.design, seed, rows)
    assert analysis
    next_points = kind_of(analysis).next_points
    assert next_points
    return select_rows(next_points(analysis, setup, seed, runs, earlier()), range(runs), rows)


def _require_numbers(cell: CellRequest, names: list[str]) -> None:
    """Refuse a number that the model lacks. A trial is flown only if its lengths cannot tell."""
    in_doubt = [
        name
        for name in names
        if name not in INDICATORS
        or INDICATORS[name].location
        or not cell.setup.space.features.issuperset(INDICATORS[name].needs)
    ]
    if not in_doubt:
        return
    run = trial_flight(cell)
    for name in in_doubt:
        if name in INDICATORS:
            require_needs(name, Frames.of_run(run, np.arange(0)).features | run.results.keys())
            if INDICATORS[name].of == "frame":
                columns = measure_runs(FinalStates.of([run]), lambda _: run, [INDICATORS[name]])
                require_no_words(name, columns[name])
        elif name not in run.results:
            raise InputError(f"it has no indicator or result {name}. {_advice(name, run)}")
        elif name in SETTLING and np.isnan(run.results[name]):
            raise InputError(f"it cannot tell whether a flock has settled, so it has no {name}.")
        else:
            require_no_words(name, np.asarray(run.results[name]))


def _advice(name: str, run: Run) -> str:
    owners = [
        model
        for model, entry in MODELS.items()
        if name in entry.kind.variables and model != run.setup.model
    ]
    if owners and name not in run.variables:
        return f"Did you mean the model {join_with_or(owners)}?"
    return nearest_indicator(name, run.results)
