"""The search on formulas whose best setting is known."""

import numpy as np
import pytest

from flocktui.engine.core.design import Range
from flocktui.engine.inference.search import (
    ROUNDS,
    Round,
    next_round,
    profile_size,
    profile_values,
    standings,
)


def winner(score, parameters, seed, runs=256):
    rounds = []
    for _ in range(ROUNDS):
        shares = next_round(rounds, runs, parameters, seed)
        rounds.append(Round(shares, score(shares)))
    return standings(rounds)[0]


def bell(shares, centre, width=0.18):
    return np.exp(-((shares - centre) ** 2).sum(axis=-1) / width)


def height_reached(mean, parameters, seed, spread=lambda shares: 0.1):
    rng = np.random.default_rng([seed, 1])

    def score(shares):
        return mean(shares) + spread(shares) * rng.normal(size=len(shares))

    return mean(winner(score, parameters, seed))


def height_on_a_bell(parameters, seed):
    centre = np.random.default_rng([seed, 2]).uniform(0.15, 0.85, parameters)
    return height_reached(lambda shares: bell(shares, centre), parameters, seed)


@pytest.mark.parametrize("parameters", [1, 2, 6])
def test_the_top_of_a_noisy_bell_is_reached(parameters):
    assert min(height_on_a_bell(parameters, seed) for seed in range(5)) > 0.97


def test_the_winner_does_not_lie_between_two_peaks():
    def twins(shares):
        return np.maximum(bell(shares, 0.2, 0.02), bell(shares, 0.8, 0.02))

    assert min(height_reached(twins, 2, seed) for seed in range(5)) > 0.85


def test_the_search_follows_the_mean_and_not_the_noise():
    def slope(shares):
        return 1 - shares[..., 0] / 2

    heights = [height_reached(slope, 2, seed, lambda shares: shares[:, 0]) for seed in range(5)]
    assert min(heights) > 0.97


@pytest.mark.parametrize("runs", [1, 2, 5])
def test_a_few_runs_with_no_values_still_give_a_winner(runs):
    assert winner(lambda shares: shares[:, 0] * np.nan, 3, 0, runs).shape == (3,)


@pytest.mark.parametrize(
    "bounds",
    [
        Range(0.0, 1.0),
        Range(1, 2),
        Range(1, 14),
        Range(1, 15),
        Range(1, 14, True),
        Range(1, 99, True),
    ],
)
def test_a_profile_has_as_many_different_values_as_were_planned(bounds):
    for best in bounds.values_at(np.linspace(0, 1, 41)).tolist():
        values = profile_values(best, bounds).tolist()
        assert len(set(values) - {best}) == profile_size(bounds)
        assert {*bounds.ends} <= {*values, best}
        assert bounds.low <= min(values) <= max(values) <= bounds.high
