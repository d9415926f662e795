"""Every built-in indicator of a frame, in one pass, for many frames at once."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.space import Space
from ...core.turning import turned_up
from ...core.variables import DROPPING_BACK
from ...support.arrays import NOBODY, Array, Columns, Flags, Floats, Ints, on_grid
from ...support.jit import compiled, kernel
from ...support.stopping import stop_flag
from .drag import bird_savings
from .formation import name_formation
from .headings import polarization, turn_to_heading
from .lines import line_share
from .links import compactness, follow_links, parts
from .segments import HEAD, TAIL, find_segments, mean_distance, nearest_segments
from .shapes import FORMATIONS

_NAMES = "leaders groups segments segment_distance formation compactness drag_saving line_share"
_SCORES = np.dtype([(name, np.float64) for name in (*_NAMES.split(), "polarization", "flocks")])
_MOST_PLAIN_PAIRS = 10_000
_plain_pairs = 0


class Scores(NamedTuple):
    columns: Columns
    drag_saving: Floats
    """(frame, bird), as is `follows`."""
    follows: Ints
    x: Floats
    """As they were measured: turned to fly along +y, if they have regions."""
    y: Floats


class Structure(NamedTuple):
    """One frame, bird by bird."""

    follows: Ints
    """NOBODY for a leader, an absent bird, and all birds that have no regions."""
    flock: Ints
    offsets: Floats
    """Within each flock, taken off the torus and turned to fly along +y."""
    segments: Ints
    nearest_segments: Ints
    drag_saving: Floats


def score_frames(frames: Columns, space: Space) -> Scores:
    """Of (frame, bird) arrays. Each frame is measured with the birds that are there.

    One in which a bird has only half a position has no values.
    """
    x, y = frames["x"], frames["y"]
    scores = np.full(len(x), np.nan, _SCORES)
    savings, follows = np.full(x.shape, np.nan), np.full(x.shape, NOBODY)
    whole = np.flatnonzero((np.isnan(x) == np.isnan(y)).all(axis=1))
    score = _quickest(_score, x.size * x.shape[1])
    arguments = prepared(frames, space)
    score(*arguments, whole, scores, savings, follows, stop_flag())
    columns: Columns = {name: scores[name].copy() for name in _SCORES.names or ()}
    columns["formation"] = np.array([*FORMATIONS, ""])[
        np.nan_to_num(scores["formation"], nan=len(FORMATIONS)).astype(int)
    ]
    return Scores(columns, savings, follows, *arguments[:2])


def structure(frame: Columns, space: Space) -> Structure:
    """Of one frame's positions, by their names."""
    x, y, z, course, apart, space = prepared(frame, space)
    there = np.flatnonzero(~np.isnan(x))
    found: Structure = _quickest(_structure, len(there) ** 2)(
        x[there], y[there], z[there], course[there], apart[there], space
    )
    if len(there) == len(x):
        return found

    def widened(values: Array, lacking: float) -> Array:
        every = np.full((len(x), *values.shape[1:]), lacking, values.dtype)
        every[there] = values
        return every

    found.segments[:, [TAIL, HEAD]] = there[found.segments[:, [TAIL, HEAD]]]
    return Structure(
        widened(np.r_[there, NOBODY][found.follows], NOBODY),
        widened(found.flock, NOBODY),
        widened(found.offsets, np.nan),
        found.segments,
        widened(found.nearest_segments, NOBODY),
        widened(found.drag_saving, np.nan),
    )


def _quickest(function: Any, pairs: int) -> Any:
    """A process's first few small frames run as plain Python, which beats compiling, or loading."""
    global _plain_pairs
    _plain_pairs += pairs + 100
    return function if function.signatures or _plain_pairs > _MOST_PLAIN_PAIRS else function.py_func


def load_kernels() -> None:
    """Or compile them, so that nothing later waits for that."""
    global _plain_pairs
    _plain_pairs = _MOST_PLAIN_PAIRS
    one_bird = np.zeros((1, 1))
    score_frames({"x": one_bird, "y": one_bird}, Space(1))


