"""The thesis's rules in plain C, against which the times are set."""

import subprocess
import tempfile
from functools import cache
from itertools import product
from pathlib import Path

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
