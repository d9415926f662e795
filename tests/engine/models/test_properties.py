import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import flocktui
from flocktui.engine.models.registry import make_model
from flocktui.engine.simulation.fly import fly_run
from tests.engine.cases import odd_model

seeds = st.integers(0, 10**6)
models = st.sampled_from(["large", "small"])


@given(seeds)
def test_no_move_is_larger_than_its_step(seed):
    model = odd_model(seed, most_birds=30, steps=200)
    flight = fly_run(model, seed, 0, keep_frames=True)
    assert np.abs(np.diff(flight.tracks["x"])).max(initial=0) <= model.geometry.lateral_step
    assert set(np.abs(np.diff(flight.tracks["y"])).flat) <= {0, model.geometry.speed_change}


@given(seeds, models, st.sampled_from([0, 0.5]))
def test_a_stable_flock_stays_still(seed, model, memory):
    runs = flocktui.simulate(model=model, birds=10, memory=memory, seed=seed, runs=4)
    run = runs.sel(run=runs.stable).isel(run=0)
    start = {"x": run.x_final.values, "y": run.y_final.values}
    again = flocktui.simulate(model=model, memory=memory, start=start, seed=seed + 1, steps=5)
    assert (again.x == run.x_final.values[:, None]).all()
    assert (again.y == run.y_final.values[:, None]).all()
    assert (again.stable.item(), again.stabilization_time.item()) == (True, 0)


@given(seeds, models, st.integers(1, 30))
def test_there_is_one_leader_at_180_degrees(seed, model, birds):
    run = flocktui.simulate(model=model, birds=birds, seed=seed, trajectories=0)
    assert (run.leaders.item(), run.groups.item()) == (1, 1)


@pytest.mark.parametrize("model", ["large", "small"])
def test_birds_on_a_level_line_are_stable_at_once(model):
    run = flocktui.simulate(model=model, start="line", birds=5)
    assert (run.stable.item(), run.stabilization_time.item(), run.leaders.item()) == (True, 0, 5)


def test_a_circle_starts_evenly_spaced_in_the_arena():
    start = flocktui.simulate(start="circle", birds=8, arena=400).isel(run=0, time=0)
    assert np.hypot(start.x - 200, start.y - 200).values == pytest.approx(200)


def test_a_run_cut_short_is_not_stable():
    flight = fly_run(make_model({"steps": 10}), 1, 0, keep_frames=False)
    assert flight.results == {"stable": False, "stabilization_time": 10}
