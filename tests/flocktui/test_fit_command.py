"""flocktui fit"""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import flocktui
from flocktui.engine.simulation import designs
from tests.engine.analyses.test_fit import TRUTH
from tests.engine.analyses.tracked import Tracker, write_tracks
from tests.flocktui.test_commands import command
from tests.workflow.harness import python

QUICK = ("--wingspan", "1.4", "--points", "256")
PLUGIN = """
import flocktui


@flocktui.model("lazy")
class Lazy(flocktui.SmallBirds):
    lateral_step: float = flocktui.parameter(3, "Sideways move", unit="px", range=(0.5, 3))


@flocktui.model("fixed")
class Fixed(flocktui.Reynolds):
    pass
"""
SLEEPY = """
import time

import flocktui


@flocktui.model("sleepy")
class Sleepy(flocktui.SmallBirds):
    def fly(self, streams, keep_frames):
        time.sleep(0.02)
        return super().fly(streams, keep_frames)
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(5)
    for name, birds in {"first": 6, "second": 6, "pair": 2}.items():
        write_tracks(tmp_path / f"{name}.csv", "upwash", TRUTH, birds, Tracker(), rng)
    return tmp_path


@pytest.mark.slow
def test_it_answers_and_leaves_a_study_whose_runs_serve_again(home, monkeypatch):
    said = command("fit", "first.csv", *QUICK)
    stored = xr.load_dataset("results/first/analyses/rules.nc")
    assert {said.count(line) for line in stored.answer.splitlines()} == {1}
    assert "The report is results/first/report.html\nThe study is first.yaml\n" in said
    tracks = flocktui.read_tracks("first.csv", wingspan=1.4)
    xr.testing.assert_identical(flocktui.fit(tracks, points=256), stored)
    made = (home / "results/first/report.html").stat().st_mtime_ns
    python(home, "-m", "flocktui", "run", "first.yaml")
    assert (home / "results/first/report.html").stat().st_mtime_ns == made

    monkeypatch.setattr(designs, "fly_run", None)
    assert "The study is second.yaml" in command("fit", *QUICK, "second.csv")
    assert "The study is first.yaml" in command("fit", "first.csv", *QUICK)
    edited = (home / "first.yaml").read_text() + "# Mine\n"
    (home / "first.yaml").write_text(edited)
    assert "The study is first-2.yaml" in command("fit", "first.csv", *QUICK, "--error", "10 cm")
    assert (home / "first.yaml").read_text() == edited
    assert "optimal_spacing: {from: -0.56 m, to: 0.28 m}" in edited
    assert "error: 0.1}" in (home / "first-2.yaml").read_text()


@pytest.mark.slow
def test_flocks_are_a_flight_each_and_a_plugin_adds_its_rule(home):
    (home / "mine.py").write_text(PLUGIN)
    arguments = "fit", "first.csv", "second.csv", *QUICK, "--plugin", "mine.py"
    said = python(home, "-m", "flocktui", *arguments)
    assert "these 2 flights" in said
    stored = xr.load_dataset("results/flights/analyses/rules.nc")
    assert stored.candidate.values.tolist() == ["upwash", "view", "scatter", "lazy"]
    assert stored.estimate.sel(candidate="lazy", parameter="lateral_step").notnull().all()


@pytest.mark.slow
def test_a_file_for_each_bird_is_one_flight(home):
    (home / "loggers").mkdir()
    for bird, rows in pd.read_csv("first.csv").groupby("bird"):
        rows.drop(columns="bird").to_csv(f"loggers/{bird}.csv", index=False)
    assert "6 birds seen" in command("fit", "loggers/*.csv", *QUICK)
    assert (home / "loggers.yaml").is_file()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("first.csv", "Give --wingspan METRES"),
        ("--wingspan 1.4", "Name a file of tracks"),
        ("first.csv --wingspan 1.4 --error -1", "error is -1, but must be"),
        ("first.csv --wingspan 1.4 --error 30", "over 5 wingspans"),
        ("first.csv --wingspan 1.4 --eror 1", "Did you mean error"),
        ("first.csv --wingspan 1.4 --points 10", "points is 10, but must be at least 200"),
        ("pair.csv --wingspan 1.4", "a fit needs at least 4"),
        ("first.csv ./first.csv --wingspan 1.4", "listed twice"),
        ("third.csv --wingspan 1.4", "no such file"),
    ],
)
def test_bad_input_is_refused_and_leaves_no_file(home, arguments, message):
    before = set(home.iterdir())
    assert message in command("fit", *arguments.split(), status=1)
    assert set(home.iterdir()) == before


@pytest.mark.slow
def test_the_progress_line_is_not_taken_for_what_a_plugin_reads(home):
    (home / "mine.py").write_text(SLEEPY)
    arguments = "fit", "first.csv", *QUICK, "--steps", "20", "--cores", "1", "--plugin", "mine.py"
    assert "The study is first.yaml" in python(home, "-m", "flocktui", *arguments)
