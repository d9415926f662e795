"""Classifies a frame's formation. The thesis names shapes by eye, so the rule is ours."""

import numpy as np

from ...core.space import Space
from ...support.arrays import NOBODY, Floats, Ints
from ...support.jit import compiled, inlined
from .links import parts
from .segments import LINKS
from .shapes import Formation


@compiled
def name_formation(
    x: Floats, y: Floats, follows: Ints, group: Ints, segments: Ints, space: Space
) -> Formation:
    birds, half_span = len(x), space.wingspan / 2
    leaders, left, right = _leaders(x, follows)
    if birds < 3 or 2 * leaders > birds or 3 * _count_in_single_file(x, y, half_span) > birds:
        return Formation.CLUSTER
    level = np.empty(birds)  # shapes are named as seen from above
    for bird in range(birds):
        level[bird] = 0
    if parts(x, y, level, space, 2 * space.wingspan)[0] > 1:
        return Formation.SPLIT
    if leaders == 2 and _all_between(x, x[left] - half_span, x[right] + half_span):
        return Formation.INVERTED_V
    shorter_arm, longer_arm = _arm_sizes(x, group, left)
    if leaders > 1:
        two_vs = leaders == 2 and shorter_arm > 0 and _arm_sizes(x, group, right)[0] > 0
        return Formation.W if two_vs else Formation.COMPOUND
    if _long_chains(segments) >= 3:
        return Formation.BRANCHED
    if len(segments) == 1:
        return Formation.ECHELON
    return Formation.V if 2 * shorter_arm >= longer_arm else Formation.J


@inlined
def _leaders(x: Floats, follows: Ints) -> tuple[int, int, int]:
    """The number of leaders, the leftmost leader and the rightmost leader."""
    count, left, right = 0, NOBODY, NOBODY
    for bird in range(len(x)):
        if follows[bird] == NOBODY:
            left = bird if count == 0 or x[bird] < x[left] else left
            right = bird if count == 0 or x[bird] >= x[right] else right
            count += 1
    return count, left, right


@inlined
def _count_in_single_file(x: Floats, y: Floats, half_span: float) -> int:
    """The number of birds that have another bird straight ahead."""
    count = 0
    for i in range(len(x)):
        behind = False
        for j in range(len(x)):
            behind |= (y[j] > y[i]) & (abs(x[j] - x[i]) < half_span)
        count += behind
    return count


@inlined
def _all_between(x: Floats, low: float, high: float) -> bool:
    inside = True
    for value in x:
        inside &= low <= value <= high
    return inside


@inlined
def _arm_sizes(x: Floats, group: Ints, leader: int) -> tuple[int, int]:
    """How many birds of its group a leader has on each side, the fewer first."""
    on_left = on_right = 0
    for bird in range(len(x)):
        if group[bird] == group[leader]:
            on_left += x[bird] < x[leader]
            on_right += x[bird] > x[leader]
    return min(on_left, on_right), max(on_left, on_right)


@inlined
def _long_chains(segments: Ints) -> int:
    count = 0
    for row in range(len(segments)):
        count += segments[row, LINKS] >= 2
    return count
