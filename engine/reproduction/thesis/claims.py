"""What the thesis says of its own two algorithms."""

from collections.abc import Iterator

import numpy as np

from ...core.wording import cell_name, with_interval
from ...indicators.kernels.shapes import formation_title
from ...inference.contrasts import contrast
from ...support.arrays import Flags, Floats
from ..cells import SIZES, grid, large, small
from ..verdicts import ALIKE, FEWEST_RUNS, Check, Claims, Evidence, alike, every_run, larger, unlike
from .curves import compactness_curves

THESIS_CLAIMS = Claims()
claim = THESIS_CLAIMS.claim

_LARGE_180, _SMALL_180, _LARGE_170 = (
    grid("large", (180,)),
    grid("small", (180,)),
    grid("large", (170,)),
)
_SHAPE = ("segments", "segment_distance")
_WITHIN = f"within {ALIKE:.0%}"
_CURVES = 200
_CHANGE = 0.02


@claim("3.4.3", "Large birds at 180° always stabilize.", "Every run is stable.")
def _always_stable(evidence: Evidence) -> Iterator[Check]:
    yield from evidence.always(_LARGE_180, "stable", [True], "stable")


@claim(
    "4.2",
    "At 170° stabilization takes longer, and some runs never settle.",
    "The time is longer than at 180°, both when a run that never settles counts as its full "
    "length, as in the thesis, and among the runs that settle. At least one run never settles.",
)
def _slower_at_170(evidence: Evidence) -> Iterator[Check]:
    for birds in SIZES:
        yield from evidence.compare(large(birds, 170), large(birds), "stabilization_time", larger)
        yield from _among_those_that_settle(evidence, birds)
        yield from evidence.appears(
            [large(birds, 170)], "stable", False, f"Not stable, n = {birds}"
        )


def _among_those_that_settle(evidence: Evidence, birds: int) -> Iterator[Check]:
    column = evidence.results.column
    if len(cells := evidence.cells([large(birds, 170), large(birds)])) == 2:
        times = [column(cell, "stabilization_time")[column(cell, "stable")] for cell in cells]
        ours, theirs, difference, _ = contrast(times[0], times[1], is_paired=False)
        numbers = (
            f"{with_interval(ours, ',.0f')} steps in {ours.runs:,} runs at 170°, against "
            f"{with_interval(theirs, ',.0f')} in {theirs.runs:,} at 180°"
        )
        yield Check(f"Runs that settle, n = {birds}", numbers, larger(difference, 0))


@claim(
    "4.2, 6.1",
    "At 180° there is always one leader and one group.",
    "This follows from the rules: a bird that sees another approaches until it is in a region.",
    is_by_definition=True,
)
def _one_leader(evidence: Evidence) -> Iterator[Check]:
    yield from evidence.always(_LARGE_180 + _SMALL_180, "leaders", [1], "one leader")
    yield from evidence.always(_LARGE_180 + _SMALL_180, "groups", [1], "one group")


@claim(
    "4.2",
    "Large birds at 180° make close to two segments: a V, a J or an echelon.",
    f"The mean is {_WITHIN} of 2, and every run has one of those names.",
)
def _two_segments(evidence: Evidence) -> Iterator[Check]:
    yield from evidence.mean_between(_LARGE_180, "segments", 2 * (1 - ALIKE), 2 * (1 + ALIKE))
    yield from evidence.always(_LARGE_180, "formation", ["v", "j", "echelon"], "V, J or echelon")


@claim(
    "4.2",
    "At 170° a W, separate groups and an inverted V appear.",
    "Each ends at least one run of large birds.",
)
def _shapes_at_170(evidence: Evidence) -> Iterator[Check]:
    for name in ("w", "split", "inverted_v"):
        yield from evidence.appears(_LARGE_170, "formation", name, formation_title(name))


@claim(
    "4.2",
    "Birds lie closer to their segments at 170° than at 180°.",
    "For large birds, the distance is greater at 180°.",
)
def _closer_at_170(evidence: Evidence) -> Iterator[Check]:
    for birds in SIZES:
        yield from evidence.compare(large(birds), large(birds, 170), "segment_distance", larger)


@claim(
    "6.1",
    "Time, leaders and groups are much the same for small and large birds.",
    f"Each mean for small birds is {_WITHIN} of that for large ones.",
)
def _sizes_alike(evidence: Evidence) -> Iterator[Check]:
    for indicator in ("stabilization_time", "leaders", "groups"):
        for ours, theirs in zip(grid("small"), grid("large"), strict=True):
            yield from evidence.compare(ours, theirs, indicator, alike)


