"""Fits, sensitivity analyses and searches in memory, for Python users."""

import os
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import xarray as xr
from pydantic import Field
from tqdm import tqdm

from ..analyses.base import AnalysisRequest, SharedSettings
from ..analyses.fit import PUBLISHED
from ..analyses.kinds import kind_of, kinds, parse_analysis, points_of, require_answerable
from ..analyses.settings import indicators_for
from ..core.final_states import FinalStates
from ..core.run import Run
from ..core.space import Space
from ..indicators.measuring import measure_runs
from ..indicators.registry import Indicator, select_indicators
from ..indicators.summary import Runs, Values
from ..plugins.kernel import refresh_kernels
from ..plugins.revisions import loaded_revisions
from ..simulation.batches import RunsInMemory
from ..simulation.fly import is_built_in
from ..simulation.sampling import DEFAULT_SEED
from ..simulation.trials import fly_trial, measure_trial
from ..store.analysis_files import arrays_of, load_answer, write_analysis
from ..study.files import require_few_runs
from ..study.lengths import StudyLengths
from ..study.resolve import chosen_indicators
from ..support.inputs import InputError, Settings, error_context, invalid_value_message
from ..support.jit import announcing
from .measure import LabelledPositions, tracks_of, with_space_coordinate
from .simulate import MOST_CORES, with_snapshot

Target = str | Callable[..., Any]
Ranges = Mapping[str, tuple[Any, Any] | Mapping[str, Any]]
_FLIGHT = "given"
"""The stand-in for the name of a study's tracks."""
_MOST_DEFAULT_CORES = 8
_SECONDS_OF_SILENCE = 2


class _Options(Settings):
    cores: int | None = Field(ge=1, le=MOST_CORES)


class _GivenBirds(NamedTuple):
    run: Run

    @property
    def space(self) -> Space:
        return self.run.setup.space

    @property
    def length_unit(self) -> str:
        return self.run.setup.units["length"]


def fit(
    observed: xr.Dataset | Mapping[str, Mapping[str, float]],
    *,
    candidates: Mapping[str, Mapping[str, Any] | None] | None = None,
    ranges: Ranges | None = None,
    match: Iterable[Target] | None = None,
    points: int | None = None,
    seed: int = DEFAULT_SEED,
    cores: int | None = None,
    **parameters: Any,
) -> xr.Dataset:
    """Find which model explains real birds or published numbers, and with which parameters.

    Parameters
    ----------
    observed : xarray.Dataset or dict
        A flight from `read_tracks`, or numbers such as `{"opening_angle": {"mean": 34, "sd": 6}}`.
    candidates : dict, optional
        By name, each one's `model`, fixed parameters and `ranges`, beside those of the whole fit.
    ranges : dict, optional
        For each parameter that varies, `(low, high)`, or `{"from": low, "to": high, "log": True}`.
    match : list of str, optional
        The indicators to compare with a flight.
    points : int, optional
        The runs of each candidate. By default, 4,096.
    seed : int, optional
        It decides the points, and the random numbers of their runs.
    cores : int, optional
        Threads, for the built-in models and indicators. By default all, up to 8. The answer does
        not depend on it.
    **parameters
        `model` and its fixed parameters, `indicators` and `lengths`, as in a study.

    Returns
    -------
    xarray.Dataset
        `can_explain` and `probability` over candidate, and `estimate` over candidate, parameter and
        quantile. The attribute `answer` has it in words.

    Examples
    --------
    >>> angle, ranges = {"opening_angle": {"mean": 60, "sd": 5}}, {"region_depth": (30, 200)}
    >>> answer = flocktui.fit(angle, birds=7, steps=400, points=512, ranges=ranges)
    >>> print(answer.answer)
    The candidate “large” can explain these numbers, ...
    """
    flight, target = None, observed
    if isinstance(observed, xr.Dataset):
        observed = with_space_coordinate(observed)
        flight = LabelledPositions.of(tracks_of(observed), None, {}).as_run(observed)
    elif not (observed and isinstance(observed, dict)):
        wanted = f"what read_tracks gives, or {PUBLISHED}"
        raise InputError(invalid_value_message("fit", observed, wanted))
    if isinstance(candidates, dict):
        candidates = {
            name: with_snapshot(settings) if isinstance(settings, dict) else settings
            for name, settings in candidates.items()
        }
    settings = {"fit": _FLIGHT if flight else target, "candidates": candidates, "ranges": ranges}
    return _answer(settings | {"match": match, "points": points}, parameters, seed, cores, flight)


