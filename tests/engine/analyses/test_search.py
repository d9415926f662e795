import re

import numpy as np
import pytest

import flocktui
from flocktui.engine.analyses.search.optimum import Optimum
from flocktui.engine.store.results import Results
from tests.engine.analyses.planted import answered
from tests.flocktui.test_commands import command
from tests.studies import carry_out, plan_for, store_study, stored_runs


def study(goal, ranges="a: {from: -5, to: 5}, b: {from: -5, to: 5}", points=256, runs=50):
    return f"""
plugins: [formulas.py]
steps: 1
indicators: [compactness]
analyses:
  best: {{{goal}, model: hill, points: {points}, runs: {runs}, ranges: {{{ranges}}}}}
"""


def optimum_of(tmp_path, text, **overrides):
    results = Results(*store_study(tmp_path / "results", text, **overrides))
    parts = {part: results.runs(cell) for part, cell in results.manifest.parts_of("best").items()}
    return Optimum(results.manifest.analyses["best"], parts)


@pytest.mark.slow
def test_a_known_optimum_is_found_and_confirmed_on_fresh_seeds(tmp_path):
    folder, found = answered(
        tmp_path,
        study("maximize: height", "a: {from: 0, to: 5}, b: {from: -3, to: 2}, c: {from: 0, to: 1}"),
    )
    best = found["best"]
    a, b, c = best.best.values
    assert np.hypot(a - 3, b + 1) < 0.5
    assert best.low < 5 - (a - 3) ** 2 - (b + 1) ** 2 < best.high
    assert best.default_low < -5 < best.default_high
    assert (best.as_good_from.values[2], best.as_good_to.values[2]) == (0, 1)
    assert 2 < best.as_good_from[0] <= a <= best.as_good_to[0] < 4
    assert "No value of c can be told from the best" in best.answer

    again = flocktui.simulate(model="hill", steps=1, runs=50, a=a, b=b, c=c).height.mean().item()
    assert best.value == pytest.approx(again)
    runs = flocktui.table(folder, analysis="best")
    searched = runs[runs.part.str.startswith("round")]
    assert 2007 not in set(searched.seed)
    assert not searched.duplicated(["seed", "run"]).any()
    assert searched.groupby("part").point.nunique().tolist()[:2] == [256, 256]
    assert len(searched) == 13 * 256
    assert a not in set(searched[searched.part == "round 1"].a)
    assert "Differing: 0." in command("verify", folder, "--sample", 2)


def test_the_least_is_found_too_and_said_to_lie_at_an_end(tmp_path):
    _, found = answered(tmp_path, study("minimize: height", "a: {from: 0, to: 4}", 64, 10))
    assert found["best"].best < 0.08
    assert "The best lies at an end of its range" in found["best"].answer


def test_a_setting_whose_runs_seldom_have_a_value_does_not_win(tmp_path):
    _, found = answered(tmp_path, study("maximize: scarce", "a: {from: -5, to: 5}", 64, 20))
    assert -0.2 < found["best"].best < 0
    assert found["best"].as_good_to < 0


def test_a_search_with_no_values_says_so(tmp_path):
    _, found = answered(tmp_path, study("maximize: never", points=4, runs=2))
    assert found["best"].best.isnull().all()
    assert found["best"].answer.startswith("There is no best setting")


@pytest.mark.slow
def test_a_search_goes_on_after_an_interruption_and_an_edit_reruns_its_later_rounds(
    tmp_path, forget_plugins
):
    best = "maximize: mine, birds: 4, points: 16, runs: 3, ranges: {arena: {from: 100, to: 900}}"
    text = f"plugins: [mine.py]\nsteps: 30\nanalyses: {{best: {{{best}}}}}"
    plugin = (
        "import flocktui, numpy as np\n@flocktui.indicator\ndef mine(frame):\n    return "
        "{}np.ptp(frame.x)\n"
    )
    (tmp_path / "mine.py").write_text(plugin.format(""))
    plan = plan_for(tmp_path / "results", text)
    assert len(plan.jobs.batches) == 1  # 14 stages, and one job
    carry_out(plan, tasks=4)
    before = stored_runs(tmp_path / "results")
    widest = optimum_of(tmp_path, text)
    assert len(before) == 4
    assert len(stored_runs(tmp_path / "results").items() - before.items()) == 15 - 4

    forget_plugins()
    (tmp_path / "mine.py").write_text(plugin.format("-"))
    assert "of which 19 are cached" in plan_for(tmp_path / "results", text).forecast[0]
    assert optimum_of(tmp_path, text).best["arena"] < 300 < 600 < widest.best["arena"]


def test_the_rounds_of_a_large_search_wait_for_each_other(tmp_path):
    best = "maximize: depth, birds: 100, search_angle: 170, ranges: {arena: {from: 500, to: 900}}"
    jobs = plan_for(tmp_path / "results", f"analyses: {{best: {{{best}}}}}", cores=2).jobs
    stages = [batch.stage for batch in jobs.batches]
    assert stages.count(1) == 2
    assert (
        jobs.earlier_markers({"batch": stages.index(2)}) == jobs.marker_paths()[: stages.index(2)]
    )


def test_no_setting_is_flown_under_two_numbers(tmp_path):
    folder, found = answered(tmp_path, study("minimize: bowl", "n: {from: 1, to: 5}", 16, 10))
    assert found["best"].best.item() == 3
    runs = flocktui.table(folder, analysis="best")
    searched = runs[runs.part.str.startswith("round")]
    assert (searched.groupby("n").point.nunique() == 1).all()
    assert not searched.duplicated(["n", "run"]).any()
    confirmed = runs[runs.part == "confirmation"]
    assert confirmed.groupby("point").n.first().tolist() == [3, 1, 2, 4, 5]
    loaded = flocktui.load(folder, analysis="best", part="round 2", n=3)
    expected = searched[(searched.part == "round 2") & (searched.n == 3)]
    assert loaded.run.values.tolist() == expected.run.tolist()
    assert loaded.bowl.values.tolist() == expected.bowl.tolist()


def headline(tmp_path, *arguments):
    _, found = answered(tmp_path, study(*arguments))
    return found["best"].answer.splitlines()[0], found["best"]


def test_a_winner_that_is_worse_than_the_defaults_is_not_called_best(tmp_path):
    said, _ = headline(tmp_path, "maximize: needle", "a: {from: -50, to: 50}", 16, 20)
    assert "is worse than the defaults" in said
    assert re.search(r"The search fell short: .* is better by \d", said)
    assert "best setting" not in said


def test_a_winner_that_cannot_be_told_from_the_defaults_says_so(tmp_path):
    said, _ = headline(tmp_path, "maximize: noise", "a: {from: 0, to: 1}", 4, 5)
    assert said.endswith("That is not clearly better than the defaults.")


def test_a_number_that_never_varies_has_no_best_setting(tmp_path):
    said, found = headline(tmp_path, "maximize: flat", "a: {from: 0, to: 1}", 4, 5)
    assert said == "There is no best setting, as flat is 0.1 in every run."
    assert found.best.isnull().all()


@pytest.mark.slow
@pytest.mark.parametrize(("most", "has_room"), [(1, False), (0.5, True)])
def test_no_better_value_is_sought_beyond_a_limit_of_the_model(tmp_path, most, has_room):
    _, found = headline(tmp_path, "maximize: exact", f"share: {{from: 0, to: {most}}}", 64, 20)
    assert ("a better value may lie beyond" in found.answer) == has_room
