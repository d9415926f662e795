"""A unit is read wherever a file states it, and is never guessed."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import flocktui
from flocktui.engine.support.inputs import InputError
from tests.engine.tracks.flights import WINGSPAN, assert_same, csv, flight, in_degrees, wide
from tests.engine.tracks.test_containers import as_movement, workbook
from tests.flocktui.test_commands import command
from tests.studies import plan_for

FOOT = 0.3048


def in_feet(table, axes="xy"):
    return table.assign(**{axis: table[axis] / FOOT for axis in axes})


@pytest.mark.parametrize("other", ["midline", "nose"])
@pytest.mark.parametrize("unit", [" (cm)", " [cm]", "(cm)"])
def test_one_bird_with_another_point_of_its_body(read, other, unit):
    bird = flight().query("bird == 'b0'")
    columns = {"time": bird.time, f"X{unit}": bird.x * 100, f"Y{unit}": bird.y * 100}
    tracks = read(pd.DataFrame(columns | {f"{other}_x": bird.x + 2, f"{other}_y": bird.y}))
    assert tracks.sizes["bird"] == 1
    np.testing.assert_allclose(tracks.x[0], bird.x)


@pytest.mark.parametrize("name", ["geese.xlsx", "geese.csv"])
@pytest.mark.parametrize("settings", [{}, {"columns": {"x": 3, "y": 4}}])
@pytest.mark.parametrize("axes", ["z", "xyz"])
def test_a_header_with_its_unit_on_a_second_line(read, name, settings, axes):
    table = flight().assign(z=lambda rows: 100 + rows.x / 50)
    wrapped = in_feet(table, axes).rename(columns={axis: f"{axis}\n(ft)" for axis in axes})
    content = workbook(wrapped) if name.endswith("xlsx") else csv(wrapped)
    assert_same(read(content, name, **settings), table)


def read_tracks(dataset, **settings):
    return flocktui.read_tracks(dataset, wingspan=WINGSPAN, **settings)


def as_dataset(table, **units):
    dataset = table.set_index(["bird", "time"]).to_xarray()
    return dataset.assign({name: dataset[name].assign_attrs(units=units[name]) for name in units})


def test_movement_keeps_its_unit_on_the_array():
    dataset = as_movement(in_feet(flight()))
    dataset.position.attrs["space_unit"] = "ft"
    assert_same(read_tracks(dataset), flight())


@pytest.mark.parametrize(
    ("names", "columns"),
    [
        ("x y altitude", {}),
        ("X Y height", {}),
        ("x_ft y_ft alt_ft", {}),
        ("east north up", {"x": "east", "y": "north", "z": "up"}),
    ],
)
@pytest.mark.parametrize("as_coordinates", [False, True])
def test_a_unit_goes_with_the_role(names, columns, as_coordinates):
    table = flight().assign(z=lambda rows: 100 + rows.x / 50)
    dataset = as_dataset(in_feet(table, "xyz"), x="ft", y="feet", z="ft above sea level")
    dataset = dataset.rename(dict(zip("xyz", names.split(), strict=True)))
    dataset = dataset.set_coords(names.split()) if as_coordinates else dataset
    assert_same(read_tracks(dataset, columns=columns), table)


def test_the_units_of_a_wide_dataset():
    dataset = wide(in_feet(flight())).set_index("time").to_xarray()
    for array in dataset.data_vars.values():
        array.attrs["units"] = "ft"
    assert_same(read_tracks(dataset), flight())


def test_trajectories_by_the_cf_conventions():
    table = in_degrees(flight(), 8, 47)
    plain = as_dataset(table, lon="degrees_east", lat="degrees_north")
    dimensions, times = ("trajectory", "obs"), plain.time.broadcast_like(plain.lon)
    arrays = {"lon": plain.lon, "lat": plain.lat, "time": times.transpose("bird", "time")}
    coordinates = {name: (dimensions, one.values, one.attrs) for name, one in arrays.items()}
    dataset = xr.Dataset(coords=coordinates | {"trajectory": plain.bird.values})
    assert_same(read_tracks(dataset), table)


@pytest.mark.parametrize("units", [{"z": "furlong"}, {"x": "degrees_east", "y": "degrees_north"}])
def test_a_unit_that_does_not_fit_its_role_is_refused(units):
    with pytest.raises(InputError, match=r"has the units '\w+', which cannot be used for"):
        read_tracks(as_dataset(flight().assign(z=1), **units))


def v_of_five(factor=1):
    """One leader and an opening of 77.3°, in units of which `factor` make a metre."""
    rows = [
        (f"b{place + 2}", time, 1.2 * place * factor, (12 * time - 1.5 * abs(place)) * factor)
        for place in range(-2, 3)
        for time in np.arange(30) / 5
    ]
    return pd.DataFrame(rows, columns=["bird", "time", "x", "y"])


def assert_is_the_v(measured):
    assert (measured.leaders == 1).all()
    np.testing.assert_allclose(measured.opening_angle, 77.3, atol=0.05)


@pytest.mark.parametrize("factor", [1 / FOOT, 2.5])
def test_birds_that_never_follow_need_their_unit(read, tmp_path, factor):
    table, advice = v_of_five(factor), "none ever flies close behind another.* set scale"
    with pytest.raises(InputError, match=advice):
        read(table)
    with pytest.raises(InputError, match=advice):
        plan_for(tmp_path / "results", "tracks: {geese: {files: geese.csv, wingspan: 1.4}}")
    assert "set scale" in command("show", tmp_path / "geese.csv", "--wingspan", 1.4, status=1)
    assert_is_the_v(flocktui.measure(read(table, scale=1 / factor)))
    stated = table.rename(columns={"x": "x (m)", "y": "y (m)"})
    for apart in (read(table, scale=1), read(stated), read(in_degrees(table, 8, 47))):
        assert (flocktui.measure(apart).leaders == 5).all()


def test_measure_needs_the_unit_too(read):
    geese = read(v_of_five())
    for x, y in ((geese.x.values.T, geese.y.values.T), (geese.x, geese.y)):
        with pytest.raises(InputError, match="set scale"):
            flocktui.measure(x * 100, y * 100, wingspan=1.4)
        measured = flocktui.measure(x * 100, y * 100, wingspan=1.4, scale=0.01)
        assert_is_the_v(measured)
        assert (measured.compactness[0], measured.compactness.units) == (pytest.approx(4.8), "m")
        assert_is_the_v(flocktui.measure(x * 100, y * 100, wingspan=140))
        assert (flocktui.measure(x * 3, y * 3, wingspan=1.4, scale=1).leaders == 5).all()


@pytest.mark.parametrize(
    ("factor", "settings", "message"),
    [
        (100, {"wingspan": 140, "scale": 0.01}, "wingspan is 140, but must be in metres"),
        (1 / FOOT, {"wingspan": 4.6, "scale": FOOT}, "wingspan is 4.6, but must be in metres"),
        (100, {"scale": 0.0005, "min_speed": 0}, "within 0.1 wingspans of another.* scale"),
    ],
)
def test_a_wingspan_that_does_not_fit_the_positions(read, factor, settings, message):
    with pytest.raises(InputError, match=message):
        read(v_of_five(factor), **settings)
