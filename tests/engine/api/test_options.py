"""`like`, `window`, `indicators`, and lengths by their names."""

import threading

import numpy as np
import pytest
import xarray as xr

import flocktui
from flocktui.engine.api import simulate
from tests.engine.tracks.flights import METRES, WINGSPAN, flight
from tests.workflow.harness import python

GUSTY = {"model": "migrants", "birds": 9, "gust": 0.3, "steps": 300, "arena": 300}


@pytest.fixture(scope="module")
def geese():
    return flocktui.read_tracks(flight(), wingspan=WINGSPAN)


@pytest.fixture(scope="module")
def runs():
    return flocktui.simulate(runs=4, **GUSTY)


def test_like_takes_the_others_lengths_in_wingspans(geese):
    ends = flocktui.simulate(model="small", runs=30, steps=400, trajectories=0)
    alike = flocktui.measure(ends, like=geese)
    by_name = flocktui.measure(ends, reach=75, region_depth=200, region_height=50, flock_radius=500)
    xr.testing.assert_identical(alike, by_name)
    xr.testing.assert_identical(alike, flocktui.measure(ends, like=geese.x.isel(time=0)))
    assert (alike.follows != ends.follows).any()
    as_real = flocktui.measure(ends.x_final.values, ends.y_final.values, wingspan=50)
    np.testing.assert_array_equal(alike.follows, as_real.follows)


def test_real_birds_can_be_measured_like_a_model(geese):
    run = flocktui.simulate(birds=9, region_depth=30, steps=1, run=0)
    alike = flocktui.measure(geese, like=run)
    np.testing.assert_array_equal(
        alike.leaders, flocktui.measure(geese, reach=75 * METRES, region_depth=30 * METRES).leaders
    )
    assert (alike.leaders > flocktui.measure(geese).leaders).all()


def test_rivals_get_a_formation_when_measured_like_real_birds(geese):
    ends = flocktui.simulate(model="flake", birds=8, steps=200, runs=3, trajectories=0)
    assert (ends.formation == "").all()
    assert (flocktui.measure(ends, like=geese).formation != "").all()


def test_every_length_is_in_the_unit_of_the_positions():
    torus = {"model": "reynolds", "arena_width": 100, "arena_height": 100}
    for wingspan in ({"wingspan": 1}, {"wingspan": 7}, {}):
        measured = flocktui.measure([2, 98], [50, 50], [0, 0], **torus, **wingspan)
        assert measured.compactness == pytest.approx(4)
    with pytest.raises(ValueError, match="avoid_radius sets the model's own unit"):
        flocktui.measure([2, 98], [50, 50], model="reynolds", avoid_radius=3)


def test_only_the_named_indicators_are_measured(runs):
    @flocktui.indicator
    def broken(frame):
        raise NotImplementedError

    assert set(flocktui.measure(runs, indicators=["across", "Leaders "])) == {"leaders", "across"}
    few = flocktui.simulate(runs=4, indicators="depth", **GUSTY)
    assert few.depth.equals(runs.depth)
    assert "leaders" not in few
    assert {"follows", "bird_drag_saving"} <= set(runs)
    assert not {"across", "share_v"} & set(runs)


def test_a_window_is_the_mean_of_the_last_frames(runs):
    @flocktui.indicator
    def is_wide(frame):
        return np.ptp(frame.x) > 380

    windowed = flocktui.simulate(runs=4, window=120, trajectories=1, **GUSTY)
    frames = flocktui.measure(runs).isel(time=slice(-120, None))
    for name in ("leaders", "opening_angle", "bird_drag_saving", "is_wide"):
        np.testing.assert_allclose(windowed[name], frames[name].mean("time"))
    np.testing.assert_allclose(windowed.share_v, (frames.formation == "v").mean("time"))
    assert ((windowed.share_v > 0) & (windowed.share_v < 1)).any()
    for name in ("formation", "follows"):
        counts = (frames[name] == windowed[name]).sum("time")
        for value in np.unique(frames[name]):
            assert ((frames[name] == value).sum("time") <= counts).all()
    again = flocktui.measure(runs, window=120)
    xr.testing.assert_equal(again, windowed[list(again)])


def test_a_window_spans_the_frames_after_a_flock_has_settled():
    run = flocktui.simulate(birds=5, run=0, window="all")
    assert run.stabilization_time < 500
    assert run.leaders == pytest.approx(flocktui.measure(run).leaders.mean().item())
    assert 1 < run.leaders < 1.5


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"window": 302}, "window is 302, but must be at most 301"),
        ({"window": 0}, "window is 0, but must be all, or a whole number"),
        ({"window": 2.5}, "window is 2.5"),
        ({"indicators": ["leader"]}, "'leader' is not an indicator. Did you mean leaders"),
        ({"indicator": ["depth"]}, "Did you mean indicators"),
        ({"indicators": 3}, "indicators is 3, but must be a list"),
    ],
)
def test_bad_options_are_refused_before_any_flight(runs, monkeypatch, options, words):
    with pytest.raises(ValueError, match=words):
        flocktui.measure(runs, **options)
    monkeypatch.setattr(simulate, "fly_run", lambda *_, **__: pytest.fail("flown"))
    with pytest.raises(ValueError, match=words):
        flocktui.simulate(**GUSTY, **options)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"like": "geese"}, "like is 'geese', but must be a run"),
        ({"like": flocktui.Space(1, reach=2)}, "needs both reach and region_depth"),
        ({"reach": -1}, "reach is -1"),
        ({"flock_radios": 9}, "Did you mean flock_radius"),
        ({"window": 1}, "needs positions with a dimension `time`"),
    ],
)
def test_bad_options_of_measure(options, words):
    with pytest.raises(ValueError, match=words):
        flocktui.measure([0, 45], [0, -30], **options)


