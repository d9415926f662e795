"""The parts of a migrants' step: the birds' turns, then the gusts, then the tally of effort."""

import math
from typing import NamedTuple

import numpy as np

from ...core.variables import DROPPING_BACK
from ...support.arrays import GRID, Flags, Floats, Ints
from ...support.jit import compiled, inlined
from ..thesis.flock import Flock, line_up
from ..thesis.geometry import Geometry
from ..thesis.rules import Rule
from ..thesis.splitmix import State, draw, shuffle
from .effort import Effort, initial_effort, update_power
from .settings import ASYNCHRONOUS, SIMULTANEOUS, Height, MigrationSettings
from .turn import Decision, decide_turn
from .view import OUT_OF_SIGHT, View, X, Y, Z, initial_view, is_behind_all, set_seen_position

TRACKS = ("x", "y", "z", "power", "front_work", DROPPING_BACK)


class Birds(NamedTuple):
    positions: Floats
    """The positions, with shape (3, bird) for x, y and z. `air` has the same shape."""
    air: Floats
    slides: Floats
    stamina: Floats
    work: Floats
    energy: Floats
    steps_led: Floats
    yields: Floats
    leading: Flags
    dropping: Flags


class Migration(NamedTuple):
    """All that a step reads and changes."""

    birds: Birds
    sight: View  # not `view`, which numba takes for the method of an array
    scratch: Flock
    effort: Effort
    random: State
    picks: State
    """The generator that picks the birds of an asynchronous step."""
    order: Ints
    history: Floats
    """The positions at the start of the last `delay` + 1 steps."""
    sees_at_once: bool


@compiled
def start_migration(
    birds: Birds,
    geometry: Geometry,
    height: Height,
    settings: MigrationSettings,
    seeds: State,
    order: Ints,
    history: Floats,
) -> Migration:
    positions = birds.positions
    effort = initial_effort(len(order), settings.gust > 0)
    update_power(effort, positions, birds.dropping, geometry.wingspan, settings.induced_share)
    sight, scratch = initial_view(positions), line_up(positions[X], positions[Y], None)
    sees_at_once = settings.delay == 0 and settings.update != SIMULTANEOUS
    return Migration(
        birds, sight, scratch, effort, seeds[:1], seeds[1:], order, history, sees_at_once
    )


@inlined
def begin_step(loop: Migration, settings: MigrationSettings, step: int, is_first: bool) -> None:
    """Update what the birds see, and draw the order of their turns. Steps count from 0 here."""
    if settings.gust or not loop.sees_at_once or is_first:
        update_view(loop, step, not settings.gust)  # a gust has woken every bird
    if settings.update == ASYNCHRONOUS:
        for turn in range(len(loop.order)):
            loop.order[turn] = draw(loop.picks, len(loop.order))
    else:
        shuffle(loop.random, loop.order)


@inlined
def update_view(loop: Migration, step: int, wakes: bool) -> None:
    """Save this step's starting positions, and let the birds see those of `delay` steps ago."""
    positions, history, slots = loop.birds.positions, loop.history, len(loop.history)
    now, then = step % slots, max(0, step - slots + 1) % slots
    for bird in range(positions.shape[1]):
        history[now, X, bird], history[now, Z, bird] = positions[X, bird], positions[Z, bird]
        history[now, Y, bird] = OUT_OF_SIGHT if loop.birds.dropping[bird] else positions[Y, bird]
        set_seen_position(
            loop.sight,
            positions,
            bird,
            history[then, X, bird],
            history[then, Y, bird],
            history[then, Z, bird],
            wakes,
        )


@inlined
def drop_back(loop: Migration, geometry: Geometry, bird: int) -> None:
    """The turn of a bird that is dropping back."""
    birds = loop.birds
    birds.positions[Y, bird] -= geometry.speed_change
    if is_behind_all(loop.sight, bird, birds.positions[Y, bird]):
        birds.dropping[bird] = False
        _note_change(loop, bird)


@inlined
def decide(loop: Migration, geometry: Geometry, height: Height, bird: int) -> Decision:
    positions, previous = loop.birds.positions, loop.birds.slides[bird]
    return decide_turn(loop.sight, loop.scratch, positions, geometry, height, bird, previous)


