"""One migrant's turn, decided from its true position and the others' positions as it sees them."""

from ...support.arrays import Floats, Ints
from ...support.jit import inlined
from ..thesis.flock import Flock, move_to, position
from ..thesis.gaps import station_of
from ..thesis.geometry import Geometry
from ..thesis.rules import Rule, decide
from .height import collides, decide_in_height, sees, station_in_height
from .settings import Height
from .view import View, X, Y, Z

_Position = tuple[float, float, float]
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
    seen_at = _show_at(view, bird, _true_position(positions, bird))
    if height.is_used:
        rule, dx, dz = decide_in_height(view, scratch, geometry, height, bird, previous)
    else:
        (rule, dx), dz = decide(view.flock, geometry, bird, previous), 0.0
    back = forward = False
    if rule == Rule.BLOCKED:
        back = not collides(view, geometry, height, bird, 0.0, -geometry.speed_change, 0.0)
        forward = not collides(view, geometry, height, bird, 0.0, geometry.speed_change, 0.0)
    _show_at(view, bird, seen_at)
    return rule, dx, dz, back, forward


@inlined
def station_in_turn(
    view: View, scratch: Flock, positions: Floats, geometry: Geometry, height: Height, bird: int
) -> float:
    """The x that a bird which is seeking a gap makes for, or NaN."""
    seen_at = _show_at(view, bird, _true_position(positions, bird))
    if height.is_used:
        station = station_in_height(view, scratch, geometry, height, bird)
    else:
        station = station_of(view.flock, geometry, bird)
    _show_at(view, bird, seen_at)
    return station


@inlined
def list_seen(view: View, positions: Floats, geometry: Geometry, bird: int, seen: Ints) -> int:
    """Fills `seen` with the birds that a bird sees, from left to right, and returns their count."""
    row, (x, y, z), count = view.flock.by_x, _true_position(positions, bird), 0
    for rank in range(1, len(view.z) + 1):
        other = row.number[rank]
        if other != bird and sees(geometry, row.x[rank] - x, row.y[rank] - y, view.z[other] - z):
            seen[count] = other
            count += 1
    return count


@inlined
def _true_position(positions: Floats, bird: int) -> _Position:
    return positions[X, bird], positions[Y, bird], positions[Z, bird]


@inlined
def _show_at(view: View, bird: int, place: _Position) -> _Position:
    """Puts a bird at a place in the view, and returns where it was."""
    (x, y), z = position(view.flock, bird), view.z[bird]
    if x != place[X] or y != place[Y]:
        move_to(view.flock, bird, place[X], place[Y])
    view.z[bird] = place[Z]
    return x, y, z
