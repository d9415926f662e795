"""What the user sees of a workflow, and what is left when one dies."""

import re
import time

import pytest

from flocktui.engine.workflow import tasks
from flocktui.engine.workflow.progress import Progress
from flocktui.engine.workflow.publish import derive_and_publish
from flocktui.engine.workflow.tasks import do_tasks
from tests.studies import carry_out, plan_for
from tests.workflow.harness import Workflow

STUDY = "runs: 4\nsteps: 30\ntrajectories: 0\nsweeps: {a: {birds: [4, 5]}}\n"


def test_the_progress_line_follows_the_files(tmp_path):
    plan = plan_for(tmp_path / "results", STUDY)
    progress, (batch,) = Progress(plan.jobs, 1), plan.jobs.batches
    plan.start()
    lines = [progress.status().progress]
    for task in batch.tasks:
        do_tasks(plan.jobs, [task])
        lines.append(progress.status().progress)
    plan.jobs.note_figures(1, 4)
    lines.append(progress.status().progress)
    plan.finish()
    assert re.fullmatch(r"\[\.{24}\] 0 of 8 runs, about \d+ seconds left", lines[0])
    assert re.fullmatch(r"\[#*\.+\] 4 of 8 runs, about \d+ seconds left", lines[1])
    assert lines[2:] == [
        "Gathering the results, and testing them",
        f"[{'#' * 6:.<24}] 1 of 4 figures",
    ]


def test_progress_moves_within_a_file_and_its_estimate_follows_the_clock(tmp_path, monkeypatch):
    """Each run takes a minute on this clock, where the plan guesses a millisecond."""
    plan = plan_for(tmp_path / "results", "runs: 10\nsteps: 30\nsweeps: {a: {birds: 4}}")
    now, lines, fly_run = [0.0], [], tasks.fly_run
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    progress = Progress(plan.jobs, 1)

    def slow_run(*arguments, **keywords):
        lines.append(progress.status().progress)
        now[0] += 60
        lines.append(progress.status().progress)
        return fly_run(*arguments, **keywords)

    monkeypatch.setattr(tasks, "fly_run", slow_run)
    carry_out(plan)
    assert lines[1].endswith("] 0 of 10 runs, about 9 minutes left")
    for done in range(2, 8):
        assert lines[2 * done].endswith(f"] {done} of 10 runs, about {10 - done} minutes left")


def test_the_forecast_counts_a_users_indicator(tmp_path):
    (tmp_path / "slow.py").write_text(
        "import time, flocktui\n@flocktui.indicator\ndef slow(frame): return time.sleep(0.05)"
    )
    plan = plan_for(tmp_path / "results", "plugins: [slow.py]\n" + STUDY, runs=1000)
    assert sum(task.seconds for batch in plan.jobs.batches for task in batch.tasks) > 2000 * 0.045


def test_a_job_that_outlives_its_killed_workflow_publishes_nothing(tmp_path):
    killed = plan_for(tmp_path / "results", STUDY)
    killed.start()
    do_tasks(killed.jobs, killed.jobs.batches[0].tasks)
    killed._held.close()  # a kill frees the lock, and leaves all else
    later = plan_for(tmp_path / "results", STUDY, seed=9)
    carry_out(later)
    manifest = (later.jobs.folder / "manifest.json").read_bytes()
    assert not killed.jobs.home.exists()
    with pytest.raises(ValueError, match="A newer workflow has taken over"):
        derive_and_publish(killed.jobs, 1, with_report=False)
    assert (later.jobs.folder / "manifest.json").read_bytes() == manifest


@pytest.mark.slow
def test_a_job_that_is_killed_gets_a_message(tmp_path):
    workflow = Workflow(tmp_path, study="plugins: [mine.py]\n" + STUDY)
    (tmp_path / "mine.py").write_text(
        "import os, flocktui\n@flocktui.indicator\n"
        "def greedy(frame): return os.kill(os.getpid(), 9) if len(frame.x) == 5 else 0"
    )
    output = workflow.fail()
    assert "A job was killed. Did it run out of memory, time or disk?\nThe study failed." in output
    assert len(workflow.run_files()) == 2


@pytest.mark.slow
def test_the_report_is_drawn_by_workers_that_are_forked_without_a_thread(tmp_path):
    workflow = Workflow(tmp_path, study="plugins: [mine.py]\nindicators: [depth]\n" + STUDY)
    (tmp_path / "mine.py").write_text(
        "import os, sys, threading\n"
        "def count(): print('threads:', threading.active_count(), flush=True)\n"
        "if 'report' in sys.argv: os.register_at_fork(before=count)"
    )
    workflow.run()
    log = (workflow.results / "logs/report-0.log").read_text()
    assert re.findall(r"threads: (\d+)", log) == ["1", "1"]
