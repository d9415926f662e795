"""flocktui deletes or replaces only what it made and is unchanged, or an output that is named."""

import pytest
from flocktui.engine.study.resolve import read_study
from flocktui.engine.workflow.plan import Plan

from tests.flocktui.test_commands import command
from tests.studies import carry_out, store_study
from tests.workflow.harness import edit

TINY = "runs: 2\nsteps: 5\nsweeps: {a: {birds: 3}}\n"
PLUGIN = "import flocktui\n@flocktui.indicator\ndef one(frame): return 1\n"


def run_study(path, results, **overrides):
    plan = Plan(read_study(path, overrides), results, results / "shipped", 1)
    carry_out(plan)
    return plan


@pytest.mark.parametrize("added", ["# mine now\n", ""], ids=["edited", "as it was"])
def test_a_study_that_is_run_from_its_copy_keeps_its_plugin(tmp_path, forget_plugins, added):
    (tmp_path / "mine.py").write_text(PLUGIN)
    folder, _ = store_study(tmp_path / "results", "plugins: [mine.py]\n" + TINY)
    forget_plugins()
    (folder / "study/mine.py").write_text(PLUGIN + added)
    edit(folder / "study/mine.yaml", "plugins:", "# plugins:")
    run_study(folder / "study/mine.yaml", tmp_path / "results")
    assert (folder / "study/mine.py").read_text() == PLUGIN + added
    assert "Other faults" not in command("verify", folder)

    run_study(tmp_path / "mine.yaml", tmp_path / "results")
    assert (folder / "kept/study/mine.yaml").read_text().startswith("# plugins:")
    assert (folder / "kept/study/mine.py").exists() == bool(added)


def test_files_that_were_there_before_the_first_run_are_kept(tmp_path):
    folder = tmp_path / "results/mine"
    moved, left = ["summary.csv", "manifest.json"], ["logs/field-2024.log", ".notes.partial"]
    (folder / "logs").mkdir(parents=True)
    for name in moved + left:
        (folder / name).write_text(name)
    store_study(tmp_path / "results", TINY)
    assert [(folder / "kept" / name).read_text() for name in moved] == moved
    assert [(folder / name).read_text() for name in left] == left
    assert (folder / "summary.csv").read_text().startswith("cell,")


def test_a_derived_file_that_was_edited_is_neither_replaced_nor_deleted(tmp_path):
    folder, _ = store_study(tmp_path / "results", TINY)
    (folder / "sweeps/a.nc").write_text("mine")
    for seed in (1, 2):
        (folder / "summary.csv").write_text(f"notes {seed}")
        store_study(tmp_path / "results", TINY.replace("{a:", "{b:"), seed=seed)
    store_study(tmp_path / "results", TINY.replace("{a:", "{c:"))
    assert [path.read_text() for path in sorted(folder.glob("kept*/*"))] == ["notes 1", "notes 2"]
    assert sorted(path.name for path in folder.glob("sweeps/*")) == ["a.nc", "c.nc"]
