"""Ends a process whose parent has died, however it died."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

UNINTERRUPTED = threading.Lock()
"""While this lock is held, the process does not exit, even if its parent has died."""


_watcher: tuple[threading.Thread, threading.Event, int] | None = None
"""The thread that watches, the event that stops it, and the parent's id."""


def end_with_parent(parent: int | None = None) -> None:
    global _watcher
    known, stopped = parent or os.getppid(), threading.Event()

    def watch() -> None:
        while os.getppid() == known:
            if stopped.wait(0.1):
                return
        with UNINTERRUPTED:
            os._exit(1)

    _watcher = threading.Thread(target=watch, daemon=True), stopped, known
    _watcher[0].start()


@contextmanager
def not_watching() -> Iterator[None]:
    """A context without the watching thread, as it is unsafe to fork a process that has one."""
    if _watcher is None:
        yield
        return
    thread, stopped, parent = _watcher
    stopped.set()
    thread.join()
    try:
        yield
    finally:
        end_with_parent(parent)
