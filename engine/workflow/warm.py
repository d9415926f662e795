"""Lets one job compile each kernel, while those that start with it wait."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from ..files import lock
from ..jit import CACHE
from ..measures.frames import measure_frames
from ..models.base import Model
from ..runs import fly_run
from ..sources import ENGINE, fingerprint
from ..store.version import code_fingerprint


def compile_once(model: Model) -> None:
    short = type(model).checked({**model.parameters(), "steps": 1})
    one_bird = np.zeros((1, 1))
    tasks: dict[str, Callable[[], object]] = {
        fingerprint(ENGINE / "measures" / "frames.py"): lambda: measure_frames(
            one_bird, one_bird, None, model.yardstick()
        ),
        code_fingerprint(type(model)): lambda: fly_run(short, 0, 0, keep_frames=False),
    }
    # First whatever no other job is compiling, so that two kernels compile side by side.
    for wait in (False, True):
        for name, task in tasks.items():
            ready = CACHE / f"{name}.ready"
            with suppress(OSError):  # locked, or there is no cache to share
                if not ready.exists():
                    with lock(CACHE / f"{name}.lock", wait=wait):
                        task()
                        ready.touch()
