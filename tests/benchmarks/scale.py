"""Larger studies: python -m tests.benchmarks.scale

It takes about ten minutes, and 3 GB in the temporary folder.
"""

import sys
import tempfile
from pathlib import Path

import yaml

from tests.benchmarks.measuring import heading, row, run
from tests.conftest import ROOT
from tests.engine.plugins.examples import PLUGIN, blocks


def workflow(folder):
    return run(sys.executable, "-m", "flocktui", "run", "study.yaml", "--cores", "2", cwd=folder)


def ten_times_the_thesis(folder):
    heading("Ten times the thesis's runs, on two cores")
    study = yaml.safe_load((ROOT / "config" / "thesis.yaml").read_bytes())
    (folder / "study.yaml").write_text(yaml.safe_dump({**study, "name": "once"}))
    once, _, little = workflow(folder)
    for settings in (study, study["sweeps"]["catalogue"]):
        settings["runs"] *= 10
    (folder / "study.yaml").write_text(yaml.safe_dump({**study, "name": "tenfold"}))
    tenfold, _, much = workflow(folder)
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
    first, _, memory = workflow(folder)
    row("The whole workflow", f"{first:.0f} s, {memory:.0f} MB")
    again = workflow(folder).wall
    row("Again, with nothing to do", f"{again:.1f} s", "under 10", again < 10)


def the_manuals_plugin(folder):
    heading("The manual's plugin, whose stored runs are checked before they are reused")
    (folder / "mine.py").write_text(PLUGIN)
    (folder / "study.yaml").write_text(blocks("extending.md", "yaml")[0])
    workflow(folder)
    again = min(workflow(folder).wall for _ in range(3))
    row("Again, with nothing to do", f"{again:.1f} s", "at most 4.7", again <= 4.7)


if __name__ == "__main__":
    for benchmark in (the_manuals_plugin, a_thousand_cells, ten_times_the_thesis):
        with tempfile.TemporaryDirectory() as scratch:
            benchmark(Path(scratch))
