"""Whole studies on two cores: python -m tests.benchmarks.studies

It needs a C compiler and a quiet machine, and takes about six minutes.
"""

import os
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.baseline import CELLS, seconds_of_c
from tests.benchmarks.measuring import heading, row, run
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


def workflow(folder, study, **options):
    return run(
        sys.executable, "-m", "flocktui", "run", study, "--cores", "2", cwd=folder, **options
    )


def first_use(scratch):
    heading("With no compiled kernels")
    cold = os.environ | {"NUMBA_CACHE_DIR": str(scratch / "kernels")}
    first = run(sys.executable, "-c", "import flocktui; flocktui.simulate()", env=cold).wall
    row("The first simulate, with its imports", f"{first:.1f} s", "5", first <= 5)


def phase(scratch):
    heading("A phase diagram of 95 small cells")
    (scratch / "warm.yaml").write_text("runs: 1\nsweeps: {a: {birds: 3}}")
    workflow(scratch, "warm.yaml")
    (scratch / "phase.yaml").write_text(PHASE)
    cost = workflow(scratch, "phase.yaml")
    row("CPU time, with its report", f"{cost.cpu:.0f} s", "under 25", cost.cpu < 25)


def thesis(scratch):
    baseline = sum(seconds_of_c(*cell, 1000) for cell in CELLS)
    heading(
        f"The thesis, with compiled kernels. C takes {baseline:.0f} s for its twelve main cells"
    )
    study, text = scratch / "mine.yaml", (ROOT / "config/thesis.yaml").read_text(encoding="utf-8")
    study.write_text(text, encoding="utf-8")
    cost = workflow(scratch, study)
    size = sum(path.stat().st_size for path in (scratch / "results/mine").rglob("*")) / 1e6
    ratio = cost.cpu / baseline
    row(f"CPU time of all jobs, {cost.cpu:.0f} s", f"{ratio:.2f} x C", "at most 2", ratio <= 2)
    row("Time on the clock", f"{cost.wall:.0f} s")
    row("Largest job", f"{cost.megabytes:.0f} MB", "at most 600", cost.megabytes <= 600)
    row("On disk", f"{size:.0f} MB", "at most 350", size <= 350)
    again = workflow(scratch, study).wall
    row("Again, with nothing to do", f"{again:.1f} s", "under 3", again < 3)
    (scratch / "results/mine/report.html").unlink()
    row("CPU time to gather and report", f"{workflow(scratch, study).cpu:.0f} s")
    (scratch / "own.py").write_text(PLUGIN)
    study.write_text(f"plugins: [own.py]\n{text}", encoding="utf-8")
    row("The same with an indicator added", f"{workflow(scratch, study).cpu:.0f} s")


def outlook(scratch):
    heading("The outlook")
    wall = workflow(scratch, "outlook").wall
    row("Time on the clock", f"{wall:.0f} s", "under 300", wall < 300)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for benchmark in (first_use, phase, thesis, outlook):
            benchmark(Path(folder))
