"""Regions lie behind birds in y, so a flock that shares a heading is turned to fly along +y."""

import numpy as np

from ..support.arrays import Flags, Floats


def turned_up(
    x: Floats, y: Floats, heading: Floats, flock: Flags | bool = True
) -> tuple[Floats, Floats, Floats]:
    """Turns each frame about the origin, so that the mean heading of the birds in `flock` is +y.

    Birds are on the last axis. A frame in which none of them has a heading becomes NaN.
    """
    known = ~np.isnan(heading + x) & flock
    mean = np.exp(1j * np.where(known, heading, 0)).sum(axis=-1, keepdims=True, where=known)
    turn = np.where(known.any(axis=-1, keepdims=True), np.pi / 2 - np.angle(mean), np.nan)
    cosine, sine = np.cos(turn), np.sin(turn)
    return x * cosine - y * sine, x * sine + y * cosine, heading + turn
