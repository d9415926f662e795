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
from flocktui.engine.indicators.registry import select_indicators
from flocktui.engine.store.cells import StoredCell
from flocktui.engine.store.layout import cell_folder
from flocktui.engine.support.files import replacing
from flocktui.engine.support.inputs import InputError
from tests.studies import run_file, store_study

CELL = {"birds": 15, "search_angle": 170}


@pytest.mark.parametrize(
    ("cell", "call"),
    [
        ("large-birds_35", {"birds": 35, "runs": 2}),
        ("flake-birds_8-steps_100", {"model": "flake", "birds": 8, "steps": 100, "runs": 2}),
    ],
)
def test_simulate_the_files_and_load_agree(stored, cell, call):
    simulated = flocktui.simulate(**call)
    in_file, measures = (
        xr.load_dataset(run_file(stored, cell, kind)) for kind in ("runs", "measures")
    )
    assert not {one.name for one in select_indicators()} & in_file.data_vars.keys()
    assert set(in_file.space.values) == {simulated.space.lengths}
    xr.testing.assert_equal(
        simulated.drop_vars(["space", "join_guard"]), in_file.assign(measures).drop_vars("space")
    )
    assert all(
        {"long_name", "units"} <= set(one.attrs)
        for one in in_file.assign(measures).variables.values()
    )
    parameters = {key: call[key] for key in call.keys() - {"runs"}}
    xr.testing.assert_identical(flocktui.load(stored / "demo", **parameters), simulated)
    xr.testing.assert_identical(
        flocktui.load(stored / "demo", run=1, **parameters), simulated.sel(run=1)
    )


def test_frames_that_were_not_kept_are_simulated_again(stored):
    in_file = xr.load_dataset(run_file(stored, "large-birds_15-search_angle_170"))
    assert np.isnan(in_file.x).all(["bird", "time"]).values.tolist() == [False] * 6 + [True] * 6
    xr.testing.assert_identical(
        flocktui.load(stored / "demo", **CELL), flocktui.simulate(runs=12, **CELL)
    )


def test_lazy_frames_index_like_arrays(stored):
    whole = flocktui.load(stored / "demo", **CELL).load()
    for part in (
        {"run": [7, 1], "bird": [2, 0, 2], "time": slice(9, 2, -3)},
        {"run": 2, "bird": 1, "time": -1},
    ):
        lazy = pickle.loads(pickle.dumps(flocktui.load(stored / "demo", **CELL)))
        xr.testing.assert_identical(lazy.isel(part), whole.isel(part))


def test_load_says_what_there_is(stored):
    with pytest.raises(ValueError, match=r"no cell with these parameters(.|\n)*search_angle=170"):
        flocktui.load(stored / "demo", birds=16)
    with pytest.raises(ValueError, match="has runs 0 to 11"):
        flocktui.load(stored / "demo", run=12, **CELL)
    with pytest.raises(ValueError, match=r"Did you mean .*demo"):
        flocktui.load(stored)


def test_load_takes_the_steps_that_the_study_set(stored):
    assert flocktui.load(stored / "demo", model="flake", birds=8).sizes["time"] == 101


@pytest.mark.slow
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
    assert grid.sel(search_angle=slice(120, 180)).search_angle.values.tolist() == [120, 180]
    assert grid.leaders.dims == ("model", "birds", "search_angle", "run")
    assert (grid.coords["memory"].item(), grid.stable.dtype) == (0.5, bool)
    cell = {"model": "large", "birds": 4, "search_angle": 120}
    expected = flocktui.simulate(runs=3, steps=40, memory=0.5, **cell)
    for name in (one.name for one in select_indicators() if one.per == "flock"):
        np.testing.assert_array_equal(grid[name].sel(cell), expected[name])
    given = xr.load_dataset(folder / "sweeps/given.nc")
    assert given.birds.values.tolist() == [2, 25]
    starts = given.start.values
    assert (json.loads(starts[0]), starts[1]) == ({"x": [0, 60], "y": [0, 1]}, "line")


def test_cells_with_fewer_runs_do_not_bias_means_in_indicators_nc(stored):
    cells = xr.load_dataset(stored / "demo/indicators.nc")
    assert cells.leaders.dims == ("cell", "run")
    assert cells.runs.values.tolist() == [12, 12, 2, 2]
    assert cells.stable[1:3].mean("run").values.tolist() == [1, 1]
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
    assert float(by_name["share_split"]["mean"]) == (runs.formation == "split").mean()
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
    assert list(StoredCell.of_file(path).run(1).results) == ["stable", "stabilization_time"]
    with netCDF4.Dataset(path, "a") as file:
        file.format_version = 99
    with pytest.raises(InputError, match="format 99, newer than this flocktui reads"):
        StoredCell.of_file(path).run(1)


def test_a_parameter_left_out_takes_the_only_value_and_a_near_one_is_found(tmp_path):
    text = "runs: 1\nsweeps: {a: {model: small, birds: 3, memory: [0.1, 0.30000000000000004]}}"
    folder, _ = store_study(tmp_path / "results", text)
    assert '"memory": 0.30000000000000004' in flocktui.load(folder, memory=0.3).parameters
    with pytest.raises(ValueError, match=r"memory=0.1\n.*memory=0.30000000000000004"):
        flocktui.load(folder)
    folder, _ = store_study(tmp_path / "results", text.replace("0.1", "0.3"))
    assert '"memory": 0.3,' in flocktui.load(folder, memory="0.3").parameters


def test_a_rivals_stable_has_no_mean(stored):
    rows = csv.DictReader((stored / "demo/summary.csv").read_text().splitlines())
    (row,) = (row for row in rows if (row["model"], row["indicator"]) == ("flake", "stable"))
    assert (row["count"], row["mean"], row["ci_high"]) == ("0", "", "")
    assert np.isnan(xr.load_dataset(stored / "demo/sweeps/rival.nc").stable).all()


def test_a_parameter_added_later_is_no_part_of_an_identity_at_its_default():
    class Later(flocktui.LargeBirds):
        wind: float = flocktui.parameter(0, "Wind", added_later=True)

    now, still, windy = (
        cell_folder(model.setup, 1, "code")
        for model in (flocktui.LargeBirds(), Later(), Later(wind=1))
    )
    assert now == still != windy


def test_a_table_says_which_cell_and_sweeps_each_row_is_from(tmp_path):
    text = "steps: 5\nsweeps: {a: {birds: 3, runs: 2}, b: {birds: 3, runs: 1, memory: [0, 0.5]}}"
    rows = flocktui.table(store_study(tmp_path / "results", text)[0], birds=3)
    assert rows[["cell", "sweeps", "run"]].to_numpy().tolist() == [
        [0, "a, b", 0],
        [0, "a", 1],
        [1, "b", 0],
    ]
