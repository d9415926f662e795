"""Whole studies on two cores: python -m tests.benchmarks.studies

It needs a C compiler and a quiet machine, and takes about eight minutes.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.baseline import against_c
from tests.benchmarks.measuring import heading, row, run
from tests.benchmarks.terminal import Session
from tests.conftest import ROOT

PHASE = """
runs: 30
sweeps:
  phase: {search_angle: {from: 90, to: 180, step: 5}, birds: {from: 5, to: 25, count: 5}}
"""
PLUGIN = """
import numpy as np, flocktui

@flocktui.indicator(unit="length")
def breadth(frame):
    return np.ptp(frame.x)
"""
SLOW_PLUGIN = """
import flocktui

@flocktui.indicator
def laborious(frame):
    return sum(frame.x[0] * step for step in range(100_000))
"""


def workflow(folder, study, **options):
    return run(
        sys.executable, "-m", "flocktui", "run", study, "--cores", "2", cwd=folder, **options
    )


def first_use(scratch):
    heading("With no compiled kernels")
    simulate = sys.executable, "-c", "import flocktui; flocktui.simulate()"

    def cold():
        return os.environ | {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=scratch)}

    def until_flying():
        session = Session("fly", env=cold())
        taken = session.until(b"", b"30/s")
        session.quit()
        return taken

    for words, first in (
        ("simulate, with its imports", lambda: run(*simulate, env=cold()).wall),
        ("fly, until its birds move", until_flying),
    ):
        taken = statistics.median(first() for _ in range(5))
        row(f"The first {words}", f"{taken:.2f} s", "at most 1.5", taken <= 1.5)


def phase(scratch):
    heading("The tutorial's 95 cells")
    (scratch / "warm.yaml").write_text("runs: 1\nsweeps: {a: {birds: 3}}")
    workflow(scratch, "warm.yaml")
    (scratch / "phase.yaml").write_text(PHASE)
    against_c("CPU time of all jobs", forecast_and_run(scratch, "phase.yaml").cpu, 17)


def forecast_and_run(folder, study):
    command = [sys.executable, "-m", "flocktui", "run", study, "--cores", "2", "--dry-run"]
    said = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stderr
    count, unit = re.search(r"about (\d+) (second|minute)", said).groups()
    guess, cost = int(count) * (60 if unit == "minute" else 1), workflow(folder, study)
    ratio = guess / cost.wall
    row(
        f"The forecast of {guess} s, against {cost.wall:.0f} s",
        f"{ratio:.2f} x",
        "0.5 to 2",
        0.5 <= ratio <= 2,
    )
    return cost


def thesis(scratch):
    heading("The thesis, with compiled kernels")
    study, text = scratch / "mine.yaml", (ROOT / "config/thesis.yaml").read_text(encoding="utf-8")
    study.write_text(text, encoding="utf-8")
    cost = forecast_and_run(scratch, study)
    size = sum(path.stat().st_size for path in (scratch / "results/mine").rglob("*")) / 1e6
    row("Largest job", f"{cost.megabytes:.0f} MB", "at most 600", cost.megabytes <= 600)
    row("On disk", f"{size:.0f} MB", "at most 350", size <= 350)
    study.write_text(f"{text}  added: {{birds: [10, 20], runs: 100}}\n", encoding="utf-8")
    whole = forecast_and_run(scratch, study).cpu
    log = (scratch / "results/mine/logs/report-0.log").read_text()
    report = float(re.search(r"([\d.]+) s of CPU", log)[1])
    row("A sweep is added: CPU time of the report", f"{report:.1f} s", "at most 8", report <= 8)
    row("With Snakemake and the new runs", f"{whole:.1f} s")
    (scratch / "own.py").write_text(PLUGIN)
    study.write_text(f"plugins: [own.py]\n{text}", encoding="utf-8")
    row("An indicator is added: CPU time", f"{forecast_and_run(scratch, study).cpu:.0f} s")


def others(scratch):
    (scratch / "slow.py").write_text(SLOW_PLUGIN)
    (scratch / "slow.yaml").write_text(
        "plugins: [slow.py]\nruns: 200\nsweeps: {a: {birds: [15, 25]}}"
    )
    for study in ("slow.yaml", "outlook", "rivals", "search-angle", "opening-angle"):
        heading(study)
        forecast_and_run(scratch, study)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for benchmark in (first_use, phase, thesis, others):
            benchmark(Path(folder))
