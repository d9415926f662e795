"""The opening angle, and the spread of the links."""

import numpy as np
import pytest

import flocktui


def test_the_opening_angle_is_that_of_the_arms_at_any_wingspan():
    along = np.array([0, 1.8, 2.1, 4.2, 3.9, 6.0, 6.1])
    x = np.tan(np.radians(27)) * along * [0, 1, -1, 1, -1, 1, -1]
    for wingspan in (1.2, 1.4, 1.6):
        measured = flocktui.measure(x, -along, wingspan=wingspan)
        assert (measured.formation, measured.opening_angle) == ("v", pytest.approx(54))


def test_only_shapes_with_arms_have_an_opening_angle():
    runs = flocktui.simulate(birds=9, search_angle=160, steps=300, runs=150, trajectories=0)
    has_arms = runs.formation.isin(["v", "j", "echelon", "branched"])
    assert 0.05 < has_arms.mean() < 0.95
    assert (runs.opening_angle.notnull() == has_arms).all()


def test_the_spread_is_numpys_over_each_frames_links():
    runs = flocktui.simulate(
        model="migrants", birds=9, gust=0.5, steps=300, runs=20, trajectories=0
    )
    links = flocktui.measure(runs, indicators=["across", "along"])
    for run in range(20):
        across, along = (abs(links[name][run].dropna("bird").values) for name in links)
        assert runs.tip_spacing_sd[run] == pytest.approx(across.std(ddof=1))
        assert runs.depth_sd[run] == pytest.approx(along.std(ddof=1))
        assert runs.spacing_correlation[run] == pytest.approx(np.corrcoef(across, along)[0, 1])


def test_spacing_that_never_varies_has_no_correlation_even_after_a_turn():
    ends = flocktui.simulate(birds=15, runs=10, trajectories=0)
    place = (ends.x_final.values + 1j * ends.y_final.values) * np.exp(0.3j)
    turned = flocktui.measure(
        place.real, place.imag, np.full(place.shape, np.pi / 2 + 0.3), region_depth=51
    )
    for measured in (ends, turned):
        assert (measured.tip_spacing_sd == 0).all()
        assert (measured.depth_sd > 0).all()
        assert measured.spacing_correlation.isnull().all()


def test_one_link_has_no_spread_and_two_have_no_correlation():
    assert np.isnan(flocktui.measure([0, 45], [0, -30]).depth_sd)
    two = flocktui.measure([0, 45, -40], [0, -30, -20])
    assert two.depth_sd == pytest.approx(np.std([0.6, 0.4], ddof=1))
    assert np.isnan(two.spacing_correlation)
