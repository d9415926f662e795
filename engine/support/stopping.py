"""Lets Ctrl-C stop compiled code, which never looks at signals."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from .arrays import Flags

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Thread(threading.local):
    stop: Flags = np.zeros(1, bool)


_thread = _Thread()


def stop_flag() -> Flags:
    """This thread's flag that ends a long loop early, once nobody wants its result."""
    return _thread.stop


def map_in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], cores: int
) -> Generator[Result, None, None]:
    """Maps in threads, a few items ahead. Closing it, as Ctrl-C does, raises the stop flag."""
    stop = np.zeros(1, bool)
    pool = ThreadPoolExecutor(cores, initializer=lambda: setattr(_thread, "stop", stop))
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * cores:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        stop[0] = True
        pool.shutdown(wait=False, cancel_futures=True)
