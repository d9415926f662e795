"""A sample keeps many points in a file, and each is still the run that `simulate` gives."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import flocktui
from flocktui.engine.simulation import designs
from flocktui.engine.simulation.points import sampled_runs
from flocktui.engine.store.discover import study_at
from flocktui.engine.study import files
from flocktui.engine.support.inputs import InputError
from flocktui.engine.workflow.clean import unused
from tests.flocktui.test_commands import command
from tests.studies import carry_out, plan_for, store_study, stored_runs, study_from

RANGES = "{region_depth: {from: 30, to: 90}, birds: {from: 5, to: 40}}"
SMALL = "{region_depth: {from: 30, to: 90}, birds: {from: 3, to: 7}, wingspan: {from: 30, to: 60}}"


def sample(points, runs=1, ranges=SMALL, others=""):
    design = f"sample: {{points: {points}, ranges: {ranges}}}"
    return f"runs: {runs}\nsteps: 40\nsweeps: {{a: {{{design}, {others}}}}}\n"


def sampled(tmp_path, method, points, ranges=RANGES):
    text = (
        "runs: 1\nsweeps: "
        f"{{a: {{sample: {{method: {method}, points: {points}, ranges: {ranges}}}}}}}"
    )
    (cell,) = study_from(tmp_path, text).cells
    runs = sampled_runs(cell.design, cell.seed, range(points))
    return list(zip(*(runs[name].tolist() for name in cell.design.ranges), strict=True))


@pytest.fixture
def flown(monkeypatch):
    """The seed and number of each run that a design flies."""
    runs, fly = [], designs.fly_run

    def noting(model, seed, number, **others):
        runs.append((seed, number))
        return fly(model, seed, number, **others)

    monkeypatch.setattr(designs, "fly_run", noting)
    return runs


def test_sobol_points_are_pinned_and_more_keep_the_earlier_ones(tmp_path):
    assert sampled(tmp_path, "sobol", 3) == [(15, 40.3643), (36, 63.4917), (23, 57.9188)]
    assert sampled(tmp_path, "sobol", 128)[:50] == sampled(tmp_path, "sobol", 50)


def test_a_latin_hypercube_has_a_point_in_each_stratum(tmp_path):
    assert sorted(birds for birds, _ in sampled(tmp_path, "latin_hypercube", 36)) == list(
        range(5, 41)
    )


def test_points_in_a_narrow_range_stay_apart(tmp_path):
    assert len(set(sampled(tmp_path, "sobol", 64, "{search_angle: {from: 179.5, to: 180}}"))) == 64


def test_a_million_points_take_few_files_and_a_small_manifest(tmp_path):
    text = sample(1_000_000, ranges="{region_depth: {from: 25, to: 250}}", others="birds: 15")
    manifest = study_from(tmp_path, text)
    assert len(manifest.cells[0].files) == 200
    assert len(manifest.to_json()) < 100_000


def test_each_point_of_a_sample_has_its_own_random_numbers(tmp_path):
    sample = "sample: {points: 4, ranges: {birds: {from: 5, to: 6}}}"
    text = f"runs: 2\nsteps: 5\nsweeps: {{a: {{memory: [0, 0.5], {sample}}}, b: {{birds: 6}}}}"
    folder, _ = store_study(tmp_path / "results", text)

    def start(**cell):
        return flocktui.load(folder, **cell).x[0, 0, 0].item()

    starts = [start(point=point, memory=0) for point in range(4)]
    assert len({*starts, start(sweep="b")}) == 5
    assert start(point=2, memory=0.5) == starts[2], "a list keeps its shared starts"
    assert start(birds=6) == start(sweep="b")
    with pytest.raises(ValueError, match=r"2 points have these parameters\. Say which, with point"):
        start(birds=5)
    row = flocktui.table(folder, sweep="a").query("point == 3 and memory == 0").iloc[0]
    again = flocktui.simulate(birds=row.birds, steps=5, seed=row.seed)
    assert again.x[0, 0, 0] == starts[3] == start(birds=row.birds, seed=row.seed)


@pytest.mark.parametrize(
    ("model", "window"), [("large", 1), ("migrants", 5), ("reynolds", 1), ("apart", 1)]
)
def test_each_point_is_measured_by_its_own_lengths_as_simulate_does(tmp_path, model, window):
    (tmp_path / "mine.py").write_text("""import numpy as np, flocktui
@flocktui.model("apart")
class Apart(flocktui.LargeBirds):
    def space(self):
        return super().space()._replace(flock_radius=3 * self.region_depth)
@flocktui.indicator
def span(frame):
    return frame.space.wingspan
@flocktui.indicator(per="pair")
def is_ahead(frame):
    return frame.y[:, None] > frame.y
