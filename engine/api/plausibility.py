"""Refuses positions that would give wrong numbers without a word, as those in another unit do."""

import numpy as np
import xarray as xr

from ..core.setup import DEFAULT_MODEL
from ..models.registry import MODELS
from ..support.arrays import Floats, on_grid
from ..support.inputs import (
    InputError,
)
from .origins import Origin

_OFF_COURSE = np.radians(10)


def is_as_simulated(origin: Origin, x: Floats) -> bool:
    """Arithmetic keeps a run's lengths, but takes a built-in model's positions off their grid."""
    if origin.unit != "px" or not (origin.space or origin.parameters):
        return False
    entry = MODELS.get(origin.parameters.get("model", DEFAULT_MODEL))
    return entry is None or bool(entry.location) or np.array_equal(on_grid(x), x, equal_nan=True)


def require_flying_up(x: xr.DataArray, y: xr.DataArray, *, is_of_a_flight: bool) -> None:
    """Real birds without their headings are taken to fly along +y, which their tracks may deny."""
    if x.sizes.get("time", 0) > 1:
        dx, dy = (np.diff(axis.values, axis=x.dims.index("time")) for axis in (x, y))
        speeds = np.hypot(dx, dy)
        if np.sum(dy < speeds * np.cos(_OFF_COURSE)) > np.sum(speeds > 0) / 2:
            raise InputError(
                "These real birds have no heading, and do not fly along +y. Give the whole run, as "
                "in measure(geese), or its heading too."
            )
    elif is_of_a_flight:
        raise InputError(
            "This frame of real birds has no heading, so their direction is unknown. Give the "
            "whole frame, as in geese.isel(time=0), or its heading too."
        )
