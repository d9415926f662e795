"""The thesis's turn in three dimensions. A bird seeks gaps among the birds at its own level."""

import math

from ...core.geometry import in_region
from ...support.arrays import NOBODY
from ...support.jit import inlined, unsigned
from ..thesis.flock import Flock, SortedBirds, position, rank_of
from ..thesis.gaps import station
from ..thesis.geometry import Geometry
from ..thesis.perception import overlaps
from ..thesis.rules import Rule, smoothed_slide, toward
from .settings import Height
from .view import View


@inlined
def sees(geometry: Geometry, dx: float, dy: float, dz: float) -> bool:
    if geometry.view_slope == 0:  # a full view needs no square root
        return dy > 0
    return (dy > 0) & (math.sqrt(dx * dx + dz * dz) * geometry.view_slope <= dy)


@inlined
def decide_in_height(
    view: View, scratch: Flock, geometry: Geometry, height: Height, bird: int, previous: float
) -> tuple[Rule, float, float]:
    """The rule that applies to a bird, and its move in x and z. `scratch` is a work buffer."""
    (x, _), z = position(view.flock, bird), view.z[bird]
    seen, holder = _nearest(view, geometry, height, bird)
    if seen == NOBODY:
        return Rule.LEAD, 0.0, 0.0
    if holder == NOBODY:
        rise = view.z[seen] - z
        dz = math.copysign(geometry.lateral_step, rise) if abs(rise) >= height.region else 0.0
        return Rule.APPROACH, toward(geometry, position(view.flock, seen)[0] - x), dz
    flock = _level_flock(view, scratch, geometry, height, bird)
    row, i = flock.by_x, flock.by_x.rank[0]
    is_alone = len(row.rank) == 1
    if (
        not height.seeks_level
        and min(x - row.x[i - 1], row.x[i + 1] - x) >= geometry.content_within
    ):
        return Rule.CLEAR_VIEW, 0.0, 0.0
    to_station = math.nan if is_alone else station(flock, geometry, i, i - 1, i + 1) - x
    step = geometry.lateral_step
    dz = min(step, max(-step, view.z[holder] - z)) if height.seeks_level else 0.0
    wants_to_slide = not (math.isnan(to_station) or to_station == 0)
    if not wants_to_slide and dz == 0:
        return Rule.ON_STATION if to_station == 0 else Rule.NO_STATION, 0.0, 0.0
    dx = smoothed_slide(geometry, to_station, previous) if wants_to_slide else 0.0
    return (
        Rule.BLOCKED if collides(view, geometry, height, bird, dx, 0.0, dz) else Rule.SLIDE,
        dx,
        dz,
    )


@inlined
def station_in_height(
    view: View, scratch: Flock, geometry: Geometry, height: Height, bird: int
) -> float:
    """The x that a bird which is seeking a gap makes for, or NaN."""
    flock = _level_flock(view, scratch, geometry, height, bird)
    i = flock.by_x.rank[0]
    return math.nan if len(flock.by_x.rank) == 1 else station(flock, geometry, i, i - 1, i + 1)


@inlined
def collides(
    view: View,
    geometry: Geometry,
    height: Height,
    bird: int,
    move_x: float,
    move_y: float,
    move_z: float,
) -> bool:
    by_y, (x, y) = view.flock.by_y, position(view.flock, bird)
    for direction in (1, -1):
        j = by_y.rank[bird] + direction
        while (by_y.y[j] - y - move_y) * direction < geometry.body_length:
            dx, dy, dz = by_y.x[j] - x, by_y.y[j] - y, view.z[by_y.number[j]] - view.z[bird]
            after = overlaps(geometry, dx - move_x, dy - move_y) and abs(dz - move_z) < height.body
            if after and not (overlaps(geometry, dx, dy) and abs(dz) < height.body):
                return True
            j += direction
    return False


@inlined
def _nearest(view: View, geometry: Geometry, height: Height, bird: int) -> tuple[int, int]:
    """The nearest bird that `bird` sees, and the nearest bird whose region holds `bird`."""
    by_y, (x, y), z = view.flock.by_y, position(view.flock, bird), view.z[bird]
    seen = holder = NOBODY
    to_seen = to_holder = math.inf
    for j in range(rank_of(by_y, bird) + 1, len(view.z) + 1):
        other = unsigned(by_y.number[j])
        dx, dy, dz = by_y.x[j] - x, by_y.y[j] - y, view.z[other] - z
        if (dy >= geometry.region_depth) & (dy * dy > to_seen):  # and so are all further birds
            break
        distance = dx * dx + dy * dy + dz * dz
        is_nearer = (distance < to_seen) | ((distance == to_seen) & (other < seen))
        if is_nearer & sees(geometry, dx, dy, dz):
            seen, to_seen = other, distance
        is_nearer = (distance < to_holder) | ((distance == to_holder) & (other < holder))
        if is_nearer & in_region(geometry, dx, dy) & (abs(dz) < height.region):
            holder, to_holder = other, distance
    return seen, holder


@inlined
def _level_flock(
    view: View, scratch: Flock, geometry: Geometry, height: Height, bird: int
) -> Flock:
    """A flock of `bird`, as number 0, and of the birds that it sees near its own level."""
    flock = view.flock
    count = _copy_level(view, flock.by_x, scratch.by_x, 1, geometry, height, bird)
    _copy_level(view, flock.by_y, scratch.by_y, rank_of(flock.by_y, bird), geometry, height, bird)
    by_x, by_y = scratch.by_x, scratch.by_y
    return Flock(
        SortedBirds(by_x.x, by_x.y, by_x.number, by_x.rank[:count]),
        SortedBirds(by_y.x, by_y.y, by_y.number, by_y.rank[:count]),
        None,
    )


@inlined
def _copy_level(
    view: View,
    source: SortedBirds,
    target: SortedBirds,
    first_rank: int,
    geometry: Geometry,
    height: Height,
    bird: int,
) -> int:
    (x, y), z, count = position(view.flock, bird), view.z[bird], 0
    for j in range(first_rank, len(view.z) + 1):
        other, other_x, other_y = unsigned(source.number[j]), source.x[j], source.y[j]
        # Each bird is written, and only a counted one stays, as a branch would be mispredicted.
        target.x[count + 1], target.y[count + 1] = other_x, other_y
        target.number[count + 1] = other != bird
        if other == bird:
            target.rank[0] = count + 1
        dz = view.z[other] - z
        is_seen = (abs(dz) < height.level) & sees(geometry, other_x - x, other_y - y, dz)
        count = unsigned(count + (is_seen | (other == bird)))
    target.x[count + 1] = target.y[count + 1] = math.inf
    return count
