"""The parameters in the form that the kernels take."""

from typing import NamedTuple


class Geometry(NamedTuple):
    """Lengths are px, on the grid."""

    wingspan: float
    station_offset: float
    """w + λ: how far to the side of a bird the next one wants to be."""
    reach: float
    region_depth: float
    body_length: float
    lateral_step: float
    speed_change: float
    view_slope: float
    """cot(α/2): the edge of the search sector rises this much for each px sideways."""
    memory: float
    content_within: float
    """A bird holds if it sees nobody nearer than this in x. Infinite for large birds."""
    skips_hidden_gaps: bool
