"""The fitting method on numbers whose answer is known, with no bird in them."""

import numpy as np
import pytest

from flocktui.engine.inference.rejection import Simulations, fit_by_rejection


def noisy(rng, runs=4000, shift=0.0):
    """The first number is the parameter plus noise, and the second knows nothing of it."""
    parameter = rng.uniform(0, 10, (runs, 1))
    values = np.c_[parameter + rng.normal(0, 0.5, (runs, 1)), rng.normal(shift, 1, runs)]
    return Simulations(parameter, values)


def fit(observed, *candidates):
    return fit_by_rejection(np.array(observed, float), candidates, np.random.default_rng(0))


def test_the_estimate_is_the_exact_posterior_and_its_intervals_cover():
    candidate = noisy(np.random.default_rng(1), 20_000)
    (found,) = fit([4], candidate._replace(values=candidate.values[:, :1]))
    np.testing.assert_allclose(found.estimate[0], [4 - 0.82, 4, 4 + 0.82], atol=0.25)
    assert 0.86 <= found.coverage[0] <= 0.92


def test_a_true_candidate_is_rejected_about_once_in_twenty():
    rng = np.random.default_rng(2)
    candidate = noisy(rng, 400)
    adequacies = np.array([fit(one, candidate)[0].adequacy for one in noisy(rng, 200).values])
    assert 0.015 <= (adequacies < 0.05).mean() <= 0.09
    assert 0.4 <= adequacies.mean() <= 0.6


def test_the_most_probable_candidate_may_still_be_inadequate():
    rng = np.random.default_rng(3)
    near, far = fit([5, 9], noisy(rng), noisy(rng, shift=-4))
    assert (near.probability, far.probability, near.adequacy, far.adequacy) == (1, 0, 0, 0)
    assert near.confusion[0] == pytest.approx(0.977, abs=0.015)  # the means are four SDs apart


def test_candidates_that_are_alike_are_not_told_apart_even_where_all_runs_tie():
    rng = np.random.default_rng(4)
    alike = [noisy(rng, 1000)._replace(values=np.ones((1000, 1))) for _ in range(2)]
    for found in fit([1], *alike):
        assert 0.35 < found.probability < 0.65
        assert 0.3 < found.confusion[0] < 0.7
        assert found.adequacy == 1
        assert np.ptp(found.estimate[0]) > 8
    assert [found.adequacy for found in fit([1.01], *alike)] == [0, 0]


def test_a_number_has_the_same_weight_in_any_unit():
    candidate = noisy(np.random.default_rng(5))
    (found,), (scaled,) = (
        fit([4, 1], candidate),
        fit([4, 1000], candidate._replace(values=candidate.values * [1, 1000])),
    )
    assert found.accepted.tolist() == scaled.accepted.tolist()


def test_incomplete_runs_are_never_accepted_and_count_against_their_candidate():
    rng = np.random.default_rng(6)
    whole, gappy, few = (noisy(rng) for _ in range(3))
    gappy.values[np.arange(4000) % 4 > 0, 1], few.values[199:, 0] = np.nan, np.nan
    whole, gappy, few = fit([5, 0], whole, gappy, few)
    assert (whole.complete, gappy.complete, few.complete) == (4000, 1000, 199)
    assert not (gappy.accepted % 4).any()
    assert 0.1 < gappy.probability < 0.3 < whole.probability
    assert np.isnan([few.adequacy, *few.estimate[0], *few.coverage]).all()
