"""Tables of tracks with known answers: simulated flocks, flown along a curve."""

from functools import cache

import numpy as np
import pandas as pd
import xarray as xr
from pyproj import Geod

import flocktui

WINGSPAN = 1.4
METRES = WINGSPAN / 50
MODEL_LENGTHS = {"wingspan": WINGSPAN, "region_depth": 50 * METRES, "reach": 75 * METRES}


@cache
def settled(run=0, birds=9):
    return flocktui.simulate(birds=birds, run=run, trajectories=0)


def flight(run=0, birds=9, seconds=8, rate=5):
    """The flock keeps its shape and its true heading while it turns, at 18 m/s."""
    final_state = settled(run, birds)
    shape = (final_state.x_final.values + 1j * final_state.y_final.values) * METRES
    time = np.arange(seconds * rate + 1) / rate
    turn = np.exp(1j * (2 + 0.009 * time))
    places = (shape - shape.mean() + 2000)[:, None] * turn - 2000 * turn[0]
    return pd.DataFrame(
        {
            "bird": np.repeat([f"b{bird}" for bird in range(birds)], len(time)),
            "time": np.tile(time, birds),
            "x": places.real.ravel(),
            "y": places.imag.ravel(),
        }
    )


def in_degrees(table, lon, lat):
    azimuth, distance = np.degrees(np.arctan2(table.x, table.y)), np.hypot(table.x, table.y)
    origin = np.full(len(table), lon), np.full(len(table), lat)
    lons, lats, _ = Geod(ellps="WGS84").fwd(*origin, azimuth.to_numpy(), distance.to_numpy())
    return table.drop(columns=["x", "y"]).assign(lon=lons, lat=lats)


def clock(table, start="2015-06-05 10:00:00", zone="UTC"):
    moments = pd.Timestamp(start, tz="UTC") + pd.to_timedelta(table.time, unit="s").dt.round("ms")
    return moments.dt.tz_convert(zone)


def assert_same(tracks, table):
    xr.testing.assert_allclose(tracks, flocktui.read_tracks(table, wingspan=WINGSPAN), atol=1e-6)


def csv(table, **options):
    return table.to_csv(index=False, **options)


def dated(form, zone="UTC", start="2015-06-05 10:00:00"):
    return lambda table: table.assign(time=clock(table, start, zone).dt.strftime(form))


def wide(table, form="{axis}_{bird}"):
    columns = table.pivot(index="time", columns="bird")
    names = [form.format(axis=axis, bird=bird) for axis, bird in columns]
    return columns.set_axis(names, axis=1).reset_index()
