"""The migrants' own parameters, in the form that the kernels take."""

from typing import NamedTuple

SEQUENTIAL, SIMULTANEOUS, ASYNCHRONOUS = range(3)


class Height(NamedTuple):
    is_used: bool
    region: float
    body: float
    level: float
    """Only birds within this of a bird's own level count for its view."""
    seeks_level: bool


class MigrationSettings(NamedTuple):
    update: int
    delay: int
    gust: float
    gust_persistence: float
    """The share of its air velocity that a bird keeps from one step to the next."""
    induced_share: float
