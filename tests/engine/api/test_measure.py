import numpy as np
import pandas as pd
import pytest
import xarray as xr

import flocktui
from flocktui.engine.indicators.registry import select_indicators


@pytest.fixture(scope="module")
def runs():
    return flocktui.simulate(model="small", runs=8, trajectories=7, steps=400)


def test_a_run_is_measured_by_its_own_parameters(runs):
    measured = flocktui.measure(runs.x_final, runs.y_final)
    for indicator in select_indicators():
        xr.testing.assert_identical(measured[indicator.name], runs[indicator.name])
    as_large = flocktui.measure(runs.x_final.values, runs.y_final.values)
    assert (as_large.leaders.values != runs.leaders.values).any()


def test_other_dimensions_are_kept_and_missing_frames_have_no_values(runs):
    some = runs.isel(time=slice(0, None, 100))
    some = some.where(some.run != 7)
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
        ([1], [1], {"deepness": 52}, "not a known key"),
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


V_X, V_Y = pd.Series([0, 45, -45, 90, -90]), pd.Series([0, -20, -20, -40, -40])


def test_pandas_is_matched_by_label():
    assert flocktui.measure(V_X, V_Y.sort_values()).formation == "v"
    x, y = (pd.DataFrame([one, one + 1000]) for one in (V_X, V_Y))
    assert flocktui.measure(x, y.iloc[::-1, ::-1]).formation.values.tolist() == ["v", "v"]
    long = [one.rename_axis(index="time", columns="bird").stack() for one in (x, y)]
    assert flocktui.measure(long[0], long[1][::-1]).formation.dims == ("time",)
    with pytest.raises(ValueError, match="different labels along bird"):
        flocktui.measure(V_X, V_Y.rename({0: 9}))


def test_an_axis_called_bird_is_used_and_swapped_axes_are_refused():
    run = flocktui.simulate(birds=6, steps=300, run=0)
    measured = flocktui.measure(run.x.to_pandas(), run.y.to_pandas())
    assert measured.leaders.values.tolist() == flocktui.measure(run).leaders.values.tolist()
    with pytest.raises(ValueError, match=r"these 301 birds.*axes swapped"):
        flocktui.measure(run.x.values, run.y.values)


def test_degrees_and_metres_are_not_taken_for_px(runs):
    with pytest.raises(ValueError, match="in degrees, or in metres with no wingspan"):
        flocktui.measure(8.5 + V_X * 4e-7, 47.4 + V_Y * 3e-7)
    with pytest.raises(ValueError, match="in metres with no wingspan"):
        flocktui.measure(runs.x_final * 0.033, runs.y_final * 0.033)
    x, y = ((one * 0.033).assign_attrs(units="m") for one in (runs.x_final, runs.y_final))
    with pytest.raises(ValueError, match=r"units 'm'. Give wingspan"):
        flocktui.measure(x, y)
    xr.testing.assert_equal(flocktui.measure(x, y, wingspan=1.65).formation, runs.formation)
    assert flocktui.measure(V_X / 100, V_Y / 100, model="large").formation == "cluster"


def test_headings_in_degrees():
    x, y, heading = [0, -45, 45], [0, -30, -30], xr.DataArray([89, 90, 91], dims="bird")
    measured = flocktui.measure(x, y, heading.assign_attrs(units="degree"))
    assert measured.polarization == pytest.approx(1, abs=1e-3)
    for unlabelled in (heading, heading.values, heading.assign_attrs(units="radian")):
        with pytest.raises(ValueError, match="beyond ±2π"):
            flocktui.measure(x, y, unlabelled)


def test_positions_that_do_not_belong_together_are_refused(runs):
    large = flocktui.simulate(runs=8, steps=400)
    with pytest.raises(ValueError, match="their parameters differ"):
        flocktui.measure(runs.x_final, large.y_final)
    with pytest.raises(ValueError, match="x is of time 0, but y is of time 400"):
        flocktui.measure(runs.x.isel(time=0), runs.y.isel(time=-1))
    stacked = runs.isel(time=[0, -1]).stack(frame=["run", "time"])
    assert flocktui.measure(stacked.x, stacked.y).leaders[1] == runs.leaders[0]


@pytest.mark.filterwarnings("ignore:In a future version of xarray the default value for coords")
def test_joined_runs_keep_their_own_lengths(runs):
    """With xarray's defaults. If those change, the manual must tell users what to pass."""
    large = flocktui.simulate(runs=8, steps=400)
    both = xr.concat([large, runs], "model")
    small = both.isel(model=1)
    assert flocktui.measure(small.x_final, small.y_final).leaders.equals(runs.leaders)
    assert flocktui.measure(small.x_final.values, small.y_final.values).leaders.mean() > 2
    for joined in (both, xr.concat([large, runs], "run").assign_coords(run=range(16))):
        measured = flocktui.measure(joined.x_final, joined.y_final)
        for name in ("leaders", "formation", "follows"):
            np.testing.assert_array_equal(measured[name], joined[name])
    fewer = flocktui.simulate(runs=8, steps=400, birds=6)
    uneven = (
        xr.concat([fewer.x_final, runs.x_final], "model", join="outer"),
        xr.concat([fewer.y_final, runs.y_final], "model", join="outer"),
    )
    np.testing.assert_array_equal(flocktui.measure(*uneven).leaders, [fewer.leaders, runs.leaders])
    with pytest.raises(ValueError, match="so name the model too"):
        flocktui.measure(small.x_final, small.y_final, region_width=10)
    one_frame = xr.concat([one[["x_final", "y_final"]] for one in (large, runs)], "bird")
    with pytest.raises(ValueError, match="birds of one frame are from runs with different lengths"):
        flocktui.measure(one_frame)
    with pytest.raises(ValueError, match="joined from several datasets"):
        flocktui.measure(both[["x_final", "y_final"]].drop_vars("space"))


@pytest.mark.parametrize("missing", [np.nan, pd.NA, None])
def test_an_absent_bird_leaves_the_others_to_be_measured(missing):
    x, y = (pd.DataFrame([[missing, *one]], dtype=object) for one in (V_X, V_Y))
    for given in ((x, y), (x.astype("Float64"), y.astype("Float64")), (x.values, y.values)):
        measured = flocktui.measure(*given).squeeze()
        assert (measured.formation, measured.drag_saving) == (
            "v",
            flocktui.measure(V_X, V_Y).drag_saving,
        )
        assert measured.follows.values.tolist() == [-1, -1, 1, 1, 2, 3]
    assert np.isnan(flocktui.measure(x, y.fillna(0)).leaders).all(), "half a position"
    with pytest.raises(ValueError, match="infinite"):
        flocktui.measure([0, np.inf], [0, 0])


def test_follows_goes_by_the_birds_labels():
    named = [one.set_axis(list("abcde")) for one in (V_X, V_Y)]
    assert flocktui.measure(*named).follows.values.tolist() == ["", "a", "a", "b", "c"]
