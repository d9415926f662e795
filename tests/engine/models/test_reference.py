"""The kernels give exactly the trajectories of the plain Python reference."""

import numpy as np
import pytest

from flocktui.engine.models.registry import make_model
from flocktui.engine.simulation.fly import fly_run
from tests.engine.cases import odd_model
from tests.reference import thesis


def assert_same_as_reference(model, seed=1, run=0):
    expected, stable, time = thesis.fly(model.parameters(), seed, run)
    flight = fly_run(model, seed, run, keep_frames=True)
    frames = [flight.full_track(axis) for axis in "xy"]
    assert np.array_equal(frames, expected), model.parameters()
    assert tuple(flight.results.values()) == (stable, time), model.parameters()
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


def test_in_a_flock_of_a_hundred():
    assert_same_as_reference(
        make_model({"birds": 100, "arena": 1500, "steps": 60, "search_angle": 170})
    )


def test_the_generator_is_splitmix64():
    chance = thesis.Chance(1234567)
    assert [chance.next() for _ in range(2)] == [6457827717110365317, 3203168211198807973]
