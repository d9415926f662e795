"""What the times are held against: the thesis's rules in plain C."""

import subprocess
import tempfile
from functools import cache
from itertools import product
from pathlib import Path

from tests.benchmarks.measuring import row

CELLS = list(product(("large", "small"), (15, 25, 35), (170, 180)))
_FOLDER = tempfile.TemporaryDirectory()


@cache
def _program():
    program, source = Path(_FOLDER.name, "flock"), Path(__file__).with_name("flock.c")
    subprocess.run(["cc", "-O3", "-o", program, source, "-lm"], check=True)
    return program


def seconds_of_c(model, birds, angle, runs):
    output = subprocess.check_output([_program(), model, *map(str, (birds, angle, runs))])
    return float(output.split()[1])


@cache
def baseline():
    """The CPU seconds that C takes for the thesis's twelve main cells, at 1,000 runs each."""
    return sum(seconds_of_c(*cell, 1000) for cell in CELLS)


def against_c(words, cpu_seconds, target):
    """Print a row, whose target is in seconds on a machine where the baseline takes 38."""
    most = target / 38 * baseline()
    value = f"{cpu_seconds:.2f} s, {cpu_seconds / baseline():.3f} x C"
    row(words, value, f"at most {most:.2f}", cpu_seconds <= most)
