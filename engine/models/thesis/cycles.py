"""Ends the work on a flock that is proved to repeat the same few frames for ever.

Below 180°, most flocks come to rest but for a few birds that swing to and fro. Frames that repeat
prove nothing, since the order of turns is random. So each step of the cycle is tried in every way
that it could be taken, and the cycle holds only if all of them give the same frame.
"""

from ...support.arrays import NOBODY, Floats, Ints
from ...support.jit import inlined
from .flock import Flock, move_to, position
from .geometry import Geometry
from .perception import obstacle
from .rules import Rule, decide

LONGEST_PERIOD, _MOST_MOVERS = 2, 6


@inlined
def has_returned(frames: Floats, period: int) -> bool:
    """Whether the frame `period` of a (2, bird, frame) array equals its frame 0."""
    differing = 0
    for bird in range(frames.shape[1]):
        differing += _differs(frames, bird, 0, period)
    return differing == 0


@inlined
def must_repeat(
    flock: Flock, geometry: Geometry, frames: Floats, period: int, movers: Ints
) -> bool:
    """Whether the flock, which is as in frame 0, repeats `frames` in every order of turns.

    The birds must have no memory. `movers` is a work buffer, and the flock is left as it was.
    """
    holds = True
    for frame in range(period):
        holds = holds and _is_certain(flock, geometry, frames, frame, movers)
    for bird in range(frames.shape[1]):
        move_to(flock, bird, frames[0, bird, 0], frames[1, bird, 0])
    return holds


@inlined
def _is_certain(flock: Flock, geometry: Geometry, frames: Floats, frame: int, movers: Ints) -> bool:
    """Whether the step from `frame` gives the next frame in every order of turns.

    A bird acts after some subset of the step's movers has moved, so every subset is tried.
    """
    count = 0
    for bird in range(frames.shape[1]):
        move_to(flock, bird, frames[0, bird, frame], frames[1, bird, frame])
        if _differs(frames, bird, frame, frame + 1):
            movers[count], count = bird, count + 1
    if not 0 < count <= _MOST_MOVERS:
        return False
    for subset in range(1 << count):
        for index in range(count):
            bird, at = movers[index], frame + ((subset >> index) & 1)
            move_to(flock, bird, frames[0, bird, at], frames[1, bird, at])
        for bird in range(frames.shape[1]):
            x, y = position(flock, bird)
            is_yet_to_act = x == frames[0, bird, frame] and y == frames[1, bird, frame]
            dx, dy = frames[0, bird, frame + 1] - x, frames[1, bird, frame + 1] - y
            if is_yet_to_act and not _surely_moves_by(flock, geometry, bird, dx, dy):
                return False
    return True


@inlined
def _surely_moves_by(flock: Flock, geometry: Geometry, bird: int, dx: float, dy: float) -> bool:
    rule, slide = decide(flock, geometry, bird, 0.0)
    if rule != Rule.BLOCKED:
        return dx == slide and dy == (geometry.speed_change if rule == Rule.APPROACH else 0.0)
    for way in (1.0, -1.0):  # a blocked bird draws its move, unless it has no room either way
        if obstacle(flock, geometry, bird, 0.0, way * geometry.speed_change) == NOBODY:
            return False
    return dx == 0 and dy == 0


@inlined
def _differs(frames: Floats, bird: int, frame: int, other_frame: int) -> bool:
    x, y = frames[0, bird], frames[1, bird]
    return bool(x[frame] != x[other_frame] or y[frame] != y[other_frame])
