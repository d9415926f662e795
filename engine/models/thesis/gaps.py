"""The gaps between the birds that bird i sees, and the station that bird i makes for.

Birds are identified here by their ranks from left to right, and a gap by the birds on its left and
right. An outer gap has a sentinel in place of one bird.
"""

import math

from ...support.arrays import NOBODY
from ...support.jit import inlined, unsigned
from .flock import LEFT, NO_SIDE, RIGHT, Flock, SortedBirds, Walls, is_bird, rank_of
from .geometry import Geometry
from .perception import sees
from .walls import side_index, skip_walls

_Offer = tuple[float, int, int]
"""The distance to a gap's nearer wing tip, that tip's bird, and the side of it with the station."""


@inlined
def next_seen(row: SortedBirds, geometry: Geometry, i: int, after: int, side: int) -> int:
    """The first bird beyond `after`, to one side, that i sees; or that side's sentinel."""
    j = unsigned(after + side)
    while is_bird(row, j) and not sees(geometry, row.x[j] - row.x[i], row.y[j] - row.y[i]):
        j = unsigned(j + side)
    return j


@inlined
def station(flock: Flock, geometry: Geometry, i: int, left: int, right: int) -> float:
    """The x that i makes for, or NaN. `left` and `right` are the first birds it sees each way."""
    anchor, side = station_beside(flock, geometry, i, left, right)
    return flock.by_x.x[anchor] + side * geometry.station_offset if side else math.nan


@inlined
def station_of(flock: Flock, geometry: Geometry, bird: int) -> float:
    """The `station` of a bird, by its number, that is seeking a gap."""
    row, i = flock.by_x, flock.by_x.rank[bird]
    left, right = next_seen(row, geometry, i, i, LEFT), next_seen(row, geometry, i, i, RIGHT)
    return station(flock, geometry, i, left, right)


@inlined
def station_beside(
    flock: Flock, geometry: Geometry, i: int, left: int, right: int
) -> tuple[int, int]:
    """The bird beside which i's station lies, and on which side. Without a station, that is 0.

    Wing tips only get further from i as the search moves outward from `left` and `right`. So the
    search on each side can end at its first hit, or where it can no longer beat the best so far.
    """
    best = _straight_ahead(flock, geometry, i, left, right)
    # Either side may go first. The side with fewer birds tends to find the answer sooner.
    side = LEFT if 2 * i <= len(flock.by_x.rank) else RIGHT
    for _ in range(2):
        best = _search_side(flock, geometry, i, left if side == LEFT else right, side, best)
        side = -side
    return best[1], best[2]


@inlined
def _straight_ahead(flock: Flock, geometry: Geometry, i: int, left: int, right: int) -> _Offer:
    """What the gap straight ahead of i offers. It is infinitely far if there is no such gap."""
    row = flock.by_x
    if not is_gap(row, geometry, left, right):
        return math.inf, i, NO_SIDE
    inside_left = row.x[i] - (row.x[left] + geometry.wingspan / 2)
    inside_right = (row.x[right] - geometry.wingspan / 2) - row.x[i]
    distance = min(abs(inside_left), abs(inside_right))
    # From between the tips, the whole triangle lies in the gap, where there are no wings.
    if (
        min(inside_left, inside_right) < 0
        and obstruction(flock, geometry, i, left, right) != NOBODY
    ):
        return math.inf if geometry.skips_hidden_gaps else distance, i, NO_SIDE
    if distance == abs(inside_left):
        return distance, left, RIGHT
    return distance, right, LEFT


@inlined
def _search_side(
    flock: Flock, geometry: Geometry, i: int, inner: int, side: int, best: _Offer
) -> _Offer:
    """Search outward from the bird `inner` for a gap that beats `best`, or else return that."""
    row, nearest = flock.by_x, best[0]
    while is_bird(row, inner):
        inner = skip_walls(row, flock.walls, geometry, i, inner, side, nearest)
        inner, last = _scan_to_gap(row, geometry, i, inner, side, nearest)
        distance = abs(row.x[inner] - row.x[i]) + geometry.wingspan / 2
        if distance > nearest or (distance == nearest and side == RIGHT):
            break
        outer = next_seen(row, geometry, i, last, side)
        if not _is_hidden(
            flock, flock.walls, geometry, i, min(inner, outer), max(inner, outer), side
        ):
            return distance, inner, side
        if not geometry.skips_hidden_gaps:
            return distance, i, NO_SIDE
        inner = outer
    return best


