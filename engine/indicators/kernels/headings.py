"""Polarization, and the rotation of a flock to its mean heading."""

import math

from ...support.arrays import Floats, Ints
from ...support.jit import inlined


@inlined
def polarization(course: Floats) -> float:
    """The length of the mean of the birds' unit headings, which `course` holds as (x, y)."""
    east = north = known = 0.0
    for bird in range(len(course)):
        if not math.isnan(course[bird, 0]):
            east, north, known = east + course[bird, 0], north + course[bird, 1], known + 1
    return math.sqrt(east * east + north * north) / known if known else math.nan


@inlined
def turn_to_heading(offsets: Floats, course: Floats, flock: Ints, which: int) -> None:
    """Rotate the offsets of flock `which` in place, so that its mean heading is +y."""
    east = north = 0.0
    for bird in range(len(flock)):
        if flock[bird] == which and not math.isnan(course[bird, 0]):
            east, north = east + course[bird, 0], north + course[bird, 1]
    length = math.sqrt(east * east + north * north)
    if length == 0:
        return
    east, north = east / length, north / length
    for bird in range(len(flock)):
        if flock[bird] == which:
            x, y = offsets[bird, 0], offsets[bird, 1]
            offsets[bird, 0], offsets[bird, 1] = x * north - y * east, x * east + y * north
