"""The kernels give exactly the trajectories of the plain Python reference."""

import numpy as np
import pytest

from flocktui.engine.models.flight import Streams
from flocktui.engine.models.registry import make_model
from flocktui.engine.models.thesis import flight, walls
from flocktui.engine.simulation.fly import fly_run
from tests.engine.cases import odd_model
from tests.reference import thesis


def assert_same_as_reference(model, seed=1, run=0):
    expected, stable, time = thesis.fly(model.parameters(), seed, run)
    flown = fly_run(model, seed, run, keep_frames=True)
    frames = [flown.full_track(axis) for axis in "xy"]
    assert np.array_equal(frames, expected), model.parameters()
    assert tuple(flown.results.values()) == (stable, time), model.parameters()
    end = fly_run(model, seed, run, keep_frames=False)
    assert np.array_equal([end.final(axis) for axis in "xy"], expected[..., -1])


@pytest.mark.parametrize("model", ["large", "small"])
@pytest.mark.parametrize("search_angle", [170, 180])
@pytest.mark.parametrize("variant", [{}, {"memory": 0.6}, {"gap_choice": "nearest"}], ids=str)
def test_at_the_thesis_lengths(model, search_angle, variant):
    parameters = {"model": model, "birds": 15, "search_angle": search_angle, "steps": 600}
    assert_same_as_reference(make_model(parameters | variant), run=search_angle)


@pytest.mark.parametrize("first", range(0, 3000, 500))
def test_with_odd_parameters_and_tied_positions(first):
    for case in range(first, first + 500):
        assert_same_as_reference(odd_model(case), seed=case)


def test_in_longer_runs_of_larger_flocks():
    for case in range(30):
        assert_same_as_reference(odd_model(10_000 + case, most_birds=30, steps=150), seed=case)


@pytest.mark.slow
def test_in_a_flock_of_a_hundred():
    assert_same_as_reference(
        make_model({"birds": 100, "arena": 1500, "steps": 60, "search_angle": 170})
    )


def test_the_generator_is_splitmix64():
    chance = thesis.Chance(1234567)
    assert [chance.next() for _ in range(2)] == [6457827717110365317, 3203168211198807973]


@pytest.mark.slow
def test_the_shortcuts_of_large_flocks_with_odd_parameters_and_tied_positions(monkeypatch):
    monkeypatch.setattr(walls, "_FEW_BIRDS", 0)
    for case in range(150):
        assert_same_as_reference(odd_model(20_000 + case, most_birds=40, steps=8), seed=case)


def test_a_flight_that_skips_its_cycles_is_the_one_that_flies_them():
    models = [odd_model(case, most_birds=14, steps=400) for case in range(1500)]
    models += [make_model({"birds": 20, "search_angle": 170, "steps": 1001})] * 200
    cycling = 0
    for seed, model in enumerate(models):
        whole = model.fly(Streams(seed, 0), keep_frames=True)
        skipping = fly_run(model, seed, 0, keep_frames=True)
        assert np.array_equal([skipping.x, skipping.y], [whole.x, whole.y]), seed
        assert (
            fly_run(model, seed, 0, keep_frames=False).final("x").tolist()
            == whole.x[:, -1].tolist()
        )
        cycling += whole.steps > 100 and np.array_equal(whole.x[:, -9:-2], whole.x[:, -7:])
    assert cycling > 100


def test_plain_python_flies_what_the_kernel_does(monkeypatch):
    plain = np.errstate(all="ignore")(flight._run.py_func)
    monkeypatch.setattr(flight, "compiled_if_worthwhile", lambda kernel, seconds: plain)
    for case in range(60):
        assert_same_as_reference(odd_model(case, steps=100), seed=case)
