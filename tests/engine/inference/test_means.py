import numpy as np
import pytest

import flocktui
from flocktui.engine.support.time_series import time_mean, why_no_interval
from tests.engine.inference.flocks import coverage, loose_v, wander, wanderers


@pytest.mark.parametrize("kind", ["smooth", "noisy", "share", "with gaps"])
def test_intervals_cover_the_mean_of_a_correlated_series(kind):
    rng = np.random.default_rng(0)
    series, truth = wander(rng, (500, 2000), 4), 0
    if kind == "noisy":
        series += 3 * rng.normal(size=series.shape)
    elif kind == "share":
        series, truth = series > 1.2816, 0.1
    elif kind == "with gaps":
        series[:, 500:900] = np.nan
    means = [mean for mean in map(time_mean, series) if not why_no_interval(mean)]
    assert len(means) > 450
    assert 0.91 <= np.mean([mean.low <= truth <= mean.high for mean in means]) <= 0.98
    assert kind != "share" or min(mean.low for mean in means) > 0


def test_why_there_is_no_interval():
    notes = [
        why_no_interval(time_mean(np.array(one))) for one in ([np.nan], [2.0] * 50, range(500))
    ]
    assert notes == ["no value", "never varies", "too short to tell"]


def test_a_flight_is_too_short_while_its_birds_have_hardly_moved():
    for seed in range(10):
        assert flocktui.flight_means(wanderers(seed, 15, 20), wingspan=1).low.isna().all()
    means = flocktui.flight_means(loose_v(0), wingspan=1)
    assert 1.28 < means.low["depth"] < means["mean"]["depth"] < means.high["depth"] < 1.32
    assert (means.frames["depth"], means.note["depth"]) == (1000, "")


@pytest.mark.slow
@pytest.mark.parametrize("birds", [5, 15])
def test_intervals_cover_each_indicators_long_run_mean(birds):
    shares = coverage(150, birds, 400).query("given > 0.8")
    assert len(shares) >= 14
    assert shares.covers.min() >= 0.86
    assert 0.92 <= shares.covers.mean() <= 0.97
