"""Reading and measuring long flights: python -m tests.benchmarks.tracks"""

import sys
import tempfile
from multiprocessing import Process
from pathlib import Path

from tests.benchmarks.measuring import heading, row, run
from tests.engine.tracks.flights import clock, flight, in_degrees

SCRIPT = "import sys, flocktui; flocktui.measure(flocktui.read_tracks(sys.argv[1], wingspan=1.4))"


def write(path, hours):
    table = in_degrees(flight(birds=30, seconds=int(hours * 3600)), 8, 47).round(8)
    table.assign(time=clock(table).dt.tz_localize(None)).to_csv(path, index=False)


def cost(path, hours):
    writer = Process(target=write, args=(path, hours))  # a child's peak memory starts at ours
    writer.start()
    writer.join()
    return run(sys.executable, "-c", SCRIPT, path)


if __name__ == "__main__":
    heading("30 birds at 5 Hz, in degrees and clock times, read and measured")
    with tempfile.TemporaryDirectory() as folder:
        _, once, tenfold = (cost(Path(folder, "geese.csv"), hours) for hours in (0.1, 2, 20))
    row("Two hours, a million rows", f"{once.wall:.1f} s", "under 20", once.wall < 20)
    row("Its memory", f"{once.megabytes:.0f} MB", "under 1,000", once.megabytes < 1000)
    ratio = tenfold.wall / once.wall
    words = f"Ten times that: {tenfold.wall:.0f} s, {tenfold.megabytes:,.0f} MB"
    row(words, f"{ratio:.1f} x", "about 10", ratio < 12)