@inlined
def _scan_to_gap(
    row: SortedBirds, geometry: Geometry, i: int, j: int, side: int, best: float
) -> tuple[int, int]:
    """Scan outward from j to the first seen bird that may have a gap beyond it.

    The scan also stops at a bird whose wing tip is further away than `best`. Return the rank of the
    bird, and the last rank that was examined.
    """
    x, y, limit = row.x[i], row.y[i], best - geometry.wingspan / 2
    k, edge = j + side, row.x[j]
    while (abs(row.x[k] - edge) < 2 * geometry.station_offset) & (abs(edge - x) <= limit):
        seen = sees(geometry, row.x[k] - x, row.y[k] - y)
        j, edge = (k, row.x[k]) if seen else (j, edge)
        k += side
    return j, k - side


@inlined
def is_gap(row: SortedBirds, geometry: Geometry, left: int, right: int) -> bool:
    return bool(row.x[right] - row.x[left] >= 2 * geometry.station_offset)


@inlined
def opening(
    row: SortedBirds, geometry: Geometry, i: int, left: int, right: int
) -> tuple[int, float, float]:
    """A gap's anchor (its bounding bird nearer to i), and the x of its opening's two ends."""
    on_left = _squared_distance(row, i, left) <= _squared_distance(row, i, right)
    anchor, side = (left, RIGHT) if on_left else (right, LEFT)
    middle = row.x[anchor] + side * geometry.station_offset
    half = geometry.station_offset - geometry.wingspan / 2
    return anchor, middle - half, middle + half


@inlined
def _squared_distance(row: SortedBirds, i: int, j: int) -> float:
    dx, dy = row.x[j] - row.x[i], row.y[j] - row.y[i]
    return float(dx * dx + dy * dy)


@inlined
def obstruction(flock: Flock, geometry: Geometry, i: int, left: int, right: int) -> int:
    """The number of a bird whose wings cut the triangle from i to a gap's opening, or NOBODY."""
    row, by_y = flock.by_x, flock.by_y
    anchor, low, high = opening(row, geometry, i, left, right)
    if low == high:  # a cut must have positive length, so nothing cuts an empty opening
        return NOBODY
    x, y, depth = row.x[i], row.y[i], row.y[anchor] - row.y[i]
    k = rank_of(by_y, row.number[i]) + 1
    while by_y.y[k] - y <= depth:
        if _cuts(geometry, by_y.x[k] - x, by_y.y[k] - y, low - x, high - x, depth):
            return int(by_y.number[k])
        k += 1
    return NOBODY


@inlined
def _cuts(geometry: Geometry, dx: float, dy: float, low: float, high: float, depth: float) -> bool:
    """Whether the wings at (dx, dy) cut the view of an opening from `low` to `high` at `depth`."""
    # At this level the triangle is dy / depth of its full size. The anchor only touches it.
    half_span = geometry.wingspan / 2
    cuts = ((dx + half_span) * depth > low * dy) & ((dx - half_span) * depth < high * dy)
    return cuts & sees(geometry, dx, dy)


@inlined
def _is_hidden(
    flock: Flock, walls: Walls | None, geometry: Geometry, i: int, left: int, right: int, side: int
) -> bool:
    """Whether a gap is hidden. A large flock first tries what hid i's last gap on this side."""
    if walls is None:
        return obstruction(flock, geometry, i, left, right) != NOBODY
    row, slot = flock.by_x, (flock.by_x.number[i], side_index(side))
    anchor, low, high = opening(row, geometry, i, left, right)
    x, y, k = row.x[i], row.y[i], row.rank[walls.hid_last_gap[slot]]
    dy, depth = row.y[k] - y, row.y[anchor] - y
    if _cuts(geometry, row.x[k] - x, dy, low - x, high - x, depth) & (dy <= depth) & (low != high):
        return True
    found = obstruction(flock, geometry, i, left, right)
    walls.hid_last_gap[slot] = max(found, 0)
    return found != NOBODY
