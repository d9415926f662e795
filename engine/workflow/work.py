"""What the jobs do. There are many, so each imports only what it needs."""

import sys
import time
from pathlib import Path

from ..plugins.loading import load_plugins
from ..support.inputs import InputError
from .jobs import Jobs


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

            do_tasks(jobs.folder, jobs.manifest, jobs.batches[int(argument)].tasks)
    except (InputError, OSError) as error:
        sys.exit(str(error))
    except RuntimeError as error:
        if not str(error).startswith("NetCDF"):
            raise
        sys.exit(f"Could not write ({error}). Is the disk full?")  # it does not say why
    print(f"Done in {time.monotonic() - began:.1f} s.")
