"""The parameters in the form that the kernels take."""

from typing import NamedTuple


class Geometry(NamedTuple):
    """The parameters of a thesis model. Lengths are in px, rounded to multiples of `GRID`."""

    wingspan: float
    station_offset: float
    """w + λ: the sideways distance that a follower seeks from the bird that it follows."""
    reach: float
    region_depth: float
    body_length: float
    lateral_step: float
    speed_change: float
    view_slope: float
    """cot(α/2): the edge of the search sector rises this much for each px sideways."""
    memory: float
    content_within: float
    """The distance in x within which a seen bird makes a bird move. Infinite for large birds."""
    skips_hidden_gaps: bool