""")
    ranges = SMALL.replace("region_depth", "arena_width") if model == "reynolds" else SMALL
    text = "plugins: [mine.py]\n" + sample(6, 2, ranges, f"model: {model}, window: {window}")
    folder, manifest = store_study(tmp_path / "results", text)
    assert len(stored_runs(folder.parent)) == 1
    for point, rows in flocktui.table(folder).groupby("point"):
        own = {name: rows[name].iloc[0] for name in (*manifest.sweeps["a"].sampled, "seed")}
        expected = flocktui.simulate(model=model, steps=40, runs=2, window=window, **own)
        loaded = flocktui.load(folder, point=point)
        xr.testing.assert_equal(loaded, expected)
        assert rows.compactness.tolist() == expected.compactness.values.tolist()
        assert loaded.span.values == pytest.approx(own["wingspan"])
    assert "Simulated again: 12. Differing: 0." in command("verify", folder, "--all")


def test_plain_xarray_has_the_parameters_and_the_lengths_along_run(tmp_path):
    folder, manifest = store_study(tmp_path / "results", sample(8))
    file = xr.load_dataset(folder / manifest.cells[0].files[0].path)
    stored = flocktui.table(folder)
    assert file.region_depth.dims == file.space.dims == ("run",)
    assert file.x_final.count("bird").values.tolist() == stored.birds.tolist()
    for runs in (file, flocktui.load(folder)):
        assert flocktui.measure(runs).leaders.values.tolist() == stored.leaders.tolist()


def test_more_points_or_runs_fly_only_what_is_new_and_give_the_same_numbers(
    tmp_path, flown, monkeypatch
):
    monkeypatch.setattr(files, "_SIZES_OF_DESIGNS", (5,))  # so that points straddle files
    for points, runs, new in ((4, 2, 8), (6, 2, 4), (6, 3, 6), (3, 1, 0), (7, 4, 10)):
        before = len(flown)
        plan = plan_for(tmp_path / "results", sample(points, runs))
        carry_out(plan)
        assert len(flown) - before == new
        assert f"of which {points * runs - new} are cached" in plan.forecast[0]
    assert len(set(flown)) == len(flown)
    afresh, _ = store_study(tmp_path / "results", sample(7, 4), "afresh")
    assert flocktui.table(plan.jobs.folder).equals(flocktui.table(afresh))
    assert unused(study_at(plan.jobs.folder))
    assert not unused(study_at(afresh))
    assert plan_for(tmp_path / "results", sample(7, 4), "afresh").jobs.is_current


def test_a_mean_over_a_sample_counts_each_point_once(tmp_path):
    folder, _ = store_study(tmp_path / "results", sample(5, 4))
    means = flocktui.table(folder).groupby("point").compactness.mean()
    summary = pd.read_csv(folder / "summary.csv").set_index("indicator").loc["compactness"]
    assert (summary["count"], summary["sd"]) == (5, pytest.approx(means.std()))
    assert np.isnan(summary["region_depth"])


def test_points_are_compared_shown_and_filtered(tmp_path):
    folder, _ = store_study(tmp_path / "results", sample(4, 3))
    runs = flocktui.table(folder)
    means = runs.groupby("point").compactness.mean()
    found = flocktui.compare(folder, "compactness", point=[0, 3])
    assert found.difference[3] == pytest.approx(means[3] - means[0])
    last = runs.iloc[-1]
    assert flocktui.table(folder, region_depth=last.region_depth).point.tolist() == [3] * 3
    assert f"seed {last.seed}  run 2" in " ".join(
        command("show", folder, "--point", 3, "--run", 2).splitlines()
    )
    assert "Say which, with --point" in command("show", folder, status=1)
    with pytest.raises(InputError, match="point is 4, but must be from 0 to 3"):
        flocktui.load(folder, point=4)


def test_a_parameter_that_a_model_derives_from_a_sampled_one_follows_it(tmp_path):
    (tmp_path / "mine.py").write_text("""import flocktui, pydantic
@flocktui.model("roomy")
class Roomy(flocktui.LargeBirds):
    @pydantic.model_validator(mode="before")
    @classmethod
    def _arena(cls, values):
        return {"arena": 100 * int(values.get("birds", 25)), **values}
""")
    text = "plugins: [mine.py]\n" + sample(6, others="model: roomy")
    runs = flocktui.table(folder := store_study(tmp_path / "results", text)[0])
    assert runs.arena.tolist() == (100 * runs.birds).tolist()
    assert "Differing: 0." in command("verify", folder, "--all")


def test_a_log_range_has_as_many_points_in_each_decade(tmp_path):
    ranges = "{birds: {from: 1, to: 999, log: true}, memory: {from: 0.0001, to: 0.1, log: yes}}"
    birds, memory = np.array(sampled(tmp_path, "latin_hypercube", 300, ranges)).T
    assert np.histogram(birds, [1, 10, 100, 1000])[0].tolist() == [100, 100, 100]
    assert np.histogram(memory, [1e-4, 1e-3, 1e-2, 0.1])[0].tolist() == [100, 100, 100]
    assert len(set(memory)) == 300


def test_a_log_range_and_a_linear_one_share_no_runs(tmp_path):
    linear, log = (
        study_from(tmp_path, sample(4, ranges=f"{{arena: {{from: 90, to: 900, log: {log}}}}}"))
        for log in ("false", "true")
    )
    assert linear.cells[0].files[0].path != log.cells[0].files[0].path
    assert log.cells[0].parameters["arena"] == {"from": 90, "to": 900, "log": True}


def test_a_sweep_takes_a_count_of_values_in_equal_ratios(tmp_path):
    manifest = study_from(
        tmp_path, "sweeps: {a: {arena: {from: 10, to: 1000, count: 5, log: true}}}"
    )
    assert manifest.sweeps["a"].dimensions["arena"] == [10, 31.6228, 100, 316.228, 1000]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("memory: {from: 0, to: 0.5, count: 3, log: true}", "must lie above 0, but reaches 0"),
        ("arena: {from: 10, to: 90, step: 10, log: true}", "a log range needs count"),
        ("arena: {from: 10, to: 90, count: 3, log: 10}", "log is 10, but must be true or false"),
        ("birds: {from: 1, to: 4, count: 9, log: true}", "are not all different"),
    ],
)
def test_a_log_range_that_cannot_be(tmp_path, setting, message):
    with pytest.raises(InputError, match=message):
        study_from(tmp_path, f"sweeps: {{a: {{{setting}}}}}")
