"""Data that Python cannot see being read still leave no stale number."""

import sqlite3
from contextlib import closing

import netCDF4
import pytest

import flocktui
from flocktui.engine.workflow import spot_checks
from tests.engine.plugins.edits import HEAD
from tests.engine.plugins.test_dependencies import Project, model
from tests.studies import stored_runs

READERS = """
import multiprocessing, os, sqlite3, subprocess, netCDF4

def by_netcdf():
    with netCDF4.Dataset(HERE / "k.nc") as file:
        return float(file.k)

def by_a_program():
    return float(subprocess.check_output(["cat", HERE / "k.txt"]))

def by_a_uri():
    database = sqlite3.connect(f"file:{HERE / 'k.db'}?mode=ro", uri=True)
    (k,) = database.execute("pragma user_version").fetchone()
    database.close()
    return k

def by_its_size():
    return os.stat(HERE / "size").st_size

def by_a_folder():
    return 2 + (HERE / "3").is_dir()

def by_a_spawned_worker():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return float(pool.apply(Path.read_text, [HERE / "k.txt"]))
"""
INDICATOR = "@flocktui.indicator{}\ndef k(view): return {}\n"


@pytest.fixture
def project(tmp_path, forget_plugins):
    return Project(tmp_path / "project", forget_plugins)


def set_k(project, k):
    project.write({"k.txt": str(k), "size": "x" * k, **({"3/file": ""} if k == 3 else {})})
    with netCDF4.Dataset(project.folder / "k.nc", "w") as file:
        file.k = k
    with closing(sqlite3.connect(project.folder / "k.db")) as database:
        database.execute(f"pragma user_version = {k}")


@pytest.mark.parametrize(
    "reader", ["netcdf", "a_program", "a_uri", "its_size", "a_folder", "a_spawned_worker"]
)
@pytest.mark.parametrize("kind", ["model", "indicator"])
def test_data_that_are_read_unseen(project, reader, kind):
    call = f"by_{reader}()"
    code = model("m", call) if kind == "model" else model("m", 0).replace('"k"', '"zero"')
    code += INDICATOR.format("", call) if kind == "indicator" else ""
    project.write({"mine.py": HEAD + READERS + code})
    project.study("model: m, birds: 2, steps: 1")
    set_k(project, 2)
    project.run()
    assert project.plan().jobs.is_current
    before = stored_runs(project.results)
    set_k(project, 3)
    assert "So data that mine.py reads have changed" in project.run()
    assert project.values("k") == [3, 3]
    assert (stored_runs(project.results) == before) == (kind == "indicator")
    plan = project.plan()
    assert (plan.jobs.is_current, len(plan.forecast)) == (True, 1)


def test_data_that_only_one_cell_reads_late_and_going_back_to_them(project):
    late = "by_netcdf() if self.birds == 3 and self.steps > 50 else 0"
    project.write({"mine.py": HEAD + READERS + model("m", late)})
    project.study("model: m, birds: [2, 3], steps: 60")
    set_k(project, 2)
    project.run()
    set_k(project, 3)
    assert "To simulate: 6 runs in 2 cells" in project.run(project.plan(runs=3))
    assert project.values("k") == [0, 0, 0, 3, 3, 3], "no cell mixes old runs and new"
    set_k(project, 2)
    assert "of which 4 are cached" in project.run()
    assert project.values("k") == [0, 0, 2, 2]


@pytest.mark.slow
@pytest.mark.parametrize("options", ["", "(of='flight')"])
@pytest.mark.parametrize(
    "sweep",
    ["trajectories: 0", "window: 2", "sample: {points: 1, ranges: {arena: {from: 90, to: 99}}}"],
)
def test_values_that_another_measure_file_would_lend(project, options, sweep):
    code = HEAD + READERS + INDICATOR.format(options, "by_netcdf()")
    project.write({"mine.py": code})
    project.study(f"birds: 2, steps: 3, {sweep}")
    set_k(project, 2)
    project.run()
    set_k(project, 3)
    project.write({"mine.py": code + INDICATOR.format("", 1).replace("def k", "def one")})
    project.run()
    assert project.values("k") == [3, 3]


def test_jobs_that_compute_otherwise_than_the_plan_are_redone_only_once(project):
    project.write({"mine.py": HEAD + READERS + model("m", "by_netcdf() * self.birds")})
    project.study("model: m, birds: [2, 3], steps: 1")
    forecasts = []
    for _ in range(3):
        set_k(project, 2)
        plan = project.plan()
        set_k(project, 1)  # as a cluster's node that rounds otherwise
        forecasts.append(project.run(plan))
    assert ["of which 4 are cached" in one for one in forecasts] == [False, False, True]
    set_k(project, 3)
    project.run()
    assert project.values("k") == [6, 6, 9, 9]


def test_a_yes_or_no_that_stays_the_same_in_the_first_run(project, monkeypatch):
    monkeypatch.setattr(spot_checks, "_SECONDS_FOR_MORE_RUNS", 600)
    first = flocktui.simulate(birds=2, steps=1, run=0).x_final[0].item()
    is_set = f"bool(view.x[0] == {first} or by_a_program() > 2)"
    project.write({"mine.py": HEAD + READERS + INDICATOR.format("", is_set)})
    project.study("birds: 2, steps: 1")
    set_k(project, 2)
    project.run()
    assert project.values("k") == [True, False]
    set_k(project, 3)
    assert "Run 1 of" in project.run()
    assert project.values("k") == [True, True]
