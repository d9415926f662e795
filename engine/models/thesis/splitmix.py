"""The random numbers of a flight: SplitMix64 (Steele, Lea and Flood, 2014).

A flight draws one number for every turn, and numba can inline this generator but not numpy's.
"""

import numpy as np
from numpy.typing import NDArray

from ...support.arrays import Ints
from ...support.jit import inlined

State = NDArray[np.uint64]


@inlined
def draw(state: State, choices: int) -> int:
    """A uniform random integer from 0 to `choices` - 1."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    z ^= z >> np.uint64(31)
    return np.int64(((z >> np.uint64(16)) * np.uint64(choices)) >> np.uint64(48))  # type: ignore[return-value]


@inlined
def shuffle(state: State, order: Ints) -> None:
    for last in range(len(order) - 1, 0, -1):
        other = draw(state, last + 1)
        order[last], order[other] = order[other], order[last]
