"""The points of a design, and the seed and run number of each of their runs."""

import warnings

import numpy as np

from ..core.design import POINT, POINT_RUN, POINT_SEED, Design
from ..support.arrays import Columns, Floats, Ints

SECONDS_PER_POINT = 3e-4
"""A guess of the time to seed a point and to check its parameters."""


def point_seed(seed: int, point: int) -> int:
    """The seed of one sampled point.

    If all points shared a few starts, a mean over the points would be no more precise than a mean
    over those few starts.
    """
    state = np.random.SeedSequence(seed, spawn_key=(point,)).generate_state(1, np.uint64)
    return int(state[0]) >> 16  # 15 digits at most, which a spreadsheet keeps


def sampled_runs(design: Design, seed: int, rows: range) -> Columns:
    """Each row's point, seed, run number and parameters, in a design that needs no results."""
    points = np.arange(rows.start // design.runs, (rows.stop - 1) // design.runs + 1)
    if design.method == "saltelli":
        shares, streams = _saltelli(len(design.ranges), seed, points)
    else:
        shares, streams = _shares(design, seed, points), points
    values = {
        name: bounds.values_at(column)
        for column, (name, bounds) in zip(shares.T, design.ranges.items(), strict=True)
    }
    seeds = np.array([point_seed(seed, stream) for stream in streams.tolist()])
    point, run = np.divmod(np.arange(rows.start, rows.stop), design.runs)
    run += design.first_run
    labels = {POINT: point, POINT_SEED: seeds[point - points[0]], POINT_RUN: run}
    return labels | {name: column[point - points[0]] for name, column in values.items()}


def saltelli_block(parameters: int) -> int:
    """The runs that each base point of Saltelli's design takes. Chance is one more factor."""
    return parameters + 3


def _saltelli(parameters: int, seed: int, rows: Ints) -> tuple[Floats, Ints]:
    """Each block holds a point A, a point B, and then A with each factor in turn taken from B.

    The last factor is chance, so this also gives the number of each row's random streams.
    """
    blocks, within = np.divmod(rows, saltelli_block(parameters))
    pairs = sobol_points(2 * parameters, seed, blocks)
    is_from_b = (within[:, None] == 1) | (within[:, None] == 2 + np.arange(parameters + 1))
    shares = np.where(is_from_b[:, :-1], pairs[:, parameters:], pairs[:, :parameters])
    return shares, 2 * blocks + is_from_b[:, -1]


def _shares(design: Design, seed: int, points: Ints) -> Floats:
    from scipy.stats import qmc  # slow to import

    if design.method == "sobol":
        return sobol_points(len(design.ranges), seed, points)
    return np.asarray(
        qmc.LatinHypercube(len(design.ranges), rng=seed).random(design.points)[points]
    )


def sobol_points(dimensions: int, seed: int, points: Ints) -> Floats:
    from scipy.stats import qmc

    sequence, first = qmc.Sobol(dimensions, rng=seed), int(points[0])
    if first:
        sequence.fast_forward(first)
    with warnings.catch_warnings(action="ignore"):  # Sobol warns unless it draws a power of two
        return np.asarray(sequence.random(int(points[-1]) - first + 1)[points - first])