def test_a_users_indicator_leaves_the_flying_in_threads(monkeypatch):
    flying, measuring, fly_run = set(), set(), simulate.fly_run

    @flocktui.indicator
    def width(frame):
        measuring.add(threading.current_thread())
        return np.ptp(frame.x)

    def noted(*arguments, **keywords):
        flying.add(threading.current_thread())
        return fly_run(*arguments, **keywords)

    one = flocktui.simulate(runs=40, search_angle=170, trajectories=0)
    monkeypatch.setattr(simulate, "fly_run", noted)
    xr.testing.assert_identical(
        flocktui.simulate(runs=40, search_angle=170, trajectories=0, cores=2), one
    )
    assert measuring == {threading.current_thread()}
    assert len(flying - measuring) == 2


def test_a_flights_interval_follows_slicing(geese):
    @flocktui.indicator(of="flight")
    def speed(flight):
        return np.hypot(np.diff(flight.x), np.diff(flight.y)).mean() / flight.interval

    for times in (slice(None), slice(3, None, 5)):
        assert flocktui.measure(geese.isel(time=times)).speed == pytest.approx(18, abs=0.05)
    assert np.isnan(flocktui.measure(geese.isel(time=[0, 1, 9])).speed)


def test_real_birds_that_have_lost_their_heading_are_refused(geese):
    with pytest.raises(ValueError, match="no heading, and do not fly along"):
        flocktui.measure(geese.x, geese.y)
    for call in (flocktui.measure, lambda frame: flocktui.simulate(start=frame)):
        with pytest.raises(ValueError, match="frame of real birds has no heading"):
            call(geese.isel(time=3)[["x", "y"]])
    northward = flocktui.read_tracks(
        flight().assign(
            x=lambda rows: rows.bird.str[1].astype(float), y=lambda rows: 15 * rows.time - rows.x
        ),
        wingspan=WINGSPAN,
    )
    assert (flocktui.measure(northward.x, northward.y).formation == "echelon").all()
    with pytest.raises(ValueError, match="one unit, but have ft and m"):
        flocktui.measure(geese.assign(z=geese.x.assign_attrs(units="ft")))
    with pytest.raises(ValueError, match="no dimension `bird`"):
        flocktui.measure(geese.rename(bird="goose"))


def test_lengths_survive_a_trip_through_pandas():
    run = flocktui.simulate(birds=6, steps=300, region_depth=120, run=0)
    again = run[["x", "y"]].to_dataframe().to_xarray()
    assert flocktui.measure(again, window=1).depth == run.depth > 1


def test_a_table_of_positions_has_a_mean(geese, runs):
    centre = geese[["x", "y"]].to_dataframe().groupby("time").mean()
    np.testing.assert_allclose(centre.x, geese.x.mean("bird"))
    assert len(runs[["x_final"]].to_dataframe().groupby("run").mean()) == 4


@pytest.mark.filterwarnings("ignore:In a future version of xarray")
@pytest.mark.parametrize("dimension", ["run", "depth_of_region"])
@pytest.mark.parametrize("part", [lambda run: run, lambda run: run[["x_final", "y_final"]]])
def test_no_join_measures_a_run_by_anothers_lengths(dimension, part):
    runs = [flocktui.simulate(birds=9, region_depth=depth, run=0) for depth in (30, 150)]
    parts = [part(run.drop_dims("time")) for run in runs]
    assert list(flocktui.measure(xr.concat(parts, dimension)).leaders) == [1, 1]
    with xr.set_options(use_new_combine_kwarg_defaults=True):
        with pytest.raises(ValueError, match="different lengths"):
            xr.concat(parts, dimension)
        unguarded = [one.drop_vars("join_guard") for one in parts]
        joined = xr.concat(unguarded, dimension, coords="different", compat="equals")
        assert list(flocktui.measure(joined).leaders) == [1, 1]
        assert list(flocktui.measure(xr.concat([parts[1]] * 2, dimension)).leaders) == [1, 1]
        assert abs(runs[0].x - runs[1].x).isel(time=0).max() == 0


def test_lengths_survive_a_file_and_another_process(tmp_path):
    run = flocktui.simulate(birds=6, steps=300, region_depth=120, run=0)
    run[["x", "y"]].to_netcdf(tmp_path / "run.nc")
    script = "import flocktui, xarray; run = xarray.open_dataset('run.nc')\n"
    script += "print(flocktui.measure(run, window=1).depth.item())"
    assert float(python(tmp_path, "-c", script)) == run.depth


def test_a_join_with_birds_that_have_headings_leaves_the_others_as_they_were():
    large, flake = (
        flocktui.simulate(model=name, birds=6, steps=50, run=0) for name in ("large", "flake")
    )
    both = xr.concat([large, flake], "model", coords="different", compat="equals")
    np.testing.assert_array_equal(flocktui.measure(both, window=1).drag_saving, both.drag_saving)
    assert flocktui.measure(both.isel(model=0), window=1).leaders == large.leaders


def test_no_frames_give_no_values(runs, geese):
    for run in (runs, geese):
        assert flocktui.measure(run.isel(time=slice(0))).follows.size == 0


def test_measured_indicators_equal_the_runs_and_can_be_joined_whatever_their_lengths():
    chosen = ["leaders", "across"]
    runs = [
        flocktui.simulate(birds=5, steps=5, run=0, region_depth=depth, indicators=chosen)
        for depth in (50, 150)
    ]
    measured = [flocktui.measure(run, indicators=chosen, window=1) for run in runs]
    assert all(measured[0][name].equals(runs[0][name]) for name in chosen)
    with xr.set_options(use_new_combine_kwarg_defaults=True):
        assert xr.concat(measured, "run").leaders.size == 2
