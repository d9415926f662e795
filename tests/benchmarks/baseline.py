"""What the times are held against: the thesis's rules in plain C, and release 0.2.0."""

import os
import subprocess
import sys
import tempfile
from functools import cache
from itertools import product
from pathlib import Path

from tests.conftest import ROOT

RELEASE = "f6a06fe"
_TIMED = """
import time, timeit, flocktui
call = lambda: flocktui.simulate(trajectories=0, **{})
print(min(timeit.repeat(call, timer=time.process_time, number=1, repeat=4)))
"""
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
def _release():
    folder = Path(_FOLDER.name, "release")
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, folder], check=True)
    subprocess.run(["git", "checkout", "--quiet", RELEASE], cwd=folder, check=True)
    return folder


def seconds_now_and_in_release(**arguments):
    """The CPU time of a call of `simulate`, by this checkout's code and by that of 0.2.0."""
    return [
        float(
            subprocess.check_output(
                [sys.executable, "-c", _TIMED.format(arguments)],
                cwd=folder,
                env=os.environ | {"PYTHONPATH": str(folder)},
            )
        )
        for folder in (ROOT, _release())
    ]
