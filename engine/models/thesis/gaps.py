"""The gaps between the birds that bird i sees, and the station that it makes for.

A gap is named by the places of the birds on its left and right. An outer gap has a sentinel.
"""

import math

from ...arrays import NOBODY
from ...jit import inlined
from .flock import LEFT, RIGHT, Flock, is_bird
from .geometry import Geometry
from .perception import next_seen, sees, squared_distance


@inlined
def station(flock: Flock, geometry: Geometry, i: int, left: int, right: int) -> float:
    """The x that i makes for, or NaN. `left` and `right` are the first birds it sees each way.

    Wing tips get further away from the gap between those two outward, so the search on each side
    can end at its first hit, or where it can no longer beat the best so far.
    """
    least, goal = _straight_ahead(flock, geometry, i, left, right)
    # Either order gives the same answer. The nearer end of the flock tends to give it sooner.
    side = LEFT if 2 * i <= len(flock.place) else RIGHT
    for _ in range(2):
        first = left if side == LEFT else right
        least, goal = _to_one_side(flock, geometry, i, first, side, least, goal)
        side = -side
    return goal


@inlined
def _straight_ahead(
    flock: Flock, geometry: Geometry, i: int, left: int, right: int
) -> tuple[float, float]:
    """If there is a gap between these birds: how far its nearer wing tip is, and the station."""
    if not is_gap(flock, geometry, left, right):
        return math.inf, math.nan
    inside_left = flock.x[i] - (flock.x[left] + geometry.wingspan / 2)
    inside_right = (flock.x[right] - geometry.wingspan / 2) - flock.x[i]
    away = min(abs(inside_left), abs(inside_right))
    # From between the tips, the whole triangle lies in the gap, where there are no wings.
    if min(inside_left, inside_right) < 0 and obstruction(flock, geometry, i, left, right) != NOBODY:
        return math.inf if geometry.skips_hidden_gaps else away, math.nan
    if away == abs(inside_left):
        return away, flock.x[left] + geometry.station_offset
    return away, flock.x[right] - geometry.station_offset


@inlined
def _to_one_side(
    flock: Flock, geometry: Geometry, i: int, inner: int, side: int, least: float, goal: float
) -> tuple[float, float]:
    """`least` and `goal` again, or those of a nearer wing tip from the bird `inner` outward."""
    while is_bird(flock, inner):
        inner, last = _end_of_wall(flock, geometry, i, inner, side, least)
        away = abs(flock.x[inner] - flock.x[i]) + geometry.wingspan / 2
        if away > least or (away == least and side == RIGHT):
            break
        outer = next_seen(flock, geometry, i, last, side)
        if obstruction(flock, geometry, i, min(inner, outer), max(inner, outer)) == NOBODY:
            return away, flock.x[inner] + side * geometry.station_offset
        if not geometry.skips_hidden_gaps:
            return away, math.nan
        inner = outer
    return least, goal


@inlined
def _end_of_wall(
    flock: Flock, geometry: Geometry, i: int, j: int, side: int, least: float
) -> tuple[int, int]:
    """From j outward, the first seen bird with a gap beyond it or a wing tip beyond `least`.

    Also returns the last place that was looked at.
    """
    k, edge = j + side, flock.x[j]
    limit = least - geometry.wingspan / 2
    while (abs(flock.x[k] - edge) < 2 * geometry.station_offset) & (abs(edge - flock.x[i]) <= limit):
        seen = sees(flock, geometry, i, k)
        j, edge = (k, flock.x[k]) if seen else (j, edge)
        k += side
    return j, k - side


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
    x, half_span = flock.x[i], geometry.wingspan / 2
    for side, edge in ((LEFT, min(x, low) - half_span), (RIGHT, max(x, high) + half_span)):
        k = i + side
        while (edge - flock.x[k]) * side > 0:  # wings further out do not reach the triangle
            if _cuts(flock, geometry, i, j, low - x, high - x, k):
                return k
            k += side
    return NOBODY


@inlined
def _cuts(flock: Flock, geometry: Geometry, i: int, j: int, low: float, high: float, k: int) -> bool:
    """At k's level the triangle spans `low` to `high` from i, times dy / depth."""
    dx, dy, depth = flock.x[k] - flock.x[i], flock.y[k] - flock.y[i], flock.y[j] - flock.y[i]
    half_span = geometry.wingspan / 2
    return (
        sees(flock, geometry, i, k)
        & (k != j)
        & (dy <= depth)
        & ((dx + half_span) * depth > low * dy)
        & ((dx - half_span) * depth < high * dy)
    )
