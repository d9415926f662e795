"""How right the measures of dynamics are: python -m tests.benchmarks.dynamics_calibration"""

import numpy as np
import pandas as pd

import flocktui
from flocktui.engine.analyses.fit.real_flights import usual_flock
from flocktui.engine.api.analysis_runs import GivenBirds
from flocktui.engine.indicators.dynamics.flight import dynamics_of
from flocktui.engine.indicators.dynamics.measures import MEASURES
from flocktui.engine.models.base import declared_ranges
from flocktui.engine.simulation.ranges import parse_ranges
from tests.benchmarks.measuring import heading
from tests.engine.analyses.tracked import fitted_together, tracked_dynamic
from tests.engine.indicators.planted import as_tracks, planted_v, with_noise

FLIGHTS = 100
LENGTHS = (10, 60, 300)
MATCH = [*sorted(MEASURES.keys() - {"jitter_time"}), "tip_spacing", "depth"]
SHOWN = ["follow_lag", "sway_gain", "jitter"]


def measured(flights):
    """A row for each flight and measure."""
    return pd.concat(flocktui.flight_means(flight, indicators=list(MEASURES)) for flight in flights)


def summary(found, name, truth):
    rows = found.loc[name].dropna(subset="mean")
    bounded = rows.dropna(subset="low")
    covered = ((bounded.low <= truth) & (truth <= bounded.high)).mean()
    return (
        f"{name} {rows['mean'].mean():.3f} ± {rows['mean'].std():.3f} "
        f"(values {len(rows) / FLIGHTS:.0%}, covered {covered:.0%})"
    )


def planted():
    heading("Planted Vs of 15 birds at 10 Hz, with a lag of 0.12 s and a gain of 1.05")
    rng = np.random.default_rng(1)
    exact = as_tracks(with_noise(rng, planted_v(rng, 6000), 0.002), error=0.002)
    truths = {"follow_lag": 0.12, "sway_gain": 1.05, "jitter": measured([exact])["mean"].jitter}
    print(f"Without noise, the jitter is {truths['jitter']:.3f} m.")
    for sd, drift in ((0.05, 0), (0.3, 0), (1, 0), (1, 300)):
        for seconds in LENGTHS:
            flights = (
                with_noise(rng, planted_v(rng, seconds), sd, drift=drift) for _ in range(FLIGHTS)
            )
            found = measured(map(as_tracks, flights))
            words = (summary(found, name, truths[name]) for name in SHOWN)
            print(f"{sd} m{', drifting' * bool(drift)}, {seconds} s:", *words, sep="  ")


def without_an_effect():
    heading("With 0.1 m of noise for 10 s: no turning, no lag and gain, and the opposite ones")
    rng = np.random.default_rng(2)
    for truth in (
        {"sway": 0, "lag": 0, "gain": 1},
        {"lag": 0, "gain": 1},
        {"lag": -0.12, "gain": 0.95},
    ):
        flights = (with_noise(rng, planted_v(rng, 10, **truth), 0.1) for _ in range(FLIGHTS))
        found = measured(map(as_tracks, flights))
        print(
            truth,
            summary(found, "follow_lag", truth["lag"]),
            summary(found, "sway_gain", truth["gain"]),
        )


def of_the_model():
    heading(
        "How often an interval holds the value of a flight of 100 minutes, with 0.05 m of noise"
    )

    def tracked(run, seconds):
        flight = flocktui.simulate(
            model="dynamic", start="v", warm_up=20, steps=10 * seconds - 1, run=run
        )
        rng = np.random.default_rng(run)
        return as_tracks(with_noise(rng, flight.x.values + 1j * flight.y.values, 0.05))

    truths = measured([tracked(FLIGHTS, 6000)])["mean"]
    for seconds in LENGTHS:
        found = measured(tracked(run, seconds) for run in range(FLIGHTS))
        print(
            f"{seconds} s:", *(summary(found, name, truths[name]) for name in MEASURES), sep="\n  "
        )


def from_random_starts():
    heading("15 birds after 60 s, in 400 runs")
    for seeks in ("upwash", "view"):
        runs = flocktui.simulate(model="dynamic", seeks=seeks, runs=400, trajectories="all")
        places = runs.x.values + 1j * runs.y.values
        first, second = np.triu_indices(15, 1)
        nearest = np.array([np.abs(run[first] - run[second]).min() for run in places])
        v, j = ((runs.formation == shape).mean() for shape in "vj")
        print(
            f"{seeks}: V {v:.0%}, J {j:.0%}, {runs.opening_angle.mean():.0f}°, "
            f"{runs.drag_saving.mean():.0%} saved, {(nearest < 1.4 / 4).sum()} with a near miss"
        )


def of_a_fit():
    heading("Fits to flights from all over the ranges, with a drifting error of 0.05 m")
    rng = np.random.default_rng(3)
    ranges = parse_ranges(declared_ranges(flocktui.Dynamic), {"model": "dynamic"}, {})
    for seconds in (10, 60):
        truths, flights = [], []
        while len(truths) < FLIGHTS:
            truth = {name: ends.values_at(rng.random(1)).item() for name, ends in ranges.items()}
            flight = tracked_dynamic(truth, seconds, rng)
            birds = GivenBirds.of(flight).run
            if usual_flock(birds)[0] == 15 and not dynamics_of(birds).reasons.keys() & MATCH:
                truths.append(truth)
                flights.append([flight])
        fits = [
            fit["dynamic"] for fit in fitted_together(flights, candidates=["dynamic"], match=MATCH)
        ]
        print(
            f"{seconds} s: rejected {np.mean([fit.posterior.adequacy < 0.05 for fit in fits]):.0%}"
        )
        for name, ends in ranges.items():
            low, middle, high = ends.shares_of([fit.estimate(name) for fit in fits]).T
            true = ends.shares_of([truth[name] for truth in truths])
            print(
                f"  {name}: covered {np.mean((low <= true) & (true <= high)):.0%}, width "
                f"{np.mean(high - low):.2f}, r {np.corrcoef(middle, true)[0, 1]:.2f}"
            )


if __name__ == "__main__":
    planted()
    without_an_effect()
    of_the_model()
    from_random_starts()
    of_a_fit()
