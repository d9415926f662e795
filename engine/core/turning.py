"""Regions lie behind birds in y, so a flock that shares a heading is turned to fly along +y."""

import numpy as np

from ..support.arrays import Floats


def turned_up(x: Floats, y: Floats, heading: Floats) -> tuple[Floats, Floats, Floats]:
    """Each frame turned so that its mean heading is +y. With no heading known, it is NaN."""
    known = ~np.isnan(heading + x)
    mean = np.exp(1j * np.where(known, heading, 0)).sum(axis=-1, keepdims=True, where=known)
    turn = np.where(known.any(axis=-1, keepdims=True), np.pi / 2 - np.angle(mean), np.nan)
    cosine, sine = np.cos(turn), np.sin(turn)
    return x * cosine - y * sine, x * sine + y * cosine, heading + turn
