"""One migrant's turn, decided from its true position and the others' positions as it sees them."""

from ...support.arrays import Floats
from ...support.jit import inlined
from ..thesis.flock import Flock, move_to, position
from ..thesis.geometry import Geometry
from ..thesis.rules import Rule, decide
from .height import collides, decide_in_height
from .settings import Height
from .view import View, X, Y, Z

Decision = tuple[Rule, float, float, bool, bool]
"""The rule, the move in x and z, and whether a blocked bird could move back and forward."""


@inlined
def decide_turn(
    view: View,
    scratch: Flock,
    positions: Floats,
    geometry: Geometry,
    height: Height,
    bird: int,
    previous: float,
) -> Decision:
    (seen_x, seen_y), seen_z = position(view.flock, bird), view.z[bird]
    is_elsewhere = seen_x != positions[X, bird] or seen_y != positions[Y, bird]
    if is_elsewhere:
        move_to(view.flock, bird, positions[X, bird], positions[Y, bird])
    view.z[bird] = positions[Z, bird]
    if height.is_used:
        rule, dx, dz = decide_in_height(view, scratch, geometry, height, bird, previous)
    else:
        (rule, dx), dz = decide(view.flock, geometry, bird, previous), 0.0
    back = forward = False
    if rule == Rule.BLOCKED:
        back = not collides(view, geometry, height, bird, 0.0, -geometry.speed_change, 0.0)
        forward = not collides(view, geometry, height, bird, 0.0, geometry.speed_change, 0.0)
    if is_elsewhere:
        move_to(view.flock, bird, seen_x, seen_y)
    view.z[bird] = seen_z
    return rule, dx, dz, back, forward
