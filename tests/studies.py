"""Stores a study with the workflow's own steps, but in this process."""

from flocktui.engine.plugins.revisions import Revisions
from flocktui.engine.store.manifest import read_manifest
from flocktui.engine.study.files import planned_manifest
from flocktui.engine.study.resolve import read_study
from flocktui.engine.workflow.plan import Plan
from flocktui.engine.workflow.publish import derive_and_publish
from flocktui.engine.workflow.tasks import do_tasks

DEMO = """
runs: 12
trajectories: 6
sweeps:
  angle:
    birds: 15
    search_angle: [170, 180]
  big:
    birds: 35
    runs: 2
  rival:
    model: flake
    birds: 8
    steps: 100
    runs: 2
"""


def _written(folder, text, name):
    path = folder / f"{name}.yaml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def study_from(folder, text, name="mine", **overrides):
    study = read_study(_written(folder, text, name), overrides)
    return planned_manifest(study, folder / "results" / study.name, Revisions())


def plan_for(results, text, name="mine", cores=1, **overrides):
    study = read_study(_written(results.parent, text, name), overrides)
    return Plan(study, results, results.parent / "shipped", cores)


def carry_out(plan, *, report=False, batches=None, tasks=None):
    """With `batches` or `tasks`, it stops after so many, as a workflow that is interrupted."""
    jobs = plan.jobs
    plan.start()
    try:
        for batch in jobs.batches[:batches]:
            do_tasks(jobs, batch.tasks[:tasks])
        if batches is None and tasks is None:
            derive_and_publish(jobs, 1, with_report=report)
    finally:
        plan.finish()


def store_study(results, text, name="mine", *, report=False, **overrides):
    plan = plan_for(results, text, name, **overrides)
    carry_out(plan, report=report)
    return plan.jobs.folder, read_manifest(plan.jobs.folder / "manifest.json")


def run_file(results, cell, kind="runs"):
    """`cell` is the readable part of its folder's name."""
    (path,) = results.glob(f"*/{kind}/{cell}-{'?' * 12}/*.nc")
    return path


def stored_runs(results):
    return {path: path.stat().st_mtime_ns for path in results.glob("*/runs/*/*.nc")}
