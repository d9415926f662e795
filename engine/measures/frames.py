"""Every indicator of a frame, for many frames at once."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import NOBODY, Columns, Floats, Ints
from ..jit import kernel
from ..yardstick import Yardstick
from .drag import bird_savings
from .formation import name_formation
from .headings import polarization, turn_to_heading
from .indicators import FORMATIONS, OF_A_FRAME
from .lines import line_share
from .links import compactness, follow_links, parts
from .segments import find_segments, mean_distance, nearest_segments

_SCORES = np.dtype([(indicator.name, np.float64) for indicator in OF_A_FRAME])


class Anatomy(NamedTuple):
    """One frame, bird by bird."""

    follows: Ints
    """NOBODY for a leader, and for all birds of a model without regions."""
    flock: Ints
    offsets: Floats
    """Within each flock, taken off the torus and turned to fly along +y."""
    segments: Ints
    nearest_segments: Ints
    drag_saving: Floats


def measure_frames(
    x: Floats, y: Floats, heading: Floats | None, yardstick: Yardstick
) -> tuple[Columns, Floats]:
    """The indicators of each frame of (frame, bird) arrays, and the drag that each bird saves.

    A frame that lacks a position has no values.
    """
    scores = np.full(len(x), np.nan, _SCORES)
    savings = np.full(x.shape, np.nan)
    whole = np.flatnonzero(np.isfinite(x).all(axis=1) & np.isfinite(y).all(axis=1))
    _score(*prepared(x, y, heading, yardstick), whole, scores, savings)
    columns: Columns = {indicator.name: scores[indicator.name].copy() for indicator in OF_A_FRAME}
    columns["formation"] = np.array([*FORMATIONS, ""])[
        np.nan_to_num(scores["formation"], nan=len(FORMATIONS)).astype(int)
    ]
    return columns, savings


def anatomy(x: Floats, y: Floats, heading: Floats | None, yardstick: Yardstick) -> Anatomy:
    return _dissect(*prepared(x, y, heading, yardstick))[1]


def prepared(
    x: Floats, y: Floats, heading: Floats | None, yardstick: Yardstick
) -> tuple[Floats, Floats, Floats, Yardstick]:
    """The arguments in the one form that the kernels are compiled for."""
    if heading is not None:
        course = np.stack([np.cos(heading), np.sin(heading)], axis=-1)
    else:
        course = np.full((*x.shape, 2), (0.0, 1.0) if yardstick.has_regions else np.nan)
    x, y, course = (np.require(values, np.float64, ["C", "W"]) for values in (x, y, course))
    return x, y, course, Yardstick(*map(float, yardstick))


@kernel
def _dissect(x: Floats, y: Floats, course: Floats, yardstick: Yardstick) -> tuple[int, Anatomy]:
    follows = follow_links(x, y, yardstick)
    segments = find_segments(x, y, follows)
    flocks, flock, offsets = parts(x, y, yardstick, yardstick.flock_radius)
    for which in range(flocks):
        turn_to_heading(offsets, course, flock, which)
    savings = bird_savings(offsets, flock, yardstick.wingspan)
    return flocks, Anatomy(
        follows, flock, offsets, segments, nearest_segments(x, y, follows, segments), savings
    )


@kernel
def _score(
    xs: Floats,
    ys: Floats,
    courses: Floats,
    yardstick: Yardstick,
    frames: Ints,
    scores: NDArray[np.void],
    savings: Floats,
) -> None:
    for frame in frames:
        x, y, score = xs[frame], ys[frame], scores[frame]
        flocks, found = _dissect(x, y, courses[frame], yardstick)
        leaders, saved = 0, 0.0
        for bird in range(len(x)):
            savings[frame, bird] = found.drag_saving[bird]
            leaders += found.follows[bird] == NOBODY
            saved += found.drag_saving[bird]
        score["flocks"] = flocks
        score["compactness"] = compactness(x, y, yardstick)
        score["line_share"] = line_share(x, y, yardstick)
        score["polarization"] = polarization(courses[frame])
        score["drag_saving"] = math.nan if math.isnan(score["polarization"]) else saved / len(x)
        if not math.isnan(yardstick.reach):
            score["leaders"], score["groups"], score["segments"] = (
                leaders,
                flocks,
                len(found.segments),
            )
            score["segment_distance"] = mean_distance(
                x, y, x, y, found.segments, found.nearest_segments
            )
            score["formation"] = name_formation(
                x, y, found.follows, found.flock, found.segments, yardstick
            ).value
