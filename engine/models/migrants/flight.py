"""The migrants' step loop: the birds' turns, then the gusts, then the tally of effort."""

import math
from typing import NamedTuple

import numpy as np

from ...core.variables import DROPPING_BACK
from ...support.arrays import GRID, Columns, Flags, Floats, Ints
from ...support.jit import inlined, kernel
from ...support.stopping import stop_flag
from ..flight import Flight
from ..state import FlightState
from ..thesis.flock import Flock, line_up
from ..thesis.geometry import Geometry
from ..thesis.rules import Rule
from ..thesis.splitmix import State, draw, shuffle
from .effort import Effort, initial_effort, update_power
from .settings import ASYNCHRONOUS, SIMULTANEOUS, Height, MigrationSettings
from .turn import decide_turn
from .view import OUT_OF_SIGHT, View, X, Y, Z, initial_view, is_behind_all, set_seen_position

_TRACKS = ("x", "y", "z", "power", "front_work", DROPPING_BACK)


class _Birds(NamedTuple):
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


class _MigrationState(NamedTuple):
    birds: _Birds
    sight: View  # not `view`, which numba takes for the method of an array
    scratch: Flock
    effort: Effort
    random: State
    sees_at_once: bool


def initial_arrays(positions: Floats, delay: int) -> Columns:
    """The initial state of birds at these positions: `history`, and fields of `_Birds`."""
    count = positions.shape[1]
    return {
        "history": np.repeat(positions[None], delay + 1, axis=0),
        "air": np.zeros((3, count)),
        **{name: np.zeros(count) for name in ("slides", "work", "energy", "steps_led", "yields")},
        **{name: np.zeros(count, bool) for name in ("leading", "dropping")},
    }


def fly(
    positions: Floats,
    geometry: Geometry,
    height: Height,
    settings: MigrationSettings,
    stamina: Floats,
    is_young: Flags,
    state: FlightState,
    gusts: np.random.Generator,
    steps: int,
    keep_frames: bool,
) -> Flight:
    assert state.random is not None
    arrays = dict(state.arrays)
    history, birds = arrays.pop("history"), _Birds(positions=positions, stamina=stamina, **arrays)
    # In a plane, all birds are at one height, so they can collide even if body_height is 0.
    height = height if height.is_used else height._replace(body=math.inf)
    frames = np.empty((len(_TRACKS), len(stamina), steps + 1 if keep_frames else 1))
    at_rest, last_move = _run(
        birds,
        geometry,
        height,
        settings,
        state.random,
        gusts,
        state.order,
        history,
        state.step,
        steps,
        frames,
        stop_flag(),
    )
    state.step += steps
    tracks = {
        name: track
        for name, track in zip(_TRACKS, frames, strict=True)
        if name != "z" or height.is_used
    }
    tracks[DROPPING_BACK] = tracks[DROPPING_BACK] == 1
    can_rest = not settings.gust and np.isinf(stamina).all()
    is_still = not last_move or last_move <= steps - settings.delay
    results = {"stable": bool(can_rest and is_still and at_rest), "stabilization_time": last_move}
    return Flight.of(
        tracks, {"is_young": is_young}, results | _effort_results(birds, is_young, state.step)
    )


def _effort_results(birds: _Birds, is_young: Flags, steps: int) -> dict[str, float]:
    def share(part: float, whole: float) -> float:
        return part / whole if whole else math.nan

    def mean_power(which: Flags) -> float:
        return share(birds.energy[which].sum(), int(which.sum()) * steps)

    return {
        "mean_power": mean_power(np.ones_like(is_young)),
        "range_gain": share(steps, birds.energy.max(initial=0)) - 1,
        "yields": birds.yields.sum(),
        "young_lead_share": share(birds.steps_led[is_young].sum(), birds.steps_led.sum()),
        "young_power": mean_power(is_young),
        "adult_power": mean_power(~is_young),
    }


@kernel
def _run(
    birds: _Birds,
    geometry: Geometry,
    height: Height,
    settings: MigrationSettings,
    seeds: State,
    gusts: np.random.Generator,
    order: Ints,
    history: Floats,
    first_step: int,
    steps: int,
    frames: Floats,
    stop: Flags,
) -> tuple[bool, int]:
    """Run the steps and fill `frames`.

    Return whether no bird could move in its turn at the end, and the last step in which a bird did.
    """
    positions, count = birds.positions, len(order)
    sees_at_once = settings.delay == 0 and settings.update != SIMULTANEOUS
    scratch = line_up(positions[X], positions[Y], None)
    loop = _MigrationState(
        birds,
        initial_view(positions),
        scratch,
        initial_effort(count, settings.gust > 0 and not height.is_used),
        seeds[:1],
        sees_at_once,
    )
    picks, keep_frames, last_move = seeds[1:], frames.shape[2] > 1, 0
    update_power(loop.effort, positions, birds.dropping, geometry.wingspan, settings.induced_share)
    for step in range(steps):
        if keep_frames:
            _record(loop, frames, step)
        if settings.gust or not sees_at_once or step == 0:
            _update_view(loop, history, first_step + step, not settings.gust)
        if settings.update == ASYNCHRONOUS:
            for turn in range(count):
                order[turn] = draw(picks, count)
        else:
            shuffle(loop.random, order)
        if _take_turns(loop, geometry, height, order):
            last_move = step + 1
        if settings.gust:
            for bird in range(count):
                for axis in range(2 + height.is_used):
                    _apply_gust(loop, settings, axis, bird, gusts.standard_normal())
        _accumulate_effort(loop, geometry, settings)
        if stop[0]:
            break
    _record(loop, frames, steps if keep_frames else 0)
    _update_view(loop, history, first_step + steps, True)
    return _is_at_rest(loop, geometry, height), last_move


