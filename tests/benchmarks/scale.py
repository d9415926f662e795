"""Larger studies: python -m tests.benchmarks.scale

It takes about ten minutes, and 3 GB in the temporary folder.
"""

import contextlib
import sys
import tempfile
from pathlib import Path

import yaml

from flocktui.engine.study.resolve import read_study
from flocktui.engine.workflow import jobs
from flocktui.engine.workflow.plan import Plan
from tests.benchmarks.measuring import heading, row, run
from tests.conftest import ROOT


def workflow(folder):
    return run(sys.executable, "-m", "flocktui", "run", "study.yaml", "--cores", "2", cwd=folder)


def ten_times_the_thesis(folder):
    heading("Ten times the thesis's runs, on two cores")
    study = yaml.safe_load((ROOT / "config" / "thesis.yaml").read_bytes())
    (folder / "study.yaml").write_text(yaml.safe_dump({**study, "name": "once"}))
    once, little = workflow(folder)
    for settings in (study, study["sweeps"]["catalogue"]):
        settings["runs"] *= 10
    (folder / "study.yaml").write_text(yaml.safe_dump({**study, "name": "tenfold"}))
    tenfold, much = workflow(folder)
    row(
        f"Time: {once:.0f} s to {tenfold:.0f} s",
        f"{tenfold / once:.1f} x",
        "at most 10",
        tenfold <= 10 * once,
    )
    row(
        f"Largest job: {little:.0f} MB to {much:.0f} MB",
        f"{much / little:.2f} x",
        "about 1",
        much < 1.1 * little,
    )


def a_thousand_cells(folder):
    heading("1,000 cells")
    sweep = {"birds": list(range(2, 12)), "search_angle": list(range(81, 181))}
    (folder / "study.yaml").write_text(
        yaml.safe_dump({"runs": 2, "steps": 20, "sweeps": {"grid": sweep}})
    )
    with contextlib.chdir(folder):  # in this process, as a thousand jobs are slow to start
        plan = Plan(read_study(Path("study.yaml")))
        for path in plan.run_files:
            jobs.simulate(plan.folder, plan.manifest, path)
    first, memory = workflow(folder)
    row("Sweep file, summary and report", f"{first:.0f} s, {memory:.0f} MB")
    again, _ = workflow(folder)
    row("Again, with nothing to do", f"{again:.1f} s", "under 10", again < 10)


if __name__ == "__main__":
    for benchmark in (a_thousand_cells, ten_times_the_thesis):
        with tempfile.TemporaryDirectory() as scratch:
            benchmark(Path(scratch))
