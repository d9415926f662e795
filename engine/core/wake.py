"""How one elliptic wing's wake changes another's induced drag (Lissaman and Shollenberger, 1970).

σ(s, h) = (2/π) ∫ √(1 - u²) (1 - Re[ζ / √(ζ² - 1)]) du over [-1, 1], with ζ = 2s + u + 2ih, for
centres s wingspans apart sideways and h in height. It is the real part of one analytic function
of s + ih, which is 1 - (4s²/π) (E(k) - (1 - k²) K(k)) with k = 1/s, in complete elliptic integrals.
"""

import cmath
import math

from ..support.arrays import Floats, Ints
from ..support.jit import inlined

_FAR, _CONVERGED = 3, 1e-8
# The series of σ in k², highest power first. Beyond _FAR the truncation error is below 1e-13.
_SERIES = tuple(-((math.comb(2 * n, n) / 4**n) ** 2) / (n + 1) for n in range(10, 0, -1))


@inlined
def pair_interference(s: float, h: float) -> float:
    if h == 0:
        return _coplanar_interference(s)
    z = complex(s, h)
    squared = 1 / (z * z)
    if s * s + h * h >= _FAR * _FAR:
        total = 0j
        for coefficient in _SERIES:
            total = (total + coefficient) * squared
        return total.real
    # The arithmetic-geometric mean, as in `_next_means`, with the squares of its differences.
    a, b, c, weight, tail = 1 + 0j, cmath.sqrt(1 - squared), squared, 1.0, 0j
    while abs(c) > 1e-16 * abs(a * a):
        a, b, c = (a + b) / 2, cmath.sqrt(a * b), (a - b) * (a - b) / 4
        tail, weight = tail + weight * c, 2 * weight
    return (1 - (1 - 2 * tail * z * z) / a).real


@inlined
def _coplanar_interference(s: float) -> float:
    """σ(s, 0), for wings at the same height. Where they overlap, σ is 1 - (4s/π) E(s)."""
    if s >= _FAR:
        return _far_series(s)
    k = _modulus(s)
    a, b, c, weight, tail = 1.0, math.sqrt(1 - k * k), k, 1.0, 0.0
    while c > _CONVERGED * k:
        a, b, c, tail = _next_means(a, b, c, tail, weight)
        weight *= 2
    return _from_means(s, a, tail)


@inlined
def coplanar_interferences(spacings: Floats, sigmas: Floats, near: Ints, work: Floats) -> None:
    """Sets each of `sigmas` to exactly what `pair_interference(s, 0)` gives.

    The pairs go through each stage together, in loops that have no branch, so that the processor
    works on several at once. `near` and the first six rows of `work` are work buffers.
    """
    s, a, b, c, tail, limit = work[0], work[1], work[2], work[3], work[4], work[5]
    for pair in range(len(spacings)):
        sigmas[pair] = _far_series(spacings[pair])
    close = 0
    for pair in range(len(spacings)):
        near[close], s[close] = pair, spacings[pair]
        close += spacings[pair] < _FAR
    for n in range(close):
        k = _modulus(s[n])
        a[n], b[n], c[n], tail[n], limit[n] = 1.0, math.sqrt(1 - k * k), k, 0.0, _CONVERGED * k
    weight, unfinished = 1.0, close
    while unfinished:
        unfinished = 0
        for n in range(close):
            old_a, old_c, old_tail, goes_on = a[n], c[n], tail[n], c[n] > limit[n]
            new_a, b[n], new_c, new_tail = _next_means(old_a, b[n], old_c, old_tail, weight)
            a[n] = new_a if goes_on else old_a
            c[n] = new_c if goes_on else old_c
            tail[n] = new_tail if goes_on else old_tail
            unfinished += c[n] > limit[n]
        weight *= 2
    for n in range(close):
        sigmas[near[n]] = _from_means(s[n], a[n], tail[n])


@inlined
def _far_series(s: float) -> float:
    """Horner's rule, written out so that a loop over many pairs can be vectorized."""
    q, (c0, c1, c2, c3, c4, c5, c6, c7, c8, c9) = 1 / (s * s), _SERIES
    high = ((((c0 * q + c1) * q + c2) * q + c3) * q + c4) * q
    return float((((((high + c5) * q + c6) * q + c7) * q + c8) * q + c9) * q)


@inlined
def _modulus(s: float) -> float:
    """The k of the elliptic integrals. At s = 1 they diverge, and `_from_means` does without."""
    return s if s < 1 else 0.0 if s == 1 else 1 / s


@inlined
def _next_means(
    a: float, b: float, c: float, tail: float, weight: float
) -> tuple[float, float, float, float]:
    """One step of the arithmetic-geometric mean, which gives K(k) = π / 2a.

    `tail` sums up the t in E(k) = K(k) (1 - k²/2 - t).
    """
    mean = (a + b) / 2
    c = c * c / (4 * mean)
    return mean, math.sqrt(a * b), c, tail + weight * c * c


@inlined
def _from_means(s: float, mean: float, tail: float) -> float:
    first_kind = math.pi / (2 * mean)
    overlapping = 1 - 4 * s / math.pi * first_kind * (1 - s * s / 2 - tail)
    apart = 1 - 4 / math.pi * first_kind * (0.5 - tail * s * s)
    return overlapping if s < 1 else 1 - 4 / math.pi if s == 1 else apart


@inlined
def added_drags(dx: float, dy: float, dz: float, wingspan: float) -> tuple[float, float]:
    """The relative drag that a pair adds to its first bird, and to the second at (dx, dy, dz).

    Stagger decides who gains, but not the sum (Munk's theorem).
    """
    sigma = pair_interference(abs(dx) / wingspan, abs(dz) / wingspan)
    lead = stagger(dx, dy, dz)
    return sigma * (1 + lead), sigma * (1 - lead)


@inlined
def stagger(dx: float, dy: float, dz: float) -> float:
    """From -1 for a bird straight behind another to 1 for one straight ahead."""
    return dy / math.sqrt(dx * dx + dy * dy + dz * dz) if dy else 0.0


@inlined
def relative_power(drag: float, induced_share: float) -> float:
    """A bird's power as a share of a lone bird's, from its induced drag as such a share."""
    return 1 - induced_share * (1 - max(0.0, drag))
