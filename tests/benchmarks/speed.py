"""The engine against plain C and Mesa: python -m tests.benchmarks.speed

It needs a C compiler and a quiet machine, and takes about three minutes.
"""

import statistics
import time
from functools import partial

import numpy as np
import xarray as xr

import flocktui
from flocktui.engine.models.flight import Streams
from flocktui.engine.models.registry import make_model
from tests.benchmarks.baseline import CELLS, seconds_of_c
from tests.benchmarks.measuring import heading, row, seconds
from tests.benchmarks.mesa_flock import FlockModel

RUNS, MESA_RUNS = 1000, 10
simulate = partial(flocktui.simulate, trajectories=0)


def twelve_cells():
    heading(f"CPU seconds for {RUNS:,} runs; Mesa's are scaled up from {MESA_RUNS}")
    print(f"  {'cell':16}{'flocktui':>10}{'C':>10}{'Mesa':>10}{'C / ours':>12}{'Mesa / ours':>14}")
    times = {}
    for model, birds, angle in CELLS:
        cell = {"model": model, "birds": birds, "search_angle": angle}
        simulate(**cell)
        ours = seconds(partial(simulate, runs=RUNS, **cell))
        baseline = seconds_of_c(model, birds, angle, RUNS)
        flocks = _mesa_flocks(cell, MESA_RUNS)
        mesa = sum(seconds(flock.run_model) for flock in flocks) * RUNS / MESA_RUNS
        times[f"{model} {birds} {angle}"] = ours, baseline, mesa
        _print_times(*list(times.items())[-1])
    ours, baseline, mesa = total = np.sum(list(times.values()), axis=0)
    _print_times("total", total)
    worst = min(theirs / own for own, theirs, _ in times.values())
    total = float(baseline / ours)
    row("Faster than C, in total", f"{total:.2f} x", "at least 5", total >= 5)
    row("Faster than C, in the closest cell", f"{worst:.2f} x", "at least 1.5", worst >= 1.5)
    row(
        "Faster than Mesa, in total",
        f"{mesa / ours:.0f} x",
        "at least 100",
        bool(mesa / ours >= 100),
    )


def _mesa_flocks(cell, runs):
    return [FlockModel(make_model(cell).setup.parameters, 2007, number) for number in range(runs)]


def _print_times(name, times):
    ours, baseline, mesa = times
    print(
        f"  {name:16}{ours:10.2f}{baseline:10.2f}{mesa:10.0f}"
        f"{baseline / ours:12.1f}{mesa / ours:14.0f}",
        flush=True,
    )


def two_cores():
    heading("simulate with cores=2 against cores=1")
    for birds, angle in ((15, 180), (25, 170), (35, 170)):
        cell = partial(simulate, birds=birds, search_angle=angle, runs=2000)
        xr.testing.assert_identical(cell(cores=1), cell(cores=2))
        one, two = (seconds(partial(cell, cores=cores), time.perf_counter, 2) for cores in (1, 2))
        row(
            f"{birds} birds at {angle}°, with the same values",
            f"{one / two:.2f} x",
            "at least 1.7",
            one / two >= 1.7,
        )


def one_run():
    heading("One run of 15 birds: what simulate costs beyond flying it")
    model = make_model({"birds": 15})
    flying = _median_seconds(lambda: model.fly(Streams(2007, 0), True))
    for words, call in (("runs=1", {}), ("run=0", {"run": 0})):
        extra = 1000 * (_median_seconds(partial(flocktui.simulate, birds=15, **call)) - flying)
        row(words, f"{extra:.1f} ms", "at most 2", extra <= 2)


def _median_seconds(work):
    return statistics.median(seconds(work, time.perf_counter) for _ in range(300))


def measuring():
    heading("measure, with the default indicators")
    run = flocktui.simulate(birds=25, search_angle=170, run=3)
    ends = simulate(birds=25, runs=2000)
    for words, given in (("2,001 frames of 25 birds", run), ("2,000 final frames", ends)):
        row(words, f"{1000 * seconds(partial(flocktui.measure, given), repeats=10):.0f} ms")


def two_cores_with_a_users_indicator():
    flocktui.indicator(width)
    heading("With a user's indicator")
    two_cores()


def width(frame):
    return frame.x.max() - frame.x.min()


def plain_python():
    heading("A turn written in Python, against Mesa: CPU seconds for 5 runs")

    @flocktui.model("own_turn")
    class OwnTurn(flocktui.LargeBirds):
        settles = True  # as Mesa's runs end once they are stable

        def turn(self, bird, rng):
            return super().turn(bird, rng)

    simulate(model="own_turn", steps=1)
    for birds, angle in ((15, 180), (35, 170)):
        cell = {"birds": birds, "search_angle": angle}
        ours = seconds(partial(simulate, model="own_turn", runs=5, **cell))
        mesa = sum(seconds(flock.run_model) for flock in _mesa_flocks(cell, 5))
        words = f"{birds} birds at {angle}°: {ours:.2f} against {mesa:.2f}"
        row(words, f"{mesa / ours:.1f} x", "at least 1", ours <= mesa)


def nine_moves():
    heading("A turn that asks for its power after each of nine moves: 15 birds for 2,000 steps")
    moves = [flocktui.Move(dx, dy) for dx in (0, -3, 3) for dy in (0, -3, 3)]
    for parent in (flocktui.LargeBirds, flocktui.Migrants):

        @flocktui.model("nine_moves")
        class NineMoves(parent):
            def turn(self, bird, rng):
                return min(moves, key=lambda move: bird.power_at(*move))

        taken = seconds(partial(simulate, model="nine_moves", birds=15), repeats=2)
        row(f"As {parent.__name__}", f"{taken:.2f} s", "at most 3", taken <= 3)


if __name__ == "__main__":
    for benchmark in (
        twelve_cells,
        one_run,
        measuring,
        plain_python,
        nine_moves,
        two_cores,
        two_cores_with_a_users_indicator,
    ):
        benchmark()
