"""Ensures that only one workflow at a time runs on a study."""

from pathlib import Path
from typing import IO

from ..store.layout import WORKFLOW_LOCK
from ..support.files import lock
from ..support.inputs import InputError


def claim(folder: Path) -> IO[str]:
    """Lock the study until the returned file is closed or this process dies."""
    try:
        return lock(folder / WORKFLOW_LOCK, wait=False)
    except BlockingIOError:
        raise InputError(
            f"Another workflow is running on {folder}. Wait for it to end, or stop it."
        ) from None
