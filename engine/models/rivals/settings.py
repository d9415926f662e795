"""The parameters in the form that the kernels take."""

from typing import NamedTuple


class World(NamedTuple):
    """The settings that all the rivals' kernels share, in Flake's units."""

    width: float
    """The width of the torus. Infinite on the open plane."""
    height: float
    view_cosine: float
    time_step: float
    min_speed: float


class BoidSettings(NamedTuple):
    avoid_radius: float
    avoid_weight: float
    centre_radius: float
    centre_weight: float
    copy_radius: float
    copy_weight: float
    inertia: float
    view_radius: float = 0.0
    view_weight: float = 0.0
    view_cosine: float = 1.0


class FuzzySettings(NamedTuple):
    visual_range: float
    attraction: float
    repulsion: float
    alignment: float
    max_turn: float
    """The sharpest turn in one step, in radians."""
    max_acceleration: float
    nearest_only: bool
