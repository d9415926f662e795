import os
import subprocess
import sys
import time

import pytest

from flocktui.engine.store import layout
from flocktui.engine.store.status import JobStatus, Process, Status, read_status

JOB = JobStatus(name="simulate-0", work="large", state="running", done=1, total=9)


def state(folder, process):
    Status(state="running", process=process, jobs=[JOB]).write(folder)
    status = read_status(folder)
    return status.state, status.jobs[0].state


def test_only_the_very_process_that_wrote_it_counts_and_is_stopped(tmp_path):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as child:
        process = Process.of(child.pid)
        earlier = process.model_copy(update={"created": process.created - 60})
        assert state(tmp_path, earlier) == ("stopped", "stopped")
        earlier.stop()
        assert state(tmp_path, process) == ("running", "running")
        process.stop()
        assert child.wait() == -15
    assert read_status(tmp_path).state == "stopped"


def test_a_workflow_on_another_machine_runs_while_it_writes(tmp_path):
    process = Process.of(os.getpid()).model_copy(update={"machine": "another"})
    assert state(tmp_path, process)[0] == "running"
    with pytest.raises(ValueError, match="another machine"):
        process.stop()
    os.utime(tmp_path / layout.STATUS, (time.time() - 100,) * 2)
    assert read_status(tmp_path).state == "stopped"


def test_a_damaged_status_is_none(tmp_path):
    state(tmp_path, None)
    (tmp_path / layout.STATUS).write_bytes(b"{\xff")
    assert read_status(tmp_path) is None
