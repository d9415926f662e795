"""Fits, sensitivity analyses and searches in memory, for Python users."""

import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import xarray as xr

from ..analyses.fit.targets import PUBLISHED, is_published
from ..analyses.kinds import kind_of, kinds
from ..simulation.sampling import DEFAULT_SEED
from ..store.analysis_files import arrays_of, load_answer, write_analysis
from ..support.inputs import InputError, invalid_value_message
from ..support.jit import announcing
from ..support.names import checked_name
from .analysis_runs import GivenBirds, flown_analysis
from .simulate import with_snapshot

Target = str | Callable[..., Any]
Ranges = Mapping[str, tuple[Any, Any] | Mapping[str, Any]]
Flights = xr.Dataset | Sequence[xr.Dataset]


def fit(
    observed: Flights | Mapping[str, Flights] | Mapping[str, Mapping[str, float]],
    *,
    candidates: Mapping[str, Mapping[str, Any] | None] | Iterable[str] | None = None,
    ranges: Ranges | None = None,
    match: Iterable[Target] | None = None,
    points: int | None = None,
    seed: int = DEFAULT_SEED,
    cores: int | None = None,
    **parameters: Any,
) -> xr.Dataset:
    """Find which rule explains real birds or published numbers, and with which parameters.

    Parameters
    ----------
    observed : xarray.Dataset, list or dict
        A flight from `read_tracks` or `observe`; a list of flights that share one setting; groups
        of them, as in `{"adults": [a, b], "young": [c, d]}`; or published numbers, as in
        `{"opening_angle": {"mean": 34, "sd": 6}}`.
    candidates : list or dict, optional
        Their names, such as `["upwash", "dynamic"]`. Or by name, each one's `model`, fixed
        parameters and `ranges`, beside those of the whole fit.
        Without this, `model` and `ranges`, they are "upwash", "view", "scatter", and each model of
        your own in which a parameter declares a range.
    ranges : dict, optional
        For each parameter that varies, `(low, high)`, or `{"from": low, "to": high, "log": True}`.
    match : list of str, optional
        The indicators to compare with a flight, in place of the usual 36 numbers.
    points : int, optional
        The settings that each candidate flies for each flight. By default, 2,048.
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
        quantile. Groups add a dimension `group`, and `difference`. The attribute `answer` has it in
        words.

    Examples
    --------
    >>> run = flocktui.simulate(model="migrants", birds=8, steps=500, run=0)
    >>> tracks = flocktui.observe(run.isel(time=slice(-50, None)), error=2)
    >>> answer = flocktui.fit(tracks, points=256)
    >>> answer.probability.idxmax().item()
    'upwash'
    """
    flights: dict[str, GivenBirds] = {}

    def named(given: object, prefix: str = "") -> list[str]:
        """The names under which these flights stand in for a study's tracks."""
        datasets = given if isinstance(given, list | tuple) and given else [given]
        names = [f"{prefix}{number}" for number in range(1, len(datasets) + 1)]
        for name, dataset in zip(names, datasets, strict=True):
            if not isinstance(dataset, xr.Dataset):
                wanted = f"what read_tracks gives, a list or named groups of those, or {PUBLISHED}"
                what = f"the group {prefix.strip()}" if prefix else "fit"
                raise InputError(invalid_value_message(what, dataset, wanted))
            flights[name] = GivenBirds.of(dataset)
        return names

    target: object = observed
    if isinstance(observed, dict) and observed and not is_published(observed):
        groups = {checked_name("a group's name", str(name)): observed[name] for name in observed}
        target = {name: named(given, f"{name} ") for name, given in groups.items()}
    elif not is_published(observed):
        target = named(observed)
    if isinstance(candidates, dict):
        candidates = {
            name: with_snapshot(settings) if isinstance(settings, dict) else settings
            for name, settings in candidates.items()
        }
    settings = {"fit": target, "candidates": candidates, "ranges": ranges}
    return _answer(settings | {"match": match, "points": points}, parameters, seed, cores, flights)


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
    flights: Mapping[str, GivenBirds] = {},
) -> xr.Dataset:
    settings = {
        name: value for name, value in arguments.items() if name in kinds() or value is not None
    }
    analysis, parts, runs = flown_analysis(settings | parameters, seed, cores, flights)
    with announcing():
        answer = kind_of(analysis).answer(analysis, parts, runs)
    # Through a file, so that every type and attribute is as in the one that a study stores.
    with tempfile.TemporaryDirectory() as folder:
        write_analysis(path := Path(folder, "answer.nc"), arrays_of(answer), answer.attrs)
        return load_answer(path)
