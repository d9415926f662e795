"""Signals and edits at random: python -m tests.benchmarks.soak [ROUNDS] [SEED]

After each signal nothing may live on, the last finished results must open, and no number may be
stale. 100 rounds take about ten minutes.
"""

import csv
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import xarray as xr

import flocktui
from flocktui.engine.api.verify import derived_faults
from flocktui.engine.store.discover import study_at
from tests.workflow.harness import Workflow, hear_signals

SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
PATIENCE = 60  # seconds. It only ends what would hang.


def wait_for_its_jobs(process):
    def is_its_job(other):
        with suppress(psutil.Error, OSError):
            return os.getsid(other.pid) == process.pid and other.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + PATIENCE
    while any(map(is_its_job, psutil.process_iter())):
        assert time.monotonic() < deadline, "a job lives on"
        time.sleep(0.05)


def random_study(chance):
    birds = chance.choice(["[4]", "[4, 6]", "[6]"])
    return (
        f"seed: {chance.randrange(3)}\nruns: {chance.choice([3, 200, 1100])}\nsteps: 200\n"
        f"trajectories: {chance.choice([0, 'all'])}\nsweeps: "
        f"{{{chance.choice('ab')}: {{birds: {birds}}}}}"
    )


def check(workflow):
    """The finished results are whole, and are those of the settings that they name."""
    study = study_at(workflow.results)
    manifest = study.finished
    for cell in manifest.cells:
        stored = flocktui.load(workflow.results, **cell.parameters).drop_dims("time")
        fresh = flocktui.simulate(
            seed=manifest.seed, runs=cell.runs, trajectories=0, **cell.parameters
        )
        xr.testing.assert_equal(stored, fresh)
    assert list(derived_faults(study)) == []
    rows = csv.DictReader((workflow.results / "summary.csv").read_text().splitlines())
    mean = [float(row["mean"]) for row in rows if row["indicator"] == "compactness"][-1]
    assert mean == pytest.approx(fresh.compactness.mean().item())
    return manifest


def soak(folder, rounds, seed):
    """Returns how the rounds ended."""
    chance, final_states = random.Random(seed), Counter()
    workflow = Workflow(folder, study=random_study(chance))
    began = time.monotonic()
    workflow.run()
    usual = time.monotonic() - began
    for _ in range(rounds):
        workflow.study.write_text(random_study(chance))
        kill, number = chance.choice([os.killpg, os.kill]), chance.choice(SIGNALS)
        with workflow.start(preexec_fn=hear_signals) as process:
            with suppress(subprocess.TimeoutExpired):
                process.wait(chance.uniform(0, 1.1 * usual))
            if process.poll() is None:
                kill(process.pid, number)
            process.wait(PATIENCE)
            wait_for_its_jobs(process)
        final_states[number.name if process.returncode else "finished"] += 1
        if (workflow.results / ".workflow/publishing.json").exists():
            workflow.run()
        check(workflow)
    workflow.run()
    assert f"seed: {check(workflow).seed}" in workflow.study.read_text()
    return final_states


if __name__ == "__main__":
    given = [*map(int, sys.argv[1:]), *(100, 0)[len(sys.argv) - 1 :]]
    with tempfile.TemporaryDirectory() as scratch:
        print("No hang and no stale number. The rounds ended:", dict(soak(Path(scratch), *given)))
