"""Each flock is measured by itself, in its own frame."""

import numpy as np
import pytest
import xarray as xr

import flocktui
from flocktui.engine.plugins.loading import load_plugins
from tests.engine.tracks.flights import flight

WINGSPAN = 1.4
METRES = {"wingspan": WINGSPAN, "scale": 1}
V = np.array([0, -1.1 - 2j, 1.1 - 2j, -2.2 - 4j, 2.2 - 4j])
EVERY_BIRDS = ["follows", "bird_drag_saving", "across", "along", "above"]


def measured(*flocks, **options):
    """Each flock is its shape when flying along +y, where it is, and its heading."""
    places = [shape * np.exp(1j * (heading - np.pi / 2)) + at for shape, at, heading in flocks]
    headings = [np.full(len(shape), heading) for shape, _, heading in flocks]
    place = np.concatenate(places)
    return flocktui.measure(place.real, place.imag, np.concatenate(headings), **METRES, **options)


PLUGIN = """
import numpy as np, flocktui

@flocktui.indicator
def width(frame):
    return np.ptp(frame.x)

@flocktui.indicator
def front(frame):
    return frame.y.max()

@flocktui.indicator(per="bird")
def mates(frame):
    return np.full(len(frame.x), len(frame.x) - 1)

@flocktui.indicator(per="pair")
def to_the_right(frame):
    return frame.x - frame.x[:, None]
"""


@pytest.fixture
def own_indicators(tmp_path):
    (tmp_path / "own.py").write_text(PLUGIN)
    load_plugins(["own.py"], tmp_path)


@pytest.mark.parametrize("heading", [0, 0.7, np.pi, -2])
def test_no_value_depends_on_the_bearing_or_the_origin(own_indicators, heading):
    north, other = measured((V, 0, np.pi / 2)), measured((V, 3000 - 70j, heading))
    xr.testing.assert_allclose(other, north, atol=1e-7)
    assert (other.width, other.front) == (pytest.approx(4.4), pytest.approx(2.4))


@pytest.mark.parametrize("seed", range(10))
def test_nothing_about_a_flock_depends_on_birds_outside_it(own_indicators, seed):
    random = np.random.default_rng(seed)
    flocks = [
        (
            random.normal(0, 2, size) + 1j * random.normal(0, 2, size),
            1000 * index,
            random.uniform(-3, 3),
        )
        for index, size in enumerate(random.permutation([1, 3, 3, 6, 9]))
    ]
    together, first = measured(*flocks), 0
    for flock in flocks:
        alone, own = measured(flock), slice(first, first + len(flock[0]))
        part = together.isel(bird=own, other=own)
        for name in ("bird_drag_saving", "mates", "to_the_right"):
            np.testing.assert_allclose(part[name], alone[name], atol=1e-7)
        assert (part.follows == np.where(alone.follows < 0, -1, alone.follows + first)).all()
        if len(flock[0]) == 9:
            singles = [name for name in alone if not alone[name].ndim and name != "flocks"]
            xr.testing.assert_allclose(together[singles], alone[singles], atol=1e-7)
        first = own.stop
    assert together.flocks == 5
    assert together.to_the_right.count() == 1 + 9 + 9 + 36 + 81


def test_a_larger_flock_that_flies_the_other_way_does_not_change_who_leads():
    file = np.arange(6) * -3j
    both = measured((V, 0, np.pi / 2), (file, 1000, -np.pi / 2))
    assert both.follows.values.tolist() == [-1, 0, 0, 1, 2, -1, 5, 6, 7, 8, 9]
    assert both.formation == "cluster", "the single file is the larger flock"


def test_birds_are_one_flock_by_any_chain_as_seen_from_above():
    x, y, z = [0, 13, 26, 41], [0, 0, 0, 0], [0, 100, 0, 0]
    assert flocktui.measure(x, y, z=z, **METRES).flocks == 2
    assert flocktui.measure(x, y, z=z, **METRES, flock_radius=15.5).flocks == 1
    assert flocktui.measure(x, y, **METRES).compactness == 26
    assert flocktui.measure(x, y, wingspan=WINGSPAN, model="large").compactness == pytest.approx(41)


def test_an_unknown_height_flattens_only_its_own_flock():
    x, y, z = [0, 1, 0, 1001, 1002], [0, -2, -9, 0, -2], [0, 5, 0, np.nan, 5]
    assert flocktui.measure(x, y, z=z, wingspan=WINGSPAN).follows.values.tolist() == [
        -1,
        -1,
        -1,
        -1,
        3,
    ]


def test_where_the_bird_ahead_is():
    links = flocktui.measure(
        V.real, V.imag, z=[0, 0.7, 0, 0, 0], wingspan=WINGSPAN, indicators=EVERY_BIRDS
    )
    np.testing.assert_allclose(links.across * WINGSPAN, [np.nan, 1.1, -1.1, 1.1, -1.1])
    np.testing.assert_allclose(links.along * WINGSPAN, [np.nan, 2, 2, 2, 2])
    np.testing.assert_allclose(links.above, [np.nan, -0.5, 0, 0.5, 0], atol=1e-8)


def test_a_flock_across_the_edge_of_a_torus_is_measured_in_one_piece():
    place = V * np.exp(0.5j)
    on_torus = flocktui.measure(
        place.real % 100,
        place.imag % 100,
        np.full(5, np.pi / 2 + 0.5),
        wingspan=WINGSPAN,
        torus_width=100,
        torus_height=100,
    )
    xr.testing.assert_allclose(on_torus, measured((V, 0, 1)), atol=1e-7)


def test_an_indicator_of_a_flight_gets_the_ground_and_the_links():
    seen = {}

    @flocktui.indicator(of="flight")
    def spy(flight):
        seen.update(x=flight.x, across=flight.across, along=flight.along, follows=flight.follows)

    geese = flocktui.read_tracks(flight(), wingspan=WINGSPAN)
    links = flocktui.measure(geese, indicators=["spy", "across", "along"])
    np.testing.assert_array_equal(seen["x"], geese.x)
    for name in ("across", "along"):
        np.testing.assert_array_equal(seen[name], links[name].T)
    assert np.array_equal(seen["follows"] == -1, np.isnan(seen["across"]))
