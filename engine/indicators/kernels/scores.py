"""Computes the indicators that depend on links between birds, in one pass over many frames."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.space import COLUMNS, Space
from ...core.variables import DROPPING_BACK
from ...support.arrays import NOBODY, Columns, Flags, Floats, Ints, on_grid
from ...support.jit import always_compile, compiled, compiled_if_worthwhile, kernel
from ...support.stopping import stop_flag
from .drag import bird_savings
from .formation import name_formation
from .headings import polarization, turn_to_heading
from .lines import line_share
from .links import compactness, follow_links, parts, plain_seconds, space_in_row
from .segments import find_segments, mean_distance, nearest_segments
from .shapes import FORMATIONS

_NAMES = "leaders groups segments segment_distance formation compactness drag_saving line_share"
_SCORES = np.dtype([(name, np.float64) for name in (*_NAMES.split(), "polarization", "flocks")])


class Scores(NamedTuple):
    columns: Columns
    """A value for each frame, by the indicator's name."""
    drag_saving: Floats
    """Each bird's saving. This and `follows` have the shape (frame, bird)."""
    follows: Ints


class Structure(NamedTuple):
    """How the birds of one frame are linked."""

    follows: Ints
    """The bird that each bird follows. NOBODY for a leader, or if the birds have no regions."""
    flock: Ints
    offsets: Floats
    """Each bird's (x, y) within its flock, unwrapped from the torus and rotated to fly along +y."""
    segments: Ints
    nearest_segments: Ints
    drag_saving: Floats


def score_frames(tracks: Columns, lengths: Floats) -> Scores:
    """Measure (frame, bird) arrays with no absent bird, by a row of `Space` for each frame.

    Birds with regions must fly along +y.
    """
    x = tracks["x"]
    scores = np.full(len(x), np.nan, _SCORES)
    savings, follows = np.full(x.shape, np.nan), np.full(x.shape, NOBODY)
    score = _quickest(_score, tracks, *x.shape)
    score(*_arguments(tracks, lengths), scores, savings, follows, stop_flag())
    columns: Columns = {name: scores[name].copy() for name in _SCORES.names or ()}
    formations = np.where(np.isnan(scores["formation"]), -1, scores["formation"]).astype(int)
    columns["formation"] = np.array([*FORMATIONS, ""])[formations]
    return Scores(columns, savings, follows)


def structure(tracks: Columns, space: Space) -> Structure:
    """The links in one frame, from (bird,) arrays that meet the conditions of `score_frames`."""
    analyse = _quickest(_structure, tracks, 1, len(tracks["x"]))
    *arrays, lengths = _arguments(tracks, np.array([space], float))
    found: Structure = analyse(*arrays, Space(*lengths[0].tolist()))
    return found


def load_kernels() -> None:
    """Load or compile the scoring kernel now, so that no later call has to wait."""
    always_compile()
    one_bird = np.zeros((1, 1))
    score_frames({"x": one_bird, "y": one_bird}, np.array([Space(1)]))


def _quickest(kernel: Any, tracks: Columns, frames: int, birds: int) -> Any:
    # Heights take complex numbers, which plain Python rounds otherwise than a kernel does.
    return kernel if "z" in tracks else compiled_if_worthwhile(kernel, plain_seconds(frames, birds))


def _arguments(tracks: Columns, lengths: Floats) -> tuple[Any, ...]:
    """x, y, z, course, apart and lengths, in the one form that the kernels are compiled for."""
    x, y, heading = tracks["x"], tracks["y"], tracks.get("heading")
    if heading is None:
        course = np.full((*x.shape, 2), (0.0, 1.0) if Space(*lengths[0]).has_regions else np.nan)
    else:
        course = np.stack([np.cos(heading), np.sin(heading)], axis=-1)
    z = tracks.get("z", np.zeros(x.shape))
    # Where any bird's height is unknown, the birds are measured as seen from above.
    z = np.where(np.isnan(z).any(axis=-1, keepdims=True), 0.0, z)
    apart = tracks.get(DROPPING_BACK, np.zeros(x.shape)) == 1
    lengths = np.array(lengths, order="C")
    has_no_height = np.isnan(lengths[:, COLUMNS.region_height])
    lengths[has_no_height, COLUMNS.region_height] = lengths[has_no_height, COLUMNS.wingspan] / 2
    # Rounding to the grid keeps ties exact after a rotation, or a conversion to metres and back.
    arrays = *(on_grid(axis.astype(float, copy=False)) for axis in (x, y, z)), course, apart
    return *map(np.ascontiguousarray, arrays), lengths


@compiled
def _find_structure(
    x: Floats, y: Floats, z: Floats, course: Floats, apart: Flags, space: Space
) -> tuple[int, Structure]:
    follows = follow_links(x, y, z, space)
    segments = find_segments(x, y, follows)
    flocks, flock, offsets = parts(x, y, z, space, space.flock_radius)
    for which in range(flocks):
        turn_to_heading(offsets, course, flock, which)
    one_heading = not math.isnan(space.reach)  # birds with regions already fly along +y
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
    return _find_structure(x, y, z, course, apart, space)[1]


@kernel
def _score(
    xs: Floats,
    ys: Floats,
    zs: Floats,
    courses: Floats,
    aparts: Flags,
    lengths: Floats,
    scores: NDArray[np.void],
    savings: Floats,
    follows: Ints,
    stop: Flags,
) -> None:
    birds = xs.shape[1]
    for frame in range(len(xs)):
        if stop[0]:
            return
        x, y, z, course, score = xs[frame], ys[frame], zs[frame], courses[frame], scores[frame]
        space = space_in_row(lengths, frame)
        flocks, found = _find_structure(x, y, z, course, aparts[frame], space)
        leaders, saved = 0, 0.0
        for bird in range(birds):
            savings[frame, bird], follows[frame, bird] = (
                found.drag_saving[bird],
                found.follows[bird],
            )
            saved += found.drag_saving[bird]
            leaders += found.follows[bird] == NOBODY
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
