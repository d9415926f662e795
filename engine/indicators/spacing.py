"""How far apart birds fly, by the measures that field studies use."""

import numpy as np

from ..support.arrays import Floats
from .frames import Frames


def opening_angle(frames: Frames) -> Floats:
    across, along = (np.nansum(np.abs(part), axis=1) for part in frames.links)
    return np.where(along > 0, 2 * np.degrees(np.arctan2(across, along)), np.nan)


def tip_spacing(frames: Frames) -> Floats:
    return _median(np.abs(frames.links[0])) - 1


def depth(frames: Frames) -> Floats:
    return _median(frames.links[1])


def height_spread(frames: Frames) -> Floats:
    x, z = frames.tracks["x"], frames.tracks["z"]
    squares = (z - frames.mean_of_birds("z")[:, None]) ** 2
    return np.sqrt(Frames({"x": x, "squares": squares}, frames.space).mean_of_birds("squares"))


def _median(values: Floats) -> Floats:
    """Of each row, without its NaNs, and NaN if that leaves none."""
    ordered, known = np.sort(values, axis=1), (~np.isnan(values)).sum(axis=1, keepdims=True)
    middles = np.take_along_axis(ordered, np.c_[(known - 1) // 2, known // 2], axis=1)
    return np.asarray(middles.mean(axis=1))
