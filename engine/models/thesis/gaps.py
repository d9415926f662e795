"""The gaps between the birds that bird i sees, and the station that it makes for.

A gap is named by the places of the birds to its left and right. An outer gap has a sentinel for one.
"""

import math

from ...arrays import NOBODY
from ...jit import inlined
from .flock import LEFT, RIGHT, Flock, is_bird
from .geometry import Geometry
from .perception import next_seen, sees, squared_distance


@inlined
def is_gap(flock: Flock, geometry: Geometry, left: int, right: int) -> bool:
    return flock.x[right] - flock.x[left] >= 2 * geometry.station_offset


@inlined
def anchor(flock: Flock, i: int, left: int, right: int) -> int:
    return left if squared_distance(flock, i, left) <= squared_distance(flock, i, right) else right


@inlined
def opening(flock: Flock, geometry: Geometry, j: int, side: int) -> tuple[float, float]:
    """The left and right ends of the opening to one side of the anchor j."""
    middle = flock.x[j] + side * geometry.station_offset
    half = geometry.station_offset - geometry.wingspan / 2
    return middle - half, middle + half


@inlined
def obstruction(flock: Flock, geometry: Geometry, i: int, left: int, right: int) -> int:
    """A bird whose wings cut the triangle from i to this gap's opening."""
    j = anchor(flock, i, left, right)
    low, high = opening(flock, geometry, j, RIGHT if j == left else LEFT)
    if low == high:
        return NOBODY
    x, y, half_span = flock.x[i], flock.y[i], geometry.wingspan / 2
    depth = flock.y[j] - y
    for side in (LEFT, RIGHT):
        k = i + side
        edge = max(x, high) if side == RIGHT else min(x, low)
        while (flock.x[k] - edge) * side < half_span:
            dx, dy = flock.x[k] - x, flock.y[k] - y
            if (
                sees(flock, geometry, i, k)
                & (dy <= depth)
                & (k != j)
                & ((dx + half_span) * depth > (low - x) * dy)
                & ((dx - half_span) * depth < (high - x) * dy)
            ):
                return k
            k += side
    return NOBODY


@inlined
def station(flock: Flock, geometry: Geometry, i: int, left: int, right: int) -> float:
    """The x that i makes for, or NaN. `left` and `right` are the first birds it sees each way."""
    x, half_span = flock.x[i], geometry.wingspan / 2
    least, goal = math.inf, math.nan
    if is_gap(flock, geometry, left, right):
        visible = obstruction(flock, geometry, i, left, right) == NOBODY
        if visible or not geometry.skips_hidden_gaps:
            to_left, to_right = (
                abs(flock.x[left] + half_span - x),
                abs(flock.x[right] - half_span - x),
            )
            least = min(to_left, to_right)
            if visible:
                goal = (
                    flock.x[left] + geometry.station_offset
                    if to_left <= to_right
                    else flock.x[right] - geometry.station_offset
                )
    for side in (LEFT, RIGHT):
        inner = left if side == LEFT else right
        while is_bird(flock, inner):
            away = abs(flock.x[inner] - x) + half_span
            if away > least or (away == least and side == RIGHT):
                break
            outer = next_seen(flock, geometry, i, inner, side)
            a, b = min(inner, outer), max(inner, outer)
            if is_gap(flock, geometry, a, b):
                visible = obstruction(flock, geometry, i, a, b) == NOBODY
                if visible or not geometry.skips_hidden_gaps:
                    least = away
                    goal = flock.x[inner] + side * geometry.station_offset if visible else math.nan
                    break
            inner = outer
    return goal
