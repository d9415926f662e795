"""Damage is an error, and never a number. A healthy file is never called damaged."""

import errno
import fcntl
import random
import re
import zlib
from contextlib import suppress

import netCDF4
import psutil
import pytest
import xarray as xr

import flocktui
from tests.conftest import DATA
from tests.flocktui.test_commands import command
from tests.studies import DEMO, run_file, store_study
from tests.workflow.harness import python

TINY = "runs: 4\nsteps: 30\nsweeps: {a: {birds: [4, 5]}}"


def chunk_bytes(path):
    """The places of all the stored values: every deflate stream in the file."""
    content, places = path.read_bytes(), []
    for start in (match.start() for match in re.finditer(b"\x78\x01", content)):
        stream = zlib.decompressobj()
        with suppress(zlib.error):
            stream.decompress(content[start:])
            places += range(start, len(content) - len(stream.unused_data)) if stream.eof else []
    return places


@pytest.mark.parametrize("kind", ["runs", "measures"])
def test_a_flipped_bit_is_an_error_or_changes_nothing(tmp_path, kind):
    folder, _ = store_study(tmp_path / "results", TINY)
    path, expected = (
        run_file(folder.parent, "large-birds_4-steps_30", kind),
        flocktui.load(folder, birds=4).load(),
    )
    whole, chance, errors = path.read_bytes(), random.Random(0), 0
    for place in chance.sample(chunk_bytes(path), 120):
        damaged = bytearray(whole)
        damaged[place] ^= 1 << chance.randrange(8)
        path.unlink()
        path.write_bytes(damaged)
        try:
            found = flocktui.load(folder, birds=4).load()
        except ValueError as error:
            errors += "damaged" in str(error) and "Delete it" in str(error)
        else:  # a stream has a few bits that mean nothing
            xr.testing.assert_identical(found, expected)
    assert errors > 80


def test_every_array_is_in_a_stream_with_a_checksum(stored):
    for path in stored.rglob("*.nc"):
        with netCDF4.Dataset(path) as file:
            assert all(one.filters()["zlib"] for one in file.variables.values() if one.ndim), path


def test_a_changed_value_stops_a_rerun_and_leaves_the_last_results(results):
    with netCDF4.Dataset(run_file(results, "large-birds_35", "measures"), "a") as file:
        file["compactness"][0] = 712_712
    before = (results / "demo/summary.csv").read_bytes()
    with pytest.raises(ValueError, match=r"compactness fails its checksum. Delete it"):
        store_study(results, DEMO.replace("big", "large"), "demo")
    assert (results / "demo/summary.csv").read_bytes() == before
    assert "compactness fails its checksum" in command("verify", results, status=1)


@pytest.mark.parametrize("name", ["summary.csv", "indicators.nc", "sweeps/angle.nc"])
def test_verify_reads_derived_files(results, name):
    content = bytearray((results / "demo" / name).read_bytes())
    content[-20] ^= 1
    (results / "demo" / name).write_bytes(content)
    assert f"{name}: damaged or edited" in command("verify", results, status=1)


def test_a_truncated_file_leaves_the_other_cells(results):
    cut = run_file(results, "large-birds_35")
    cut.write_bytes(cut.read_bytes()[:5000])
    with pytest.raises(ValueError, match="truncated"):
        store_study(results, DEMO.replace("big", "large"), "demo", report=True)
    assert flocktui.load(results / "demo", birds=15).sizes["run"] == 12


@pytest.mark.parametrize("code", [errno.ENOLCK, 524])
def test_a_file_system_without_locks(results, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, "No locks available")

    with run_file(results, "large-birds_35").open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # the library's own lock would now fail
        assert flocktui.load(results / "demo", birds=35).x.notnull().all()
    monkeypatch.setattr(fcntl, "flock", refuse)
    assert store_study(results, DEMO.replace("35", "4"), "demo")[1].cells[2].setup.birds == 4


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
def test_a_file_that_is_open_in_xarray_still_loads(tmp_path, version):
    folder = DATA / "format-1" if version == 1 else store_study(tmp_path / "results", TINY)[0]
    program = """
import sys, pathlib, xarray, flocktui
folder = pathlib.Path(sys.argv[1])
held = [xarray.open_dataset(path) for path in folder.rglob("*.nc")]
for _ in range(20):
    print(flocktui.load(folder, birds=5, **eval(sys.argv[2])).formation.size)
"""
    others = {"search_angle": 170} if version == 1 else {}
    assert len(python(tmp_path, "-c", program, folder, others).split()) == 20


def test_a_truncated_file_leaks_no_descriptor(results):
    path = run_file(results, "large-birds_35")
    path.write_bytes(path.read_bytes()[:5000])
    before = psutil.Process().num_fds()
    for _ in range(30):
        with pytest.raises(ValueError, match="truncated"):
            flocktui.load(results / "demo", birds=35)
    assert psutil.Process().num_fds() < before + 3


@pytest.mark.slow
def test_dasks_threads_read_runs_while_xarray_writes_them(tmp_path):
    """In a process of its own, as two threads in the NetCDF library can crash it."""
    store_study(tmp_path / "results", "runs: 40\nsteps: 300\nsweeps: {a: {birds: 9}}")
    program = """
import dask, flocktui, xarray as xr
dask.config.set(scheduler="threads", num_workers=8)
for _ in range(6):
    flocktui.load("results/mine")[["x", "y"]].chunk(run=1).to_netcdf("copy.nc")
    print(xr.load_dataset("copy.nc").equals(flocktui.load("results/mine")[["x", "y"]]))
"""
    assert python(tmp_path, "-c", program).split() == ["True"] * 6
