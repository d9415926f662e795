"""Lets the search for a gap skip the walls of birds that it meets deep in a large flock.

At the start of each step the flock is cut into narrow columns, each with a frontmost bird. Where a
bird sees the fronts of two neighbouring columns, no gap lies between them, so a search can stride
from front to front. Each stride is checked as it is taken, and so its hint may be out of date.

A search can also jump. A front's *sure level* says which birds are certain to see it, and no gap
before it, whoever moves in this step. Each front knows the next one outward with a lower level, so
a bird crosses all the fronts that it is sure to see in a few jumps.
"""

import math

import numpy as np

from ...support.arrays import NOBODY
from ...support.jit import inlined
from .flock import LEFT, RIGHT, SortedBirds, Walls, is_bird
from .geometry import Geometry
from .perception import sees

_COLUMN_WIDTH = (
    0.8  # of the station's offset, so that neighbouring fronts may move and leave no gap
)
_FEW_BIRDS = 80
_STEEPEST_SLOPE, _MARGIN = 1000, 1
"""Up to this slope of the view's edge, the margin in px covers all rounding in a level."""


def walls_for(birds: int) -> Walls | None:
    """Empty walls, or None for a flock so small that its gaps are found sooner without them."""
    if birds <= _FEW_BIRDS:
        return None

    def numbers() -> np.ndarray:
        return np.zeros((birds, 2), np.int64)

    levels, fronts = np.zeros((birds, 2)), np.zeros(birds, np.int64)
    return Walls(numbers(), levels, numbers(), numbers(), numbers(), fronts)


@inlined
def side_index(side: int) -> int:
    return (side + 1) // 2


@inlined
def find_walls(row: SortedBirds, walls: Walls | None, geometry: Geometry) -> None:
    if walls is not None:
        columns = _find_fronts(row, walls, _COLUMN_WIDTH * geometry.station_offset)
        for side in (LEFT, RIGHT):
            _link_fronts(row, walls, geometry, columns, side)


@inlined
def _find_fronts(row: SortedBirds, walls: Walls, width: float) -> int:
    """Cuts the flock into columns, finds their fronts, and returns the number of columns.

    Each column begins at the first bird that does not fit in the last.
    """
    columns, before, first, previous = 0, 1, 1, 1
    while is_bird(row, first):
        front = end = first
        while row.x[end] - row.x[first] < width:
            bird, front = row.number[end], end if row.y[end] > row.y[front] else front
            walls.next_front[bird, 0] = row.number[previous]
            walls.sure_level[bird, 0] = walls.sure_level[bird, 1] = -math.inf
            end += 1
        for rank in range(before, first):
            walls.next_front[row.number[rank], 1] = row.number[front]
        walls.fronts[columns] = row.number[front]
        columns, before, first, previous = columns + 1, first, end, front
    return columns


@inlined
def _link_fronts(
    row: SortedBirds, walls: Walls, geometry: Geometry, columns: int, side: int
) -> None:
    """Links the fronts, inward from the outermost on this side, so each link builds on the last."""
    way, step, outer = side_index(side), geometry.lateral_step, NOBODY
    for count in range(columns - 1):
        column = columns - 1 - count if side == RIGHT else count
        bird = walls.fronts[column]
        x, y = row.x[row.rank[bird]], row.y[row.rank[bird]]
        # In a step, a bird moves by at most `step` sideways, and `speed_change` back.
        level = _level(geometry, side, x + side * step, y - geometry.speed_change) - _MARGIN
        widest = abs(x - row.x[row.rank[walls.fronts[column - side]]]) + 2 * step
        if widest >= 2 * geometry.station_offset or geometry.view_slope > _STEEPEST_SLOPE:
            level = -math.inf
        end, after = bird, outer
        while after != NOBODY and walls.sure_level[after, way] >= level:
            end, after = walls.wall_end[after, way], walls.after_wall[after, way]
        walls.sure_level[bird, way] = level
        walls.wall_end[bird, way], walls.after_wall[bird, way], outer = end, after, bird


@inlined
def _level(geometry: Geometry, side: int, x: float, y: float) -> float:
    """The level of a place. A bird sees those to this side of it whose level is above its own."""
    return y - geometry.view_slope * side * x


@inlined
def skip_walls(
    row: SortedBirds,
    walls: Walls | None,
    geometry: Geometry,
    i: int,
    j: int,
    side: int,
    best: float,
) -> int:
    """Advance the rank j outward, while the birds that i sees leave no room for a gap."""
    if walls is None:
        return j
    x, y, way = row.x[i], row.y[i], side_index(side)
    level = _level(geometry, side, x, y)
    while abs(row.x[j] - x) <= best:
        front = walls.next_front[row.number[j], way]
        k = row.rank[front]
        is_near = 0 < (row.x[k] - row.x[j]) * side < 2 * geometry.station_offset
        if not (is_near and sees(geometry, row.x[k] - x, row.y[k] - y)):
            break
        j = k
        if (row.x[k] - x) * side > geometry.lateral_step:  # so it began the step on this side too
            while front != NOBODY and walls.sure_level[front, way] > level:
                k, front = row.rank[walls.wall_end[front, way]], walls.after_wall[front, way]
            j = k if (k - j) * side > 0 else j  # two fronts may have passed each other
    return j
