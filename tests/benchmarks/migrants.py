"""Their speed, and their means at full size: python -m tests.benchmarks.migrants"""

import sys
from functools import partial

import flocktui
from tests.benchmarks.baseline import seconds_of_c
from tests.benchmarks.measuring import heading, row, run, seconds
from tests.engine.models.test_migrants import deviations

RUNS = 20
_GUSTY = "import flocktui as f; f.simulate(model='migrants', gust=1, trajectories=0, steps={})"


def memory():
    """It comes first, as a child process inherits the peak memory of this one."""
    heading("In gusts, with no frames kept")
    few, many = (run(sys.executable, "-c", _GUSTY.format(n)).megabytes for n in (1000, 1_000_000))
    row(
        "Memory, at 1,000 and at 1,000,000 steps",
        f"{few:.0f}, {many:.0f} MB",
        "8 bytes a step",  # for the coordinate time
        many < few + 10,
    )


def speed():
    most = seconds_of_c("large", 35, 170, 600) / 100
    heading(f"15 birds for 20,000 steps. C takes {most * 1000:.0f} ms for 6 runs of 35 at 170°")
    flight = partial(flocktui.simulate, model="migrants", birds=15, steps=20_000, trajectories=0)
    flight()
    for own in ({}, {"stamina": 300}, {"stamina": 30}, {"gust": 0.3}, {"gust": 1}):
        each = seconds(partial(flight, runs=RUNS, **own), repeats=2) / RUNS
        words = ", ".join(f"{name} {value}" for name, value in own.items()) or "The defaults"
        row(words, f"{each * 1000:.0f} ms", f"{most * 1000:.0f}", each <= most)


def height():
    heading("25 birds for 2,000 steps, in gusts")
    flight = partial(
        flocktui.simulate, model="migrants", birds=25, gust=1, trajectories=0, runs=RUNS
    )
    flat, high = (seconds(partial(flight, **own), repeats=3) for own in ({}, {"arena_height": 100}))
    words = f"With height over without: {high / RUNS * 1000:.1f} and {flat / RUNS * 1000:.1f} ms"
    row(words, f"{high / flat:.1f} x", "at most 2.5", high / flat <= 2.5)


def python_turn():
    heading("A turn in Python that reads bird.seen: 15 birds for 2,000 steps")
    taken = []
    for parent in (flocktui.LargeBirds, flocktui.Migrants):

        @flocktui.model("looking")
        class Looking(parent):
            def turn(self, bird, rng):
                if bird.seen:
                    return super().turn(bird, rng)
                return flocktui.Move(0, 0)

        flight = partial(flocktui.simulate, model="looking", birds=15, trajectories=0)
        taken.append(seconds(flight, repeats=3))
    large, migrant = taken
    words = f"As a migrant over as a large bird: {migrant:.2f} and {large:.2f} s"
    row(words, f"{migrant / large:.1f} x", "at most 4", migrant / large <= 4)


def means():
    heading("Against the independent implementation")
    compared = list(deviations(10**6))
    beyond = [one for one in compared if abs(one[1] - float(one[0]["mean"])) > one[2]]
    for expected, mean, _ in beyond:
        row(f"{expected['indicator']}, {expected['parameters']}", f"{mean:.4g}", expected["mean"])
    row(f"Of {len(compared)} means, beyond their tolerance", str(len(beyond)), "0", not beyond)


if __name__ == "__main__":
    memory()
    speed()
    height()
    python_turn()
    means()
