"""Indicators of any positions, for Python users."""

import sys
from collections.abc import Iterable
from typing import Any

import xarray as xr
from numpy.typing import ArrayLike

from ..core.setup import Window
from ..core.space import Space
from ..core.variables import SPACE
from ..indicators.registry import select_indicators
from ..plugins.kernel import refresh_kernels
from ..simulation.sampling import Sampling
from ..support.inputs import InputError
from .positions import Positions, tracks_of, with_space_coordinate
from .space_keys import JOIN_GUARD, with_idle_guard


def measure(
    x: ArrayLike | xr.Dataset,
    y: ArrayLike | None = None,
    heading: ArrayLike | None = None,
    *,
    z: ArrayLike | None = None,
    like: xr.Dataset | xr.DataArray | Space | None = None,
    indicators: Iterable[str] | None = None,
    window: Window | None = None,
    **parameters: Any,
) -> xr.Dataset:
    """Measure every frame of a run, or any positions.

    A run brings its own lengths. Other positions are measured as large birds in px, or with a
    `wingspan` as real birds, unless a `model` is named.

    Parameters
    ----------
    x : xarray.Dataset or array_like
        A whole run, or positions with birds on the last axis or on one named `bird`. A bird with
        NaN in x and y is absent.
    y, z : array_like, optional
        The other coordinates, if `x` is not a run.
    heading : array_like, optional
        In radians, anticlockwise from +x. Without it, birds fly along +y.
    like : xarray.Dataset or Space, optional
        Measure by this other run's lengths, in wingspans.
    indicators : list of str, optional
        Measure only these.
    window : int or "all", optional
        Sum up the last so many frames along `time`, or all with two birds or more, as a study does.
    **parameters
        Any length of `Space`, or `model` and its parameters. Every length is in the unit of the
        positions. With a `wingspan`, `scale` is the metres in one unit of the positions, and
        every length is then in metres.

    Returns
    -------
    xarray.Dataset
        Each indicator over the positions' other dimensions, and over bird and other as they apply.

    Examples
    --------
    >>> flocktui.measure([0, -45, 45], [0, -30, -30]).formation.item()
    'v'
    >>> run = flocktui.simulate(birds=15, run=0)
    >>> flocktui.measure(run, indicators=["across"], reach=60).across.dims
    ('time', 'bird')
    """
    if isinstance(x, xr.Dataset) != (y is None):
        raise InputError("Give x and y, or a whole run by itself.")
    x = with_space_coordinate(x) if isinstance(x, xr.Dataset) else x
    window = None if window is None else Sampling.checked({"window": window}).window
    chosen = select_indicators(indicators, window or 1)
    given = tracks_of(x) if isinstance(x, xr.Dataset) else {"x": x, "y": y}
    given |= {name: one for name, one in (("heading", heading), ("z", z)) if one is not None}
    positions = Positions.of(given, like, parameters)
    of_frames = [one for one in chosen if one.of == "frame"]
    of_flights = [one for one in chosen if one.of == "flight"]
    if of_flights and not (isinstance(x, xr.Dataset) and "time" in positions.x.dims):
        if indicators is not None:
            raise InputError(
                f"{of_flights[0].name} is of a whole flight, so it needs a whole run, "
                "with its frames."
            )
        of_flights = []

    refresh_kernels()
    by_frame = positions.measure_frames(of_frames) if window is None else {}
    by_run = {} if window is None else positions.measure_windows(of_frames, window)
    reasons = {}
    if of_flights:
        assert isinstance(x, xr.Dataset)
        by_run |= positions.measure_flights(x, of_flights)
        setup = positions.flight_setup(x)
        reasons = {one.name: one.why_no_value(setup) for one in of_flights}
    dataset = positions.dataset(by_frame, by_run, [*of_frames, *of_flights])
    for name, reason in reasons.items():
        if reason:
            dataset[name].attrs["note"] = reason
            print(f"{name} has no value. {reason}", file=sys.stderr)
    dataset = dataset if window is None else dataset.drop_dims("time", errors="ignore")
    if like is not None or parameters:
        return dataset.drop_vars([SPACE, JOIN_GUARD], errors="ignore")
    return with_idle_guard(dataset)
