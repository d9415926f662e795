"""Flies the migrants, and gives their flight with its accounts."""

import math

import numpy as np

from ...core.variables import DROPPING_BACK
from ...support.arrays import Columns, Flags, Floats, Ints
from ...support.inputs import InputError
from ...support.jit import inlined, kernel
from ...support.stopping import stop_flag
from ..flight import Flight
from ..state import FlightState
from ..thesis.geometry import Geometry
from ..thesis.splitmix import State
from ..thesis.turn_runner import OwnTurn
from .own_turns import fly_in_turns
from .settings import Height, MigrationSettings
from .steps import (
    TRACKS,
    Birds,
    Migration,
    begin_step,
    could_move,
    decide,
    drop_back,
    end_step,
    make_move,
    move_of,
    record,
    start_migration,
    update_view,
    yield_if_tired,
)


def initial_arrays(positions: Floats, delay: int) -> Columns:
    """The initial state of birds at these positions: `history`, `states`, and fields of `Birds`."""
    count = positions.shape[1]
    return {
        "history": np.repeat(positions[None], delay + 1, axis=0),
        "states": np.full(count, None),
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
    own_turn: OwnTurn | None,
) -> Flight:
    assert state.random is not None
    arrays = dict(state.arrays)
    del arrays["states"]
    history, birds = arrays.pop("history"), Birds(positions=positions, stamina=stamina, **arrays)
    # In a plane, all birds are at one height, so they can collide even if body_height is 0.
    height = height if height.is_used else height._replace(body=math.inf)
    frames = np.empty((len(TRACKS), len(stamina), steps + 1 if keep_frames else 1))
    start = birds, geometry, height, settings, state.random, state.order, history
    can_rest = bool(not settings.gust and np.isinf(stamina).all())
    remembered: Columns = {}
    if own_turn:
        at_rest, last_move, remembered = fly_in_turns(
            start, gusts, state, steps, frames, own_turn, can_rest
        )
    else:
        at_rest, last_move = _run(*start, gusts, state.step, steps, frames, stop_flag())
    state.step += steps
    tracks = {
        name: track
        for name, track in zip(TRACKS, frames, strict=True)
        if name != "z" or height.is_used
    }
    tracks[DROPPING_BACK] = tracks[DROPPING_BACK] == 1
    for name in remembered:
        if name in tracks:
            raise InputError(
                f"bird.state has the key {name}, which is a track of the migrants. Rename it."
            )
    tracks |= remembered
    results = {"stable": can_rest and at_rest, "stabilization_time": last_move}
    results = results if own_turn is None or own_turn.settles else {}
    return Flight.of(
        tracks, {"is_young": is_young}, results | _effort_results(birds, is_young, state.step)
    )


def _effort_results(birds: Birds, is_young: Flags, steps: int) -> dict[str, float]:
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
    birds: Birds,
    geometry: Geometry,
    height: Height,
    settings: MigrationSettings,
    seeds: State,
    order: Ints,
    history: Floats,
    gusts: np.random.Generator,
    first_step: int,
    steps: int,
    frames: Floats,
    stop: Flags,
) -> tuple[bool, int]:
    """Run the steps and fill `frames`.

    Return whether no bird could move in its turn at the end, and the last step in which a bird did.
    """
    loop = start_migration(birds, geometry, height, settings, seeds, order, history)
    keep_frames, last_move = frames.shape[2] > 1, 0
    for step in range(steps):
        if keep_frames:
            record(loop, frames, step)
        begin_step(loop, settings, first_step + step, step == 0)
        if _take_turns(loop, geometry, height):
            last_move = step + 1
        end_step(loop, geometry, height, settings, gusts)
        if stop[0]:
            break
    record(loop, frames, steps if keep_frames else 0)
    update_view(loop, first_step + steps, True)
    is_at_rest = not last_move or last_move <= steps - settings.delay
    for bird in range(len(order)):
        is_at_rest &= not could_move(loop, geometry, bird, decide(loop, geometry, height, bird))
    return is_at_rest, last_move


@inlined
def _take_turns(loop: Migration, geometry: Geometry, height: Height) -> bool:
    """Give a turn to each bird in the step's order, and return whether any bird moved."""
    moved = False
    for bird in loop.order:
        if loop.birds.dropping[bird]:
            drop_back(loop, geometry, bird)
            moved = True
            continue
        if loop.sight.awake[bird]:
            decision = decide(loop, geometry, height, bird)
            dx, dy, dz = move_of(loop.random, geometry, decision)
            moved |= make_move(loop, bird, decision[0], dx, dy, dz)
        yield_if_tired(loop, bird)
    return moved
