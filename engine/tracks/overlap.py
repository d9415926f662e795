"""Tells whether flights share fixes, as one file does that is read in two ways."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..core.run import Run
from ..core.setup import Tracker
from ..support.arrays import Array
from .projection import in_degrees

_SHARED_BY_CHANCE = 0.01  # as a share of a flight's hashes


def position_hashes(run: Run, tracker: Tracker | None) -> Array:
    """Hashes of pairs of positions, which no name, wind, period or scale changes.

    A bird's steps are kept in a copy with fewer birds, and pairs of birds in one with fewer frames.
    """
    x, y = run.x, run.y
    if tracker and tracker.middle:
        x, y = (degrees.round(9) for degrees in in_degrees(tracker.middle, x, y))
    places = x + 1j * y
    across = np.sort(places, axis=0)
    with np.errstate(all="ignore"):
        ratios = np.r_[(places[:, 1:] / places[:, :-1]).ravel(), (across[1:] / across[:-1]).ravel()]
    ratios = ratios[np.isfinite(ratios) & (ratios.imag != 0)]
    parts = pd.DataFrame({"real": ratios.real, "imaginary": np.abs(ratios.imag)}).round(13)
    return np.unique(pd.util.hash_pandas_object(parts, index=False))


def shares_fixes(hashes: Array, others: Iterable[Array]) -> bool:
    shared = sum(np.isin(hashes, other, assume_unique=True).sum() for other in others)
    return bool(shared > _SHARED_BY_CHANCE * len(hashes))
