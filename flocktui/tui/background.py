"""Runs slow work off the UI thread."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

# Imported early: numba imports a submodule first, which can deadlock with another thread's import.
import numpy.random  # noqa: F401

Result = TypeVar("Result")
THREAD_NAME = "flocktui background"


async def in_background(work: Callable[[], Result]) -> Result:
    """Runs work like asyncio.to_thread, but quitting waits for no simulation or compiler."""
    future: Future[Result] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, name=THREAD_NAME, daemon=True).start()
    return await asyncio.wrap_future(future)
