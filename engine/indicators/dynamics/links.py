"""The links of a flight: each is a follower and the bird ahead of it, in one block of time.

Positions are complex numbers here, so that turning them is a product.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ...core.run import Run
from ...core.space import Space
from ...support.arrays import NOBODY, Array, Floats, Ints
from ..flocks import labelled, split_into_flocks
from ..frames import Frames
from .blocks import Blocks

_SMOOTHING, MARGIN = 0.4, 1
"""In seconds: the SD of the weights of a parabola, and how far they reach to each side."""
_BIN, LAGS = 0.2, 11
"""The seconds in a bin of the sideways distance, and the bins to which its covariance is taken."""
_PART = 2  # seconds, after which birds have mostly forgotten a turn
_SLOWEST = 1  # wingspans a second, below which a flock has no direction to measure from
_POSITIONS_PER_CHUNK = 50_000

TURNING, SHARED, LEAD, GROWTH, EITHER, TRAVEL, NOISE, PERSISTENCE, COVARIANCES = range(9)
"""The columns of a link's terms. The first is the product of the two birds' turn rates. With the
courses θ and the turn rates ω of the follower i and the bird ahead j, less their means, the next
four are ωi·ωj, (θj − θi)(ωi + ωj)/2, (ωi² − ωj²)/2 and (ωi² + ωj²)/2. Then come the depth over the
speed, the variance of the tracker's noise, and its covariance from one frame to the next. The last
is the first of `LAGS` autocovariances of the sideways distance."""


class Links(NamedTuple):
    block: Ints
    follower: Ints
    terms: Floats
    """(link, part, term): the means in each part of the block, whose own mean is the block's."""


def frames_in_a_bin(interval: float) -> int:
    return max(1, round(_BIN / interval))


