"""How long everyday commands keep a user waiting: python -m tests.benchmarks.commands

It needs a C compiler and a quiet machine, and takes about five minutes. Each target is a share of
the C baseline's time, so that it holds on any machine.
"""

import os
import sys
import tempfile
from pathlib import Path

import flocktui
from tests.benchmarks.baseline import against_c
from tests.benchmarks.measuring import heading, run, seconds
from tests.benchmarks.tracks import write_winding, written

THESIS = "results/thesis"


def cpu_seconds(folder, *arguments, repeats=1, **options):
    command = sys.executable, "-m", "flocktui", *arguments
    return min(run(*command, cwd=folder, **options).cpu for _ in range(repeats))


def first_study(folder):
    (folder / "tiny.yaml").write_text("runs: 3\nsweeps: {a: {birds: 5}}")
    cold = os.environ | {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=folder)}
    taken = cpu_seconds(folder, "run", "tiny.yaml", env=cold)
    against_c("The first study on a machine: 3 runs of 5 birds", taken, 6)


def thesis(folder):
    against_c("The thesis", cpu_seconds(folder, "run"), 65)
    against_c("A rerun with nothing to do", cpu_seconds(folder, "run", repeats=3), 1.6)
    against_c("verify", cpu_seconds(folder, "verify", THESIS), 65)
    figure = "figure", THESIS, "4.7", "-o", "figure.pdf"
    against_c("figure, for one figure", cpu_seconds(folder, *figure, repeats=3), 2.5)
    export = "export", THESIS, "--per", "bird", "-o", "birds.csv"
    against_c("export --per bird", cpu_seconds(folder, *export, repeats=2), 4)

    def last_positions():
        runs = flocktui.load(folder / THESIS, model="large", birds=25, search_angle=170)
        return runs.x.isel(time=-1).to_numpy()

    against_c("load(...).x.isel(time=-1), for 1,000 runs", seconds(last_positions, repeats=2), 0.2)


def tracks(folder):
    (folder / "field.yaml").write_text("tracks: {geese: {files: geese.csv, wingspan: 1.4}}")
    for hours in (0.02, 0.185):  # the first flight compiles the kernels
        written(write_winding, folder / "geese.csv", hours)
        taken = cpu_seconds(folder, "run", "field.yaml")
    against_c("The report of 100,000 rows of tracks", taken, 15)


if __name__ == "__main__":
    heading("CPU time of all processes")
    with tempfile.TemporaryDirectory() as scratch:
        for benchmark in (first_study, thesis, tracks):
            benchmark(Path(scratch))
