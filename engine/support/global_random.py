"""The generators behind `np.random.normal()` and `random.random()`, in Python and in numba."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import numpy as np

_LOCK = threading.RLock()


def _numba() -> tuple[Any, list[int]]:
    """numba's helper module, and pointers to numba's two random generators.

    numba's public API reaches these generators only from compiled code.
    """
    numba: Any = import_module("numba._helperlib")
    return numba, [numba.rnd_get_np_state_ptr(), numba.rnd_get_py_state_ptr()]


def seed_global_generators(seed: int) -> None:
    numba, generators = _numba()
    # The four generators need different seeds, or they would give the same numbers.
    seeds = [(seed + offset) % 2**32 for offset in range(4)]
    np.random.seed(seeds[0])  # noqa: NPY002
    random.seed(seeds[1])
    for generator, generator_seed in zip(generators, seeds[2:], strict=True):
        numba.rnd_seed(generator, generator_seed)


@contextmanager
def borrowed_global_generators() -> Iterator[None]:
    """Restore the global generators on exit, so that the user's own draws are undisturbed."""
    numba, generators = _numba()
    with _LOCK:
        numpy_state, python_state = np.random.get_state(legacy=False), random.getstate()  # noqa: NPY002
        numba_states = list(map(numba.rnd_get_state, generators))
        try:
            yield
        finally:
            np.random.set_state(numpy_state)  # noqa: NPY002
            random.setstate(python_state)
            for generator, state in zip(generators, numba_states, strict=True):
                numba.rnd_set_state(generator, state)
