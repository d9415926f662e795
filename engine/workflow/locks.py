"""One workflow at a time on a study."""

from pathlib import Path
from typing import IO

from ..files import lock
from ..inputs import InputError
from ..store.layout import WORKFLOW_LOCK


def claim(folder: Path) -> IO[str]:
    """Hold the study until the returned file is closed. The lock dies with its process."""
    try:
        return lock(folder / WORKFLOW_LOCK, wait=False)
    except BlockingIOError:
        raise InputError(
            f"Another workflow is running on {folder}. Wait for it to end, or stop it."
        ) from None
