"""Which parameters matter: Sobol's indices, with chance as one more factor."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.design import Analysis
from ..core.run import Run
from ..core.wording import design_sentence, in_a_sentence, number, range_text, with_interval
from ..indicators.summary import Runs
from ..inference.sensitivity import BINS, RESAMPLES, Indices, missing_by_bin, sobol_indices
from ..simulation.designs import points_field
from ..simulation.points import saltelli_block
from ..support.arrays import Floats
from ..support.inputs import (
    InputError,
    Settings,
    counted,
    invalid_value_message,
    join_with_and,
    join_with_or,
)
from ..support.statistics import Estimate
from .base import (
    AnalysisRequest,
    Arrays,
    Kind,
    SharedSettings,
    answer_dataset,
    range_arrays,
    variable_arrays,
)
from .settings import design_cell, pop_size, range_names, refuse_settings, target_names

if TYPE_CHECKING:
    import xarray as xr

CHANCE = "chance"
"""The factor that picks each run's random numbers."""
_NEGLIGIBLE = 0.005  # of the variance, which rounds to 0%
_UNEVEN = 2  # the ratio of two shares of missing values, from which their place is worth naming
_TITLES = {
    "first_order": "Share of the variance that a factor explains alone",
    "total": "Share of the variance in which a factor has a part",
    "interaction": "The total less the first order",
}
_BOUNDS = {"": "", "_low": ": lower 95% bound", "_high": ": upper 95% bound"}


class _Size(Settings):
    points: int = points_field(default=1024)


def parse(key: str, settings: dict[str, Any], shared: SharedSettings) -> AnalysisRequest:
    points = pop_size(_Size, settings, shared).points
    analysis = Analysis(kind=key, indicators=target_names(key, settings.pop(key)))
    if points < 2 or points & (points - 1):
        lower = 2 ** max(1, points.bit_length() - 1)
        wanted = f"a power of 2, such as {lower} or {2 * lower}"
        raise InputError(invalid_value_message("points", points, wanted))
    refuse_settings(settings, "runs")
    if CHANCE in range_names(settings):
        raise InputError(
            f"{CHANCE} is the name of the runs' own randomness. Rename that parameter."
        )
    rows = points * saltelli_block(len(range_names(settings)))
    cell = design_cell(settings, "saltelli", rows, analysis, shared)
    return AnalysisRequest(analysis, {"runs": cell})


def answer(analysis: Analysis, parts: Mapping[str, Runs], flights: Mapping[str, Run]) -> xr.Dataset:
    runs, names = parts["runs"], analysis.indicators
    factors, both = [*runs.setup.ranges, CHANCE], ["indicator", "parameter"]
    # Each indicator has the same resamples, so its intervals do not depend on the others.
    indices = [
        sobol_indices(
            runs.number(name).astype(float), len(factors) - 1, np.random.default_rng(runs.seed)
        )
        for name in names
    ]
    arrays: Arrays = {
        "indicator": (["indicator"], names, "Indicator"),
        "parameter": (["parameter"], factors, "Parameter, or chance"),
    }
    for kind, title in _TITLES.items():
        for row, (suffix, remark) in enumerate(_BOUNDS.items()):
            values = [getattr(index, kind)[row] for index in indices]
            arrays[kind + suffix] = both, values, title + remark
    missing = [np.isnan(runs.number(name)).sum() for name in names]
    shares = [[*_missing_shares(runs, name).values(), np.full(BINS, np.nan)] for name in names]
    arrays |= {
        "runs": ([], len(runs), "Runs"),
        "missing": (["indicator"], missing, "Runs with no value"),
        "missing_share": (
            [*both, "bin"],
            shares,
            "Share of runs with no value, in equal parts of the range",
        ),
        **variable_arrays(["indicator"], [runs.variable(name) for name in names]),
        **range_arrays(["parameter"], [runs.setup], factors),
    }
    headlines = [_finding(runs, name, index) for name, index in zip(names, indices, strict=True)]
    findings = list(headlines)
    if not all(np.isnan(index.total[0, 0]) for index in indices):
        findings.append(
            "Brackets hold 95% intervals. Each share is of the variance over these ranges, so a "
            "wider range would give its parameter more."
        )
    return answer_dataset(
        analysis,
        arrays,
        question="Which parameters matter?",
        findings=findings,
        headlines=headlines,
        method=_method(runs),
    )


