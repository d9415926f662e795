"""How far apart birds fly, by the measures that field studies use."""

import numpy as np

from ..support.arrays import Floats, mean_of_known
from .flocks import Flocks

_WITH_ARMS = ("v", "j", "echelon", "branched")


def opening_angle(flocks: Flocks) -> Floats:
    """The angle between the arms, as seen from the front bird."""
    x, y = flocks.tracks["x"], flocks.tracks["y"]
    front = np.arange(len(flocks))[:, None], y.argmax(axis=1, keepdims=True)
    across, behind = np.abs(x - x[front]).sum(axis=1), (y[front] - y).sum(axis=1)
    has_arms = (flocks.scores.columns["formation"][:, None] == _WITH_ARMS).any(axis=1)
    return np.where(has_arms, 2 * np.degrees(np.arctan2(across, behind)), np.nan)


def tip_spacing(flocks: Flocks) -> Floats:
    return _median(np.abs(flocks.links["across"])) - 1


def depth(flocks: Flocks) -> Floats:
    return _median(flocks.links["along"])


def height_spread(flocks: Flocks) -> Floats:
    return np.sqrt(mean_of_known(_deviations(flocks.tracks["z"]) ** 2, axis=1))


def _deviations(values: Floats) -> Floats:
    return values - mean_of_known(values, axis=1)[:, None]


def _median(values: Floats) -> Floats:
    """The median of each row, without its NaNs. np.nanmedian is far slower, and warns."""
    ordered, known = np.sort(values, axis=1), (~np.isnan(values)).sum(axis=1)
    rows = np.arange(len(values))
    return np.asarray((ordered[rows, (known - 1) // 2] + ordered[rows, known // 2]) / 2)
