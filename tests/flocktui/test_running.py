"""Studies that are started, stopped, edited and found again, in a real terminal."""

import os
import sys
import time

import pytest

import flocktui
from flocktui.engine.store.status import read_status
from tests.engine.analyses.planted import write_simulated_flight
from tests.flocktui import terminal as headless
from tests.flocktui.terminal import PATIENCE, asynchronous
from tests.flocktui.test_real_terminal import browsing
from tests.studies import carry_out, plan_for, store_study

STUDY = """
plugins: [gate.py]
runs: 2
steps: 20
indicators: [leaders]
sweeps: {a: {model: gated, birds: 3}}
"""
PLUGIN = """
import os, sys, time, flocktui

open("imported", "w").close()

@flocktui.model("gated")
class Gated(flocktui.LargeBirds):
    def fly(self, streams, keep_frames):
        if "simulate" in sys.argv:  # in a job, and not in the trial before it
            while os.environ.get("GATE") == "shut":
                time.sleep(0.05)
            if os.environ.get("GATE") == "broken":
                raise ArithmeticError("the wing fell off")
        return super().fly(streams, keep_frames)
"""


@pytest.fixture
def home(tmp_path):
    (tmp_path / "mine.yaml").write_text(STUDY, encoding="utf-8")
    (tmp_path / "gate.py").write_text(PLUGIN, encoding="utf-8")
    yield tmp_path
    for folder in tmp_path.glob("results/*"):
        if (status := read_status(folder)) and status.process:
            status.process.stop()


def start(session):
    session.until(b"R", b"gate.py")
    session.until(b"y", b"It will take")
    session.until(b"\r", b"jobs")


def wait_for(folder, state):
    deadline = time.monotonic() + PATIENCE
    while read_status(folder).state != state:
        assert time.monotonic() < deadline, read_status(folder)
        time.sleep(0.1)


@pytest.mark.slow
def test_a_study_is_started_found_again_after_a_hang_up_and_stopped(home):
    with browsing("mine.yaml", cwd=home, GATE="shut") as session:
        session.until(b"", b"no results yet")
        session.until(b"R", b"gate.py")
        session.until(b"\rq", b"Run")  # Enter allows nothing
        session.until(b"R", b"gate.py")
        assert not (home / "imported").exists()
        session.until(b"y", b"It will take")
        session.until(b"\r", b"0 of 2 runs")
        os.close(session.ours)
        session.process.wait(PATIENCE)
    with browsing("results", cwd=home) as session:
        session.until(b"", b"0 of 2 runs, about")
        session.until(b"J", b"simulate-0")
        session.until(b"S", b"It was stopped")
    assert read_status(home / "results/mine").state == "stopped"


@pytest.mark.slow
def test_a_study_finishes_without_the_browser_and_a_failure_leaves_its_results(home):
    folder = home / "results/mine"
    with browsing("mine.yaml", cwd=home) as session:
        session.until(b"", b"no results yet")
        start(session)
    wait_for(folder, "finished")
    before = flocktui.table(folder)
    (home / "mine.yaml").write_text(STUDY.replace("birds: 3", "birds: 4"), encoding="utf-8")
    with browsing("mine.yaml", cwd=home, GATE="broken") as session:
        session.until(b"", b">gated")
        start(session)
        session.until(b"", b"ArithmeticError")
        wait_for(folder, "failed")
        session.until(b"\x1b", b"unfinished")
    assert flocktui.table(folder).equals(before)


@pytest.mark.slow
def test_the_editor_opens_and_a_mistake_is_shown_with_its_line(tmp_path):
    (tmp_path / "my study.yaml").write_text(
        "name: mine\nsweeps:\n  a:\n    birds: 3\n", encoding="utf-8"
    )
    (tmp_path / "vi").write_text(
        f"#!{sys.executable}\nimport pathlib, sys\npath = pathlib.Path(sys.argv[-1])\n"
        "change = ('-3', '4') if sys.argv[1] == '+4' else ('3', '-3')\n"
        "path.write_text(path.read_text().replace(*change))\n",
        encoding="utf-8",
    )
    (tmp_path / "vi").chmod(0o755)
    with browsing("my study.yaml", cwd=tmp_path, VISUAL="", EDITOR="./vi") as session:
        session.until(b"", b"no results yet")
        session.until(b"E", b"birds is -3")
        assert b"4 |     birds: -3" in session.output
        session.until(b"E", b"It will take")
    assert not (tmp_path / "results").exists()


@pytest.mark.slow
def test_one_key_fits_real_birds(tmp_path):
    write_simulated_flight(tmp_path / "flock.csv", birds=6, steps=200)
    with browsing("flock.csv", arguments=["--wingspan", "1.4"], cwd=tmp_path) as session:
        session.until(b"", b"leaders")
        session.until(b"F", b"adequacy")
    wait_for(tmp_path / "results/flock", "finished")
    assert "fit: flock" in (tmp_path / "flock.yaml").read_text(encoding="utf-8")


@asynchronous
async def test_progress_counts_the_runs_of_every_tab(tmp_path):
    which = "sensitivity: leaders, birds: 3, points: 16, ranges: {arena: {from: 90, to: 900}}"
    text = f"runs: 1\nsteps: 20\nsweeps: {{a: {{birds: 3}}}}\nanalyses: {{which: {{{which}}}}}"
    carry_out(plan_for(tmp_path / "results", text), tasks=0)
    async with headless.browsing(tmp_path / "results") as terminal:
        await terminal.shows(r"\[mine \(unfinished\)\](.|\n)* 0 of 65 runs")


@asynchronous
async def test_results_whose_study_is_gone_say_so(tmp_path):
    store_study(tmp_path / "results", "runs: 1\nsteps: 20\nsweeps: {a: {birds: 3}}")
    (tmp_path / "mine.yaml").unlink()
    async with headless.browsing(tmp_path / "results") as terminal:
        await terminal.shows("^ results › mine(.|\n)*^>large")
        await terminal.press("R")
        await terminal.shows("The study of these results")
