"""Reading and measuring long flights: python -m tests.benchmarks.tracks"""

import sys
import tempfile
from multiprocessing import Process
from pathlib import Path

import numpy as np

from tests.benchmarks.measuring import heading, row, run
from tests.engine.inference.flocks import wander
from tests.engine.tracks.flights import clock, flight, in_degrees

SCRIPT = "import sys, flocktui; flocktui.measure(flocktui.read_tracks(sys.argv[1], wingspan=1.4))"


def write(path, hours):
    table = in_degrees(flight(birds=30, seconds=int(hours * 3600)), 8, 47).round(8)
    table.assign(time=clock(table).dt.tz_localize(None)).to_csv(path, index=False)


def write_winding(path, hours):
    """Birds that wind and jostle, with heights that are off, so that the report does it all."""
    rng, shape = np.random.default_rng(0), (30, int(hours * 3600 * 5) + 1)
    table = flight(birds=30, seconds=int(hours * 3600))
    for axis, swing in {"x": 60, "y": 60, "z": 0}.items():
        own = 0.3 * wander(rng, shape, 5) + swing * wander(rng, shape[1:], 30)
        table[axis] = table.get(axis, 0) + own.ravel() * (10 if axis == "z" else 1)
    table = in_degrees(table, 8, 47).round(8)
    table.assign(time=clock(table).dt.tz_localize(None)).to_csv(path, index=False)


def written(write, path, hours):
    writer = Process(target=write, args=(path, hours))  # a child's peak memory starts at ours
    writer.start()
    writer.join()
    assert writer.exitcode == 0
    return path


if __name__ == "__main__":
    heading("30 birds at 5 Hz, in degrees and clock times")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "geese.csv")
        _, once, tenfold = (
            run(sys.executable, "-c", SCRIPT, written(write, path, hours)) for hours in (0.1, 2, 20)
        )
        written(write_winding, path, 2)
        Path(folder, "field.yaml").write_text("tracks: {geese: {files: geese.csv, wingspan: 1.4}}")
        report = run(sys.executable, "-m", "flocktui", "run", "field.yaml", cwd=folder)
    row("A million rows, read and measured", f"{once.wall:.1f} s", "at most 6.5", once.wall <= 6.5)
    row("Its memory", f"{once.megabytes:.0f} MB", "at most 405", once.megabytes <= 405)
    ratio = tenfold.wall / once.wall
    words = f"Ten times that: {tenfold.wall:.0f} s, {tenfold.megabytes:,.0f} MB"
    row(words, f"{ratio:.1f} x", "about 10", ratio < 12)
    words = f"From a million rows to their report, in {report.megabytes:,.0f} MB"
    row(words, f"{report.cpu:.0f} s of CPU", "under 60", report.cpu < 60)
