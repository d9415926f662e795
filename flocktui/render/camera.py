"""Which part of the plane a canvas shows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from flocktui.engine.core.setup import Setup
from flocktui.engine.core.space import Space
from flocktui.engine.support.arrays import Floats

from ..data.common_units import lengths_differ
from ..data.replay import Replay

CELL_SHAPE = 2
"""A character's height over its width, roughly."""
_SMOOTHING = 30  # steps before and after, in the camera's moving average
_ZOOMS_PER_DOUBLING = 6
_MAX_WINGSPAN_COLUMNS = 7  # the most columns per wingspan, unless the user zooms in


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def scale(self, columns: int, rows: int, wingspan: float) -> float:
        """The px per column at which the box fits. Scales are quantized, so they seldom change."""
        needed = max(
            self.width / max(columns - 2, 1),
            self.height / CELL_SHAPE / max(rows - 1.5, 1),
            wingspan / _MAX_WINGSPAN_COLUMNS,
        )
        return float(
            2 ** (math.ceil(math.log2(needed) * _ZOOMS_PER_DOUBLING) / _ZOOMS_PER_DOUBLING)
        )


class Side(Enum):
    """Where the flock is seen from: the tracks that run across and up the screen."""

    ABOVE = "x", "y"
    BEHIND = "x", "z"
    BESIDE = "y", "z"


_boxes: WeakKeyDictionary[Replay, dict[Side, Floats]] = WeakKeyDictionary()


def box_of(replay: Replay, time: int, side: Side = Side.ABOVE) -> Box:
    boxes = _boxes.setdefault(replay, {})
    if side not in boxes:
        followed = np.where(replay.in_largest_flock, 0, np.nan)
        across, up = ((replay.positions[axis] + followed)[: replay.last + 1] for axis in side.value)
        boxes[side] = framing(across, up, replay.space)
    return Box(*boxes[side][min(replay.index(time), replay.last)])


def framing(x: Floats, y: Floats, space: Space) -> Floats:
    """A Box at each time of (time, bird) arrays, which holds every bird and changes smoothly."""
    if space.on_torus:
        size = np.array([space.torus_width, space.torus_height])
        return np.broadcast_to(np.r_[size / 2, size], (len(x), 4))
    low, high = (np.c_[end.reduce(x, axis=1), end.reduce(y, axis=1)] for end in (np.fmin, np.fmax))
    known = np.flatnonzero(~np.isnan(low[:, 0]))
    if not len(known):
        return np.zeros((len(x), 4)) + space.wingspan
    nearest = known[np.minimum(np.searchsorted(known, np.arange(len(x))), len(known) - 1)]
    low, high = low[nearest], high[nearest]  # an empty frame looks ahead to the next birds
    centre = _windows((low + high) / 2).mean(axis=-1)
    size = 2 * np.maximum(high - centre, centre - low) + (space.wingspan, 0)
    # Every window that is averaged contains this step, so the smoothed box is never too small.
    return np.c_[centre, _windows(_windows(size).max(axis=-1)).mean(axis=-1)]  # type: ignore[no-any-return]


def _windows(series: Floats) -> Floats:
    padded = np.pad(series, ((_SMOOTHING, _SMOOTHING), (0, 0)), mode="edge")
    return sliding_window_view(padded, 2 * _SMOOTHING + 1, axis=0)


@dataclass(frozen=True)
class Viewport:
    """Maps the plane to columns and rows of characters.

    The grid is fixed to the plane and the view moves by whole characters, so stationary birds never
    jitter relative to each other.
    """

    x: float
    y: float
    scale: float
    """The px per column."""
    columns: int
    rows: int

    def column(self, x: Floats | float) -> Floats:
        middle = math.floor(self.x / self.scale)
        return np.asarray(np.floor(x / self.scale) - middle + self.columns // 2)

    def row(self, y: Floats | float) -> Floats:
        height = self.scale * CELL_SHAPE
        return np.asarray(math.floor(self.y / height) - np.floor(y / height) + self.rows // 2)

    def xs(self) -> Floats:
        """The x at the middle of each column."""
        return (np.arange(self.columns) - self.column(0.0) + 0.5) * self.scale

    def ys(self) -> Floats:
        return (self.row(0.0) - np.arange(self.rows) + 0.5) * self.scale * CELL_SHAPE


def one_scale(scales: Sequence[float], setups: Sequence[Setup]) -> list[float]:
    """The scale of each of several runs side by side, at which all of them fit.

    Where metres stand beside px, a wingspan is drawn alike in each.
    """
    units = [setup.space.wingspan if lengths_differ(setups) else 1 for setup in setups]
    return [unit * max(np.divide(scales, units)) for unit in units]