@claim("6.1", "Small birds at 180° average more than two segments.", "The mean is above 2.")
def _small_branch(evidence: Evidence) -> Iterator[Check]:
    yield from evidence.mean_between(_SMALL_180, "segments", 2)


@claim(
    "6.1",
    "Small birds can form a W or an inverted V even at 180°.",
    "A matter of definition. By our names both have two leaders, and at 180° the rules leave "
    "one. The thesis names shapes by eye, and may mean those that we call branched.",
    is_by_definition=True,
)
def _small_shapes(evidence: Evidence) -> Iterator[Check]:
    for name in ("w", "inverted_v"):
        yield from evidence.appears(_SMALL_180, "formation", name, formation_title(name))


@claim(
    "6.1",
    "Small birds lie further from their segments than large ones.",
    "The distance is greater for small birds.",
)
def _small_further(evidence: Evidence) -> Iterator[Check]:
    for ours, theirs in zip(grid("small"), grid("large"), strict=True):
        yield from evidence.compare(ours, theirs, "segment_distance", larger)


@claim(
    "6.1",
    "The value of Δ hardly matters, unless it is 0.",
    f"Time, segments and distance are {_WITHIN} of those at Δ = 10, and at Δ = 0 they are not.",
)
def _clearance(evidence: Evidence) -> Iterator[Check]:
    for clearance in (0, 5, 15, 20):
        for indicator in ("stabilization_time", *_SHAPE):
            yield from evidence.compare(
                small(clearance=clearance), small(), indicator, alike if clearance else unlike
            )


@claim(
    "6.2",
    "Compactness falls and then rises with Δ = 10, and only falls with Δ = 0.",
    f"It is so for the mean curve, and for each, of the first {_CURVES} runs with frames. A fall "
    f"or a rise counts from {_CHANGE:.0%} of the starting value.",
)
def _compactness(evidence: Evidence) -> Iterator[Check]:
    for wanted, rises, words in (
        (small(), True, "falls, then rises"),
        (small(clearance=0), False, "only falls"),
    ):
        for cell in evidence.cells([wanted]):
            if cell.trajectories >= FEWEST_RUNS:
                curves = compactness_curves(evidence.results, cell, _CURVES)
                mean, name = curves.mean(axis=0), cell_name(cell.setup)
                numbers = (
                    f"the mean starts at {mean[0]:.0f} px, is least at {mean.min():.0f} "
                    f"and ends at {mean[-1]:.0f}"
                )
                yield Check(name, numbers, bool(_falls(mean[None], then_rises=rises)[0]))
                yield every_run(name, _falls(curves, then_rises=rises), words)


def _falls(curves: Floats, *, then_rises: bool) -> Flags:
    least = np.minimum.accumulate(curves, axis=1)
    change = _CHANGE * curves[:, :1]
    fallen, risen = curves[:, :1] - least > change, curves - least > change
    if then_rises:
        return np.asarray((fallen & risen).any(axis=1))
    return np.asarray(fallen.any(axis=1) & ~risen.any(axis=1))


@claim(
    "6.2",
    "With Δ = 0 no clear formation appears.",
    "Every run is a cluster. That name's threshold was set on this very cell, so also: more birds "
    "fly in lines at Δ = 10.",
)
def _no_formation(evidence: Evidence) -> Iterator[Check]:
    yield from evidence.always([small(clearance=0)], "formation", ["cluster"], "a cluster")
    yield from evidence.compare(small(), small(clearance=0), "line_share", larger)


@claim(
    "3.3.2",
    "Memory changes nothing significant.",
    f"Time, segments and distance are {_WITHIN} of those without memory.",
)
def _memory(evidence: Evidence) -> Iterator[Check]:
    for memory in (0.25, 0.5, 0.75):
        for indicator in ("stabilization_time", *_SHAPE):
            yield from evidence.compare(large(memory=memory), large(), indicator, alike)


@claim(
    "3.4.2",
    "Collision handling does not affect the formation.",
    f"Without it (ε = 0), segments, distance and the share of birds in lines are {_WITHIN} of "
    "those with it.",
)
def _collisions(evidence: Evidence) -> Iterator[Check]:
    for indicator in (*_SHAPE, "line_share"):
        yield from evidence.compare(large(body_length=0), large(), indicator, alike)
