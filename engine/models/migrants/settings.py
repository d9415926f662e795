"""The migrants' own parameters, in the form that the kernels take."""

from typing import NamedTuple

SEQUENTIAL, SIMULTANEOUS, ASYNCHRONOUS = range(3)


class Height(NamedTuple):
    is_used: bool
    region: float
    body: float
    level: float
    """The height within which other birds count for a bird's clear view and its gaps."""
    seeks_level: bool


class MigrationSettings(NamedTuple):
    update: int
    delay: int
    gust: float
    gust_persistence: float
    """The share of the air's velocity at a bird that persists from one step to the next."""
    induced_share: float
