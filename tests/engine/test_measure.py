import numpy as np
import pytest
import xarray as xr

import flocktui
from engine.measures.indicators import OF_A_FRAME


@pytest.fixture(scope="module")
def runs():
    return flocktui.simulate(model="small", runs=8, trajectories=7, steps=400)


def test_a_run_is_measured_by_its_own_parameters(runs):
    measured = flocktui.measure(runs.x_final, runs.y_final)
    for indicator in OF_A_FRAME:
        xr.testing.assert_identical(measured[indicator.name], runs[indicator.name])
    as_large = flocktui.measure(runs.x_final.values, runs.y_final.values)
    assert (as_large.leaders.values != runs.leaders.values).any()


def test_other_dimensions_are_kept_and_missing_frames_have_no_values(runs):
    some = runs.isel(time=slice(0, None, 100))
    measured = flocktui.measure(some.x, some.y.transpose())
    assert measured.leaders.dims == ("run", "time")
    assert measured.time.values.tolist() == [0, 100, 200, 300, 400]
    assert np.isnan(measured.leaders.sel(run=7)).all()
    assert (measured.formation.sel(run=7) == "").all()


def test_positions_in_metres(runs):
    x, y = runs.x_final.values, runs.y_final.values
    in_px = flocktui.measure(x, y, model="small", region_depth=52)
    in_metres = flocktui.measure(
        x * 0.033, y * 0.033, model="small", wingspan=1.65, region_depth=52 * 0.033
    )
    for name in ("leaders", "segments", "formation", "drag_saving"):
        xr.testing.assert_identical(in_metres[name], in_px[name])
    xr.testing.assert_allclose(in_metres.compactness, in_px.compactness * 0.033)


@pytest.mark.parametrize(
    ("x", "y", "parameters", "words"),
    [
        ([1, 2], [1], {}, "x has shape"),
        ([], [], {}, "x has no birds"),
        (xr.DataArray([1], dims="goose"), [1], {}, "x has no birds"),
        ([1], [1], {"wingspan": 0}, "wingspan is 0"),
        ([1], [1], {"depth": 52}, "not a known key"),
    ],
)
def test_bad_input(x, y, parameters, words):
    with pytest.raises(ValueError, match=words):
        flocktui.measure(x, y, **parameters)


def test_a_flock_with_headings_is_turned_to_fly_up(runs):
    x, y = runs.x_final.values[0], runs.y_final.values[0]
    eastward = flocktui.measure(y, -x, np.zeros(25), model="Small")
    xr.testing.assert_allclose(eastward, flocktui.measure(x, y, model="small"))


def test_values_from_xarray_serve_as_parameters(runs):
    run = runs.sel(run=0)
    again = flocktui.simulate(
        model="small", start={"x": run.x_final, "y": run.y_final}, steps=run.time[5]
    )
    assert (again.sizes["bird"], again.sizes["time"]) == (25, 6)
