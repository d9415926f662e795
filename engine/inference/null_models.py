"""Flocks as chance alone would have them, made from each bird's own path.

A draw moves a bird's whole path at once, because frames are not independent.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from ..core.space import Space
from ..indicators.flocks import Flocks, split_into_flocks
from ..indicators.frames import Frames
from ..support.arrays import Array, Columns, Floats, mean_of_known

_FITTING_ROUNDS = 30
Method = Literal["rotation", "time_shift"]
KEPT_INDICATORS = ("flocks", "polarization", "height_spread")
"""The indicators that a null flock keeps from the observed one, so a test says nothing of them."""


def evenly_spaced(frames: Frames, most: int) -> Frames:
    return frames[np.linspace(0, len(frames) - 1, min(most, len(frames))).round().astype(int)]


class NullModel:
    """Draws null flocks in place of each frame's largest flock.

    A null flock has the observed one's members, centre, radius, and spread in height and heading.
    Without that, being scrambled would change a flock's size, and size alone would be significant.
    """

    def __init__(self, frames: Frames) -> None:
        self.observed = [flocks for flocks in split_into_flocks(frames) if flocks.is_largest]
        self._space, shape = frames.space, (len(frames), frames.birds)
        self._is_member = np.zeros(shape, bool)
        tracks = {
            name: np.full(shape, np.nan if track.dtype.kind == "f" else 0, track.dtype)
            for name, track in frames.tracks.items()
        }
        for flocks in self.observed:
            self._is_member[flocks.frames[:, None], flocks.birds] = True
            for name, track in flocks.tracks.items():
                tracks[name][flocks.frames[:, None], flocks.birds] = track
        self._split(tracks)

    def _split(self, tracks: Columns) -> None:
        """Split the tracks into what is the flock's, and what each bird has relative to that."""
        (x, dx), (y, dy) = (
            _about_mean(tracks.pop(axis), period) for axis, period in _periods(self._space).items()
        )
        self._means, self._relative = {"place": x + 1j * y}, tracks
        self._course: Array | float = 1.0
        for name, period in {"z": np.inf, "heading": 2 * np.pi}.items():
            if name in tracks:
                self._means[name], self._relative[name] = _about_mean(tracks[name], period)
        if "heading" in tracks:
            self._course = np.exp(1j * np.nan_to_num(self._means["heading"]))
        self._relative["place"] = (dx + 1j * dy) * np.conj(self._course)

    def draws(self, method: Method, count: int, seed: int) -> Iterator[list[Flocks]]:
        rng = np.random.default_rng(seed)
        for _ in range(count):
            shares = rng.random(self._is_member.shape[1])
            moved = self._rotated(shares) if method == "rotation" else self._shifted(shares)
            yield self._flocks(moved)

    def _rotated(self, shares: Floats) -> Columns:
        return self._relative | {"place": self._relative["place"] * np.exp(2j * np.pi * shares)}

    def _shifted(self, shares: Floats) -> Columns:
        source = np.indices(self._is_member.shape)[0]
        for bird, share in enumerate(shares):
            present = np.flatnonzero(self._is_member[:, bird])
            source[present, bird] = np.roll(present, int(share * len(present)))
        return {name: np.take_along_axis(track, source, 0) for name, track in self._paths.items()}

    @cached_property
    def _paths(self) -> Columns:
        relative = self._relative
        x, y = (
            _as_independent_paths(axis) for axis in (relative["place"].real, relative["place"].imag)
        )
        heights = {"z": _as_independent_paths(relative["z"])} if "z" in relative else {}
        return relative | heights | {"place": x + 1j * y}

    def _flocks(self, moved: Columns) -> list[Flocks]:
        tracks = dict(moved)
        for name, mean in self._means.items():
            offsets = _with_spread_of(self._relative[name], moved[name])
            tracks[name] = mean + (offsets * self._course if name == "place" else offsets)
        place = tracks.pop("place")
        for (axis, period), values in zip(
            _periods(self._space).items(), (place.real, place.imag), strict=True
        ):
            tracks[axis] = values % period if np.isfinite(period) else values
        return [
            replace(
                flocks,
                tracks={
                    name: track[flocks.frames[:, None], flocks.birds]
                    for name, track in tracks.items()
                },
            )
            for flocks in self.observed
        ]


def _periods(space: Space) -> dict[str, float]:
    """The period of each axis. A flock that was separated from the others is off its torus."""
    sizes = (np.inf, np.inf) if space.separates_flocks else (space.torus_width, space.torus_height)
    return dict(zip("xy", sizes, strict=True))


def _about_mean(values: Floats, period: float) -> tuple[Floats, Floats]:
    """Each frame's mean and the deviations from it, the short way round if there is a period."""
    around: Floats | float = 0.0
    if np.isfinite(period):
        turns = np.nansum(np.exp(2j * np.pi * values / period), axis=1, keepdims=True)
        around = np.angle(turns) * period / (2 * np.pi)
        values = (values - around + period / 2) % period - period / 2
    mean = mean_of_known(values, 1)[:, None]
    return around + mean, values - mean


def _as_independent_paths(offsets: Floats) -> Floats:
    """Undoes two effects of measuring from the flock's centre, which would look like cooperation.

    The centre jumps when a bird is missing, so it is fitted together with each bird's usual offset.
    And it follows each of n birds by 1/n, which makes their deviations seem smaller than they are.
    """
    steady = offsets
    for _ in range(_FITTING_ROUNDS):
        usual = mean_of_known(steady, 0)
        steady = offsets + mean_of_known(usual + 0 * offsets, 1)[:, None]
    birds = (~np.isnan(offsets)).sum(axis=1, keepdims=True)
    return np.asarray(usual + (steady - usual) * np.sqrt(birds / np.maximum(1, birds - 1)))


def _with_spread_of(observed: Array, moved: Array) -> Array:
    """Centres each frame again, and scales it to the observed frame's root mean square."""
    centre = mean_of_known(moved.real, 1)
    centre = centre + 1j * mean_of_known(moved.imag, 1) if np.iscomplexobj(moved) else centre
    centred = moved - centre[:, None]
    wanted, actual = (
        mean_of_known(np.abs(offsets) ** 2, 1)[:, None] for offsets in (observed, centred)
    )
    can_scale = actual > 1e-18 * wanted  # if not, the birds fell on one point
    return np.where(can_scale, centred * np.sqrt(wanted / np.where(can_scale, actual, 1)), observed)
