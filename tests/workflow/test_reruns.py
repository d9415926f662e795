"""Exactly the needed work reruns when the study changes, and no results are lost or mistaken."""

import shutil

import pytest
import xarray as xr

import flocktui
from flocktui.engine.store.discover import study_at
from flocktui.engine.study.resolve import read_study
from flocktui.engine.workflow.clean import unused
from flocktui.engine.workflow.plan import Plan
from tests.studies import carry_out, plan_for, store_study, stored_runs

TINY = "runs: 4\nsteps: 30\nsweeps:\n  a: {birds: [4], search_angle: [170, 180]}\n"


@pytest.fixture
def results(tmp_path):
    store_study(tmp_path / "results", TINY)
    return tmp_path / "results"


def simulated(results, text=TINY, **overrides):
    """The names of the run files that it makes. It may destroy none."""
    before = stored_runs(results)
    store_study(results, text, **overrides)
    after = stored_runs(results)
    assert before.items() <= after.items()
    return sorted(path.name for path in after.keys() - before.keys())


def derived(results):
    names = "manifest.json", "summary.csv", "indicators.nc", "sweeps/*"
    return {path: path.read_bytes() for name in names for path in (results / "mine").glob(name)}


def test_a_study_that_means_the_same_does_nothing(results):
    text = "# A comment\n" + TINY.replace("runs: 4\n", "").replace("170, 180", "180, 170.0")
    assert plan_for(results, text + "runs: 4\n").jobs.is_current


def test_one_more_value_simulates_the_new_cells(results):
    assert simulated(results, TINY.replace("[4]", "[5, 4]")) == ["0000-0003.nc"] * 2
    assert xr.load_dataset(results / "mine/sweeps/a.nc").birds.values.tolist() == [4, 5]


def test_stored_files_are_used_however_they_were_cut(results):
    text = TINY.replace("[170, 180]", "180")
    assert simulated(results, text, runs=2) == []
    assert flocktui.load(results / "mine").run.values.tolist() == [0, 1]
    assert simulated(results, text, runs=1500) == ["0004-0999.nc", "1000-1499.nc"]
    assert simulated(results, text, runs=1600) == ["1500-1599.nc"]
    expected = flocktui.simulate(birds=4, steps=30, runs=1600)
    xr.testing.assert_identical(
        flocktui.load(results / "mine").drop_dims("time"), expected.drop_dims("time")
    )


def test_going_back_simulates_nothing_and_brings_the_results_back(results):
    original = derived(results)
    (results / "mine/sweeps/own.nc").write_text("the user's own")
    assert len(simulated(results, TINY.replace("  a:", "  b:"), seed=1)) == 2
    assert sorted(path.name for path in results.glob("mine/sweeps/*")) == ["b.nc", "own.nc"]
    (results / "mine/sweeps/own.nc").unlink()
    assert (simulated(results), derived(results)) == ([], original)


@pytest.mark.parametrize(
    ("override", "names", "why"),
    [
        ({"steps": 31}, "0000-0003.nc", ""),
        ({"trajectories": 1}, "0000-0003-frames1.nc", "other frames"),
    ],
)
def test_a_trial_gives_up_nothing_of_the_full_study(results, tmp_path, override, names, why):
    assert why in " ".join(plan_for(results, TINY, **override).forecast)
    assert simulated(results, **override) == [names] * 2
    copy = shutil.copytree(results / "mine", tmp_path / "copy", ignore=shutil.ignore_patterns(".*"))
    folder = next(copy.glob("runs/*"))
    shutil.copytree(folder, folder.with_name(f"backup-{folder.name}"))
    assert unused(study_at(copy)) == []
    store_study(results, TINY)
    assert {path.name for path in unused(study_at(results / "mine")) if "runs" in path.parts} == {
        names
    }


def test_a_deleted_run_file_comes_back_alone(results):
    path = min(stored_runs(results))
    content = path.read_bytes()
    path.unlink()
    assert "as run files are missing" in plan_for(results, TINY).forecast[2]
    assert (simulated(results), path.read_bytes()) == ([path.name], content)


def test_an_interrupted_rerun_leaves_the_last_results(results):
    before = derived(results)
    carry_out(plan_for(results, TINY + "seed: 9\n"), batches=9)
    assert derived(results) == before
    assert flocktui.load(results / "mine", search_angle=170).seed == 2007
    assert unused(study_at(results / "mine")) == []


def test_a_kill_while_release_0_2_published_is_made_good(results):
    before = derived(results)
    (results / "mine/summary.csv").write_text("of another seed")
    (results / "mine/sweeps/b.nc").touch()
    (results / "mine/.workflow/publishing.json").write_text(
        '["summary.csv", "sweeps/b.nc", "../../mine.yaml"]'
    )
    assert (simulated(results), derived(results)) == ([], before)
    assert (results / "mine/kept/summary.csv").read_text() == "of another seed"
    assert (results.parent / "mine.yaml").exists()


def test_another_study_of_the_same_name_is_refused(results, tmp_path):
    def plan(path):
        return Plan(read_study(path), results, tmp_path / "shipped", 1)

    other = tmp_path / "other/mine.yaml"
    other.parent.mkdir()
    other.write_text("runs: 1\nsweeps: {b: {birds: 2}}")
    with pytest.raises(
        ValueError, match=r"holds the results of .*/mine.yaml, which .* name: mine-2"
    ):
        plan(other)
    assert plan(results / "mine/study/mine.yaml").jobs.is_current, "the copy with the results"
    (tmp_path / "mine.yaml").rename(other)
    assert plan(other).jobs.batches == [], "it has moved"


def test_small_cells_share_a_job_and_no_file_depends_on_the_cores(tmp_path):
    text = "runs: 30\nsweeps: {a: {search_angle: {from: 90, to: 180, step: 5}, birds: [5, 15, 25]}}"
    one, many = (plan_for(tmp_path / "results", text, cores=cores).jobs for cores in (1, 64))
    assert (one.manifest.to_json(), len(many.batches) < 5) == (many.manifest.to_json(), True)
    slow = plan_for(tmp_path / "results", "trajectories: 0\nsweeps: {a: {birds: 5000}}", cores=8)
    assert max(sum(task.seconds for task in batch.tasks) for batch in slow.jobs.batches) < 300
    assert "hours on 8 cores" in slow.forecast[-1]


def test_a_study_that_cannot_fit_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"needs about .* TB, but .* free.*trajectories: 10"):
        plan_for(tmp_path / "results", "runs: 1e6\nsweeps: {a: {model: flake, birds: 4000}}")


def test_a_damaged_manifest_is_made_again_whatever_the_study_is_called(tmp_path):
    folder, _ = store_study(tmp_path / "results", TINY, "Upgrade")
    (folder / "manifest.json").write_text("{")
    assert store_study(tmp_path / "results", TINY, "Upgrade")[1].name == "Upgrade"
    (folder / "manifest.json").write_text('{"format_version": 99}')
    with pytest.raises(ValueError, match="stored in format 99, newer than"):
        plan_for(tmp_path / "results", TINY, "Upgrade")
