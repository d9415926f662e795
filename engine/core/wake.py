"""How one elliptic wing's wake changes another's induced drag (Lissaman and Shollenberger, 1970).

σ(s, h) = (2/π) ∫ √(1 - u²) (1 - Re[ζ / √(ζ² - 1)]) du over [-1, 1], with ζ = 2s + u + 2ih, for
centres s wingspans apart sideways and h in height. It is the real part of one analytic function
of s + ih, which is 1 - (4s²/π) (E(k) - (1 - k²) K(k)) with k = 1/s, in complete elliptic integrals.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..support.arrays import Floats, Ints
from ..support.jit import compiled, inlined, unsigned

Complexes = NDArray[np.complex128]
_FAR, _CONVERGED = 3, 1e-8
# The series of σ in k², highest power first. Beyond _FAR the truncation error is below 1e-13.
_SERIES = tuple(-((math.comb(2 * n, n) / 4**n) ** 2) / (n + 1) for n in range(10, 0, -1))


class Work(NamedTuple):
    """The buffers of `interferences`, each with a column for each pair."""

    indices: Ints
    reals: Floats
    complexes: Complexes


@compiled
def work_for(pairs: int) -> Work:
    return Work(
        np.empty((2, pairs), np.int64), np.empty((6, pairs)), np.empty((3, pairs), np.complex128)
    )


@inlined
def pair_interference(s: float, h: float) -> float:
    if h == 0:
        return _coplanar_interference(s)
    squared = _inverse_square(s, h)
    if s * s + h * h >= _FAR * _FAR:
        return float(_far_series(squared).real)
    a, product, tail, weight, goes_on = 1 + 0j, 1 - squared, 0j, 1.0, True
    while goes_on:
        b = _square_root(product, abs(product))
        a, product, tail, goes_on = _next_complex_means(a, b, tail, weight)
        weight *= 2
    return _from_complex_means(s, h, a, tail)


@inlined
def interferences(spacings: Floats, heights: Floats, sigmas: Floats, work: Work) -> None:
    """Sets each of `sigmas` to exactly what `pair_interference` gives, and sooner.

    The pairs go through each stage together, so that the processor works on several at once.
    """
    level = 0
    for pair in range(len(spacings)):
        level += heights[pair] == 0
    if level == len(spacings):
        _coplanar_interferences(spacings, sigmas, work.indices[0], work.reals)
        return
    real, imaginary, near = work.reals[0], work.reals[1], work.indices[0]
    for pair in range(len(spacings)):  # a level pair gets any height here, and is done again
        squared = _inverse_square(spacings[pair], heights[pair] or 1.0)
        real[pair], imaginary[pair] = squared.real, squared.imag
    for pair in range(len(spacings)):
        sigmas[pair] = _far_series(complex(real[pair], imaginary[pair])).real
    a, product, tail, close = work.complexes[0], work.complexes[1], work.complexes[2], 0
    for pair in range(len(spacings)):
        s, h = spacings[pair], heights[pair]
        if h == 0:
            sigmas[pair] = _coplanar_interference(s)
        near[close] = pair
        close = unsigned(close + ((s * s + h * h < _FAR * _FAR) & (h != 0)))
    for n in range(close):
        pair = unsigned(near[n])
        a[n], product[n], tail[n] = 1, 1 - complex(real[pair], imaginary[pair]), 0
    _converge(a[:close], product, tail, work)
    for n in range(close):
        pair = unsigned(near[n])
        sigmas[pair] = _from_complex_means(spacings[pair], heights[pair], a[n], tail[n])


@inlined
def _converge(a: Complexes, product: Complexes, tail: Complexes, work: Work) -> None:
    """Takes each of these complex means to its end."""
    real, imaginary, size, unfinished = work.reals[0], work.reals[1], work.reals[2], work.indices[1]
    for n in range(len(a)):
        unfinished[n] = n
    weight, left = 1.0, len(a)
    while left:
        for index in range(left):
            square = product[unsigned(unfinished[index])]
            real[index], imaginary[index], size[index] = square.real, square.imag, abs(square)
        for index in range(left):
            root = _square_root(complex(real[index], imaginary[index]), size[index])
            real[index], imaginary[index] = root.real, root.imag
        count, left = left, 0
        for index in range(count):
            n, b = unsigned(unfinished[index]), complex(real[index], imaginary[index])
            a[n], product[n], tail[n], goes_on = _next_complex_means(a[n], b, tail[n], weight)
            unfinished[left] = n
            left = unsigned(left + goes_on)
        weight *= 2


@inlined
def _inverse_square(s: float, h: float) -> complex:
    """1 / (s + ih)², by Smith's division, without the branch that would stop vectorizing."""
    square = complex(s, h) * complex(s, h)
    is_wide = abs(square.real) >= abs(square.imag)
    larger, smaller = (square.real, square.imag) if is_wide else (square.imag, square.real)
    ratio = smaller / larger
    size = larger + smaller * ratio
    return complex((1.0 if is_wide else ratio) / size, -(ratio if is_wide else 1.0) / size)


