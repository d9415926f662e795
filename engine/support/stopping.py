"""Lets Ctrl-C stop compiled code, which never looks at signals."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from .arrays import Flags

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Thread(threading.local):
    stop: Flags = np.zeros(1, bool)


_thread = _Thread()


def stop_flag() -> Flags:
    """A long loop ends early once this holds true. Nobody wants its result then."""
    return _thread.stop


def in_threads(work: Callable[[Item], Result], items: Iterable[Item], cores: int) -> list[Result]:
    """Like `map`. The caller only waits, so it hears Ctrl-C, and then it raises the stop flag."""
    stop = np.zeros(1, bool)
    pool = ThreadPoolExecutor(cores, initializer=lambda: setattr(_thread, "stop", stop))
    try:
        return list(pool.map(work, items))
    finally:
        stop[0] = True
        pool.shutdown(wait=False, cancel_futures=True)
