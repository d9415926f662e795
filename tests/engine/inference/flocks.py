"""Flocks whose answer is known: with no arrangement, or with one that is planted."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.signal import lfilter

import flocktui

RATE = 5


def wander(rng, shape, seconds):
    """A smooth stationary Gaussian process of unit variance along the last axis."""
    keep = np.exp(-2 / (seconds * RATE))
    noise = rng.normal(size=(*shape[:-1], shape[-1] + int(6 * seconds * RATE)))
    paths = lfilter([1], np.convolve([1, -keep], [1, -keep]), noise)[..., -shape[-1] :]
    return paths / np.sqrt((1 + keep**2) / (1 - keep**2) ** 3)


def as_run(**tracks):
    """Birds with a wingspan of 1, from (bird, time) arrays."""
    birds, frames = tracks["x"].shape
    time = "time", np.arange(frames) / RATE, {"units": "s"}
    labels = {"bird": np.arange(birds), "time": time}
    return xr.Dataset({name: (("bird", "time"), own) for name, own in tracks.items()}, labels)


def wanderers(seed, birds, seconds, memory=10):
    """Each bird wanders by itself about the centre, in place, height and heading."""
    x, y, z, heading = wander(np.random.default_rng(seed), (4, birds, seconds * RATE), memory)
    spread = 0.6 * np.sqrt(birds)
    return as_run(x=spread * x, y=spread * y, z=0.3 * z, heading=np.pi / 2 + 0.05 * heading)


def loose_v(seed, birds=9, seconds=200, noise=0.08, memory=2):
    place = (np.arange(birds) - birds // 2)[:, None]
    dx, dy = noise * wander(np.random.default_rng(seed), (2, birds, seconds * RATE), memory)
    return as_run(x=0.9 * place + dx, y=-1.3 * np.abs(place) + dy)


def false_positives(method, flocks, birds, seconds, frames=100):
    """For each indicator, the share of wandering flocks with p ≤ 0.05, if any has a p."""
    options = {"method": method, "draws": 39, "frames": frames, "wingspan": 1}
    tests = (
        flocktui.null_test(wanderers(seed, birds, seconds), seed=seed, **options)
        for seed in range(flocks)
    )
    p = pd.concat([one.p for one in tests], axis=1)
    return (p <= 0.05).mean(axis=1)[p.notna().any(axis=1)]


def coverage(flocks, birds, seconds):
    """For each indicator, how often a wandering flock gets an interval, and that covers."""
    long_run = wanderers(10**6, birds, 20_000, memory=0.2)  # the same flock, as it changes faster
    truth = flocktui.flight_means(long_run, wingspan=1)["mean"]
    means = [
        flocktui.flight_means(wanderers(seed, birds, seconds), wingspan=1) for seed in range(flocks)
    ]
    given = sum(one.low.notna() for one in means)
    covered = sum((one.low <= truth) & (truth <= one.high) for one in means)
    return pd.DataFrame({"given": given / flocks, "covers": covered / given})


def turning(seed, delays, seconds=200, noise=0.0, turns=0.8):
    """Birds abreast, who fly one winding course, each so many seconds early."""
    rng, fine = np.random.default_rng(seed), 20
    course = turns * wander(rng, (fine * RATE * (seconds + 10),), 3 * fine)
    frames = fine * (np.arange(seconds * RATE) + 5 * RATE)
    heading = np.array([course[frames + round(delay * RATE * fine)] for delay in delays])
    heading += noise * wander(rng, heading.shape, 1)
    x = np.arange(len(delays))[:, None] * 2.0 + 0 * heading
    return as_run(x=x, y=0 * x, heading=(heading + np.pi) % (2 * np.pi) - np.pi)


def following_a_course(seed, delays, noise=0.0):
    """A table of the tracks of birds that turn so."""
    heading = turning(seed, delays, noise=noise).heading.values
    steps = 15 / RATE * np.exp(1j * heading)
    path = steps.cumsum(axis=1) - steps / 2 + 2 * np.arange(len(delays))[:, None]
    return as_run(x=path.real, y=path.imag).to_dataframe().reset_index()
