"""What tracks say of their own errors, for a fit."""

import pytest

import flocktui
from flocktui.engine.analyses.fit.targets import tracking_of
from flocktui.engine.api.analysis_runs import GivenBirds
from tests.engine.analyses.planted import write_flight


@pytest.fixture
def read(tmp_path):
    write_flight(tmp_path / "flock.csv", [0, 1, 2, 3], [0, -1, -2, -3])
    return lambda **settings: flocktui.read_tracks(tmp_path / "flock.csv", wingspan=1.4, **settings)


@pytest.mark.parametrize(
    ("typed", "ends"),
    [
        (None, (0.02, 2)),
        (0, (0, 0)),
        ("0.1", (0.1, 0.1)),
        ("30 cm", (0.3, 0.3)),
        ("0.5 wingspans", (0.7, 0.7)),
        ((0.5, 0.1), (0.1, 0.5)),
        ({"from": "0.1", "to": "50 cm"}, (0.1, 0.5)),
        ([0, 1], (0.01, 1)),
    ],
)
def test_an_error_is_a_length_or_a_range(read, typed, ends):
    assert tracking_of(GivenBirds.of(read(error=typed))).error == pytest.approx(ends)


@pytest.mark.parametrize("typed", [-0.1, [-1, 1], [1], [1, 2, 3], "much", float("nan"), True])
def test_any_other_error_is_refused(read, typed):
    with pytest.raises(ValueError, match="but must be the SD of a position's error in metres"):
        read(error=typed)


def test_an_error_in_centimetres_is_refused(read):
    with pytest.raises(ValueError, match="error is 30 m, which is over 5 wingspans"):
        read(error=30)


def test_what_was_stated_survives_slicing_and_reading_again(read):
    flight = read(error=0.1, missed=0, wind=(1, 0)).isel(time=slice(1, None))
    for dataset in (flight, flocktui.read_tracks(flight, wingspan=1.4)):
        tracking = tracking_of(GivenBirds.of(dataset))
        assert (tracking.error, tracking.missed, tracking.heading_error) == ((0.1, 0.1), 0, 0)


def test_degrees_are_taken_to_be_less_exact(read):
    table = read().to_dataframe().reset_index()
    table = table.assign(lon=table.x / 111_000, lat=table.y / 111_000)[
        ["bird", "time", "lon", "lat"]
    ]
    assert tracking_of(GivenBirds.of(flocktui.read_tracks(table, wingspan=1.4))).error == (0.3, 3)
