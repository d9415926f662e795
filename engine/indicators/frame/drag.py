"""Induced drag of elliptic wings in one plane, after Lissaman and Shollenberger (1970)."""

import math

import numpy as np

from ...support.arrays import Floats, Ints
from ...support.jit import compiled, inlined


def downwash(z: Floats) -> Floats:
    """g(z): the air's downward speed far behind a wing, z half-spans from its centre line."""
    beyond = np.abs(z) > 1
    flow = np.ones_like(z)
    flow[beyond] -= np.abs(z[beyond]) / np.sqrt(z[beyond] ** 2 - 1)
    return flow


@inlined
def interference(s: float) -> float:
    """σ(s) = (2/π) ∫ √(1 - u²) g(2s + u) du over [-1, 1], for centres s wingspans apart.

    In complete elliptic integrals, it is 1 - (4s/π) E(s) where the wings overlap, and beyond
    that 1 - (4s²/π) (E(k) - (1 - k²) K(k)) with k = 1/s.
    """
    if s == 1:
        return 1 - 4 / math.pi
    k = s if s < 1 else 1 / s
    first_kind, tail = _elliptic(k)
    if s < 1:
        return 1 - 4 * s / math.pi * first_kind * (1 - k * k / 2 - tail)
    return 1 - 4 / math.pi * first_kind * (0.5 - tail * s * s)


@inlined
def _elliptic(k: float) -> tuple[float, float]:
    """K(k), and the t in E(k) = K(k) (1 - k²/2 - t), by the arithmetic-geometric mean."""
    a, b, c, weight, tail = 1.0, math.sqrt(1 - k * k), k, 1.0, 0.0
    while c > 1e-8 * k:
        a, b = (a + b) / 2, math.sqrt(a * b)
        c = c * c / (4 * a)
        tail, weight = tail + weight * c * c, 2 * weight
    return math.pi / (2 * a), tail


@compiled
def bird_savings(offsets: Floats, flock: Ints, wingspan: float) -> Floats:
    """The share of its induced drag that each bird saves. `offsets` are (across, ahead).

    Stagger decides who gains, but not the mean (Munk's theorem).
    """
    saving = np.empty(len(flock))
    for i in range(len(flock)):
        saving[i] = 0
        for j in range(i):
            if flock[i] == flock[j]:
                dx, dy = offsets[j, 0] - offsets[i, 0], offsets[j, 1] - offsets[i, 1]
                sigma = interference(abs(dx) / wingspan)
                stagger = dy / math.sqrt(dx * dx + dy * dy) if dy else 0.0
                saving[i] -= sigma * (1 + stagger)
                saving[j] -= sigma * (1 - stagger)
    return saving
