"""After any interruption, the same command gives the bytes of an uninterrupted run."""

import os
import resource
import signal

import pytest

from tests.workflow.harness import Workflow

# Each job writes for long enough to be caught at it.
STUDY = "runs: 400\nsweeps: {a: {birds: [5, 6]}}"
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


@pytest.mark.parametrize(
    ("kill", "number"),
    [
        (os.killpg, signal.SIGINT),
        (os.killpg, signal.SIGHUP),
        (os.killpg, signal.SIGKILL),
        (os.kill, signal.SIGKILL),
    ],
    ids=["ctrl-c", "dropped ssh", "killed", "killed, and its jobs live on"],
)
def test_a_signal(tmp_path, uninterrupted, kill, number):
    workflow = Workflow(tmp_path, study=STUDY)
    # A shell that runs the tests in the background makes them ignore these signals.
    with workflow.start(preexec_fn=hear_signals) as process:
        workflow.wait_for(HALF_WRITTEN, process)
        kill(process.pid, number)
        process.wait()
    assert not (workflow.results / "manifest.json").exists()
    if kill is os.kill:
        workflow.run()
    assert_recovers(workflow, uninterrupted)


def hear_signals():
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def test_a_full_disk(tmp_path, uninterrupted):
    workflow = Workflow(tmp_path, study=STUDY)
    output = workflow.fail(
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000,) * 2)
    )
    assert "Is the disk full?" in output
    assert workflow.run_files() == {}
    assert_recovers(workflow, uninterrupted)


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
