import csv
import json
import pickle
import shutil

import netCDF4
import numpy as np
import pytest
import xarray as xr
from scipy import stats

import flocktui
from engine.files import replacing
from engine.inputs import InputError
from engine.measures.indicators import INDICATORS
from engine.store.read import read_run
from engine.verify import differences
from tests.conftest import DATA
from tests.studies import run_file, store_study

CELL = {"birds": 15, "search_angle": 170}


@pytest.mark.parametrize(
    ("cell", "call"),
    [
        ("large-birds_15-search_angle_170", {**CELL, "runs": 12, "trajectories": 6}),
        ("flake-birds_8-steps_100", {"model": "flake", "birds": 8, "steps": 100, "runs": 2}),
    ],
)
def test_simulate_the_run_file_and_load_agree(stored, cell, call):
    simulated = flocktui.simulate(**call)
    in_file = xr.load_dataset(run_file(stored, cell))
    xr.testing.assert_identical(simulated, in_file)
    assert all(
        {"long_name", "units"} <= set(variable.attrs) for variable in in_file.variables.values()
    )
    assert (in_file.stable.dtype, in_file.x.dims) == (bool, ("run", "bird", "time"))
    parameters = {key: call[key] for key in call.keys() - {"runs", "trajectories"}}
    xr.testing.assert_identical(flocktui.load(stored / "demo", **parameters), in_file)
    xr.testing.assert_identical(
        flocktui.load(stored / "demo", run=1, **parameters), in_file.sel(run=1)
    )


def test_frames_that_were_not_kept_are_nan(stored):
    runs = flocktui.load(stored / "demo", **CELL)
    assert np.isnan(runs.x).all(["bird", "time"]).values.tolist() == [False] * 6 + [True] * 6
    assert np.isfinite(runs.x_final).all()
    assert (runs.x.isel(time=-1)[:6] == runs.x_final[:6]).all()


def test_lazy_frames_index_like_arrays(stored):
    whole = flocktui.load(stored / "demo", **CELL).load()
    for part in (
        {"run": [7, 1], "bird": [2, 0, 2], "time": slice(9, 2, -3)},
        {"run": 2, "bird": 1, "time": -1},
    ):
        lazy = pickle.loads(pickle.dumps(flocktui.load(stored / "demo", **CELL)))
        xr.testing.assert_identical(lazy.isel(part), whole.isel(part))


def test_a_run_depends_on_its_seed_and_number_alone():
    many = flocktui.simulate(birds=8, runs=60, cores=3, trajectories=30)
    xr.testing.assert_identical(many, flocktui.simulate(birds=8, runs=60, trajectories=30))
    few = flocktui.simulate(birds=8, runs=3, trajectories=0)
    assert "x" not in few
    xr.testing.assert_identical(few, many.isel(run=slice(3)).drop_dims("time"))
    assert not few.x_final.equals(flocktui.simulate(birds=8, runs=3, seed=1).x_final)


def test_cells_of_one_size_share_their_starts():
    large, small = (
        flocktui.simulate(runs=2),
        flocktui.simulate(runs=2, model="small", search_angle=120),
    )
    xr.testing.assert_equal(large.x.sel(time=0), small.x.sel(time=0))


def test_load_says_what_there_is(stored):
    with pytest.raises(ValueError, match=r"no cell with these parameters(.|\n)*search_angle=170"):
        flocktui.load(stored / "demo", birds=16)
    with pytest.raises(ValueError, match="has runs 0 to 11"):
        flocktui.load(stored / "demo", run=12, **CELL)
    with pytest.raises(ValueError, match=r"Did you mean .*demo"):
        flocktui.load(stored)


def test_load_takes_the_steps_that_the_study_set(stored):
    assert flocktui.load(stored / "demo", model="flake", birds=8).sizes["time"] == 101


