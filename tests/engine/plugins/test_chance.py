"""The same study and seed give the same numbers, however a plugin draws its own."""

import random

import numba
import numpy as np
import pytest
import xarray as xr

import flocktui

# ruff: noqa: NPY002


@numba.njit
def compiled_draw():
    return np.random.random() + random.random()


@pytest.mark.parametrize("draw", [np.random.normal, random.random, compiled_draw])
def test_global_generators_are_seeded_for_each_run_and_restored(draw):
    @flocktui.model("late")
    class Late(flocktui.LargeBirds):
        def turn(self, bird, rng):
            return flocktui.Move(draw(), 0) if bird.step >= 50 else flocktui.Move()

    @flocktui.indicator
    def noise(frame):
        return draw()

    def next_draws(meanwhile):
        np.random.seed(1)
        random.seed(1)
        return meanwhile(), np.random.random(), random.random()

    settings = {"model": "late", "steps": 55, "start": {"x": [0], "y": [0]}}
    runs, *after = next_draws(lambda: flocktui.simulate(runs=3, **settings))
    assert after == list(next_draws(list)[1:])
    assert len(set(runs.x_final.values.flat)) == len(set(runs.noise.values)) == 3
    xr.testing.assert_equal(flocktui.simulate(run=2, **settings), runs.sel(run=2))
