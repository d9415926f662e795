"""Does a study's jobs one after another, without Snakemake."""

import sys

from .plan import Plan
from .progress import Progress
from .publish import derive_and_publish
from .tasks import do_tasks


def run_in_this_process(plan: Plan) -> str:
    """Carry out a plan for one core, and return the notices of its jobs."""
    jobs, progress = plan.jobs, Progress(plan.jobs, cores=1, is_embedded=True)
    print(*plan.forecast, sep="\n", file=sys.stderr)
    if jobs.is_current:
        return ""
    plan.start()
    progress.start()
    state, message = "stopped", ""
    try:
        for batch in jobs.batches:
            do_tasks(jobs, batch.tasks)
        derive_and_publish(jobs, cores=1)
        state, message = "finished", jobs.notices()
        return message
    except Exception as error:
        state, message = "failed", str(error)
        raise
    finally:
        progress.stop(state, message)
        plan.finish()
