"""Projects longitudes and latitudes to metres east and north of the middle of the tracks."""

import math

import numpy as np
from pyproj import Geod, Proj

from ..support.arrays import Floats
from ..support.inputs import InputError
from .fixes import Fixes

_FARTHEST_KM = 2000
"""The farthest that a fix may be from the middle. There, lengths stretch by under 2%."""


def project(fixes: Fixes) -> None:
    for axis, most in (("lat", 90), ("lon", 360)):
        degrees = fixes.table[axis]
        is_beyond = degrees.abs() > most
        if not fixes.are_few(is_beyond):
            label = is_beyond.idxmax()
            raise InputError(
                f"{fixes.where(label)}: {fixes.headers[axis]} is {degrees[label]:g}, which is "
                f"beyond {most}°. Are longitude and latitude swapped, or not in degrees?"
            )
        fixes.leave_out(is_beyond, f"{fixes.headers[axis]} is beyond {most}°")
    table = fixes.table
    # Take the median about the circular mean, so that a flight across 180° is centred there.
    around = np.degrees(np.angle(np.exp(1j * np.radians(table.lon)).sum()))
    lon = round(float(around + np.median((table.lon - around + 180) % 360 - 180)), 5)
    lat = round(float(table.lat.median()), 5)
    fixes.middle = lon, lat
    x, y = _projection(fixes.middle)(table.lon.to_numpy(), table.lat.to_numpy())
    fixes.table = table.drop(columns=["lon", "lat"]).assign(x=x, y=y)
    fixes.notes.append(f"x and y are metres east and north of latitude {lat}, longitude {lon}.")


def _projection(middle: tuple[float, float]) -> Proj:
    return Proj(proj="aeqd", lon_0=middle[0], lat_0=middle[1], datum="WGS84")


def in_degrees(middle: tuple[float, float], x: Floats, y: Floats) -> tuple[Floats, Floats]:
    lon, lat = _projection(middle)(x, y, inverse=True)
    return lon, lat


def wind_along_axes(
    wind: tuple[float, float], middle: tuple[float, float], x: Floats, y: Floats
) -> tuple[Floats, Floats]:
    """A wind to the east and north at these places. Away from the middle, x and y point aside."""
    lon, lat = in_degrees(middle, x, y)
    bearing, speed = math.degrees(math.atan2(*wind)), math.hypot(*wind)
    lon, lat, _ = Geod(ellps="WGS84").fwd(
        lon, lat, np.full(len(x), bearing), np.full(len(x), speed)
    )
    blown_x, blown_y = _projection(middle)(lon, lat)
    return blown_x - x, blown_y - y


def too_far_fault(fixes: Fixes) -> str:
    """What is wrong, if a fix is too far from the middle for the projection."""
    distance = np.hypot(fixes.table.x, fixes.table.y) / 1000
    if "lon" not in fixes.headers or distance.max() <= _FARTHEST_KM:
        return ""
    return (
        f"{fixes.where(distance.idxmax())} is {distance.max():,.0f} km from the middle of the "
        f"tracks, but may be at most {_FARTHEST_KM:,}. Delete it if it is a stray fix."
    )
