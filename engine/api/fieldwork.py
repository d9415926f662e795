"""What a fit could find from tracks that have not yet been recorded."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from ..analyses.fit.defaults import NO_RULE
from ..analyses.fit.evidence import TrackedFlights, evidence_of_groups
from ..analyses.fit.question import NO_NAME, Question
from ..analyses.fit.summaries import FRAMES
from ..analyses.fit.targets import FEWEST_BIRDS
from ..analyses.fit.verdicts import Fit
from ..core.run import Run
from ..core.setup import Observation, observed_setup
from ..core.units import with_length_unit
from ..simulation.sampling import DEFAULT_SEED
from ..support.inputs import InputError, Settings, invalid_value_message, to_builtin
from ..support.jit import announcing
from ..tracks.settings import MOST_BIRDS, TrackOptions
from .analysis_runs import GivenBirds, flown_analysis

_MOST_FLIGHTS = 100


class _Counts(Settings):
    birds: int = Field(ge=FEWEST_BIRDS, le=MOST_BIRDS)
    flights: int = Field(ge=1, le=_MOST_FLIGHTS)


def plan_fieldwork(
    *,
    birds: int,
    wingspan: float,
    error: float | Iterable[float] = (0.1, 0.5, 1),
    flights: int | Iterable[int] = (1, 4),
    missed: int | None = None,
    seed: int = DEFAULT_SEED,
    cores: int | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Find how accurate the trackers must be, and how many flights are needed.

    It fits simulated flights whose truth is known, as `fit` would with their error stated and the
    wind unknown. Their parameters are spread over the candidates' whole ranges.

    Parameters
    ----------
    birds : int
        The birds that are tracked in each flight.
    wingspan : float
        In metres.
    error : float or list of float, optional
        The SD of a position's error along each axis, in metres.
    flights : int or list of int, optional
        The number of flights.
    missed : int, optional
        The most birds of the flock that may be unseen. By default, 2.
    seed : int, optional
        It decides the points, and the random numbers of their runs.
    cores : int, optional
        As for `fit`.
    **settings
        `candidates`, `ranges`, `points` and the other settings of `fit`.

    Returns
    -------
    pandas.DataFrame
        A row for each `error` and number of `flights`. `correct` is how often the true candidate
        is the most probable. `<parameter>_width` is the mean width of that parameter's 90%
        interval, in metres for a length and else in its own unit, as `attrs["units"]` says. Both
        are means over the candidates that have a rule.

    Examples
    --------
    >>> plan = flocktui.plan_fieldwork(birds=6, wingspan=1, error=[0.05, 1], flights=1, points=256)
    >>> bool(plan.correct[0] > plan.correct[1])
    True
    """
    sizes = [_Counts.checked({"birds": birds, "flights": n}) for n in _listed("flights", flights)]
    trackers = [
        TrackOptions.checked({"wingspan": wingspan, "error": typed, "missed": missed})
        for typed in _listed("error", error)
    ]
    stand_ins = {
        str(number): _stand_in(sizes[0].birds, trackers[0], number)
        for number in range(max(size.flights for size in sizes))
    }
    analysis, parts, runs = flown_analysis(
        {"fit": list(stand_ins), **settings}, seed, cores, stand_ins
    )
    question, rows, units = Question.model_validate(analysis.settings), [], dict[str, str]()
    with announcing():
        for options in trackers:
            assert options.error
            stated = {
                name: tracking.model_copy(update={"error": options.error})
                for name, tracking in question.flights.items()
            }
            question = question.model_copy(update={"flights": stated})
            every = evidence_of_groups(analysis, question, parts, runs)[NO_NAME].flights
            for size in sizes:
                fit = Fit(question.candidates, TrackedFlights(analysis, every[: size.flights]))
                findings, units = _findings(fit)
                rows.append({"error": options.error[1], "flights": size.flights, **findings})
    plan = pd.DataFrame(rows)
    plan.attrs["units"] = {"error": "m", **units}
    return plan


def _listed(name: str, given: object) -> list[Any]:
    given = to_builtin(given)
    values = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not values or None in values:
        raise InputError(invalid_value_message(name, given, "a number, or a list of numbers"))
    return values


def _stand_in(birds: int, options: TrackOptions, number: int) -> GivenBirds:
    """A flight that gives only its size and its tracker. No finding depends on its positions."""
    known = options.model_dump(include={"error", "missed"}, exclude_none=True)
    observation = Observation(birds=list(map(str, range(birds))), interval=1, notes=[], **known)
    x, y = np.random.default_rng(number).normal(np.arange(birds)[:, None], 0.1, (2, birds, FRAMES))
    tracks = {"x": x * options.wingspan, "y": y * options.wingspan, "heading": 0 * x}
    setup = observed_setup("", FRAMES - 1, options.space, observation)
    return GivenBirds(Run(setup, 0, 0, tracks, {}, {}, {}, has_frames=True), observation)


def _findings(fit: Fit) -> tuple[dict[str, float], dict[str, str]]:
    """A row of the plan, and its units. A flock with no rule is too easily told to count."""
    correct, widths, units = [], dict[str, list[float]](), {}
    for index, candidate in enumerate(fit.candidates):
        if candidate.asked.rule != NO_RULE:
            correct.append(candidate.checks.confusion[index])
            for (name, bounds), intervals in zip(
                candidate.ranges.items(), candidate.checks.intervals, strict=True
            ):
                metres = candidate.other_units(name).get("m")
                low, high = bounds.edges_at(intervals)
                width = float(np.mean(high - low)) * (metres or 1)
                widths.setdefault(f"{name}_width", []).append(width)
                unit = candidate.setup.describe(name).unit
                units[f"{name}_width"] = with_length_unit(unit, "m") if metres else unit
    means = {name: float(np.mean(values)) for name, values in widths.items()}
    return {"correct": float(np.mean(correct)), **means}, units
