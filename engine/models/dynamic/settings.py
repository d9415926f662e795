"""The parameters in the form that the kernels take."""

from typing import NamedTuple

FRAME = 0.1
"""The seconds from one frame, and one choice of whom to follow, to the next."""


class Motion(NamedTuple):
    """How the birds move, in metres and seconds."""

    airspeed: float
    station_depth: float
    reaction_delay: float
    matching_time: float
    closing_time: float
    max_acceleration: float
    speed_range: float
    seeks_upwash: bool
    substeps: int


class Chance(NamedTuple):
    """The standard deviations of the three noises, and the length of a gust."""

    sensing_noise: float
    sway: float
    gust_speed: float
    gust_length: float
