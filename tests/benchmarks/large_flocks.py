"""The cost of larger flocks: python -m tests.benchmarks.large_flocks

It needs a quiet machine, and takes about a minute.
"""

from functools import partial

import numba
import numpy as np

from flocktui.engine.models.flight import Streams
from flocktui.engine.models.registry import make_model
from flocktui.engine.models.thesis import flight, rest
from flocktui.engine.models.thesis.flock import line_up, position
from flocktui.engine.models.thesis.splitmix import shuffle
from flocktui.engine.models.thesis.walls import find_walls, walls_for
from tests.benchmarks.measuring import heading, row, seconds

STEPS = 200


def cell(birds, angle):
    arena = 768 * (birds / 35) ** 0.5
    return {"birds": birds, "arena": arena, "search_angle": angle, "steps": STEPS}


def real_turns():
    heading(f"At one density over {STEPS} steps: the time for each turn that is not skipped")
    for angle in (180, 170):
        for birds, runs in ((35, 1000), (350, 40), (3500, 2)):
            model = make_model(cell(birds, angle))
            turns = sum(_count_turns(model, number) for number in range(runs))
            taken = seconds(partial(_fly, model, runs), repeats=2)
            skipped, step = 1 - turns / (runs * birds * STEPS), taken / runs / STEPS
            words = f"{angle}°, {birds} birds: {step * 1e6:.1f} µs a step, {skipped:.0%} skipped"
            row(words, f"{taken / turns * 1e9:.0f} ns")


def _fly(model, runs):
    for number in range(runs):
        model.fly(Streams(2007, number), False)


def _count_turns(model, number):
    """The engine keeps no count, so this flies the run again, and checks that it ends the same."""
    run = model.fly(Streams(2007, number), True)
    random = np.array([Streams(2007, number).flight.bit_generator.random_raw()], np.uint64)
    walls = walls_for(model.birds)
    x, y = run.x[:, 0].copy(), run.y[:, 0].copy()
    turns = _counting_steps(x, y, walls, model.geometry, random, run.steps)
    np.testing.assert_array_equal((x, y), (run.x[:, -1], run.y[:, -1]))
    return turns


@numba.njit
def _counting_steps(x, y, walls, geometry, random, steps):
    birds, turns = len(x), 0
    flock, recent = line_up(x, y, walls), rest.all_awake(birds)
    loop = flight._LoopState(flock, recent, random, np.arange(birds), np.zeros(birds))
    for _ in range(steps):
        shuffle(random, loop.order)
        rest.begin_step(recent)
        find_walls(flock.by_x, flock.walls, geometry)
        for bird in loop.order:
            if not rest.undisturbed(recent, bird, position(flock, bird)[1]):
                flight._take_turn(loop, geometry, bird)
                turns += 1
    for bird in range(birds):
        x[bird], y[bird] = position(flock, bird)
    return turns


if __name__ == "__main__":
    real_turns()