@inlined
def _square_root(z: complex, size: float) -> complex:
    """The root of z, whose modulus is `size`. Unlike that of cmath, it can be vectorized."""
    larger = math.sqrt((abs(z.real) + size) * 0.5)
    smaller = z.imag / (2 * larger)
    if z.real >= 0:
        return complex(larger, smaller)
    return complex(abs(smaller), math.copysign(larger, z.imag))


@inlined
def _next_complex_means(
    a: complex, b: complex, tail: complex, weight: float
) -> tuple[complex, complex, complex, bool]:
    """As `_next_means`. It gives the next a, the square of the next b, `tail`, and if to go on."""
    mean, c = (a + b) / 2, (a - b) * (a - b) / 4
    size = mean.real * mean.real + mean.imag * mean.imag
    return mean, a * b, tail + weight * c, c.real * c.real + c.imag * c.imag > 1e-32 * size * size


@inlined
def _from_complex_means(s: float, h: float, mean: complex, tail: complex) -> float:
    z = complex(s, h)
    return (1 - (1 - 2 * tail * z * z) / mean).real


@inlined
def _coplanar_interference(s: float) -> float:
    """σ(s, 0), for wings at the same height. Where they overlap, σ is 1 - (4s/π) E(s)."""
    if s >= _FAR:
        return float(_far_series(1 / (s * s)))
    k = _modulus(s)
    a, b, c, weight, tail = 1.0, math.sqrt(1 - k * k), k, 1.0, 0.0
    while c > _CONVERGED * k:
        a, b, c, tail = _next_means(a, b, c, tail, weight)
        weight *= 2
    return _from_means(s, a, tail)


@inlined
def _coplanar_interferences(spacings: Floats, sigmas: Floats, near: Ints, work: Floats) -> None:
    """`interferences` for wings at one height. Its loops have no branch."""
    s, a, b, c, tail, limit = work[0], work[1], work[2], work[3], work[4], work[5]
    for pair in range(len(spacings)):
        sigmas[pair] = _far_series(1 / (spacings[pair] * spacings[pair]))
    close = 0
    for pair in range(len(spacings)):
        near[close], s[close] = pair, spacings[pair]
        close = unsigned(close + (spacings[pair] < _FAR))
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
        sigmas[unsigned(near[n])] = _from_means(s[n], a[n], tail[n])


@inlined
def _far_series(q: Any) -> Any:
    """σ from k², real or complex. Horner's rule is written out so that a loop can be vectorized."""
    c0, c1, c2, c3, c4, c5, c6, c7, c8, c9 = _SERIES
    high = ((((c0 * q + c1) * q + c2) * q + c3) * q + c4) * q
    return (((((high + c5) * q + c6) * q + c7) * q + c8) * q + c9) * q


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