def links_of(run: Run, blocks: Blocks, interval: float, wind: complex) -> Links:
    """The links, through air that moves with the `wind`. `interval` is in seconds."""
    paths = run.full_track("x") + 1j * run.full_track("y")
    frames, parts = np.arange(blocks.frames), []
    size = max(1, _POSITIONS_PER_CHUNK // (len(paths) * blocks.frames))
    for first in range(0, len(blocks.starts), size):
        chunk = paths[:, blocks.starts[first : first + size, None] + frames].swapaxes(0, 1)
        links = _links(chunk - wind * interval * frames, run.setup.space, interval)
        parts.append(links._replace(block=first + links.block))
    return Links(*map(np.concatenate, zip(*parts, strict=True)))


def _links(paths: Array, space: Space, interval: float) -> Links:
    """The links in (block, bird, frame) paths."""
    block, bird, flock = _members(paths, space)
    paths = paths[block, bird]
    firsts, sizes = np.unique(flock, return_index=True, return_counts=True)[1:]

    def flock_mean(values: Array) -> Array:
        return np.asarray((np.add.reduceat(values, firsts) / sizes[:, None])[flock])

    velocity, acceleration = _derivatives(paths, interval)
    edge, mean_velocity = round(MARGIN / interval), flock_mean(velocity)
    speed = np.abs(mean_velocity)
    speed[speed.min(axis=1) < _SLOWEST * space.wingspan] = np.nan
    turn = mean_velocity.conj() * (1 / speed)  # it turns the flock to fly along the real axis
    places = (paths - flock_mean(paths))[:, edge:-edge] * turn
    course, turn_rate = (velocity * turn).imag / speed, (acceleration * turn).imag / speed

    i, j = _followers(places.mean(axis=1), flock, firsts, space)
    turning = turn_rate[i] * turn_rate[j]
    # In a steady curve any bird lags by its travel time, with a gain of 1, however it reacts.
    course -= course.mean(axis=1, keepdims=True)
    turn_rate -= turn_rate.mean(axis=1, keepdims=True)
    way = places[j] - places[i]
    noise = np.diff(way.imag, 2) / 12**0.5  # each of two birds adds 1 + 4 + 1 times its variance
    # Taking out the distance's mean takes the variance of the noise's mean from each covariance.
    lost = 2 * (noise**2).mean(axis=1, keepdims=True) / way.shape[1]
    series = (
        turning,
        turn_rate[i] * turn_rate[j],
        (course[j] - course[i]) * (turn_rate[i] + turn_rate[j]) / 2,
        (turn_rate[i] ** 2 - turn_rate[j] ** 2) / 2,
        (turn_rate[i] ** 2 + turn_rate[j] ** 2) / 2,
        way.real / speed[i],
        noise**2,
        noise[:, 1:] * noise[:, :-1],
        *(products + lost for products in _lagged_products(way.imag, frames_in_a_bin(interval))),
    )
    parts = int(way.shape[1] * interval / _PART + 0.1)
    return Links(block[i], bird[i], np.stack([_in_parts(term, parts) for term in series], axis=2))


def _in_parts(series: Floats, parts: int) -> Floats:
    """(link, part): the mean in each part, shifted so that uneven parts keep the whole's mean."""
    edges = np.arange(parts + 1) * series.shape[1] // parts
    means = np.add.reduceat(series, edges[:-1], axis=1) / np.diff(edges)
    return np.asarray(means + (series.mean(axis=1) - means.mean(axis=1))[:, None])


def _members(paths: Array, space: Space) -> tuple[Ints, Ints, Ints]:
    """The block, the number and the flock of each bird that is present throughout a block.

    They are in the order of their flocks. Birds share one if they do so at a block's start, middle
    and end.
    """
    is_complete = ~np.isnan(paths).any(axis=2)
    moments = np.where(is_complete, paths.transpose(2, 0, 1)[[0, paths.shape[2] // 2, -1]], np.nan)
    moments = moments.reshape(-1, paths.shape[1])
    y = np.where(np.isnan(moments), np.nan, moments.imag)
    labels = labelled(Frames({"x": moments.real, "y": y}, space))[0].reshape(3, *is_complete.shape)
    block, bird = np.nonzero(is_complete)
    keys = np.ravel_multi_index(
        (block, *labels[:, block, bird]), (len(paths), *[paths.shape[1]] * 3)
    )
    order = np.argsort(keys, kind="stable")
    return block[order], bird[order], np.unique(keys[order], return_inverse=True)[1]


def _derivatives(paths: Array, interval: float) -> Array:
    """The velocities and the accelerations, without the margin at each end."""
    from scipy import fft  # slow to import

    filters = _filters(paths.shape[1], interval)
    spectra = fft.fft(paths - paths[:, :1])[None] * filters[:, None]
    return np.asarray(fft.ifft(spectra, overwrite_x=True)[..., 2 * round(MARGIN / interval) :])


@cache
def _filters(frames: int, interval: float) -> Array:
    """The spectra of the weights that give a least-squares parabola's slope and curvature."""
    edge = round(MARGIN / interval)
    times = np.arange(edge, -edge - 1, -1) * interval
    weights = np.exp(-((times / _SMOOTHING) ** 2) / 2)
    # The window is symmetric, so these two terms are orthogonal to each other and to a constant.
    terms = np.array([times, (times**2 - np.average(times**2, weights=weights)) / 2])
    return np.fft.fft(weights * terms / (weights * terms**2).sum(axis=1, keepdims=True), frames)


def _followers(places: Array, flock: Ints, firsts: Ints, space: Space) -> tuple[Ints, Ints]:
    """The indices of the birds that follow another, by their mean places, and of those others."""
    member = np.arange(len(flock)) - firsts[flock]
    x, y = np.full((2, len(firsts), member.max(initial=0) + 1), np.nan)
    x[flock, member], y[flock, member] = -places.imag, places.real
    ahead = np.full(len(flock), NOBODY)
    for flocks in split_into_flocks(Frames({"x": x, "y": y}, space)):
        indices, follows = firsts[flocks.frames, None] + flocks.birds, flocks.scores.follows
        ahead[indices] = np.where(
            follows == NOBODY, NOBODY, np.take_along_axis(indices, follows, 1)
        )
    followers = np.flatnonzero(ahead != NOBODY)
    return followers, ahead[followers]


def _lagged_products(distances: Floats, width: int) -> list[Floats]:
    count = distances.shape[1] // width
    bins = distances[:, : count * width].reshape(len(distances), count, width).mean(axis=2)
    bins -= bins.mean(axis=1, keepdims=True)
    return [bins[:, lag:] * bins[:, :-lag] for lag in range(1, LAGS + 1)]
