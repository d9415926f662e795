"""Flights in which the lag, the gain and the wander are known."""

import io
from contextlib import redirect_stderr

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d
from scipy.signal import lfilter

import flocktui

_FINE = 100  # frames a second


def _smooth(rng, shape, width):
    noise = gaussian_filter1d(rng.normal(size=shape), width * _FINE / 2, mode="wrap")
    return noise * (width * _FINE * np.pi**0.5) ** 0.5


def planted_v(rng, seconds, *, lag=0.12, gain=1.05, sway=0.8, wander=0.1, birds=15, rate=10):
    """Complex (bird, time) positions. Each bird repeats the swings ahead of it, and wanders."""
    places, fine = (np.arange(birds) + 1) // 2, int((seconds + 20) * _FINE)
    time, clock = np.arange(round(seconds * rate)) / rate, np.arange(fine) / _FINE - 10
    path, wanders = sway * _smooth(rng, fine, 2), wander * _smooth(rng, (birds, fine), 1)
    x = [
        (-1) ** bird * 1.25 * place
        + gain**place * np.interp(time - lag * place, clock, path)
        + np.interp(time, clock, wanders[bird])
        for bird, place in enumerate(places)
    ]
    return x + 1j * (17 * time - 1.96 * places[:, None])


def with_noise(rng, positions, sd, *, drift=0):
    """With an error along each axis. It is fresh in each frame, or drifts over `drift` frames."""
    shocks = rng.normal(size=(2, len(positions), positions.shape[1] + 5 * drift))
    if drift:
        memory = np.exp(-1 / drift)
        shocks = lfilter([(1 - memory**2) ** 0.5], [1, -memory], shocks)[..., 5 * drift :]
    return positions + sd * (shocks[0] + 1j * shocks[1])


def table_of(positions, rate=10):
    birds, frames = np.indices(positions.shape).reshape(2, -1)
    x, y = positions.real.ravel(), positions.imag.ravel()
    return pd.DataFrame({"bird": birds, "time": frames / rate, "x": x, "y": y}).dropna()


def as_tracks(positions, rate=10, **settings):
    with redirect_stderr(io.StringIO()):
        return flocktui.read_tracks(
            table_of(positions, rate), **{"wingspan": 1.4, "scale": 1} | settings
        )