def sensitivity(
    indicator: Target | Iterable[Target],
    *,
    ranges: Ranges,
    points: int | None = None,
    seed: int = DEFAULT_SEED,
    cores: int | None = None,
    **parameters: Any,
) -> xr.Dataset:
    """Find which parameters matter, as Sobol's shares of an indicator's variance.

    Parameters
    ----------
    indicator : str or list of str
        Any numbers of a run: indicators, shares such as `share_v`, or a model's results.
    ranges : dict
        For each parameter that varies, `(low, high)`, or `{"from": low, "to": high, "log": True}`.
    points : int, optional
        A power of 2, by default 1,024. Each takes three runs more than there are ranges.
    seed : int, optional
        It decides the points, and the random numbers of their runs.
    cores : int, optional
        Threads, for the built-in models and indicators. By default all, up to 8. The answer does
        not depend on it.
    **parameters
        `model` and its fixed parameters, `window` and `lengths`, as in a study.

    Returns
    -------
    xarray.Dataset
        `first_order` and `total` over indicator and parameter, with their intervals. The attribute
        `answer` has them in words.

    Examples
    --------
    >>> ranges = {"region_depth": (30, 200), "memory": (0, 0.1)}
    >>> answer = flocktui.sensitivity("compactness", birds=5, steps=400, points=64, ranges=ranges)
    >>> answer.parameter.values.tolist()
    ['memory', 'region_depth', 'chance']
    """
    settings = {"sensitivity": indicator, "ranges": ranges, "points": points}
    return _answer(settings, parameters, seed, cores)


def maximize(
    indicator: Target,
    *,
    ranges: Ranges,
    points: int | None = None,
    runs: int | None = None,
    seed: int = DEFAULT_SEED,
    cores: int | None = None,
    **parameters: Any,
) -> xr.Dataset:
    """Search for the setting at which an indicator's mean is greatest.

    Parameters
    ----------
    indicator : str
        Any number of a run: an indicator, a share such as `share_v`, or a model's result.
    ranges : dict
        For each parameter that varies, `(low, high)`, or `{"from": low, "to": high, "log": True}`.
    points : int, optional
        The runs in each of the search's 13 rounds. By default, 256.
    runs : int, optional
        The runs on fresh seeds that confirm the winner. By default, 100.
    seed : int, optional
        It decides the points, and the random numbers of their runs.
    cores : int, optional
        Threads, for the built-in models and indicators. By default all, up to 8. The answer does
        not depend on it.
    **parameters
        `model` and its fixed parameters, `window` and `lengths`, as in a study.

    Returns
    -------
    xarray.Dataset
        `best` over parameter, and its `value` from `low` to `high`. The attribute `answer` has it
        in words.

    Examples
    --------
    >>> ranges = {"optimal_spacing": (-20, 10)}
    >>> answer = flocktui.maximize("drag_saving", birds=3, points=32, runs=10, ranges=ranges)
    >>> bool(answer.best < 0)  # the wing tips overlap
    True
    """
    settings = {"maximize": indicator, "ranges": ranges, "points": points, "runs": runs}
    return _answer(settings, parameters, seed, cores)


def minimize(
    indicator: Target,
    *,
    ranges: Ranges,
    points: int | None = None,
    runs: int | None = None,
    seed: int = DEFAULT_SEED,
    cores: int | None = None,
    **parameters: Any,
) -> xr.Dataset:
    """Search for the setting at which an indicator's mean is least.

    Parameters
    ----------
    indicator : str
        Any number of a run: an indicator, a share such as `share_v`, or a model's result.
    ranges : dict
        For each parameter that varies, `(low, high)`, or `{"from": low, "to": high, "log": True}`.
    points : int, optional
        The runs in each of the search's 13 rounds. By default, 256.
    runs : int, optional
        The runs on fresh seeds that confirm the winner. By default, 100.
    seed : int, optional
        It decides the points, and the random numbers of their runs.
    cores : int, optional
        Threads, for the built-in models and indicators. By default all, up to 8. The answer does
        not depend on it.
    **parameters
        `model` and its fixed parameters, `window` and `lengths`, as in a study.

    Returns
    -------
    xarray.Dataset
        `best` over parameter, and its `value` from `low` to `high`. The attribute `answer` has it
        in words.

    Examples
    --------
    >>> ranges = {"lateral_step": {"from": 0.1, "to": 3, "log": True}}
    >>> answer = flocktui.minimize("stabilization_time", birds=3, points=32, runs=10, ranges=ranges)
    >>> bool(answer.best > 1)
    True
    """
    settings = {"minimize": indicator, "ranges": ranges, "points": points, "runs": runs}
    return _answer(settings, parameters, seed, cores)


