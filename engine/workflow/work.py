"""The entry point of a job. There are many jobs, so each imports only what it needs."""

import os
import re
import sys
import time
from pathlib import Path

from ..plugins.loading import load_plugins
from ..support.inputs import InputError
from .jobs import Jobs

_DISK_FULL = re.compile("^NetCDF|No space left|File too large|quota exceeded")
"""Errors that suggest a full disk. NetCDF gives no cause, and h5py gives it only as text."""


def main(home: str, job: str, argument: str) -> None:
    began = time.monotonic()
    try:
        jobs = Jobs.read(Path(home))
        load_plugins(jobs.plugins, Path())
        if job == "report":
            from .publish import derive_and_publish

            derive_and_publish(jobs, int(argument))
        else:
            from .tasks import do_tasks

            do_tasks(jobs, jobs.batches[int(argument)].tasks)
    except InputError as error:
        sys.exit(str(error))
    except (OSError, RuntimeError) as error:
        if _DISK_FULL.search(str(error)):
            sys.exit("Could not write. Is the disk full?")
        if isinstance(error, RuntimeError):
            raise
        sys.exit(str(error))
    print(f"Done in {time.monotonic() - began:.1f} s, with {sum(os.times()[:4]):.1f} s of CPU.")
