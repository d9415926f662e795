"""The wake for users: on numbers and arrays, in Python and inside a kernel."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload
from numpy.typing import ArrayLike

from ..core.wake import pair_interference
from ..support.arrays import Floats
from ..support.jit import compiled, kernel


def interference(across: ArrayLike, above: ArrayLike = 0.0) -> Any:
    """How much one wing's wake changes the induced drag of another, as a share of a lone wing's.

    This is the mean for the pair. A bird that has the other ahead of it by dy, at a distance r,
    gets (1 + dy / r) times this, and the one ahead gets the rest. It also works inside a `kernel`.

    Parameters
    ----------
    across, above : float or array_like
        How far apart the two birds' centres are, sideways and in height, in wingspans. Their signs
        do not matter.

    Returns
    -------
    float or ndarray
        It is positive in downwash, and negative in upwash, which saves drag.

    Examples
    --------
    >>> flocktui.interference([0, 0.9, 3]).round(3)
    array([ 1.   , -0.343, -0.015])
    >>> round(flocktui.interference(0.9, above=0.5), 3)
    -0.024
    """
    sideways, upward = np.broadcast_arrays(np.asarray(across, float), np.asarray(above, float))
    values = _of_flat_arrays(sideways.flatten(), upward.flatten()).reshape(sideways.shape)
    return values if values.ndim else float(values)


@compiled
def _of_each(across: Floats, above: Floats) -> Floats:
    values = np.empty(len(across))
    for index in range(len(across)):
        values[index] = pair_interference(abs(across[index]), abs(above[index]))
    return values


@kernel
def _of_flat_arrays(across: Floats, above: Floats) -> Floats:
    return _of_each(across, above)


@overload(interference, strict=False, jit_options={"error_model": "numpy"})
def _in_a_kernel(across: Any, above: Any = 0.0) -> Callable[..., Any]:
    def of_numbers(across: float, above: float = 0.0) -> float:
        return pair_interference(abs(float(across)), abs(float(above)))

    def of_arrays(across: Any, above: Any = 0.0) -> Any:
        zeros = np.zeros((across + above).shape)
        return _of_each((zeros + across).ravel(), (zeros + above).ravel()).reshape(zeros.shape)

    return (
        of_arrays
        if isinstance(across, types.Array) or isinstance(above, types.Array)
        else of_numbers
    )
