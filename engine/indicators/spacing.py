"""How far apart birds fly, by the measures that field studies use."""

import numpy as np

from ..support.arrays import NOBODY, Floats, mean_of_known
from .flocks import Flocks

_WITH_ARMS = ("v", "j", "echelon", "branched")
_NO_SPREAD = 1e-6
"""The standard deviation, in wingspans, below which it is only the rounding of the positions."""
_FEWEST_TO_CORRELATE = 3  # two links always lie on a line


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


def tip_spacing_sd(flocks: Flocks) -> Floats:
    return _standard_deviation(flocks.link_covariance[:, 0, 0])


def depth_sd(flocks: Flocks) -> Floats:
    return _standard_deviation(flocks.link_covariance[:, 1, 1])


def spacing_correlation(flocks: Flocks) -> Floats:
    spread = tip_spacing_sd(flocks) * depth_sd(flocks)
    links = (flocks.scores.follows != NOBODY).sum(axis=1)
    spread = np.where((spread > 0) & (links >= _FEWEST_TO_CORRELATE), spread, np.nan)
    return np.clip(flocks.link_covariance[:, 0, 1] / spread, -1, 1)


def height_spread(flocks: Flocks) -> Floats:
    z = flocks.tracks["z"]
    return np.sqrt(mean_of_known((z - mean_of_known(z, axis=1)[:, None]) ** 2, axis=1))


def _standard_deviation(variance: Floats) -> Floats:
    return np.where(variance < _NO_SPREAD**2, 0, np.sqrt(variance))


def _median(values: Floats) -> Floats:
    """The median of each row, without its NaNs. np.nanmedian is far slower, and warns."""
    ordered, known = np.sort(values, axis=1), (~np.isnan(values)).sum(axis=1)
    rows = np.arange(len(values))
    return np.asarray((ordered[rows, (known - 1) // 2] + ordered[rows, known // 2]) / 2)
