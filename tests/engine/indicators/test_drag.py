import math

import numpy as np
import pytest
from scipy.integrate import quad

import flocktui
from flocktui.engine.indicators.frame.drag import downwash, interference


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


def test_birds_in_different_groups_save_nothing():
    assert flocktui.measure([0, 45], [0, -5000]).drag_saving == 0
