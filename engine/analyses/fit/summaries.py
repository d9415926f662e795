"""The numbers by which real and simulated flights are compared. One function measures both."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...core.units import WINGSPANS
from ...core.variables import Variable, Variables
from ...indicators.flocks import split_into_flocks
from ...indicators.frames import Frames
from ...indicators.kernels.shapes import SHARES, is_headline
from ...indicators.measuring import measure_flocks
from ...indicators.registry import INDICATORS
from ...support.arrays import Columns, Floats, mean_of_known

FRAMES = 10
"""The frames of a flight that count."""
_MEANS = (
    "tip_spacing depth tip_spacing_sd depth_sd leaders groups segments segment_distance "
    "compactness drag_saving line_share opening_angle spacing_correlation"
)
_LINKS = {"across": "beside", "along": "behind"}
_PERCENTILES = (5, 15, 30, 50, 70, 85, 95)
LINK_SUMMARIES = {
    f"{link}_{percentile}": Variable(
        f"The {percentile}th percentile of the distance {way} the bird followed",
        WINGSPANS,
        format=".2f",
    )
    for link, way in _LINKS.items()
    for percentile in _PERCENTILES
}
DEFAULT_SUMMARIES = (*_MEANS.split(), *SHARES, *LINK_SUMMARIES)
"""None of them is a measure over time, as smoothing a track changes those."""


def summaries(frames: Frames, flights: int, names: Sequence[str], *, must_work: bool) -> Columns:
    """A row for each flight, from its frames, which follow one another. Lengths are in wingspans.

    Each number is about the largest flock. Unless all `must_work`, a user's indicator that fails
    or gives words is left out.
    """
    wanted = [name for name in names if name in INDICATORS]
    wanted += _LINKS if LINK_SUMMARIES.keys() & set(names) else ()
    largest = (flocks for flocks in split_into_flocks(frames) if flocks.is_largest)
    indicators = [INDICATORS[name] for name in wanted]
    by_frame = measure_flocks(largest, frames, indicators, None if must_work else {})
    columns: Columns = {}
    for name, values in by_frame.items():
        if name in _LINKS:
            percentiles = _percentiles(np.abs(values).reshape(flights, -1))
            columns |= {f"{name}_{key}": column for key, column in percentiles.items()}
        elif values.dtype.kind != "U":
            size = frames.space.wingspan if INDICATORS[name].variable.unit == "length" else 1
            columns[name] = mean_of_known(values.reshape(flights, -1), axis=1) / size
    return {name: columns[name] for name in names if name in columns}


def has_default_summaries(names: Sequence[str]) -> bool:
    return set(names) >= set(DEFAULT_SUMMARIES)


def is_main_summary(name: str) -> bool:
    """Whether it is shown among many. The percentiles and the rarer shapes are not."""
    return is_headline(name) and name not in LINK_SUMMARIES


def summary_variables(names: Sequence[str], units: Mapping[str, str]) -> Variables:
    variables = {name: LINK_SUMMARIES.get(name) or INDICATORS[name].variable for name in names}
    return {
        name: variable._replace(unit=WINGSPANS, format=".2f")
        if variable.unit == "length"
        else variable.in_units(units)
        for name, variable in variables.items()
    }


def _percentiles(values: Floats) -> dict[int, Floats]:
    """The percentiles of each row, without its NaNs. np.nanpercentile is far slower, and warns."""
    ordered, rows = np.sort(values, axis=1), np.arange(len(values))
    last = np.maximum((~np.isnan(values)).sum(axis=1) - 1, 0)
    return {key: ordered[rows, np.rint(last * key / 100).astype(int)] for key in _PERCENTILES}
