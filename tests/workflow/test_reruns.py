"""Exactly the needed work reruns when the study changes."""

import shutil

import pytest
import xarray as xr

import flocktui
from engine.store.discover import discover
from engine.workflow.clean import unused
from tests.workflow.harness import TINY, Workflow, edit

BOTH = ["large/0000-0003.nc", "small/0000-0003.nc"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    workflow = Workflow(tmp_path_factory.mktemp("original"))
    assert workflow.run(cores=1, report=True) == BOTH
    return workflow


@pytest.fixture
def workflow(original, tmp_path):
    """Its results were copied, without .snakemake/."""
    shutil.copytree(original.folder / "results", tmp_path / "results")
    return Workflow(tmp_path)


def test_one_core_and_eight_give_the_same_bytes(original, tmp_path):
    workflow = Workflow(tmp_path)
    workflow.run(cores=8, report=True)
    assert workflow.contents() == original.contents()
    assert {
        "report.html",
        "summary.csv",
        "indicators.nc",
        "sweeps/a.nc",
    } <= workflow.contents().keys()


def test_a_study_that_means_the_same_does_nothing(workflow):
    workflow.study.write_text(
        "# A comment\n" + TINY.replace("runs: 4\n", "").replace("170", "170.0") + "runs: 4\n"
    )
    assert workflow.run(report=True) == []
    assert "Nothing to be done" in workflow.output


def test_one_more_value_simulates_the_new_cells(workflow):
    edit(workflow.study, "[large, small]\n    birds: [4]", "[small, large]\n    birds: [5, 4]")
    assert workflow.run() == BOTH
    assert xr.load_dataset(workflow.results / "sweeps/a.nc").birds.values.tolist() == [5, 4]
    assert not (workflow.results / "report.html").exists(), "the old report would now be stale"


def test_more_runs_simulate_the_new_ones_and_a_part_filled_file(workflow):
    edit(workflow.study, "[large, small]", "large")
    assert workflow.run("--config", "runs=1500") == ["large/0000-0999.nc", "large/1000-1499.nc"]
    assert workflow.run("--config", "runs=2000") == ["large/1000-1999.nc"]


def test_going_back_simulates_nothing_and_brings_the_report_back(original, workflow):
    edit(workflow.study, "  a:", "  b:")
    (workflow.results / "figures/mine.png").write_text("the user's own")
    assert workflow.run("--config", "seed=1", report=True) == BOTH
    assert workflow.contents()["summary.csv"] != original.contents()["summary.csv"]
    edit(workflow.study, "  b:", "  a:")
    assert workflow.run(report=True) == []
    now = workflow.contents()
    assert now.pop("figures/mine.png") == b"the user's own"
    assert {
        name: now[name] for name in now if name in original.contents() or "runs/" not in name
    } == original.contents()


@pytest.mark.parametrize(
    ("override", "simulated", "call"),
    [
        ("steps=31", BOTH, {"steps": 31, "runs": 4}),
        (
            "trajectories=1",
            [name.replace(".nc", "-frames1.nc") for name in BOTH],
            {"trajectories": 1, "runs": 4},
        ),
        ("runs=2", ["large/0000-0001.nc", "small/0000-0001.nc"], {"runs": 2}),
    ],
)
def test_other_settings_simulate_afresh_and_destroy_nothing(workflow, override, simulated, call):
    assert workflow.run("--config", override) == simulated
    assert unused(discover(workflow.results)[0]) == [], "a trial does not give up the full study"
    cell = {"birds": 4, "search_angle": 170}
    xr.testing.assert_identical(
        flocktui.load(workflow.results, **cell), flocktui.simulate(**{"steps": 30, **cell, **call})
    )


def test_nothing_stale_survives_a_copy_that_skips_hidden_folders(workflow):
    shutil.rmtree(workflow.results / ".workflow")
    edit(workflow.study, "  a:", "  b:")
    assert workflow.run() == []
    assert [path.name for path in workflow.results.glob("[sft]*/*")] == ["b.nc"]


def test_a_second_config_flag_is_not_silently_preferred(workflow):
    assert "only the last --config" in workflow.fail("--config", "name=trial", "--config", "runs=2")


def test_a_deleted_run_file_comes_back_alone(original, workflow):
    next(workflow.results.glob("runs/small*/*.nc")).unlink()
    assert workflow.run(report=True) == BOTH[1:]
    assert workflow.contents() == original.contents()


def test_bad_input_is_refused_before_any_job(original, workflow):
    edit(workflow.study, "[170]", "[170]\n    birds: 5")
    output = workflow.fail()
    assert "mine.yaml: line 8: 'birds' is given twice" in output
    assert "Traceback" not in output
    assert workflow.contents() == original.contents()


def test_lint_is_clean_and_snakemake_makes_its_own_report(original):
    original.run("--lint", report=True)
    assert "in a good condition" in original.output
    original.run("--report", "snakemake.html", report=True)
    assert "sweep-a.png" in (original.folder / "snakemake.html").read_text(encoding="utf-8")
