"""The speed of the model dynamic and of its measures: python -m tests.benchmarks.dynamics"""

import io
import statistics
import sys
import tempfile
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path

import flocktui
from flocktui.engine.indicators.dynamics.measures import MEASURES
from flocktui.engine.simulation.fly import fly_run
from tests.benchmarks.measuring import heading, row, run, seconds
from tests.benchmarks.tracks import write_winding, written

_LONG = "import flocktui as f; f.Dynamic(steps={}).fly(f.Streams(1, 0), keep_frames=False)"
_TARGETS = {15: 3.5, 35: None, 100: None, 350: 150, 1000: None}  # in ms


def memory():
    """It comes first, as a child process inherits the peak memory of this one."""
    heading("15 birds, with no frames kept")
    _, few, many = (
        run(sys.executable, "-c", _LONG.format(steps)).megabytes for steps in (1, 1000, 1_000_000)
    )
    words = "Memory, at 1,000 and at 1,000,000 steps"
    row(words, f"{few:.0f}, {many:.0f} MB", "the same", many < few + 2)


def flying():
    heading("A run of 60 s from a random start, with its frames: the median of 11")
    for birds, most in _TARGETS.items():
        model = flocktui.Dynamic(model="dynamic", birds=birds)
        flights = (partial(fly_run, model, 1, number, keep_frames=True) for number in range(11))
        each = 1000 * statistics.median(map(seconds, flights))
        row(
            f"{birds} birds", f"{each:.1f} ms", *((f"at most {most}", each <= most) if most else ())
        )


def measuring():
    heading("A million rows: 30 birds at 5 Hz, in degrees and clock times")
    with tempfile.TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
        path = written(write_winding, Path(folder, "geese.csv"), 2)
        read = partial(flocktui.read_tracks, path, wingspan=1.4, error=0.1)
        reading, geese = seconds(read, repeats=2), read()
        measures = seconds(partial(flocktui.measure, geese, indicators=list(MEASURES)), repeats=3)
    words = f"The seven measures, against {reading:.1f} s of reading"
    row(words, f"{measures:.2f} s", "at most a tenth", measures <= reading / 10)


if __name__ == "__main__":
    memory()
    flying()
    measuring()
