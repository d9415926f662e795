import math

import numba
import numpy as np
import pytest
from scipy.integrate import quad

import flocktui
from flocktui.engine.core import wake
from flocktui.engine.core.flock_drag import add_drags, pairs_for
from flocktui.engine.reproduction.thesis.energy import downwash
from tests.reference.migrants import sigma


def interference(s, h=0):
    return wake.pair_interference(s, h)


def abreast(birds, tip_gap):
    """Staggered a little, so that they are one group."""
    x = np.arange(birds) * 50 * (1 + tip_gap)
    return flocktui.measure(x, -np.arange(birds), region_width=100)


def test_check_values():
    assert interference(0) == 1
    assert interference(1) == pytest.approx(1 - 4 / math.pi)
    assert interference(0.5415) > 0 > interference(0.5425)
    spacings = np.linspace(0.8, 1, 2001)
    assert spacings[np.argmin([interference(s) for s in spacings])] == pytest.approx(
        0.909, abs=5e-4
    )


@pytest.mark.parametrize("s", [0.1, 0.5, 0.9, 0.999, 1.001, 1.5, 4, 50])
def test_the_closed_form_is_the_integral(s):
    def integrand(u):
        return math.sqrt(1 - u * u) * downwash(np.array([2 * s + u]))[0]

    integral, _ = quad(integrand, -1, 1, points=[1 - 2 * s] if s < 1 else None, limit=200)
    assert interference(s) == pytest.approx(2 / math.pi * integral, rel=1e-6)


@pytest.mark.parametrize(
    ("tip_gap", "drag"),
    [(-0.1073, 0.176), (0, 0.344), (0.1, 0.573), (0.25, 0.706), (0.5, 0.814), (1, 0.902)],
)
def test_25_birds_evenly_spaced(tip_gap, drag):
    assert 1 - abreast(25, tip_gap).drag_saving.item() == pytest.approx(drag, abs=5e-4)


def test_lissaman_and_shollenberger_25_birds_fly_70_percent_further():
    assert (1 - abreast(25, 0).drag_saving.item()) ** -0.5 == pytest.approx(1.70, abs=0.01)


def test_stagger_decides_who_gains_but_not_the_mean():
    near, far = (flocktui.measure([0, 40], [0, -behind]) for behind in (1, 30))
    assert near.drag_saving == pytest.approx(far.drag_saving)
    shares = [-interference(0.8) * (1 - 0.6), -interference(0.8) * (1 + 0.6)]
    assert far.bird_drag_saving.values == pytest.approx(shares)
    assert far.bird_drag_saving.mean() == pytest.approx(far.drag_saving)


def test_a_pair_counts_within_ten_wingspans_whatever_its_regions():
    near, far = (flocktui.measure([0, 45], [0, -behind]) for behind in (499, 500))
    assert (near.groups, near.drag_saving, far.drag_saving) == (
        2,
        pytest.approx(0.3427, abs=1e-4),
        0,
    )


@pytest.mark.parametrize(
    ("s", "heights", "values"),
    [
        (0, [0.05, 0.1, 0.2, 0.3, 0.4, 0.5], [0.785, 0.656, 0.484, 0.371, 0.291, 0.232]),
        (0.893, [0.05, 0.1, 0.2, 0.5], [-0.268, -0.211, -0.133, -0.023]),
        (0.9, [0], [-0.3427]),
    ],
)
def test_check_values_with_height(s, heights, values):
    assert [interference(s, h) for h in heights] == pytest.approx(values, abs=6e-4)


def test_with_height_the_closed_form_is_the_integral():
    for s in (0, 1e-9, 0.2, 0.999, 1, 1.5, 2.99, 3.01, 20):
        for h in (1e-3, 0.1, 1, 2.9, 40):
            assert interference(s, h) == pytest.approx(sigma(s, h), abs=1e-7)
        assert interference(s, 2**-36) == pytest.approx(interference(s), abs=1e-4)
    assert interference(30, 20) == pytest.approx(-(900 - 400) / (8 * 1300**2), rel=0.01)


def test_measure_takes_height():
    below = flocktui.measure([0, 45], [0, -30], z=[0, -10])
    assert (below.leaders, below.height_spread) == (1, 5)
    assert below.drag_saving == pytest.approx(-interference(0.9, 0.2))
    assert flocktui.measure([0, 45], [0, -30], z=[0, -10], region_height=10).leaders == 2


def test_birds_that_drop_back_are_out_of_the_flock_as_they_are_for_their_power():
    runs = flocktui.simulate(model="migrants", birds=15, stamina=30, runs=20, trajectories=0)
    assert runs.dropping_back_final.any()
    by_power = (1 - runs.power_final) / 0.33
    measured = flocktui.measure(runs)
    assert measured.drag_saving.equals(runs.drag_saving)
    # In the model, no bird saves more than all of its induced power.
    np.testing.assert_allclose(measured.bird_drag_saving.clip(max=1), by_power, 0, 1e-9)


@numba.njit(error_model="numpy")
def staged_and_pairwise(x, y, z, group):
    staged, pairwise = np.ones(len(x)), np.ones(len(x))
    add_drags(x, y, z, group, 1.0, 10.0, pairs_for(len(x)), staged)
    for i in range(len(x)):
        for j in range(len(x)):
            if i != j and group[i] == group[j] != -1 and abs(y[j] - y[i]) < 10:
                pairwise[i] += wake.added_drags(x[j] - x[i], y[j] - y[i], z[j] - z[i], 1.0)[0]
    return staged, pairwise


@pytest.mark.parametrize("birds", [1, 2, 25, 90])
@pytest.mark.parametrize("height", [0, 2])
def test_the_staged_sum_has_the_bits_of_the_pairs(birds, height):
    rng = np.random.default_rng(birds)
    # On a coarse grid, so that some pairs are level, in file, abreast or tip to tip.
    x, y, z = (np.round(rng.random(birds) * size * 4) / 4 for size in (12, 15, height))
    np.testing.assert_array_equal(
        *staged_and_pairwise(x, y, z, rng.choice([-1, 0, 0, 0, 1], birds))
    )
