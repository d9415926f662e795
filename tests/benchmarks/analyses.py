"""Fits, searches and large samples: python -m tests.benchmarks.analyses

The tracks are simulated: 15 birds at 60 Hz for five seconds, as a short video would give.
"""

import io
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stderr
from pathlib import Path
from unittest import mock

import numpy as np

import flocktui
from tests.benchmarks.measuring import heading, row, run, seconds
from tests.engine.inference.test_search import height_on_a_bell

FROM_PYTHON = """
import time, flocktui
for name, error in (("flock1", None), ("flock2", None), ("flock2", 0.1)):
    flocktui.fit(flocktui.read_tracks(f"{name}.csv", wingspan=1.4, error=error), cores=2)
    print(time.process_time())
"""
SAMPLE = """
runs: 1
sweeps:
  many:
    birds: 15
    sample:
      points: 100000
      ranges: {region_depth: {from: 25, to: 250}, optimal_spacing: {from: -20, to: 10}}
"""


def write_flight(folder, seed):
    flown = flocktui.simulate(model="migrants", birds=15, gust=1, region_depth=90, run=0, seed=seed)
    steps = np.linspace(1970, 2000, 300)
    flight = (flown[["x", "y"]].drop_vars(["space", "run"]) * 1.4 / 50).interp(time=steps)
    table = flight.assign_coords(time=np.arange(300) / 60).to_dataframe().reset_index()
    table.assign(y=table.y + 12 * table.time).to_csv(folder / f"flock{seed}.csv", index=False)


def workflow(folder, study):
    (folder / "study.yaml").write_text(study)
    return run(sys.executable, "-m", "flocktui", "run", "study.yaml", "--cores", "2", cwd=folder)


def report(measure, cost, target):
    value = f"{cost.cpu:.1f} s CPU"
    row(f"{measure} ({cost.wall:.0f} s on the clock)", value, f"under {target}", cost.cpu < target)


def fits(folder):
    def command(*arguments):
        return run(
            sys.executable, "-m", "flocktui", "fit", "--wingspan=1.4", *arguments, cwd=folder
        )

    for seed in (1, 2):
        write_flight(folder, seed)
    command("flock1.csv", "--points=200", "--seed=1")  # compiles
    heading("The default fit of 15 birds, as a command with its report")
    report("From nothing", command("flock1.csv"), 30)
    report("Another flight of as many birds", command("flock2.csv"), 15)
    report("Another error", command("flock2.csv", "--error=0.1"), 15)
    heading("The same from Python, where the first has all the imports")
    done = subprocess.run([sys.executable, "-c", FROM_PYTHON], cwd=folder, capture_output=True)
    times = np.diff([0, *map(float, done.stdout.split())])
    measures = {"From nothing": 20, "Another flight of as many birds": 15, "Another error": 15}
    for (measure, target), cpu in zip(measures.items(), times, strict=True):
        row(measure, f"{cpu:.1f} s CPU", f"under {target}", bool(cpu < target))


def many_points(folder):
    heading("100,000 points of 15 large birds")
    cost = workflow(folder, SAMPLE)
    files = [path for path in (folder / "results").rglob("*") if path.is_file()]
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    report("From nothing to its report", cost, 90)
    row("The largest process", f"{cost.megabytes:.0f} MB", "under 1,000", cost.megabytes < 1000)
    row(f"Files, of {megabytes:.0f} MB in all", len(files), "at most 200", len(files) <= 200)


def search_from_python(folder):
    heading("The manual's maximize, from Python")
    settings = {"model": "migrants", "birds": 15, "steps": 5000, "ranges": {"stamina": (10, 2000)}}
    flocktui.maximize("range_gain", points=1, runs=2, **settings)  # compiles and imports
    flying, fly = [], flocktui.Migrants.fly

    def timed_fly(*arguments):
        began = time.thread_time()
        flight = fly(*arguments)
        flying.append(time.thread_time() - began)
        return flight

    def search(cores):
        with redirect_stderr(io.StringIO()):  # the progress bar
            flocktui.maximize("range_gain", cores=cores, **settings)

    with mock.patch.object(flocktui.Migrants, "fly", timed_fly):
        cpu = seconds(lambda: search(1))
    ratio = cpu / sum(flying)
    row(
        f"{len(flying):,} runs in {cpu:.1f} s, over their flying",
        f"{ratio:.2f}",
        "at most 1.5",
        ratio <= 1.5,
    )
    wall = seconds(lambda: search(2), time.perf_counter)
    row("The same on two cores, on the clock", f"{wall:.1f} s")


def bell(folder):
    heading("The mean height at the winner, on a noisy bell of height 1, over 100 seeds")
    for parameters in (2, 4, 6, 10):
        height = np.mean([height_on_a_bell(parameters, seed) for seed in range(1000, 1100)])
        target = ("at least 0.97", bool(height >= 0.97)) if parameters == 6 else ()
        row(f"{parameters} parameters", f"{height:.3f}", *target)


if __name__ == "__main__":
    for benchmark in (fits, many_points, search_from_python, bell):
        with tempfile.TemporaryDirectory() as scratch:
            benchmark(Path(scratch))
