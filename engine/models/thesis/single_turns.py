"""Kernels that take one turn at a time, for a step loop in Python.

A call from Python costs far more with a tuple of arrays than with an array, so the flock is packed
into two arrays: `lengths` (floats) and `numbers` (integers). `bird` is an index among the birds
that are present.
"""

import numpy as np

from ...support.arrays import Floats, Ints
from ...support.jit import compiled, kernel
from .flight import resolve_move
from .flock import Flock, SortedBirds, lined_up, move, position
from .gaps import station_of
from .geometry import Geometry
from .perception import sees
from .rules import decide, seeks_gap
from .splitmix import State, shuffle

_GEOMETRY = 4  # the row of `lengths` that holds the geometry, after x and y in both sort orders


def pack(x: Floats, y: Floats, geometry: Geometry) -> tuple[Floats, Ints]:
    size = max(len(x) + 2, len(geometry))
    lengths, numbers = np.zeros((_GEOMETRY + 1, size)), np.zeros((4, len(x) + 2), np.int64)
    for row, ordered in zip((0, 2), lined_up(x, y)[:2], strict=True):
        lengths[row : row + 2, : len(x) + 2] = ordered.x, ordered.y
        numbers[row], numbers[row + 1, : len(x)] = ordered.number, ordered.rank
    lengths[_GEOMETRY, : len(geometry)] = geometry
    return lengths, numbers


@compiled
def _unpack(lengths: Floats, numbers: Ints) -> tuple[Flock, Geometry]:
    g = lengths[_GEOMETRY]
    return Flock(
        SortedBirds(lengths[0], lengths[1], numbers[0], numbers[1, :-2]),
        SortedBirds(lengths[2], lengths[3], numbers[2], numbers[3, :-2]),
        None,
    ), Geometry(g[0], g[1], g[2], g[3], g[4], g[5], g[6], g[7], g[8], g[9], g[10] != 0)


@kernel
def reshuffle(random: State, order: Ints) -> None:
    shuffle(random, order)


@kernel
def take_turn(
    lengths: Floats, numbers: Ints, random: State, bird: int, previous: float
) -> tuple[int, int, float, float]:
    """The rule, the outcome and the move (dx, dy) of a bird's turn. The move is not yet made."""
    flock, geometry = _unpack(lengths, numbers)
    rule, slide = decide(flock, geometry, bird, previous)
    outcome, dx, dy = resolve_move(flock, geometry, random, bird, rule, slide, previous)
    return rule.value, outcome, dx, dy


@kernel
def find_station(lengths: Floats, numbers: Ints, bird: int) -> float:
    flock, geometry = _unpack(lengths, numbers)
    rule, _ = decide(flock, geometry, bird, 0.0)
    return station_of(flock, geometry, bird) if seeks_gap(rule) else np.nan


@kernel
def list_seen(lengths: Floats, numbers: Ints, bird: int, seen: Ints) -> int:
    flock, geometry = _unpack(lengths, numbers)
    row, (x, y), count = flock.by_x, position(flock, bird), 0
    for rank in range(1, len(row.rank) + 1):
        if sees(geometry, row.x[rank] - x, row.y[rank] - y):
            seen[count] = row.number[rank]
            count += 1
    return count


@kernel
def make_move(lengths: Floats, numbers: Ints, bird: int, dx: float, dy: float) -> None:
    move(_unpack(lengths, numbers)[0], bird, dx, dy)
