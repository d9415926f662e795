"""Settings for a process that flocktui starts, which make it start and end sooner."""

import atexit
import gc
import os


def tune_process() -> None:
    """It does most before numpy is imported. A call that users make from Python must not use it."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # our matrices are small, and idle threads spin
    gc.set_threshold(100_000)  # numba and matplotlib make many objects, and little garbage
    atexit.register(gc.freeze)  # or Python searches them all for garbage as it exits
