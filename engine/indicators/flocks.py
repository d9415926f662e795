"""Splits frames into flocks, and turns each to its own heading. Every indicator gets these."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..core.space import COLUMNS, Space
from ..support.arrays import NOBODY, Columns, Flags, Floats, Ints, mean_of_known, on_grid
from .frames import Frames

if TYPE_CHECKING:  # the kernels need numba, and only measuring waits for that
    from .kernels.scores import Scores, Structure

_POSITIONS_PER_CHUNK = 100_000


@dataclass(frozen=True, eq=False)
class Flocks:
    """Flocks of one size, from any frames. If their birds have regions, they fly along +y.

    Where the space does not separate flocks, all the birds of a frame count as one.
    """

    tracks: Columns
    """The tracks, as (flock, member) arrays. No member is absent."""
    space: Space
    lengths: Floats
    """Each flock's own `Space`, as a row."""
    scale: float
    frames: Ints
    """The frame that each flock is from."""
    birds: Ints
    """(flock, member): each member's number in its frame."""
    flocks_in_frame: Ints
    is_largest: bool
    """Whether each is the largest flock of its frame, which a frame's single values describe."""

    def __len__(self) -> int:
        return len(self.frames)

    @cached_property
    def scores(self) -> Scores:
        from .kernels.scores import score_frames

        scores = score_frames(*self._in_px)
        for length in ("segment_distance", "compactness"):
            scores.columns[length] /= self.scale
        return scores

    def structure(self, row: int) -> Structure:
        from .kernels.scores import structure

        tracks, lengths = self._in_px
        return structure({name: track[row] for name, track in tracks.items()}, Space(*lengths[row]))

    @cached_property
    def links(self) -> Columns:
        """`across`, `along` and `above`: the way to the bird that each follows, in wingspans."""
        follows, tracks = self.scores.follows, self._in_px[0]
        ahead = follows + follows.shape[1] * np.arange(len(self))[:, None]
        wingspan = np.where(
            follows == NOBODY, np.nan, self.lengths[:, [COLUMNS.wingspan]] * self.scale
        )
        links = {"above": 0 * wingspan}
        for name, axis in {"across": "x", "along": "y", "above": "z"}.items():
            if axis in tracks:
                positions = on_grid(tracks[axis])
                links[name] = (positions.take(ahead) - positions) / wingspan
        return links

    @cached_property
    def link_covariance(self) -> Floats:
        """(flock, 2, 2): the sample covariance of |`across`| and `along`, between the links."""
        has_link = (self.scores.follows != NOBODY)[:, None]
        count = has_link.sum(axis=2, keepdims=True)
        sizes = np.stack([np.abs(self.links["across"]), self.links["along"]], axis=1)
        sizes = np.where(has_link, sizes, 0)
        deviations = (sizes - sizes.sum(axis=2, keepdims=True) / np.maximum(count, 1)) * has_link
        products = np.einsum("fib,fjb->fij", deviations, deviations)
        return np.asarray(products / np.where(count > 1, count - 1, np.nan))

    @cached_property
    def _in_px(self) -> tuple[Columns, Floats]:
        """The kernels' tracks and lengths. In px, birds that tied in a model tie again."""
        tracks, lengths = self.tracks, self.lengths.copy()
        if self.space.separates_flocks:  # that is done
            lengths[:, COLUMNS.flock_radius] = math.nan
            lengths[:, [COLUMNS.torus_width, COLUMNS.torus_height]] = math.inf
        if self.scale == 1:
            return tracks, lengths
        scaled = {axis: tracks[axis] * self.scale for axis in "xyz" if axis in tracks}
        return tracks | scaled, on_grid(lengths * self.scale)


