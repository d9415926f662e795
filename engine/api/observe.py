"""A simulated run as a tracker would report it, for Python users."""

from typing import Any

import numpy as np
import xarray as xr
from pydantic import Field

from ..core.setup import Tracker
from ..core.units import in_unit
from ..core.variables import FLIGHT_SPEED, POSITIONS
from ..simulation.observing import Conditions, observed
from ..simulation.sampling import DEFAULT_SEED
from ..support.inputs import InputError, Settings, invalid_value_message
from ..tracks.settings import require_usable_error
from .measure import LabelledPositions, tracks_of, with_space_coordinate

_TRACKER = "tracker"
_SEEN = (*POSITIONS, FLIGHT_SPEED)


class _Options(Settings):
    error: float = Field(ge=0)
    missed: int = Field(ge=0)
    heading_error: float = Field(ge=0, le=180)
    seed: int = Field(ge=0)


def observe(
    run: xr.Dataset,
    *,
    error: float | str = 0,
    missed: int = 0,
    heading_error: float = 0,
    seed: int = DEFAULT_SEED,
) -> xr.Dataset:
    """Give a run the errors of a tracker, just as `fit` does to the runs of its candidates.

    Parameters
    ----------
    run : xarray.Dataset
        One run with its frames, from `simulate` or `load`.
    error : float or str, optional
        The SD of a position's error along each axis, in the run's unit or as in "0.1 wingspans". A
        random share of it is an offset that each bird keeps, and that drifts if the run has
        seconds. In height it is 1 to 2 times as large.
    missed : int, optional
        So many birds, picked at random, are left out.
    heading_error : float, optional
        The SD, in degrees, of the angle by which an unknown wind turns all the headings.
    seed : int, optional
        It decides the errors.

    Returns
    -------
    xarray.Dataset
        The positions, and any headings and speeds, of the birds that are seen. `fit` takes its
        `error` and `missed` as stated.

    Examples
    --------
    >>> run = flocktui.simulate(birds=10, steps=300, run=0)
    >>> seen = flocktui.observe(run, error=5, missed=1, seed=1)
    >>> seen.sizes["bird"], round(float((seen.x - run.x).std()))
    (9, 5)
    """
    if not isinstance(run, xr.Dataset):
        raise InputError(invalid_value_message("run", run, "a run from simulate or load"))
    run = with_space_coordinate(run)
    flight = LabelledPositions.of(tracks_of(run), None, {}).as_run(run)
    setup = flight.setup
    given: dict[str, Any] = {"missed": missed, "heading_error": heading_error, "seed": seed}
    error = in_unit("error", error, setup.wingspan.unit, setup.wingspan)
    options = _Options.checked(given | {"error": error})
    require_usable_error(options.error, setup.wingspan)
    if options.missed >= setup.birds:
        raise InputError(invalid_value_message("missed", missed, f"under {setup.birds}, the birds"))
    rng, errors = np.random.default_rng(options.seed), (options.error, options.error)
    tracks = observed(
        {name: track[None] for name, track in flight.tracks.items() if name in _SEEN},
        Conditions.drawn(1, rng),
        errors,
        options.heading_error,
        np.array([options.missed]),
        rng,
        setup.seconds_per_frame,
    )
    seen = run[["x"]].squeeze([name for name in run.x.dims if name not in ("bird", "time")])
    for name, track in tracks.items():
        about = run[name].attrs if name in run else POSITIONS[name].attributes()
        seen[name] = ("bird", "time"), track[0], about
    seen.attrs[_TRACKER] = Tracker(error=errors, missed=options.missed).model_dump_json()
    return seen.isel(bird=~np.isnan(tracks["x"][0]).all(axis=1))


def tracker_of(dataset: xr.Dataset) -> Tracker:
    """What a dataset from `observe` or `read_tracks` says of how its birds were tracked."""
    attributes = dataset.attrs
    return Tracker.model_validate_json(
        attributes.get(_TRACKER, attributes.get("observation", "{}"))
    )
