"""The straight segments that a formation is made of (thesis §4.2)."""

import math

import numpy as np

from ...support.arrays import NOBODY, Floats, Ints
from ...support.jit import compiled, inlined

TAIL, HEAD, LINKS = 0, 1, 2
"""The columns of a table of segments: its two end birds, and how many links its chain has."""


@compiled
def find_segments(x: Floats, y: Floats, follows: Ints) -> Ints:
    """A row for each chain of links that starts at a bird with no follower."""
    chain_follower = _chain_followers(x, y, follows)
    segments, count = np.empty((len(x), 3), np.int64), 0
    for tail in range(len(x)):
        if follows[tail] == NOBODY or chain_follower[tail] != NOBODY:
            continue
        behind, head, links = tail, follows[tail], 1
        while follows[head] != NOBODY and chain_follower[head] == behind:
            behind, head, links = head, follows[head], links + 1
        segments[count, TAIL], segments[count, HEAD], segments[count, LINKS] = tail, head, links
        count += 1
    return segments[:count]


@compiled
def _chain_followers(x: Floats, y: Floats, follows: Ints) -> Ints:
    """For each non-leader, the follower whose chain continues through it: the straightest."""
    chained, straightest = np.empty(len(x), np.int64), np.empty(len(x))
    for bird in range(len(x)):
        chained[bird], straightest[bird] = NOBODY, -math.inf
    for follower in range(len(x)):
        bird = follows[follower]
        if bird != NOBODY and follows[bird] != NOBODY:
            ux, uy = x[bird] - x[follower], y[bird] - y[follower]
            vx, vy = x[follows[bird]] - x[bird], y[follows[bird]] - y[bird]
            along = (ux * vx + uy * vy) / math.sqrt(ux * ux + uy * uy)
            if along > straightest[bird]:
                chained[bird], straightest[bird] = follower, along
    return chained


@compiled
def nearest_segments(x: Floats, y: Floats, follows: Ints, segments: Ints) -> Ints:
    """For each bird, two row indices into `segments`.

    A bifurcation gets its two nearest segments, and any other bird its nearest segment twice.
    """
    nearest, distances = np.empty((len(x), 2), np.int64), np.empty((len(segments), len(x)))
    for row in range(len(segments)):
        tail, head = _ends(x, y, segments[row])
        for bird in range(len(x)):
            distances[row, bird] = _distance(x[bird], y[bird], tail, head)
    for bird in range(len(x)):
        first, second, least, next_least = NOBODY, NOBODY, math.inf, math.inf
        for row in range(len(segments)):
            distance = distances[row, bird]
            if distance < least:
                first, second, least, next_least = row, first, distance, least
            elif distance < next_least:
                second, next_least = row, distance
        nearest[bird, 0], nearest[bird, 1] = (
            first,
            second if is_bifurcation(follows, bird) else first,
        )
    return nearest


@inlined
def is_bifurcation(follows: Ints, bird: int) -> bool:
    followers = 0
    for ahead in follows:
        followers += ahead == bird
    return bool(follows[bird] != NOBODY and followers >= 2)


@inlined
def mean_distance(
    x: Floats, y: Floats, final_x: Floats, final_y: Floats, segments: Ints, nearest: Ints
) -> float:
    """The mean distance from birds at (x, y) to their segments, as placed in the final frame."""
    if len(segments) == 0:
        return math.nan
    total = 0.0
    for bird in range(len(x)):
        for which in range(2):
            tail, head = _ends(final_x, final_y, segments[nearest[bird, which]])
            total += _distance(x[bird], y[bird], tail, head)
    return total / (2 * len(x))


@inlined
def _ends(x: Floats, y: Floats, segment: Ints) -> tuple[complex, complex]:
    tail, head = segment[TAIL], segment[HEAD]
    return complex(x[tail], y[tail]), complex(x[head], y[head])


@inlined
def _distance(x: float, y: float, tail: complex, head: complex) -> float:
    ux, uy, vx, vy = x - tail.real, y - tail.imag, head.real - tail.real, head.imag - tail.imag
    along = min(1.0, max(0.0, (ux * vx + uy * vy) / (vx * vx + vy * vy)))
    across_x, across_y = ux - along * vx, uy - along * vy
    return math.sqrt(across_x * across_x + across_y * across_y)
