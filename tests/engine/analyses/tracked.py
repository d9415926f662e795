"""Flights whose truth is known, with errors of another form than a fit assumes."""

import io
from collections import defaultdict
from contextlib import redirect_stderr
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d
from scipy.signal import lfilter

import flocktui
from flocktui.engine.analyses.fit.defaults import NAMED_MODELS
from flocktui.engine.analyses.fit.evidence import TrackedFlights, evidence_of_groups
from flocktui.engine.analyses.fit.question import NO_NAME, Question
from flocktui.engine.analyses.fit.targets import tracking_of
from flocktui.engine.analyses.fit.verdicts import Fit, FittedCandidate
from flocktui.engine.api.analysis_runs import GivenBirds, flown_analysis
from flocktui.engine.models.base import declared_ranges
from flocktui.engine.models.registry import model_class
from tests.engine.indicators.planted import as_tracks

WINGSPAN, SPEED, RATE = 1.4, 15, 10
_MEMORY = 0.93  # of the error from one frame to the next


class Tracker(NamedTuple):
    error: float = 0.05
    wind: float = 0
    """In m/s, across the flight."""
    unseen: int = 0
    height_error: float = 0
    frames: int = 50
    smoothing: float = 0
    """In frames."""
    is_stated: bool = False


def drawn_truth(candidate, rng):
    ranges = declared_ranges(model_class(NAMED_MODELS[candidate]))
    return {name: rng.uniform(*ends) for name, ends in ranges.items()}


def _drift(birds, frames, rng):
    shocks = rng.standard_t(5, (3, birds, frames + 100)) / (5 / 3) ** 0.5
    drift = lfilter([(1 - _MEMORY**2) ** 0.5], [1, -_MEMORY], shocks)[..., 100:]
    return drift * (rng.uniform(0.5, 1.5, (birds, 1)) / (13 / 12) ** 0.5)


def tracked_dynamic(truth, seconds, rng, error=0.05):
    """A flight of dynamic birds on a random course, with such errors as `write_tracks` gives."""
    run = flocktui.simulate(
        model="dynamic",
        **truth,
        warm_up=50,
        steps=RATE * seconds,
        seed=int(rng.integers(2**40)),
        run=0,
    )
    places = (run.x.values + 1j * run.y.values) * np.exp(2j * np.pi * rng.random())
    drift = error * _drift(*places.shape, rng)
    places = (places + drift[0] + 1j * drift[1]).round(2)
    places[:, 1:-1][rng.random(places.shape)[:, 2:] < 0.02] = np.nan
    return as_tracks(places, RATE)


def write_tracks(path, candidate, truth, birds, tracker, rng):
    """Fly on a random course. The errors have heavy tails, drift, and differ between the birds.

    The file has whole centimetres, and lacks one fix in fifty.
    """
    flown = birds + tracker.unseen
    run = flocktui.simulate(
        model=NAMED_MODELS[candidate],
        **truth,
        **({} if candidate == "scatter" else {"arena": 768 * (birds / 15) ** 0.5}),
        birds=flown,
        steps=450 + tracker.frames,
        seed=int(rng.integers(2**40)),
        run=0,
        indicators=["leaders"],
    )
    time, seen = np.arange(tracker.frames) / RATE, rng.permutation(flown)[:birds]
    places = (run.x.values + 1j * run.y.values)[seen, -tracker.frames :] * WINGSPAN / 50
    places = (places + (tracker.wind + 1j * SPEED) * time) * np.exp(2j * np.pi * rng.random())
    drift = _drift(birds, tracker.frames, rng)
    axes = {
        "x": places.real + tracker.error * drift[0],
        "y": places.imag + tracker.error * drift[1],
    }
    if tracker.height_error:
        axes["z"] = 50 + tracker.height_error * drift[2]
    for name, axis in axes.items() if tracker.smoothing else ():
        centre = axis.mean(axis=0)
        axes[name] = centre + gaussian_filter1d(axis - centre, tracker.smoothing, mode="nearest")
    table = pd.DataFrame(
        {"bird": np.arange(birds).repeat(len(time)), "time": np.tile(time, birds)}
        | {name: axis.ravel().round(2) for name, axis in axes.items()}
    )
    table[rng.random(len(table)) > 0.02].to_csv(path, index=False)


def tracked(path, candidate, truth, birds, tracker, rng):
    write_tracks(path, candidate, truth, birds, tracker, rng)
    stated = {"error": tracker.error} if tracker.is_stated else {}
    with redirect_stderr(io.StringIO()):
        return flocktui.read_tracks(path, wingspan=WINGSPAN, **stated)


def fitted_together(cases, seed=2007, **settings):
    """What `flocktui.fit` finds for each list of flights. Alike cases share their forests."""
    cases = [
        sorted(map(GivenBirds.of, case), key=lambda it: tracking_of(it).birds) for case in cases
    ]
    alike, found = defaultdict(list), {}
    for index, case in enumerate(cases):
        alike[tuple(map(tracking_of, case))].append(index)
    for indices in alike.values():
        first = {str(number): flight for number, flight in enumerate(cases[indices[0]])}
        analysis, parts, runs = flown_analysis({"fit": list(first), **settings}, seed, None, first)
        question = Question.model_validate(analysis.settings)

        def evidence(flights, shared=(analysis, question, parts)) -> TrackedFlights:
            return evidence_of_groups(*shared, flights)[NO_NAME]

        fit = Fit(question.candidates, evidence(runs))
        observed = pd.DataFrame(
            evidence(
                {str(number): flight.run for number, flight in enumerate(cases[index])}
            ).observed
            for index in indices
        )
        for index, posteriors in zip(indices, fit.posteriors(observed), strict=True):
            found[index] = {
                name: FittedCandidate(name, asked, fit.evidence, posteriors[name], None, "yes")
                for name, asked in question.candidates.items()
            }
    return [found[index] for index in range(len(cases))]


def scores(candidate, truths, fits):
    """How the fits of flights of one candidate did."""
    chances = pd.DataFrame(
        {name: it.posterior.probability for name, it in fit.items()} for fit in fits
    )
    covered, widths = pd.DataFrame(), pd.DataFrame()
    for name in truths[0]:
        low, _, high = np.transpose([fit[candidate].estimate(name) for fit in fits])
        true = np.array([truth[name] for truth in truths])
        covered[name] = (low <= true) & (true <= high)
        widths[name] = (high - low) / np.ptp(fits[0][candidate].ranges[name].ends)
    return {
        "right": (chances.idxmax(axis=1) == candidate).mean(),
        "sure and wrong": (chances[candidate] < 0.1).mean(),
        "rejected": np.mean([fit[candidate].posterior.adequacy < 0.05 for fit in fits]),
        "least coverage": covered.mean().min(),
        "most coverage": covered.mean().max(),
        "mean width": widths.mean().mean(),
    }
