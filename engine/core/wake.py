"""How one elliptic wing's wake changes another's induced drag (Lissaman and Shollenberger, 1970).

σ(s, h) = (2/π) ∫ √(1 - u²) (1 - Re[ζ / √(ζ² - 1)]) du over [-1, 1], with ζ = 2s + u + 2ih, for
centres s wingspans apart sideways and h in height. It is the real part of one analytic function
of s + ih, which is 1 - (4s²/π) (E(k) - (1 - k²) K(k)) with k = 1/s, in complete elliptic integrals.
"""

import cmath
import math

from ..support.jit import inlined

_FAR = 3
# The series of σ in k², highest power first. Beyond _FAR the truncation error is below 1e-13.
_SERIES = tuple(-((math.comb(2 * n, n) / 4**n) ** 2) / (n + 1) for n in range(10, 0, -1))


@inlined
def interference(s: float, h: float) -> float:
    if h == 0:
        return _coplanar_interference(s)
    z = complex(s, h)
    squared = 1 / (z * z)
    if s * s + h * h >= _FAR * _FAR:
        total = 0j
        for coefficient in _SERIES:
            total = (total + coefficient) * squared
        return total.real
    # The arithmetic-geometric mean, as in `_elliptic`, with the squares of its differences.
    a, b, c, weight, tail = 1 + 0j, cmath.sqrt(1 - squared), squared, 1.0, 0j
    while abs(c) > 1e-16 * abs(a * a):
        a, b, c = (a + b) / 2, cmath.sqrt(a * b), (a - b) * (a - b) / 4
        tail, weight = tail + weight * c, 2 * weight
    return (1 - (1 - 2 * tail * z * z) / a).real


@inlined
def _coplanar_interference(s: float) -> float:
    """σ(s, 0), for wings at the same height. Where they overlap, σ is 1 - (4s/π) E(s)."""
    if s >= _FAR:
        total, squared = 0.0, 1 / (s * s)
        for coefficient in _SERIES:
            total = (total + coefficient) * squared
        return total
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


@inlined
def added_drags(dx: float, dy: float, dz: float, wingspan: float) -> tuple[float, float]:
    """The relative drag that a pair adds to its first bird, and to the second at (dx, dy, dz).

    Stagger decides who gains, but not the sum (Munk's theorem).
    """
    sigma = interference(abs(dx) / wingspan, abs(dz) / wingspan)
    stagger = dy / math.sqrt(dx * dx + dy * dy + dz * dz) if dy else 0.0
    return sigma * (1 + stagger), sigma * (1 - stagger)
