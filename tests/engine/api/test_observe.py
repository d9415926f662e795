import numpy as np
import pytest
import xarray as xr

import flocktui


@pytest.fixture(scope="module")
def run():
    return flocktui.simulate(birds=200, steps=50, run=0)


def test_with_no_error_nothing_changes(run):
    xr.testing.assert_equal(flocktui.observe(run), run[["x", "y"]])


def test_the_error_has_its_size_and_lasts_in_part(run):
    errors = [
        flocktui.observe(run, error="0.1 wingspans", seed=seed).x - run.x for seed in range(12)
    ]
    np.testing.assert_allclose([error.std() for error in errors], 5, rtol=0.15)
    lasting = [float(error.mean("time").var() / error.var()) for error in errors]
    assert min(lasting) < 0.3 < 0.7 < max(lasting)


def test_the_seed_decides_which_birds_are_missed(run):
    first, same, other = (flocktui.observe(run, error=1, missed=3, seed=seed) for seed in (1, 1, 2))
    xr.testing.assert_identical(first, same)
    assert first.sizes["bird"] == other.sizes["bird"] == 197
    assert first.bird.values.tolist() != other.bird.values.tolist()
    assert flocktui.measure(first.isel(time=-1)).leaders > 0


def test_a_wind_turns_all_headings_alike():
    run = flocktui.simulate(birds=3, steps=2, run=0)
    headings = [flocktui.observe(run, heading_error=5, seed=seed).heading for seed in range(100)]
    assert not any(np.ptp(heading.values) for heading in headings)
    turns = np.degrees([heading.values[0, 0] for heading in headings]) - 90
    assert (turns.mean(), turns.std()) == pytest.approx((0, 5), abs=1.2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"error": -1}, "error is -1, but must be a number, at least 0"),
        ({"error": 1000}, "error is 1000 px, which is over 5 wingspans"),
        ({"error": "0.1 m"}, "nothing says how long a px is"),
        ({"missed": 200}, "missed is 200, but must be under 200"),
    ],
)
def test_refusals(run, settings, message):
    with pytest.raises(ValueError, match=message):
        flocktui.observe(run, **settings)
