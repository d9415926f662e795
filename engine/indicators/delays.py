"""Who turns first, by the directional correlation delay of Nagy et al. (2010)."""

import math

import numpy as np

from ..core.run import Run, once_per_run
from ..support.arrays import Array, Floats, mean_of_known
from ..support.inputs import InputError

_LONGEST_SECONDS, _LONGEST_STEPS = 2, 20  # a model's step has no duration
_LONGEST_INTERVAL = 0.4
"""The longest time between frames, in seconds.

With fewer frames, the parabola misses a sharp turn's delay by over 0.02 s.
"""
_FARTHEST = 150  # wingspans
_LOWEST_PEAK = 0.5
_LEAST_TURNING = math.radians(10)


def why_no_delay(run: Run) -> str:
    seconds = run.setup.seconds_per_frame
    if seconds is None or not seconds > _LONGEST_INTERVAL + 1e-6:
        return ""
    return (
        f"The frames are {seconds:.3g} s apart, and a turn delay needs one at least every "
        f"{_LONGEST_INTERVAL} s."
    )


def longest_lag(run: Run) -> int:
    """The longest delay that is looked for, in frames."""
    if not run.setup.interval > 0:
        raise InputError(
            "turn_delay needs evenly spaced frames, in order. To leave some out, use .where() and "
            "not .dropna()."
        )
    seconds = run.setup.seconds_per_frame
    return _LONGEST_STEPS if seconds is None else int(_LONGEST_SECONDS / seconds + 1e-6)


@once_per_run
def turn_delay(run: Run) -> Floats:
    return turn_delay_within(run, slice(None))


def mean_turn_delay(run: Run) -> Floats:
    return mean_of_known(turn_delay(run), axis=1)


def turn_delay_within(run: Run, frames: slice) -> Floats:
    """The (bird, other) delays, in the run's unit of time: positive where `bird` turns first."""
    from scipy import fft  # slow to import

    birds, most, space = run.setup.birds, longest_lag(run), run.setup.space
    x, y, heading = (run.full_track(name)[:, frames] for name in ("x", "y", "heading"))
    is_there = ~np.isnan(x + heading)
    directions = np.exp(1j * np.where(is_there, heading, 0)) * is_there
    size, lags = fft.next_fast_len(x.shape[1] + most), np.arange(-most, most + 1)
    delays = np.full((birds, birds), np.nan)
    if not most:
        return delays
    for other in range(birds):
        turns, presence = fft.fft(directions[other], size), fft.rfft(is_there[other], size)
        for bird in np.delete(np.arange(birds), other):
            dx = _shortest(x[bird] - x[other], space.torus_width)
            dy = _shortest(y[bird] - y[other], space.torus_height)
            is_near = dx**2 + dy**2 <= (_FARTHEST * space.wingspan) ** 2
            is_near &= is_there[bird] & is_there[other]
            if all(_is_turning(directions[member][is_near]) for member in (bird, other)):
                # Cross-correlation by FFT gives the sum of the cosines at every lag at once.
                cosines = fft.ifft(fft.fft(directions[bird] * is_near, size).conj() * turns).real
                counts = fft.irfft(fft.rfft(is_near, size).conj() * presence, size)[lags].round()
                delays[bird, other] = _peak(cosines[lags] / np.where(counts, counts, np.nan)) - most
    return np.asarray((delays - delays.T) / 2 * run.setup.interval)


def _shortest(offsets: Floats, period: float) -> Floats:
    return offsets - period * np.round(offsets / period) if math.isfinite(period) else offsets


def _is_turning(directions: Array) -> bool:
    """Whether a bird turns, by the circular SD. In straight flight, any peak is noise."""
    return len(directions) > 0 and abs(directions.mean()) <= math.exp(-(_LEAST_TURNING**2) / 2)


def _peak(correlations: Floats) -> float:
    """The index of the maximum, refined by a parabola through its neighbours."""
    index = int(np.nanargmax(correlations))
    if not 0 < index < len(correlations) - 1 or correlations[index] < _LOWEST_PEAK:
        return math.nan
    before, peak, after = correlations[index - 1 : index + 2]
    bend = 2 * peak - before - after
    return index + float(after - before) / 2 / bend if bend > 1e-12 else math.nan
