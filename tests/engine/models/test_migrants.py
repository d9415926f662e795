import csv
import math
from itertools import groupby

import numpy as np
import pytest

import flocktui
from flocktui.engine.models.flight import Flight
from flocktui.engine.models.registry import make_model
from flocktui.engine.simulation.fly import fly_run
from tests.conftest import DATA
from tests.engine.cases import odd_migrants, odd_model
from tests.reference import migrants


def test_at_their_defaults_they_are_the_thesis_birds():
    usual = [
        make_model({"model": name, "search_angle": angle})
        for name in ("large", "small")
        for angle in (170, 180)
    ]
    for seed, model in enumerate([*usual, *(odd_model(seed, 15, 100) for seed in range(500))]):
        name = {"large": "migrants", "small": "small_migrants"}[model.model]
        ours = fly_run(make_model(model.parameters() | {"model": name}), seed, 0, keep_frames=True)
        theirs = fly_run(model, seed, 0, keep_frames=True)
        assert set(theirs.differences(ours)) <= (
            set() if theirs.results["stable"] else {"stable", "stabilization_time"}
        )


def assert_same_as_reference(model, seed):
    tracks, results = migrants.fly(model.parameters(), seed, 0)
    run = fly_run(model, seed, 0, keep_frames=True)
    assert run.tracks.keys() == tracks.keys()
    for name, expected in tracks.items():
        tolerance = 1e-5 if name in ("power", "front_work") else 0
        np.testing.assert_allclose(
            run.tracks[name], expected, 0, tolerance, err_msg=f"{name} {seed}"
        )
    assert {name: run.results[name] for name in results} == pytest.approx(
        results, abs=1e-5, nan_ok=True
    ), seed
    assert fly_run(model, seed, 0, keep_frames=False).differences(run) == []


@pytest.mark.parametrize("first", [0, 200])
def test_with_odd_parameters_they_are_the_plain_reference(first):
    for seed in range(first, first + 200):
        assert_same_as_reference(odd_migrants(seed, 5, 30), seed)


@pytest.mark.parametrize(
    "own",
    [
        {"stamina": 60, "young": 3},
        {"update": "simultaneous", "delay": 5, "stamina": 90},
        {"arena_height": 100, "steps": 120},
    ],
    ids=str,
)
def test_at_the_thesis_lengths_they_are_the_plain_reference(own):
    assert_same_as_reference(
        make_model({"model": "migrants", "birds": 8, "arena": 300, "steps": 600} | own), 1
    )


def deviations(most_runs):
    """For each independent mean, how far ours is from it, and how far it may be."""
    rows = csv.DictReader((DATA / "independent_migrant_means.csv").read_text().splitlines())
    for settings, same_cell in groupby(rows, lambda row: row["parameters"]):
        own = list(same_cell)
        parameters = dict(pair.split("=") for pair in settings.split())
        runs = flocktui.simulate(
            runs=min(most_runs, int(own[0]["runs"])), trajectories=0, cores=2, **parameters
        )
        for row in own:
            values = runs[row["indicator"]].astype(float)
            spread = max(float(values.std(ddof=1)), float(row["sd"]))
            error = math.sqrt(spread**2 / values.size + float(row["sd"]) ** 2 / int(row["runs"]))
            is_share = runs[row["indicator"]].units == "1" and float(row["mean"]) <= 1
            yield row, float(values.mean()), 4 * error + 0.002 * is_share


@pytest.mark.slow
def test_the_means_are_those_of_an_independent_implementation():
    for row, mean, tolerance in deviations(30):
        assert mean == pytest.approx(float(row["mean"]), abs=tolerance), row


@pytest.mark.parametrize(
    "own",
    [
        {"birds": 1},
        {"birds": 2},
        {"birds": 6, "young": 5},
        {"birds": 6, "gust": 1e6, "arena_height": 50},
    ],
    ids=str,
)
@pytest.mark.parametrize("model", ["migrants", "small_migrants"])
def test_extreme_flocks_have_defined_values(model, own):
    run = flocktui.simulate(model=model, stamina=20, steps=500, run=0, **own)
    for name in ("x", "y", "power", "mean_power", "range_gain", "young_lead_share", "drag_saving"):
        assert np.isfinite(run[name]).all(), name
    assert run.yields > 1


@pytest.mark.parametrize(
    ("own", "words"),
    [
        ({"young": 25}, "young is 25, but must be fewer than birds"),
        ({"delay": 1001}, "at most 1,000"),
        ({"gust_duration": 0.5}, "at least 1"),
        ({"stamina": 0}, "stamina is 0, but must be none, or a number, above 0"),
        ({"update": "random"}, "sequential, simultaneous or asynchronous"),
        ({"model": "large", "start": {"x": [0], "y": [0], "z": [1]}}, "fly in a plane"),
    ],
)
def test_values_out_of_range(own, words):
    with pytest.raises(ValueError, match=words):
        flocktui.simulate(**{"model": "migrants"} | own)


def test_the_explanation_is_what_the_kernel_does():
    model = make_model(
        {"model": "migrants", "start": {"x": [0, 20], "y": [0, -30], "z": [0, 8]}, "stamina": 30}
    )
    run = fly_run(model, 1, 0, keep_frames=True)
    flight = Flight.of(run.tracks, run.traits, run.results)
    assert model.explain(flight, 0, 1) == "Slide (Rules 2, 3): 3 px right and 3 px down."
    assert [run.tracks[axis][1, 1] for axis in "xz"] == [23, 5]
    yielded = int(run.tracks["dropping_back"][0].argmax())
    for step in (yielded - 1, yielded + 3):
        assert f"It has led for {yielded - 1} steps, and drops back" in model.explain(
            flight, step, 0
        )