def test_a_cell_of_several_files(tmp_path):
    folder, _ = store_study(
        tmp_path / "results", "runs: 1003\ntrajectories: 1001\nsteps: 3\nsweeps: {a: {birds: 2}}"
    )
    expected = flocktui.simulate(birds=2, steps=3, runs=1003, trajectories=1001)
    xr.testing.assert_identical(flocktui.load(folder, birds=2), expected)
    assert (
        xr.load_dataset(folder / "sweeps/a.nc").compactness.values.tolist()
        == expected.compactness.values.tolist()
    )


def test_sweep_files(tmp_path):
    text = """
    runs: 3
    steps: 40
    sweeps:
      grid: {model: [small, large], birds: [4], search_angle: [180, 120], memory: 0.5}
      given: {start: [{x: [0, 60], y: [0, 1]}, line]}
    """
    folder, _ = store_study(tmp_path / "results", text)
    grid = xr.load_dataset(folder / "sweeps/grid.nc")
    assert grid.leaders.dims == ("model", "birds", "search_angle", "run")
    assert (grid.coords["memory"].item(), grid.stable.dtype) == (0.5, bool)
    cell = {"model": "large", "birds": 4, "search_angle": 120}
    expected = flocktui.simulate(runs=3, steps=40, memory=0.5, **cell)
    for name in INDICATORS:
        np.testing.assert_array_equal(grid[name].sel(cell), expected[name])
    given = xr.load_dataset(folder / "sweeps/given.nc")
    assert given.birds.values.tolist() == [2, 25]
    starts = given.start.values
    assert (json.loads(starts[0]), starts[1]) == ({"x": [0, 60], "y": [0, 1]}, "line")


def test_cells_with_fewer_runs_do_not_bias_means_in_indicators_nc(stored):
    cells = xr.load_dataset(stored / "demo/indicators.nc")
    assert cells.leaders.dims == ("cell", "run")
    assert cells.runs.values.tolist() == [12, 12, 2, 2]
    assert cells.stable.mean("run").values.tolist()[1:] == [1, 1, 0]
    assert np.isnan(cells.search_angle[3])


def test_summary(stored):
    rows = list(csv.DictReader((stored / "demo/summary.csv").read_text().splitlines()))
    by_name = {row["indicator"]: row for row in rows if row["search_angle"] == "170.0"}
    runs = flocktui.load(stored / "demo", **CELL)
    numbers = [
        float(by_name["compactness"][key]) for key in ("count", "mean", "sd", "ci_low", "ci_high")
    ]
    interval = stats.ttest_1samp(runs.compactness, 0).confidence_interval()
    assert numbers == pytest.approx(
        [12, runs.compactness.values.mean(), runs.compactness.values.std(ddof=1), *interval]
    )
    wilson = stats.binomtest(int(runs.stable.sum()), 12).proportion_ci(method="wilson")
    assert [float(by_name["stable"][key]) for key in ("ci_low", "ci_high")] == pytest.approx(wilson)


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")
    with pytest.raises(ZeroDivisionError), replacing(path) as partial:
        partial.write_text(f"{partial.write_text('half') / 0}")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_readers_ignore_unknown_variables_and_refuse_newer_formats(stored, tmp_path):
    path = shutil.copy(run_file(stored, "large-birds_35"), tmp_path / "copy.nc")
    with netCDF4.Dataset(path, "a") as file:
        file.createVariable("fatigue", "f8", ("run",))
    assert differences(read_run(path, 1)) == []
    with netCDF4.Dataset(path, "a") as file:
        file.format_version = 2
    with pytest.raises(InputError, match="format 2, newer than this flocktui reads"):
        read_run(path, 1)


def test_results_in_format_1_open_and_simulate_again():
    """Users have files like these. Never make them again: migrate them."""
    folder = DATA / "format-1"
    run = flocktui.load(folder, birds=5, search_angle=170, run=0)
    assert set(run.data_vars) == {"x", "y", "x_final", "y_final", *INDICATORS}
    xr.testing.assert_equal(run.x, flocktui.simulate(birds=5, search_angle=170, steps=60).x[0])
    assert flocktui.load(folder, model="flake", birds=5).heading.shape == (2, 5, 61)
