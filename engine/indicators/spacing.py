"""How far apart birds fly, by the measures that field studies use."""

import numpy as np

from ..support.arrays import Floats, mean_of_known
from .flocks import Flocks


def opening_angle(flocks: Flocks) -> Floats:
    across, along = (np.nansum(np.abs(flocks.links[name]), axis=1) for name in ("across", "along"))
    return np.where(along > 0, 2 * np.degrees(np.arctan2(across, along)), np.nan)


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