def _missing_shares(runs: Runs, name: str) -> dict[str, Floats]:
    """For each parameter, the share of runs with no value in each part of its range."""
    is_missing = np.isnan(runs.number(name))
    return {
        parameter: missing_by_bin(is_missing, bounds.shares_of(runs.values.points[parameter]))
        for parameter, bounds in runs.setup.ranges.items()
    }


def _finding(runs: Runs, name: str, indices: Indices) -> str:
    variable, values = runs.variable(name), runs.number(name)
    title, (first, total, interaction) = in_a_sentence(variable), indices
    if missing := int(np.isnan(values).sum()):
        return (
            f"There are no indices for {title}, as {missing:,} of the {len(values):,} runs have no "
            f"value. {_where_missing(runs, name) if missing < len(values) else ''}"
        ).strip()
    if np.isnan(total[0, 0]):
        value = number(float(values[0]), variable.format)
        return f"Nothing matters for {title}, which is {value} in every run."
    order, parameters = np.argsort(-first[0, :-1], kind="stable"), list(runs.setup.ranges)
    alone = [factor for factor in order if first[1, factor] > 0 and first[0, factor] >= _NEGLIGIBLE]
    others = [factor for factor in order if factor not in alone]
    partaking = [factor for factor in others if total[1, factor] > max(total[2, -1], _NEGLIGIBLE)]
    if alone:
        shares = (
            f"{parameters[factor]} alone explains {_share(first[:, factor])}" for factor in alone
        )
        said = [f"Of the variance in {title}, {join_with_and(shares)}."]
    elif total[2, -1] < 1 and not partaking:
        said = [
            f"These runs are too few to tell which parameters matter for {title}. Raise points."
        ]
    else:
        said = [
            f"No parameter alone explains any of the variance in {title}, as far as these runs "
            "tell."
        ]
    for factor in partaking:
        part = f"{parameters[factor]} has a part in {_share(total[:, factor])}"
        if interaction[1, factor] > 0:
            said.append(f"Only together with others, {part}.")
        else:
            said.append(f"Alone or with others, which these runs cannot tell, {part}.")
    if alone and (idle := [parameters[factor] for factor in others if factor not in partaking]):
        said.append(
            f"Any effect of {join_with_or(idle)} is too small to note, or to tell from noise."
        )
    return " ".join([*said, f"Chance has a part in {_share(total[:, -1])}."])


def _where_missing(runs: Runs, name: str) -> str:
    missing = _missing_shares(runs, name)
    parameter = max(missing, key=lambda key: np.nanmax(missing[key]) - np.nanmin(missing[key]))
    shares = missing[parameter]
    most, least = int(np.nanargmax(shares)), int(np.nanargmin(shares))
    if shares[most] < _UNEVEN * shares[least]:
        return "They lie all over the ranges. Choose an indicator that every run has."
    edges = runs.setup.ranges[parameter].values_at(np.linspace(0, 1, BINS + 1)).tolist()
    return (
        f"They are {shares[most]:.1%} of the runs with {parameter} from "
        f"{range_text(*edges[most : most + 2])}, and {shares[least]:.1%} of those from "
        f"{range_text(*edges[least : least + 2])}. Narrow the ranges, or choose an indicator that "
        "every run has."
    )


def _share(index: Floats) -> str:
    share, low, high = np.clip(index, 0, 1)
    return with_interval(Estimate(0, share, np.nan, low, high), ".1%" if 0 < share < 0.1 else ".0%")


def _method(runs: Runs) -> str:
    points = len(runs) // saltelli_block(len(runs.setup.ranges))
    return (
        f"{design_sentence(runs.setup)} Saltelli's design took {counted(len(runs), 'run')} for "
        f"{counted(points, 'point')}, with each run's random numbers as one more factor, chance. "
        "The estimators are those of Saltelli et al. (2010), as scipy has them, and the intervals "
        f"are percentiles of {RESAMPLES} bootstrap resamples."
    )


KIND = Kind(("sensitivity",), parse, answer)
