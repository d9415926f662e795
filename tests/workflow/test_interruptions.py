"""After any interruption, the same command gives the bytes of an uninterrupted run."""

import os
import resource
import shutil
import signal
from itertools import product

import pytest

from tests.benchmarks.soak import PATIENCE, SIGNALS, soak, wait_for_its_jobs
from tests.workflow.harness import Workflow, hear_signals

# Each job writes for long enough to be caught at it.
STUDY = "runs: 500\nsweeps: {a: {birds: [9], trajectories: 500}}"
HALF_WRITTEN = "runs/*/.*.partial"


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    workflow = Workflow(tmp_path_factory.mktemp("whole"), study=STUDY)
    workflow.run()
    return workflow.contents()


def assert_recovers(workflow, uninterrupted):
    for name, content in workflow.contents().items():
        assert name.endswith(".partial") or content == uninterrupted[name]
    workflow.run()
    assert workflow.contents() == uninterrupted


@pytest.mark.slow
def test_every_kind_of_signal(tmp_path, uninterrupted):
    workflow = Workflow(tmp_path, study=STUDY)
    for kill, number in product((os.killpg, os.kill), SIGNALS):
        for leftover in workflow.results.glob(HALF_WRITTEN):
            leftover.unlink()
        shutil.rmtree(workflow.results / "runs", ignore_errors=True)
        with workflow.start(preexec_fn=hear_signals) as process:
            workflow.wait_for(HALF_WRITTEN, process)
            kill(process.pid, number)
            assert process.wait(PATIENCE) == -number
        wait_for_its_jobs(process)
        assert not (workflow.results / "manifest.json").exists()
    assert_recovers(workflow, uninterrupted)


@pytest.mark.slow
def test_a_few_rounds_of_the_soak(tmp_path):
    assert soak(tmp_path, rounds=4, seed=1).total() == 4


@pytest.mark.slow
def test_a_full_disk(tmp_path, uninterrupted):
    workflow = Workflow(tmp_path, study=STUDY)
    output = workflow.fail(
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000,) * 2)
    )
    assert "Is the disk full?" in output
    assert workflow.run_files() == {}
    assert_recovers(workflow, uninterrupted)


@pytest.mark.slow
def test_a_second_workflow_is_refused(tmp_path, uninterrupted):
    workflow = Workflow(tmp_path, study=STUDY)
    with workflow.start() as first:
        workflow.wait_for(HALF_WRITTEN, first)
        os.killpg(first.pid, signal.SIGSTOP)
        try:
            output = workflow.fail("--config", "seed=1")
        finally:
            os.killpg(first.pid, signal.SIGCONT)
        first.communicate()
    assert "Another workflow is running on results/mine" in output
    assert (first.returncode, workflow.contents()) == (0, uninterrupted)
