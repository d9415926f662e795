"""The fitting method on numbers whose answer is known, with no bird in them."""

import numpy as np
import pytest

from flocktui.engine.inference.abc import ReferenceTable, Simulations, quantiles


def noisy(rng, runs=2000, shift=0.0, useless=1):
    """The first number is the parameter plus noise, and the others know nothing of it."""
    parameter = rng.random((runs, 1))
    informative = rng.normal(parameter, 0.05)
    return Simulations(parameter, np.c_[informative, rng.normal(shift, 1, (runs, useless))])


def table_of(*candidates):
    is_share = np.zeros(candidates[0].summaries.shape[1], bool)
    return ReferenceTable(candidates, is_share, np.random.default_rng(0))


def fit(observed, *candidates):
    return table_of(*candidates).posteriors(np.array([observed], float))[0]


@pytest.mark.parametrize("useless", [0, 2, 20])
def test_the_estimate_is_near_the_exact_posterior_and_its_intervals_cover(useless):
    rng = np.random.default_rng(1)
    table = table_of(noisy(rng, useless=useless))
    observed = np.c_[np.full(50, 0.4), rng.normal(size=(50, useless))]
    estimates = [quantiles(found.draws)[:, 0] for (found,) in table.posteriors(observed)]
    np.testing.assert_allclose(np.mean(estimates, axis=0), [0.318, 0.4, 0.482], atol=0.03)
    assert 0.86 <= table.checks()[0].coverage[0] <= 0.93


def test_a_parameter_with_no_effect_keeps_its_whole_range():
    rng = np.random.default_rng(2)
    table = table_of(noisy(rng, useless=20)._replace(parameters=rng.random((2000, 1))))
    low, high = table.checks()[0].intervals[0]
    assert np.mean(high - low) == pytest.approx(0.9, abs=0.03)


def test_a_true_candidate_is_rejected_about_once_in_twenty():
    rng = np.random.default_rng(2)
    found = table_of(noisy(rng, useless=5)).posteriors(noisy(rng, 1000, useless=5).summaries)
    adequacies = np.array([posterior.adequacy for (posterior,) in found])
    assert 0.03 <= (adequacies < 0.05).mean() <= 0.07
    assert 0.45 <= adequacies.mean() <= 0.55


def test_a_rare_kind_of_run_is_not_rejected_for_being_rare():
    def runs(count, share_of_rare):
        is_rare = rng.random((count, 1)) < share_of_rare
        return Simulations(rng.random((count, 1)), rng.normal(8 * is_rare, 1 + is_rare, (count, 8)))

    rng = np.random.default_rng(3)
    table = table_of(runs(2000, 0.04))
    rare, between = runs(400, 1).summaries, np.full((1, 8), 2.5)
    assert np.mean([posterior.adequacy < 0.05 for (posterior,) in table.posteriors(rare)]) < 0.15
    assert table.posteriors(between)[0][0].adequacy < 0.05


def test_the_most_probable_candidate_may_still_be_inadequate():
    rng = np.random.default_rng(3)
    table = table_of(noisy(rng), noisy(rng, shift=-4))
    ((near, far),) = table.posteriors(np.array([[0.5, 9]]))
    assert (near.probability, far.probability, near.adequacy, far.adequacy) == (1, 0, 0, 0)
    assert table.checks()[0].confusion[0] == pytest.approx(0.977, abs=0.015)  # four SDs apart


def test_a_probability_is_right_as_often_as_it_says():
    rng = np.random.default_rng(7)
    table = table_of(*(noisy(rng, shift=shift, useless=6) for shift in (0, 0.6)))
    observed = np.concatenate([noisy(rng, 1000, shift, 6).summaries for shift in (0, 0.6)])
    said = np.array([first.probability for first, _ in table.posteriors(observed)])
    for low in (0, 0.25, 0.5, 0.75):
        within = (low <= said) & (said < low + 0.25)
        assert within[:1000].sum() / within.sum() == pytest.approx(said[within].mean(), abs=0.07)


@pytest.mark.parametrize("numbers", [1, 6])
def test_candidates_that_are_alike_are_not_told_apart_even_where_all_runs_tie(numbers):
    rng = np.random.default_rng(4)
    table = table_of(*(noisy(rng, 1000)._replace(summaries=np.ones((1000, numbers))) for _ in "ab"))
    same, other = table.posteriors(np.array([[1.0], [1.01]]).repeat(numbers, axis=1))
    for posterior, checks in zip(same, table.checks(), strict=True):
        assert 0.35 < posterior.probability < 0.65
        assert 0.3 < checks.confusion[0] < 0.7
        assert posterior.adequacy == 1
        assert np.ptp(quantiles(posterior.draws)) > 0.8
    assert [posterior.adequacy for posterior in other] == [0, 0]


def test_a_number_has_the_same_weight_in_any_unit():
    candidate = noisy(np.random.default_rng(5))
    (found,) = fit([0.4, 1], candidate)
    (scaled,) = fit([0.4, 1000], candidate._replace(summaries=candidate.summaries * [1, 1000]))
    assert found.accepted.tolist() == scaled.accepted.tolist()


def test_incomplete_runs_are_never_accepted_and_count_against_their_candidate():
    rng = np.random.default_rng(6)
    whole, gappy, few = (noisy(rng, 4000) for _ in range(3))
    gappy.summaries[np.arange(4000) % 4 > 0, 1], few.summaries[199:, 0] = np.nan, np.nan
    whole, gappy, few = fit([0.5, 0], whole, gappy, few)
    assert (whole.complete, gappy.complete, few.complete) == (4000, 1000, 199)
    assert not (gappy.accepted % 4).any()
    assert 0.1 < gappy.probability < 0.3 < whole.probability
    assert np.isnan([few.adequacy, *few.draws.ravel()]).all()
