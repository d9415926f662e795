"""A run can start from any frame, real or simulated."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import flocktui
from flocktui.engine.support.inputs import InputError
from tests.engine.indicators.planted import as_tracks
from tests.studies import store_study, study_from

ACROSS, ALONG, HEIGHT = np.array(
    [[0, -1, 1, -2, 2], [0, -1, -1.5, -2, -3], [0, 0.1, 0.2, 0.3, 0.4]]
)


def table(bearing=0.7):
    """A V with a wingspan of 2 m, far from the origin. Its last bird joins after a second."""
    rows = []
    for bird in range(5):
        for time in np.arange(int(bird == 4), 4.1, 0.5):
            place = (2 * (ACROSS[bird] + 1j * ALONG[bird]) + 15j * time) * np.exp(
                1j * bearing
            ) + 900
            rows.append((bird, time, place.real, place.imag, 50 + 2 * HEIGHT[bird]))
    return pd.DataFrame(rows, columns=["bird", "time", "x", "y", "z"])


@pytest.fixture(scope="module")
def geese():
    return flocktui.read_tracks(table(), wingspan=2)


def first_frame(**parameters):
    return flocktui.simulate(run=0, steps=1, **parameters).isel(time=0)


def assert_offsets(found, expected):
    np.testing.assert_allclose(found - found[0], expected, atol=1e-5)


def test_real_birds_are_turned_and_scaled_and_absent_ones_dropped(geese):
    early, late = (
        first_frame(start=geese.isel(time=0)),
        first_frame(start=geese.sel(time=3), wingspan=20),
    )
    assert_offsets(early.x, 50 * ACROSS[:4])
    assert_offsets(early.y, 50 * ALONG[:4])
    assert_offsets(late.x, 20 * ACROSS)
    assert "z" not in early


def test_only_the_largest_flock_flies_on(geese):
    distant = table().query("bird == 0").assign(bird=9, x=lambda rows: rows.x + 500, z=900)
    both = flocktui.read_tracks(pd.concat([table(), distant]), wingspan=2)
    for model in ("large", "migrants"):
        starts = (first_frame(model=model, start=one.sel(time=3)) for one in (both, geese))
        xr.testing.assert_allclose(*starts)


def test_migrants_take_the_heights_and_rivals_the_headings(geese):
    assert_offsets(first_frame(model="migrants", start=geese.sel(time=3)).z, 50 * HEIGHT)
    rival = first_frame(model="reynolds", start=geese.sel(time=3))
    np.testing.assert_allclose(rival.heading, np.pi / 2, atol=1e-6)
    assert_offsets(rival.x, 50 * ACROSS)
    assert rival.x.mean() == pytest.approx(rival.torus_width / 2)


def test_a_simulated_frame_is_taken_as_it_is():
    run = flocktui.simulate(birds=9, run=3)
    for frame in (run.isel(time=40), flocktui.simulate(birds=9, run=3, trajectories=0)):
        again = first_frame(model="small", start=frame)
        assert again.x.values.tolist() == frame.get("x", frame.x_final).values.tolist()


def test_what_is_no_single_frame_is_refused(geese):
    with pytest.raises(InputError, match=r"start: it must be one frame.*isel\(time=0\)"):
        flocktui.simulate(start=geese)
    with pytest.raises(InputError, match="birds is 9, but must be 4"):
        flocktui.simulate(start=geese.isel(time=0), birds=9)
    with pytest.raises(InputError, match="no bird is present"):
        flocktui.simulate(start=geese.isel(time=0, bird=[4]))
    with pytest.raises(InputError, match="start gives headings"):
        flocktui.simulate(start={"x": [0], "y": [0], "heading": [1]})


def study(tmp_path, sweep):
    table().to_csv(tmp_path / "geese.csv", index=False)
    return (
        "runs: 2\nsteps: 30\ntracks: {geese: {files: geese.csv, wingspan: 2}}\nsweeps: "
        f"{{a: {{{sweep}}}}}"
    )


def test_a_study_starts_from_its_tracks_as_simulate_does(tmp_path):
    starts = "[{tracks: geese}, {tracks: geese, time: 2.9}]"
    folder, _ = store_study(
        tmp_path / "results", study(tmp_path, f"model: [large, migrants], start: {starts}")
    )
    geese = flocktui.load(folder, tracks="geese")
    for model in ("large", "migrants"):
        expected = flocktui.simulate(model=model, start=geese.sel(time=3), runs=2, steps=30)
        xr.testing.assert_equal(flocktui.load(folder, model=model, birds=5), expected)
    assert flocktui.table(folder, sweep="a").birds.tolist() == [4, 4, 5, 5] * 2


@pytest.mark.slow
def test_a_start_from_tracks_is_named_and_found_by_its_time(tmp_path):
    sweep = "model: [large, migrants], start: {tracks: geese, time: [0, 2.9]}"
    folder, _ = store_study(tmp_path / "results", study(tmp_path, sweep), report=True)
    names = ["geese at 0 s", "geese at 2.9 s"]
    assert flocktui.table(folder, sweep="a").start.unique().tolist() == names
    assert xr.load_dataset(folder / "sweeps/a.nc").start.values.tolist() == names
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert names[1] in page
    assert "given-" not in page
    for start in (names[1], {"tracks": "geese", "time": 2.9}):
        assert flocktui.load(folder, model="migrants", start=start).sizes["bird"] == 5
    assert flocktui.load(folder, start={"tracks": "geese"}).sizes["bird"] == 4
    assert flocktui.compare(folder, "compactness", start=names).index.tolist() == names[1:]


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        (
            "start: {tracks: ducks}",
            "start: tracks is 'ducks', but must be one of the study's tracks: geese",
        ),
        ("start: {time: 1}", "tracks is empty"),
        ("start: {tracks: geese, time: 9}", "time is 9, but must be from 0 to 4 seconds"),
        ("start: {tracks: geese, tme: 1}", "Did you mean time"),
        (
            "start: {tracks: geese}, sample: {points: 4, ranges: {wingspan: {from: 20, to: 60}}}",
            "scaled once",
        ),
    ],
)
def test_a_bad_start_in_a_study_is_refused(tmp_path, sweep, message):
    with pytest.raises(InputError, match=message):
        study_from(tmp_path, study(tmp_path, sweep))


def test_birds_with_inertia_start_with_the_real_birds_velocities():
    time = np.arange(30) / 10
    velocities = np.array([[12j], [13j + 1], [12j - 1]]) * np.exp(1j)
    places = np.array([[0], [1.3 - 2j], [-1.3 - 2j]]) * np.exp(1j) + velocities * (time - 1)
    geese = as_tracks(places + 4 * time, wind=[4, 0])
    calm = {"gust_speed": 0, "matching_time": 1e9, "steps": 10}
    run = flocktui.simulate(model="dynamic", start=geese.sel(time=1), **calm, run=0)
    flown = (run.x + 1j * run.y).diff("time").values[:, -1] * 10
    assert flown == pytest.approx([12j, 13j + 1, 12j - 1], abs=0.04)
    with pytest.raises(InputError, match="gives speeds, but the birds of large take none"):
        flocktui.simulate(start={"x": [0], "y": [0], "flight_speed": [3]})