def split_into_flocks(frames: Frames) -> Iterator[Flocks]:
    """Every flock of every frame, in batches that are small enough for memory."""
    for first, chunk in frames.chunks(_POSITIONS_PER_CHUNK // frames.birds):
        labels, tracks = labelled(chunk)
        counts = labels.max(axis=1) + 1
        for rows, birds, is_largest in _by_size(labels):
            members = {name: track[rows[:, None], birds] for name, track in tracks.items()}
            members = _in_own_frame(members, frames.space, frames.scale)
            if (has_no_heading := np.isnan(members["x"][:, 0])).any():
                rows, birds = rows[~has_no_heading], birds[~has_no_heading]
                members = {name: track[~has_no_heading] for name, track in members.items()}
            if len(rows):
                how = frames.space, chunk.lengths_of(rows), frames.scale
                yield Flocks(members, *how, first + rows, birds, counts[rows], is_largest)


def seen_from_largest_flock(frames: Frames) -> tuple[Columns, Flags]:
    """Every bird's tracks for drawing, and which birds are in their frame's largest flock.

    Birds with headings and regions are centred on that flock, and turned so that it flies along +y.
    """
    tracks = dict(frames.tracks)
    is_member = _in_largest_flock(labelled(frames)[0])
    if "heading" in tracks and frames.space.has_regions and not frames.space.on_torus:
        x, y = (
            tracks[axis] - mean_of_known(np.where(is_member, tracks[axis], np.nan), 1)[:, None]
            for axis in "xy"
        )
        tracks["x"], tracks["y"], tracks["heading"] = turned_up(x, y, tracks["heading"], is_member)
    return tracks, is_member


def labelled(frames: Frames) -> tuple[Ints, Columns]:
    """Each bird's flock, from 0, and the tracks with each flock in one piece.

    An absent bird has the label NOBODY, and so has every bird of a frame with half a position.
    """
    tracks, space = frames.tracks, frames.space
    is_absent = np.isnan(tracks["x"])
    is_absent |= (is_absent != np.isnan(tracks["y"])).any(axis=1, keepdims=True)
    if not space.separates_flocks:
        return np.where(is_absent, NOBODY, 0), tracks
    from .kernels.membership import label_flocks

    lengths = frames.lengths_of(np.arange(len(frames)))
    labels, offsets = label_flocks(np.where(is_absent, np.nan, tracks["x"]), tracks["y"], lengths)
    return labels, tracks | ({"x": offsets[..., 0], "y": offsets[..., 1]} if space.on_torus else {})


def _flock_sizes(labels: Ints) -> tuple[Ints, Ints]:
    """For each bird, a number for its flock that no other frame's has, and that flock's size."""
    ids = labels + 1 + (labels.shape[1] + 1) * np.arange(len(labels))[:, None]
    return ids, np.where(labels == NOBODY, 0, np.bincount(ids.ravel())[ids])


def _in_largest_flock(labels: Ints) -> Flags:
    """Which birds are in the largest flock. In a tie, the lowest-numbered bird's flock counts."""
    member = _flock_sizes(labels)[1].argmax(axis=1, keepdims=True)
    return np.asarray((labels == np.take_along_axis(labels, member, 1)) & (labels != NOBODY))


def _by_size(labels: Ints) -> Iterator[tuple[Ints, Ints, bool]]:
    """Batches of equally large flocks: their frames, their birds, and if they are the largest."""
    frames, birds = labels.shape
    if not labels.any():  # the usual case, which needs no sorting
        yield np.arange(frames), np.broadcast_to(np.arange(birds), labels.shape), True
        return
    ids, sizes = _flock_sizes(labels)
    batches = (2 * sizes + _in_largest_flock(labels)).ravel()
    order = np.lexsort((ids.ravel(), batches))
    keys, starts = np.unique(batches[order], return_index=True)
    for key, members in zip(keys, np.split(order, starts[1:]), strict=True):
        size, is_largest = divmod(key, 2)
        if size:
            rows, numbers = np.divmod(members.reshape(-1, size), birds)
            yield rows[:, 0], numbers, bool(is_largest)


def _in_own_frame(tracks: Columns, space: Space, scale: float) -> Columns:
    x: Floats = tracks["x"]
    y: Floats = tracks["y"]
    if space.separates_flocks:  # so that no value depends on where the origin is
        x, y = (axis - on_grid(axis.mean(1, keepdims=True) * scale) / scale for axis in (x, y))
    if space.has_regions and "heading" in tracks:
        x, y, heading = turned_up(x, y, tracks["heading"])
        return tracks | {"x": x, "y": y, "heading": heading}
    return tracks | {"x": x, "y": y}


def turned_up(
    x: Floats, y: Floats, heading: Floats, flock: Flags | bool = True
) -> tuple[Floats, Floats, Floats]:
    """Turns each frame about the origin, so that the mean heading of the birds in `flock` is +y.

    Birds are on the last axis. A frame in which none of them has a heading becomes NaN.
    """
    known = ~np.isnan(heading + x) & flock
    mean = np.exp(1j * np.where(known, heading, 0)).sum(axis=-1, keepdims=True, where=known)
    turn = np.where(known.any(axis=-1, keepdims=True), np.pi / 2 - np.angle(mean), np.nan)
    cosine, sine = np.cos(turn), np.sin(turn)
    return x * cosine - y * sine, x * sine + y * cosine, heading + turn
