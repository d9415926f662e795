"""The default fit beside pyABC's sequential Monte Carlo: python -m tests.benchmarks.fit_pyabc

It needs `pip install pyabc`. Both get the same flights, candidates, tracker's errors, summaries and
number of runs. An argument replaces the 10 flights of each rule.
"""

import logging
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyabc

import flocktui
from flocktui.engine.analyses.fit import DEFAULT_POINTS
from flocktui.engine.analyses.fit.defaults import NAMED_MODELS
from flocktui.engine.analyses.fit.real_flights import frames_to_fit, measuring_space
from flocktui.engine.analyses.fit.summaries import DEFAULT_SUMMARIES, FRAMES, summaries
from flocktui.engine.api import analysis_runs
from flocktui.engine.core.space import Space
from flocktui.engine.indicators.frames import Frames
from flocktui.engine.inference.abc import ACCEPTED, QUANTILES
from flocktui.engine.models.base import declared_ranges
from flocktui.engine.models.registry import make_model, model_class
from flocktui.engine.simulation.fly import fly_run
from flocktui.engine.simulation.observing import Conditions, observed
from tests.benchmarks.measuring import heading
from tests.engine.analyses.tracked import WINGSPAN, Tracker, drawn_truth, tracked

BIRDS, TRACKER = 15, Tracker(0.15)
RANGES = {name: declared_ranges(model_class(model)) for name, model in NAMED_MODELS.items()}


def numbers(frames):
    """pyABC takes no NaN, so a missing number is 0."""
    columns = summaries(frames, 1, DEFAULT_SUMMARIES, must_work=True)
    return {name: float(np.nan_to_num(column[0])) for name, column in columns.items()}


def simulator(candidate, rng):
    def simulate(values):
        unseen = int(rng.integers(3))
        fixed = {"model": NAMED_MODELS[candidate], "birds": BIRDS + unseen, "steps": 500}
        run = fly_run(
            make_model(fixed | dict(values)), int(rng.integers(2**40)), 0, keep_frames=True
        )
        positions = {
            axis: track[None] * WINGSPAN / 50
            for axis, track in run.recent_positions(FRAMES).items()
        }
        seen = observed(positions, Conditions.drawn(1, rng), (0.02, 2), 5, np.array([unseen]), rng)
        space = measuring_space(Space.of_real_birds(WINGSPAN))
        return numbers(Frames({name: track[0].T for name, track in seen.items()}, space))

    simulate.__name__ = candidate
    return simulate


def by_pyabc(flight, candidate, rng, folder):
    logging.getLogger("ABC").setLevel(logging.ERROR)
    priors = [
        pyabc.Distribution(
            **{name: pyabc.RV("uniform", low, high - low) for name, (low, high) in ranges.items()}
        )
        for ranges in RANGES.values()
    ]
    smc = pyabc.ABCSMC(
        [simulator(name, rng) for name in RANGES],
        priors,
        pyabc.AdaptivePNormDistance(p=1, scale_function=pyabc.distance.mad),
        population_size=len(RANGES) * ACCEPTED,
        sampler=pyabc.SingleCoreSampler(),
    )
    real = numbers(frames_to_fit(analysis_runs.GivenBirds.of(flight).run, with_heights=False))
    smc.new(f"sqlite:///{folder}/history.db", real)
    history = smc.run(max_total_nr_simulations=len(RANGES) * DEFAULT_POINTS)
    chances = history.get_model_probabilities(history.max_t).p.reindex(range(len(RANGES))).fillna(0)
    draws, weights = history.get_distribution(list(RANGES).index(candidate))
    intervals = {
        name: np.quantile(draws[name], QUANTILES, weights=weights, method="inverted_cdf")
        for name in draws
    }
    return chances.set_axis(RANGES), intervals, history.total_nr_simulations


def by_flocktui(flight, candidate):
    analysis_runs._kept.clear()
    answer = flocktui.fit(flight, cores=1)
    estimates = answer.estimate.sel(candidate=candidate)
    intervals = {name: estimates.sel(parameter=name).values for name in RANGES[candidate]}
    return answer.probability.to_series().fillna(0), intervals, len(RANGES) * DEFAULT_POINTS


def compare(candidate, seed):
    rng, rows = np.random.default_rng([seed, len(candidate)]), []
    truth = drawn_truth(candidate, rng)
    with tempfile.TemporaryDirectory() as folder:
        flight = tracked(Path(folder, "flock.csv"), candidate, truth, BIRDS, TRACKER, rng)
        methods = {"flocktui": by_flocktui, "pyABC": partial(by_pyabc, rng=rng, folder=folder)}
        for method, fit in methods.items():
            began = time.process_time()
            chances, intervals, runs = fit(flight, candidate)
            row = {"method": method, "CPU seconds": time.process_time() - began, "runs": runs}
            row["right"] = chances[candidate] > 0 and chances.idxmax() == candidate
            row["probability of the truth"] = chances[candidate]
            covered = [low <= truth[name] <= high for name, (low, _, high) in intervals.items()]
            row["coverage"] = np.mean(covered or [0])
            widths = {
                name: np.ptp(ends) / np.ptp(RANGES[candidate][name])
                for name, ends in intervals.items()
            }
            rows.append(row | widths)
    return rows


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 10
    with ProcessPoolExecutor() as pool:
        jobs = [
            pool.submit(compare, name, seed) for name in ("upwash", "view") for seed in range(count)
        ]
        table = pd.DataFrame(row for job in jobs for row in job.result())
    heading(
        f"{count} flights of each rule, with pyABC {pyabc.__version__}. Widths are shares of the "
        "range"
    )
    print(table.groupby("method").mean().T.round(2).to_string())
