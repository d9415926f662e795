"""A fit of birds in metres and seconds, in which measures over time are matched."""

import numpy as np
import pytest
import xarray as xr

import flocktui
from flocktui.engine.analyses.fit.question import Tracking
from flocktui.engine.analyses.fit.whole_flights import as_tracked, seconds_to_observe
from flocktui.engine.api.analysis_runs import GivenBirds
from flocktui.engine.indicators.dynamics.flight import dynamics_of
from flocktui.engine.simulation.fly import fly_run
from flocktui.engine.simulation.observing import Conditions
from flocktui.engine.support.inputs import InputError
from tests.engine.analyses.tracked import fitted_together, tracked_dynamic
from tests.engine.indicators.planted import as_tracks, planted_v, table_of, with_noise
from tests.flocktui.test_commands import command

MATCH = ["follow_lag", "travel_time", "sway_gain", "turning", "jitter", "tracker_noise"]


def noisy_v(seconds, rate=10, sd=0.05):
    rng = np.random.default_rng(1)
    return with_noise(rng, planted_v(rng, seconds, birds=7, rate=rate), sd)


@pytest.mark.slow
def test_a_planted_matching_time_comes_back_through_a_trackers_errors():
    rng, truths = np.random.default_rng(1), [0.13, 0.25, 0.4] * 4
    flights = [[tracked_dynamic({"matching_time": truth}, 60, rng)] for truth in truths]
    ranges = {"matching_time": {"from": 0.1, "to": 1.5, "log": True}, "gust_speed": (0.2, 2)}
    fits = fitted_together(flights, model="dynamic", ranges=ranges, match=MATCH, points=1024)
    low, middle, high = np.transpose([fit["dynamic"].estimate("matching_time") for fit in fits])
    assert ((low <= truths) & (truths <= high)).sum() >= 10
    assert np.median(middle.reshape(4, 3), axis=0) == pytest.approx(truths[:3], rel=0.3)
    assert middle[::3].max() < middle[1::3].min()


@pytest.mark.parametrize(("seconds", "observed"), [(7, 7), (25, 20), (200, 60)])
def test_a_run_is_observed_for_as_long_as_the_flight_up_to_a_limit(seconds, observed):
    assert seconds_to_observe(GivenBirds.of(as_tracks(noisy_v(seconds))).run) == observed


def test_a_run_is_observed_at_the_flights_rate_and_scale_with_its_errors():
    flight = GivenBirds.of(as_tracks(noisy_v(10, rate=25), 25, wind=[3, 0])).run
    model = flocktui.Dynamic(model="dynamic", start="v", wingspan=0.7, birds=9, steps=300)
    run, rng = fly_run(model, 1, 0, keep_frames=True), np.random.default_rng(1)
    tracking = Tracking(birds=7, missed=1, error=(0.1, 0.1), seconds=20)
    fresh = Conditions.drawn(1, rng)._replace(lasting=np.zeros((1, 1, 1)))
    seen = as_tracked(run, flight.setup, tracking, fresh, rng, with_heights=False)
    assert seen.x.shape == (9, 500)
    assert np.isnan(seen.x).all(axis=1).sum() == 1
    assert np.nanstd(seen.x[:, ::-5] - 2 * run.x[:, :100:-2]) == pytest.approx(0.1, rel=0.1)
    found = dynamics_of(seen).values
    assert found["tracker_noise"] == pytest.approx(0.1, rel=0.05)
    assert found["travel_time"] == pytest.approx(0.98 / 17, rel=0.1)


def test_the_lasting_error_of_a_run_with_seconds_drifts():
    run = flocktui.simulate(model="dynamic", steps=6000, run=0)
    errors = [flocktui.observe(run, error=1, seed=seed).x - run.x for seed in range(5)]
    means = np.array([error.coarsen(time=10, boundary="trim").mean().values for error in errors])
    assert np.std(errors) == pytest.approx(1, rel=0.1)
    assert means.std(axis=2).mean() > 0.55  # a fixed offset would leave 0.3 at most


@pytest.mark.parametrize(
    ("flight", "settings", "words"),
    [
        (10, {"match": ["sway_gain"]}, "candidate upwash: sway_gain needs seconds.*dynamic"),
        (4, {"match": MATCH, "model": "dynamic"}, "no follow_lag.*fly together for 5 s"),
        (20, {"match": MATCH, "model": "dynamic", "steps": 100}, "steps is 100.*at least 199"),
    ],
)
def test_a_measure_over_time_that_cannot_be_matched_is_refused(flight, settings, words):
    with pytest.raises(InputError, match=words):
        flocktui.fit(as_tracks(noisy_v(flight)), **settings, points=200)


@pytest.mark.slow
def test_one_command_fits_dynamic_birds_as_python_does(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table_of(noisy_v(10)).to_csv("flock.csv", index=False)
    options = "--species white_fronted_goose --error 0.05 --points 400 --cores 1"
    fit = "fit", "flock.csv", *options.split(), "--candidates"
    said = command(*fit, "dynamic", "--match", ",".join(MATCH[1:]))
    assert "airspeed of “dynamic” is the birds' own speed, 17 m/s" in said
    flock = flocktui.read_tracks("flock.csv", species="white_fronted_goose", error=0.05)
    direct = flocktui.fit(flock, candidates=["dynamic"], match=MATCH[1:], points=400)
    stored = xr.load_dataset("results/flock/analyses/rules.nc")
    assert stored.complete > 200
    assert np.array_equal(stored.estimate, direct.estimate, equal_nan=True)
    assert "the last 10 s of each run" in stored.method
    assert "upwash, view" in command(*fit, "dinamic", status=1)