def _answer(
    arguments: dict[str, Any],
    parameters: dict[str, Any],
    seed: int,
    cores: int | None,
    flight: Run | None = None,
) -> xr.Dataset:
    """Take the steps of a study with this one analysis, but keep its runs in memory."""
    cores = _Options.checked({"cores": cores}).cores
    cores = cores or min(_MOST_DEFAULT_CORES, os.cpu_count() or 1)
    settings = {
        name: value for name, value in arguments.items() if name in kinds() or value is not None
    }
    settings |= with_snapshot(parameters)
    indicators = chosen_indicators(settings.pop("indicators", None))
    lengths = settings.pop("lengths", None)
    tracks = {_FLIGHT: _GivenBirds(flight)} if flight else {}
    request = parse_analysis(settings, SharedSettings({"seed": seed}, {}, indicators, tracks))
    if lengths is not None:
        with error_context("lengths"):
            request, flight = _measured_alike(
                request, flight, StudyLengths(lengths, list(request.parts.values()), tracks)
            )
    require_few_runs(request.parts.values())
    analysis = request.analysis
    indicators = [indicator for indicator in indicators_for(analysis) if indicator.per == "flock"]
    refresh_kernels()
    with announcing():
        _try_users_code(request, indicators)
        require_answerable(request, flight)
        parts = _fly(request, indicators, cores)
        real = _measured(flight, indicators) if flight else None
        answer = kind_of(analysis).answer(analysis, parts, real)
    # Through a file, so that every type and attribute is as in the one that a study stores.
    with tempfile.TemporaryDirectory() as folder:
        write_analysis(path := Path(folder, "answer.nc"), arrays_of(answer), answer.attrs)
        return load_answer(path)


def _measured_alike(
    request: AnalysisRequest, flight: Run | None, lengths: StudyLengths
) -> tuple[AnalysisRequest, Run | None]:
    if flight is None:
        return lengths.for_analysis(request, None), None
    changed = lengths.for_real_birds(_GivenBirds(flight))
    space = flight.setup.space._replace(**changed)
    flight = replace(flight, setup=replace(flight.setup, space=space))
    return lengths.for_analysis(request, space), flight


def _try_users_code(request: AnalysisRequest, indicators: list[Indicator]) -> None:
    users = [indicator for indicator in indicators if indicator.location]
    for name, cell in {cell.model.model: cell for cell in request.parts.values()}.items():
        if users or not is_built_in(cell.model):
            modules = loaded_revisions().users_modules(name)
            measure_trial(fly_trial(cell.model, cell.seed, users, modules).run, users, modules)


def _fly(request: AnalysisRequest, indicators: list[Indicator], cores: int) -> dict[str, Runs]:
    flown: dict[str, Runs] = {}
    total = sum(cell.runs for cell in request.parts.values())
    with tqdm(total=total, unit=" runs", delay=_SECONDS_OF_SILENCE, leave=False) as progress:
        for part, cell in request.parts.items():
            setup, points = cell.setup, None
            if cell.design:
                earlier = {
                    name: flown[name] for name in flown if request.parts[name].stage < cell.stage
                }
                rows = range(cell.runs)
                points = points_of(
                    request.analysis, setup, cell.seed, cell.runs, rows, earlier.copy
                )
            wanted = select_indicators([indicator.name for indicator in indicators], cell.window)
            states, values, _ = RunsInMemory(cell, wanted, points=points).fly(
                cores, progress.update
            )
            flown[part] = Runs.in_memory(states, values, states.run)
    return flown


def _measured(flight: Run, indicators: list[Indicator]) -> Runs:
    indicators = select_indicators([indicator.name for indicator in indicators], "all")
    states = FinalStates.of([flight])
    columns = measure_runs(states, lambda _: flight, indicators)
    variables = loaded_revisions().variables(indicators, flight.setup.units)
    values = Values(states.results | columns, states.variables | variables)
    return Runs.in_memory(states, values, lambda _: flight)
