"""What an analysis found, taken from its stored arrays in the shapes that the browser draws."""

from typing import NamedTuple

import numpy as np

from flocktui.engine.core.design import Range
from flocktui.engine.core.setup import Setup
from flocktui.engine.core.units import EACH_STEP
from flocktui.engine.core.variables import Variable
from flocktui.engine.support.arrays import Array, Columns, Floats

_BOUNDS = "", "_low", "_high"


class Posterior(NamedTuple):
    parameter: str
    unit: str
    bounds: Range
    draws: Floats
    estimate: Floats
    """The lower end of the 90% interval, the median, and the upper end."""


class Candidate(NamedTuple):
    probability: float
    adequacy: float
    verdict: str
    posteriors: list[Posterior]


class Indices(NamedTuple):
    """The Sobol indices of an indicator. Each array has rows for the value and its two bounds."""

    factors: list[str]
    first_order: Floats
    total: Floats


class Profile(NamedTuple):
    """A search's indicator along one parameter, with the others at their best."""

    parameter: str
    unit: str
    bounds: Range
    settings: Floats
    values: Floats
    """Rows for the mean and its two bounds."""
    verdicts: Array


class Optimum(NamedTuple):
    variable: Variable
    profiles: list[Profile]


Finding = Candidate | Indices | Optimum


def candidate_in(
    arrays: Columns, place: tuple[int, ...], setup: Setup, accepted: Columns
) -> Candidate:
    """The candidate at this place, which is its index, after that of its group if there are any.

    A fit in format 3 has no adjusted sample, and its posterior is the `accepted` points.
    """
    posteriors = []
    for index, name in enumerate(arrays["parameter"].tolist()):
        estimate = arrays["estimate"][place][index]
        if name not in setup.ranges or np.isnan(estimate).any():
            continue
        draws = arrays["posterior"][place][index] if "posterior" in arrays else accepted[name]
        bounds, unit, size = setup.ranges[name], setup.describe(name).unit, 1.0
        if "unit_in_metres" in arrays and arrays["unit_in_metres"][place][index] > 0:
            unit = "m" + EACH_STEP * unit.endswith(EACH_STEP)
            size = float(arrays["unit_in_metres"][place][index])
            bounds = Range(bounds.low * size, bounds.high * size, bounds.is_log)
        posteriors.append(
            Posterior(name, unit, bounds, draws[~np.isnan(draws)] * size, estimate * size)
        )
    verdicts = arrays.get("verdict", np.where(arrays["can_explain"], "yes", "no"))
    probability, adequacy = (float(arrays[name][place]) for name in ("probability", "adequacy"))
    return Candidate(probability, adequacy, str(verdicts[place]), posteriors)


def indices_in(arrays: Columns, indicator: int) -> Indices:
    first_order, total = (
        np.array([arrays[kind + bound][indicator] for bound in _BOUNDS])
        for kind in ("first_order", "total")
    )
    return Indices(arrays["parameter"].tolist(), first_order, total)


def optimum_in(arrays: Columns, setup: Setup) -> Optimum:
    title, unit, spec = (str(arrays[f"indicator_{key}"]) for key in ("title", "unit", "format"))
    values = np.array([arrays[f"profile_value{bound}"] for bound in _BOUNDS])
    profiles = []
    for name, bounds in setup.ranges.items():
        rows = (arrays["profile_parameter"] == name) & ~np.isnan(values[0])
        if rows.any():
            points = (
                arrays["profile_setting"][rows],
                values[:, rows],
                arrays["profile_verdict"][rows],
            )
            profiles.append(Profile(name, setup.describe(name).unit, bounds, *points))
    return Optimum(Variable(title, unit, format=spec), profiles)
