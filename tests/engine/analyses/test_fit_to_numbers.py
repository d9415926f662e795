"""Fits to published numbers."""

import re

import numpy as np
import pytest

import flocktui
from tests.engine.analyses.planted import FORMULAS

SQUARE = {"a": (0, 1), "b": (0, 1)}


@pytest.fixture
def fit_formula():
    exec(compile(FORMULAS, "<cell>", "exec"), {"__name__": "__main__"})

    def fit(ranges=SQUARE, model="hill", candidates=None, **published):
        numbers = {name: {"mean": mean, "sd": sd} for name, (mean, sd) in published.items()}
        settings = {"model": model, "birds": 1, "steps": 1, "points": 1024, "ranges": ranges}
        return flocktui.fit(numbers, candidates=candidates, **settings)

    return fit


def test_published_numbers_are_fitted_with_their_spread():
    def fit(mean, sd):
        ranges = {"region_depth": (30, 200), "memory": (0, 0.1)}
        angle = {"opening_angle": {"mean": mean, "sd": sd}}
        return flocktui.fit(angle, birds=8, steps=400, points=1024, ranges=ranges)

    def mean_angle(depth):
        runs = flocktui.simulate(birds=8, steps=400, region_depth=depth, runs=50)
        return runs.opening_angle.mean().item()

    answers = [fit(mean_angle(60), sd) for sd in (1, 30)]
    sharp, vague = (answer.estimate.sel(parameter="region_depth").values[0] for answer in answers)
    assert sharp[0] < 60 < sharp[2]
    assert np.ptp(sharp) < np.ptp(vague)
    assert "so the fit assumes 8 birds" in answers[0].headline
    assert "The data say little about memory." in answers[0].headline
    assert "presses on the end of its range at 200 px" in fit(mean_angle(200) - 12, 8).answer
    assert not fit(5, 1).can_explain


def test_rare_huge_values_switch_no_number_off(fit_formula):
    assert not fit_formula(exact=(0.3, 0.05), wild=(8, 0.01)).can_explain
    blunted = fit_formula(exact=(0.3, 0.01), wild=(0.7, 0.01))
    b = blunted.estimate.sel(parameter="b").values[0]
    np.testing.assert_allclose(b, [0.663, 0.7, 0.737], atol=0.012)


def test_two_answers_are_both_given(fit_formula):
    answer = fit_formula(twin=(0.5, 0.01))
    np.testing.assert_allclose(answer.peaks.sel(parameter="a")[0], [0.146, 0.854], atol=0.01)
    assert answer.peaks.sel(parameter="b").isnull().all()
    assert re.search(r"a has two answers, near 0\.1[45] and near 0\.8[56]", answer.headline)


def test_identical_candidates_are_confused_half_the_time(fit_formula):
    answer = fit_formula(candidates={"first": {}, "second": {}}, wild=(0.5, 0.01), exact=(0.5, 0))
    np.testing.assert_allclose(answer.confusion, 0.5, atol=0.15)
    assert answer.headline.startswith("These numbers hardly tell")


def test_a_fit_with_too_few_complete_runs_says_so(fit_formula):
    answer = fit_formula({"a": (0, 2)}, scarce=(1, 1))
    assert re.search(
        r"no verdict.\n“hill” cannot be judged, as only \d+ of its 1,024", answer.headline
    )
    assert answer.probability.isnull().all()


def test_a_number_that_never_varies_tests_nothing(fit_formula):
    answer = fit_formula(model="ishigami", constant=(3, 1))
    assert not answer.can_explain
    assert answer.headline.startswith("Nothing is tested, as every run has the same constant")


def test_a_narrow_interval_gets_its_digits(fit_formula):
    answer = fit_formula(exact=(0.3, 0.01))
    assert re.search(r"a is 0\.(30|29)\d \(0\.28\d to 0\.31\d\)", answer.headline)


@pytest.mark.parametrize(
    ("least", "may_lie_beyond"),
    [(0, False), (0.01, True)],
)
def test_no_value_is_sought_beyond_a_limit_of_the_model(fit_formula, least, may_lie_beyond):
    answer = fit_formula({"share": (least, 1)}, exact=(0.08, 0.03))
    assert ("the best value may lie beyond" in answer.headline) == may_lie_beyond


def test_a_value_at_the_end_of_its_range_is_covered(fit_formula):
    answer = fit_formula({"share": (0, 1)}, exact=(0.01, 0.02))
    assert answer.estimate.values.ravel()[0] < 0.005