def prepared(frames: Columns, space: Space) -> tuple[Floats, Floats, Floats, Floats, Flags, Space]:
    """The arguments in the one form that the kernels are compiled for."""
    x, y, heading = frames["x"], frames["y"], frames.get("heading")
    has_regions = "regions" in space.features
    if heading is None:
        course = np.full((*x.shape, 2), (0.0, 1.0) if has_regions else np.nan)
    else:
        if has_regions:
            x, y, heading = turned_up(x, y, heading)
        course = np.stack([np.cos(heading), np.sin(heading)], axis=-1)
    # On the grid, birds that tie still tie after a turn, or a trip through metres.
    x, y, z, course = (
        np.require(values, np.float64, ["C", "W"])
        for values in (on_grid(x), on_grid(y), on_grid(_heights(frames)), course)
    )
    if math.isnan(space.region_height):
        space = space._replace(region_height=space.wingspan / 2)
    apart = np.require(frames.get(DROPPING_BACK, np.zeros(x.shape)) == 1, bool, ["C", "W"])
    return x, y, z, course, apart, Space(*map(float, space))


def _heights(frames: Columns) -> Floats:
    """A frame in which some bird's height is unknown is measured as seen from above."""
    x = frames["x"]
    z = frames.get("z", np.zeros(x.shape))
    is_known = (np.isnan(x) | ~np.isnan(z)).all(axis=-1, keepdims=True)
    return np.where(is_known, z, 0.0)


@compiled
def _dissect(
    x: Floats, y: Floats, z: Floats, course: Floats, apart: Flags, space: Space
) -> tuple[int, Structure]:
    follows = follow_links(x, y, z, space)
    segments = find_segments(x, y, follows)
    flocks, flock, offsets = parts(x, y, z, space, space.flock_radius)
    for which in range(flocks):
        turn_to_heading(offsets, course, flock, which)
    one_heading = not math.isnan(space.reach)  # and then the frame is turned already
    across, along = np.empty(len(x)), np.empty(len(x))
    for bird in range(len(x)):
        across[bird] = x[bird] if one_heading else offsets[bird, 0]
        along[bird] = y[bird] if one_heading else offsets[bird, 1]
    savings = bird_savings(across, along, z, flock, apart, space.wingspan, one_heading)
    if math.isnan(polarization(course)) or (
        math.isnan(space.reach) and math.isnan(space.flock_radius)
    ):
        for bird in range(len(x)):
            savings[bird] = math.nan
    return flocks, Structure(
        follows, flock, offsets, segments, nearest_segments(x, y, follows, segments), savings
    )


@kernel
def _structure(
    x: Floats, y: Floats, z: Floats, course: Floats, apart: Flags, space: Space
) -> Structure:
    return _dissect(x, y, z, course, apart, space)[1]


@kernel
def _score(
    xs: Floats,
    ys: Floats,
    zs: Floats,
    courses: Floats,
    aparts: Flags,
    space: Space,
    frames: Ints,
    scores: NDArray[np.void],
    savings: Floats,
    follows: Ints,
    stop: Flags,
) -> None:
    most = xs.shape[1]
    there, all_x, all_y = np.empty(most, np.int64), np.empty(most), np.empty(most)
    all_z, all_courses, apart = np.empty(most), np.empty((most, 2)), np.empty(most, np.bool_)
    for frame in frames:
        birds = 0
        for bird in range(most):
            if not math.isnan(xs[frame, bird]):
                there[birds], all_x[birds], all_y[birds] = bird, xs[frame, bird], ys[frame, bird]
                all_z[birds], apart[birds] = zs[frame, bird], aparts[frame, bird]
                all_courses[birds, 0] = courses[frame, bird, 0]
                all_courses[birds, 1] = courses[frame, bird, 1]
                birds += 1
        if birds == 0 or stop[0]:
            continue
        x, y, z = all_x[:birds], all_y[:birds], all_z[:birds]
        course, score = all_courses[:birds], scores[frame]
        flocks, found = _dissect(x, y, z, course, apart[:birds], space)
        leaders, saved = 0, 0.0
        for bird in range(birds):
            savings[frame, there[bird]] = found.drag_saving[bird]
            saved += found.drag_saving[bird]
            if found.follows[bird] == NOBODY:
                leaders += 1
            else:
                follows[frame, there[bird]] = there[found.follows[bird]]
        score["flocks"] = flocks
        score["compactness"] = compactness(x, y, z, space)
        score["line_share"] = line_share(x, y, space)
        score["polarization"] = polarization(course)
        score["drag_saving"] = saved / birds
        if not math.isnan(space.reach):
            score["leaders"], score["groups"] = leaders, flocks
            score["segments"] = len(found.segments)
            score["segment_distance"] = mean_distance(
                x, y, x, y, found.segments, found.nearest_segments
            )
            score["formation"] = name_formation(
                x, y, found.follows, found.flock, found.segments, space
            ).value
