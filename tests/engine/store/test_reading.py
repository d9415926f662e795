"""The shortcuts in reading frames give what the NetCDF library reads."""

import shutil

import numpy as np
import pytest
import xarray as xr

import flocktui
from tests.studies import store_study

STUDY = "runs: 12\nsweeps: {a: {model: migrants, birds: 4, steps: 30, gust: 1, stamina: 5}}"


@pytest.fixture(scope="module")
def stored_file(tmp_path_factory):
    folder, _ = store_study(tmp_path_factory.mktemp("reading") / "results", STUDY)
    (path,) = folder.glob("runs/*/*.nc")
    return folder, path, xr.load_dataset(path)


@pytest.mark.parametrize("name", ["x", "dropping_back"])
@pytest.mark.parametrize(
    "where",
    [
        {},
        {"run": [3, 4, 5, 0, 1, 11, 11]},
        {"time": -1},
        {"time": [-1], "run": 2},
        {"time": slice(30, None), "run": [5, 1], "bird": [3, 0]},
        {"time": 30, "run": 7, "bird": 1},
        {"time": -2, "bird": 2},
    ],
)
def test_any_selection_is_that_of_the_file(stored_file, name, where):
    folder, _, plain = stored_file
    found, expected = flocktui.load(folder)[name].isel(where), plain[name].isel(where)
    assert found.shape == expected.shape
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("encoding", [{"zlib": True, "shuffle": False}, {"chunksizes": (5, 2, 7)}])
def test_a_file_that_another_tool_has_packed_anew_reads_the_same(stored_file, tmp_path, encoding):
    original, path, plain = stored_file
    folder = shutil.copytree(original, tmp_path / "copy")
    path = folder / path.relative_to(original)
    plain.to_netcdf(path, encoding={"x": {"chunksizes": (1, 4, 31), **encoding}})
    np.testing.assert_array_equal(flocktui.load(folder).x, plain.x)
