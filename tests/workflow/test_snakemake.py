"""The real workflow."""

import os
import re
import shutil
import subprocess
import sys

import pytest

import flocktui
from tests.conftest import ROOT
from tests.engine.plugins.examples import blocks
from tests.workflow.harness import TINY, Workflow, edit, python

BOTH = ["large/0000-0003-frames0.nc", "small/0000-0003-frames0.nc"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    workflow = Workflow(tmp_path_factory.mktemp("original"))
    assert workflow.run(cores=1) == BOTH
    assert "To simulate: 8 runs in 2 cells.\nIt will take about" in workflow.output
    assert len(workflow.output.splitlines()) < 10
    return workflow


@pytest.fixture
def workflow(original, tmp_path):
    """Its results were copied, without .snakemake/."""
    shutil.copytree(original.folder / "results", tmp_path / "results")
    return Workflow(tmp_path)


def test_one_core_and_eight_give_the_same_bytes(original, tmp_path):
    workflow = Workflow(tmp_path)
    workflow.run(cores=8)
    assert workflow.contents() == original.contents()
    assert {
        "report.html",
        "summary.csv",
        "indicators.nc",
        "sweeps/a.nc",
    } <= workflow.contents().keys()


def test_nothing_to_do_and_a_dry_run_change_nothing(original, workflow):
    assert workflow.run() == []
    assert "of which 8 are cached.\nNothing to be done" in workflow.output
    assert workflow.run("--dry-run", "--config", "runs=9", cores=999) == []
    assert len(workflow.output.splitlines()) <= 4
    assert int(re.search(r"on (\d+) core", workflow.output)[1]) <= os.cpu_count()
    assert "To simulate: 10 runs in 2 cells" in workflow.output
    assert workflow.contents() == original.contents()


@pytest.mark.slow
def test_a_result_that_is_asked_for_by_name_is_never_stale(original, workflow):
    assert workflow.run("results/mine/summary.csv", "--config", "seed=1") == BOTH
    assert workflow.contents()["summary.csv"] != original.contents()["summary.csv"]


@pytest.mark.slow
def test_it_says_where_it_kept_a_file_of_the_users(workflow):
    (workflow.results / "summary.csv").write_text("my notes")
    workflow.run("--config", "runs=3")
    assert "Kept in results/mine/kept/, as you may have made or changed them: summary.csv." in (
        workflow.output
    )


def test_bad_input_is_refused_before_any_job(original, workflow):
    assert "only the last --config" in workflow.fail("--config", "name=trial", "--config=runs=2")
    edit(workflow.study, "[170]", "[170]\n    birds: 5")
    output = workflow.fail()
    assert "mine.yaml: line 9: 'birds' is given twice" in output
    assert "Traceback" not in output
    assert workflow.contents() == original.contents()


@pytest.mark.slow
def test_a_failure_shows_its_cause_and_keeps_the_last_results(original, workflow):
    plugin = (
        "import flocktui\n@flocktui.indicator\ndef late(frame):\n    return {3: 0}[len(frame.x)]"
    )
    (workflow.folder / "mine.py").write_text(plugin)
    workflow.study.write_text("plugins: [mine.py]\n" + TINY.replace("[4]", "[3, 4]"))
    output = workflow.fail()
    assert "mine.py, line 4: the indicator late: KeyError: 4\nThe study failed." in output
    assert len(output.splitlines()) < 12
    assert original.contents().items() <= workflow.contents().items()


@pytest.mark.slow
def test_a_clusters_job_uses_the_plan_and_not_the_study_file(workflow):
    """As Snakemake starts itself on a node, after the study was edited."""
    plan = """
from pathlib import Path
from flocktui.engine.study.resolve import read_study
from flocktui.engine.workflow.plan import Plan
plan = Plan(read_study(Path("mine.yaml"), {"seed": 5}), Path("results"), Path("shipped"), 1)
plan.start()
print(plan.jobs.home, plan.jobs.report_megabytes(None, 2))
"""
    home, megabytes = python(workflow.folder, "-c", plan).split()
    workflow.study.write_text("sweeps: [")
    job = ["-m", "snakemake", "-s", ROOT / "Snakefile", "--cores", 1, "--mode", "remote"]
    python(
        workflow.folder,
        *job,
        "--no-hooks",
        "--target-jobs",
        "simulate:batch=0",
        "--config",
        "study=mine.yaml",
        FLOCKTUI_JOBS=home,
    )
    assert (len(workflow.run_files()), int(megabytes) > 3 * 400) == (4, True)


@pytest.mark.slow
def test_lint_is_clean_and_snakemake_makes_its_own_report(original):
    original.run("--lint")
    assert "in a good condition" in original.output
    original.run("--report", "snakemake.html")
    assert "sweep-a.svg" in (original.folder / "snakemake.html").read_text(encoding="utf-8")


def test_flocktui_run_among_folders_that_snakemake_would_take_for_its_own(workflow):
    for name in ("default", "profiles/default", "elsewhere"):
        (workflow.folder / name).mkdir(parents=True)
    workflow.study.rename(workflow.folder / "elsewhere/mine.yaml")
    command = [
        sys.executable,
        "-m",
        "flocktui",
        "run",
        "mine.yaml",
        "--directory",
        "..",
        "--config=runs=5",
        "-n",
    ]
    done = subprocess.run(
        command, cwd=workflow.folder / "elsewhere", capture_output=True, text=True
    )
    assert "mine: 10 runs in 2 cells, of which 8 are cached." in done.stderr


@pytest.mark.slow
def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "default").mkdir()
    (tmp_path / "phase.yaml").write_text(blocks("studies.md", "yaml")[0], encoding="utf-8")
    path = f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}"  # noqa: PTH120
    for commands in blocks("studies.md", "sh")[:2]:
        quiet = "\n".join(line for line in commands.splitlines() if "browse" not in line)
        subprocess.run(
            ["bash", "-ec", quiet], check=True, env=os.environ | {"PATH": path}, capture_output=True
        )
    python(tmp_path, "-c", "\n".join(blocks("studies.md", "python")))
    for name in ("share_v.pdf", "v.png", "v.svg"):
        assert (tmp_path / name).stat().st_size > 1000
    assert len((tmp_path / "runs.csv").read_text().splitlines()) == 1 + 95 * 30
    with pytest.raises(ValueError, match="runs is 0, but must be"):
        flocktui.run("phase.yaml", runs=0)


def test_a_name_that_an_ascii_locale_cannot_hold_is_refused_with_the_cause(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    (tmp_path / "mine.yaml").write_text("name: gänse\n" + TINY, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "flocktui", "run", "mine.yaml"],
        cwd=tmp_path,
        env=os.environ | ascii_only,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "in this locale, whose encoding is ascii. Use a UTF-8 locale" in done.stderr
