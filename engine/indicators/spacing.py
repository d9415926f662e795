"""How far apart birds fly, by the measures that field studies use."""

import numpy as np

from ..support.arrays import Floats, mean_of_known
from .flocks import Flocks

_WITH_ARMS = ("v", "j", "echelon", "branched")
_NO_SPREAD = 1e-6
"""In wingspans. A smaller standard deviation is only the rounding of the positions."""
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
    return _standard_deviation(np.abs(flocks.links["across"]))


def depth_sd(flocks: Flocks) -> Floats:
    return _standard_deviation(flocks.links["along"])


def spacing_correlation(flocks: Flocks) -> Floats:
    across, along = np.abs(flocks.links["across"]), flocks.links["along"]
    spread = _standard_deviation(across) * _standard_deviation(along)
    has_value = (spread > 0) & ((~np.isnan(along)).sum(axis=1) >= _FEWEST_TO_CORRELATE)
    return np.clip(_covariance(across, along) / np.where(has_value, spread, np.nan), -1, 1)


def height_spread(flocks: Flocks) -> Floats:
    return np.sqrt(mean_of_known(_deviations(flocks.tracks["z"]) ** 2, axis=1))


def _deviations(values: Floats) -> Floats:
    return values - mean_of_known(values, axis=1)[:, None]


def _covariance(one: Floats, other: Floats) -> Floats:
    """The sample covariance of each row, without its NaNs."""
    products = _deviations(one) * _deviations(other)
    known = ~np.isnan(products)
    freedom = known.sum(axis=1) - 1
    return np.asarray(products.sum(axis=1, where=known) / np.where(freedom > 0, freedom, np.nan))


def _standard_deviation(values: Floats) -> Floats:
    deviation = np.sqrt(_covariance(values, values))
    return np.where(deviation < _NO_SPREAD, 0, deviation)


def _median(values: Floats) -> Floats:
    """The median of each row, without its NaNs. np.nanmedian is far slower, and warns."""
    ordered, known = np.sort(values, axis=1), (~np.isnan(values)).sum(axis=1)
    rows = np.arange(len(values))
    return np.asarray((ordered[rows, (known - 1) // 2] + ordered[rows, known // 2]) / 2)
