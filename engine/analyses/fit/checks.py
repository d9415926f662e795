"""Refuses, before the long work, a number that cannot be matched."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...core.run import Run
from ...core.setup import Setup
from ...core.units import STEPS
from ...indicators.dynamics.measures import MEASURES
from ...indicators.frames import Frames
from ...indicators.measuring import measure_flight, measure_frames
from ...indicators.registry import INDICATORS
from ...simulation.designs import CellRequest
from ...support.arrays import has_value
from ...support.inputs import InputError, error_context
from ..base import AnalysisRequest
from ..settings import require_needs, require_no_words, trial_flight
from .question import Question
from .real_flights import frames_to_fit
from .whole_flights import has_seconds, is_of_whole_flights

_OTHER_SCALE = 32  # about as many px as a metre has


def check(request: AnalysisRequest, flights: Mapping[str, Run]) -> None:
    analysis, parts = request
    setups = [cell.setup for cell in parts.values()]
    has_heights = bool(flights and analysis.indicators) and all(
        "z" in trial_flight(cell).tracks for cell in parts.values()
    )
    for name, flight in flights.items():
        with error_context(f"the flight {name}"):
            _require_values(flight, analysis.indicators, with_heights=has_heights)
        if not all(_has_scale_of(flight.setup, setup) for setup in setups):
            _require_free_of_scale(flight, analysis.indicators, setups)
    unit = [*(flight.setup for flight in flights.values()), *setups][0].units["time"]
    for name, cell in parts.items():
        with error_context(f"candidate {name}"):
            _require_times_in(unit, cell, analysis.indicators)
    question = Question.model_validate(analysis.settings)
    for name, candidate in question.candidates.items():
        for tracks, tracking in question.flights.items():
            with error_context(f"candidate {name}"):
                _require_long_runs(parts[candidate.parts[tracks]].setup, tracking.seconds)
    if analysis.indicators == ["polarization"]:
        trials = map(trial_flight, parts.values())
        if not any("heading" in run.tracks for run in trials):
            raise InputError(
                "polarization is always 1 for birds that share a heading, so it cannot test these "
                "candidates. Match other indicators."
            )


def _require_values(flight: Run, names: list[str], *, with_heights: bool) -> None:
    frames = frames_to_fit(flight, with_heights=with_heights)
    for name in names:
        require_needs(name, Frames.of_run(flight, np.arange(0)).features)
        if "z" in INDICATORS[name].needs and not with_heights:
            raise InputError(f"{name} needs heights, which count only if every candidate has them.")
        if is_of_whole_flights(name):
            if reason := INDICATORS[name].why_no_value(flight):
                raise InputError(f"it has no {name}, so leave that out of match. {reason}")
            values = measure_flight(flight, [INDICATORS[name]])[name]
        else:
            values = measure_frames(frames, [INDICATORS[name]])[name]
        require_no_words(name, values)
        if not has_value(values).any():
            raise InputError(
                f"no frame that the fit looks at has a value of {name}. Leave it out of match."
            )


def _require_long_runs(setup: Setup, seconds: float) -> None:
    if setup.seconds_per_frame and seconds:
        steps = setup.ranges["steps"].low if "steps" in setup.ranges else setup.steps
        if steps < (least := math.ceil(round(seconds / setup.seconds_per_frame, 6)) - 1):
            raise InputError(
                f"steps is {steps}, but must be at least {least}, as its runs are observed for the "
                f"flight's {seconds:.3g} s."
            )


def _has_scale_of(real: Setup, simulated: Setup) -> bool:
    if "wingspan" in simulated.ranges or simulated.units != real.units:
        return False
    return math.isclose(simulated.space.wingspan, real.space.wingspan)


def _require_free_of_scale(flight: Run, names: list[str], setups: list[Setup]) -> None:
    """Refuse an indicator of whole runs that depends on their unit, which is not the birds'."""
    lengths = {"length", *(setup.units["length"] for setup in setups)}
    for name in names:
        if INDICATORS[name].variable.unit not in lengths and _changes_with_scale(name, flight):
            raise InputError(
                f"match: {name} changes with the unit of the positions, so real and simulated "
                'birds cannot be compared in it. If it is a length, give it unit="length". If '
                "not, work it out in wingspans, or give every candidate the birds' units."
            )


def _changes_with_scale(name: str, run: Run) -> bool:
    """Whether a user's indicator of a whole flight has another value in another unit of length."""
    indicator = INDICATORS[name]
    if not (indicator.location and is_of_whole_flights(name)):
        return False

    def value_at(scale: float) -> float:
        tracks = {
            key: track * scale if key in ("x", "y", "z") else track
            for key, track in run.tracks.items()
        }
        setup = replace(run.setup, space=run.setup.space.scaled(scale))
        return float(measure_flight(replace(run, tracks=tracks, setup=setup), [indicator])[name][0])

    # An indicator may draw random numbers, which the least change of scale renews.
    alike = [value_at(1 + step * 1e-6) for step in range(4)]
    return bool(
        abs(value_at(_OTHER_SCALE) - alike[0]) > 10 * np.ptp(alike) + 0.01 * abs(alike[0]) + 1e-6
    )


def _require_times_in(unit: str, cell: CellRequest, names: list[str]) -> None:
    """Refuse a matched time, unless the candidate has it in the same unit as all the others."""
    results = {} if INDICATORS.keys() >= set(names) else trial_flight(cell).variables
    for name in names:
        if name in MEASURES and not has_seconds(cell.setup):
            raise InputError(
                f"{name} needs seconds, but a step of this model has no duration. To match it, "
                "name only candidates that have seconds, such as dynamic."
            )
        variable = INDICATORS[name].variable if name in INDICATORS else results.get(name)
        if variable and variable.dimension == "time":
            if STEPS in (cell.setup.units["time"], variable.unit):
                raise InputError(
                    f"{name} is a time, which cannot be matched, as a step has no duration."
                )
            if cell.setup.units["time"] != unit:
                raise InputError(
                    f"{name} is a time, so every candidate's time_unit must be {unit}."
                )