@inlined
def _update_view(loop: _MigrationState, history: Floats, step: int, wakes: bool) -> None:
    """Save this step's starting positions, and let the birds see those of `delay` steps ago."""
    positions, slots = loop.birds.positions, len(history)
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
def _take_turns(loop: _MigrationState, geometry: Geometry, height: Height, order: Ints) -> bool:
    """Give a turn to each bird in `order`, and return whether any bird moved."""
    birds, moved = loop.birds, False
    for bird in order:
        if birds.dropping[bird]:
            birds.positions[Y, bird] -= geometry.speed_change
            moved = True
            if is_behind_all(loop.sight, bird, birds.positions[Y, bird]):
                birds.dropping[bird] = False
                _note_change(loop, bird)
            continue
        if loop.sight.awake[bird]:
            moved |= _follow_the_rules(loop, geometry, height, bird)
        if birds.leading[bird] and birds.work[bird] >= birds.stamina[bird]:
            birds.work[bird], birds.leading[bird], birds.dropping[bird] = 0, False, True
            birds.yields[bird] += 1
            _note_change(loop, bird)
    return moved


@inlined
def _follow_the_rules(loop: _MigrationState, geometry: Geometry, height: Height, bird: int) -> bool:
    birds, positions = loop.birds, loop.birds.positions
    rule, dx, dz, back, forward = decide_turn(
        loop.sight, loop.scratch, positions, geometry, height, bird, birds.slides[bird]
    )
    birds.leading[bird] = rule == Rule.LEAD
    birds.slides[bird] = dx if rule == Rule.SLIDE else 0.0
    loop.sight.awake[bird] = rule == Rule.APPROACH or rule == Rule.SLIDE or rule == Rule.BLOCKED
    dy = geometry.speed_change if rule == Rule.APPROACH else 0.0
    if rule == Rule.BLOCKED:
        dx, dy, dz = (
            0.0,
            (forward if draw(loop.random, 2) else -1.0 * back) * geometry.speed_change,
            0.0,
        )
    if dx == 0 and dy == 0 and dz == 0:
        return False
    positions[X, bird] += dx
    positions[Y, bird] += dy
    positions[Z, bird] += dz
    _note_change(loop, bird)
    return True


@inlined
def _note_change(loop: _MigrationState, bird: int) -> None:
    positions = loop.birds.positions
    loop.sight.awake[bird] = loop.effort.changed[bird] = True
    if loop.sees_at_once:
        y = OUT_OF_SIGHT if loop.birds.dropping[bird] else positions[Y, bird]
        set_seen_position(
            loop.sight, positions, bird, positions[X, bird], y, positions[Z, bird], True
        )


@inlined
def _apply_gust(
    loop: _MigrationState, settings: MigrationSettings, axis: int, bird: int, normal: float
) -> None:
    air, persistence = loop.birds.air, settings.gust_persistence
    air[axis, bird] = persistence * air[axis, bird] + math.sqrt(1 - persistence * persistence) * (
        settings.gust * normal
    )
    loop.birds.positions[axis, bird] += np.rint(air[axis, bird] / GRID) * GRID
    loop.sight.awake[bird] = loop.effort.changed[bird] = True


@inlined
def _accumulate_effort(
    loop: _MigrationState, geometry: Geometry, settings: MigrationSettings
) -> None:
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
def _is_at_rest(loop: _MigrationState, geometry: Geometry, height: Height) -> bool:
    birds = loop.birds
    for bird in range(len(birds.work)):
        previous = birds.slides[bird]
        rule, dx, dz, back, forward = decide_turn(
            loop.sight, loop.scratch, birds.positions, geometry, height, bird, previous
        )
        wants_to_slide = rule == Rule.SLIDE or rule == Rule.BLOCKED
        slides = rule == Rule.SLIDE and (dx != 0 or dz != 0)
        if (
            rule == Rule.APPROACH
            or slides
            or back
            or forward
            or (wants_to_slide and geometry.memory * previous != 0)
        ):
            return False
    return True


@inlined
def _record(loop: _MigrationState, frames: Floats, frame: int) -> None:
    birds = loop.birds
    for bird in range(len(birds.work)):
        for axis in range(3):
            frames[axis, bird, frame] = birds.positions[axis, bird]
        frames[3, bird, frame], frames[4, bird, frame] = loop.effort.power[bird], birds.work[bird]
        frames[5, bird, frame] = birds.dropping[bird]
