"""Ends a process whose parent has died, however it died."""

import os
import threading
import time

UNINTERRUPTED = threading.Lock()
"""While this lock is held, the process does not exit, even if its parent has died."""


def end_with_parent(parent: int | None = None) -> None:
    known = parent or os.getppid()

    def watch() -> None:
        while os.getppid() == known:
            time.sleep(0.1)
        with UNINTERRUPTED:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