@inlined
def move_of(random: State, geometry: Geometry, decision: Decision) -> tuple[float, float, float]:
    """The move that the rules ask for. A blocked bird draws a change of speed."""
    rule, dx, dz, back, forward = decision
    if rule == Rule.BLOCKED:
        return 0.0, (forward if draw(random, 2) else -1.0 * back) * geometry.speed_change, 0.0
    return dx, geometry.speed_change if rule == Rule.APPROACH else 0.0, dz


@inlined
def make_move(loop: Migration, bird: int, rule: Rule, dx: float, dy: float, dz: float) -> bool:
    """Makes a bird's move, and returns whether the bird moved."""
    birds = loop.birds
    birds.leading[bird] = rule == Rule.LEAD
    birds.slides[bird] = dx if rule == Rule.SLIDE else 0.0
    loop.sight.awake[bird] = rule == Rule.APPROACH or rule == Rule.SLIDE or rule == Rule.BLOCKED
    if dx == 0 and dy == 0 and dz == 0:
        return False
    birds.positions[X, bird] += dx
    birds.positions[Y, bird] += dy
    birds.positions[Z, bird] += dz
    _note_change(loop, bird)
    return True


@inlined
def yield_if_tired(loop: Migration, bird: int) -> None:
    birds = loop.birds
    if birds.leading[bird] and birds.work[bird] >= birds.stamina[bird]:
        birds.work[bird], birds.leading[bird], birds.dropping[bird] = 0, False, True
        birds.yields[bird] += 1
        _note_change(loop, bird)


@inlined
def could_move(loop: Migration, geometry: Geometry, bird: int, decision: Decision) -> bool:
    """Whether the rules move this bird, or chance or memory may yet."""
    rule, dx, dz, back, forward = decision
    slides = rule == Rule.SLIDE and (dx != 0 or dz != 0)
    is_held_back = (
        rule == Rule.SLIDE or rule == Rule.BLOCKED
    ) and geometry.memory * loop.birds.slides[bird] != 0
    return rule == Rule.APPROACH or slides or back or forward or is_held_back


@inlined
def end_step(
    loop: Migration,
    geometry: Geometry,
    height: Height,
    settings: MigrationSettings,
    gusts: np.random.Generator,
) -> None:
    if settings.gust:
        for bird in range(len(loop.order)):
            for axis in range(2 + height.is_used):
                _apply_gust(loop, settings, axis, bird, gusts.standard_normal())
    _accumulate_effort(loop, geometry, settings)


@inlined
def _note_change(loop: Migration, bird: int) -> None:
    positions = loop.birds.positions
    loop.sight.awake[bird] = loop.effort.changed[bird] = True
    if loop.sees_at_once:
        y = OUT_OF_SIGHT if loop.birds.dropping[bird] else positions[Y, bird]
        set_seen_position(
            loop.sight, positions, bird, positions[X, bird], y, positions[Z, bird], True
        )


@inlined
def _apply_gust(
    loop: Migration, settings: MigrationSettings, axis: int, bird: int, normal: float
) -> None:
    air, persistence = loop.birds.air, settings.gust_persistence
    air[axis, bird] = persistence * air[axis, bird] + math.sqrt(1 - persistence * persistence) * (
        settings.gust * normal
    )
    loop.birds.positions[axis, bird] += np.rint(air[axis, bird] / GRID) * GRID
    loop.sight.awake[bird] = loop.effort.changed[bird] = True


@inlined
def _accumulate_effort(loop: Migration, geometry: Geometry, settings: MigrationSettings) -> None:
    birds, power = loop.birds, loop.effort.power
    update_power(
        loop.effort, birds.positions, birds.dropping, geometry.wingspan, settings.induced_share
    )
    for bird in range(len(power)):
        birds.energy[bird] += power[bird]
        if birds.leading[bird]:
            birds.work[bird] += power[bird]
            birds.steps_led[bird] += 1


@inlined
def record(loop: Migration, frames: Floats, frame: int) -> None:
    birds = loop.birds
    for bird in range(len(birds.work)):
        for axis in range(3):
            frames[axis, bird, frame] = birds.positions[axis, bird]
        frames[3, bird, frame], frames[4, bird, frame] = loop.effort.power[bird], birds.work[bird]
        frames[5, bird, frame] = birds.dropping[bird]
