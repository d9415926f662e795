"""Who flies behind whom: a bird's place on its arm, and how pairs share the work."""

from collections.abc import Iterable

import numpy as np

from ..core.run import Run, once_per_run
from ..support.arrays import NOBODY, Floats
from .flocks import Flocks, split_into_flocks
from .frames import Frames


def arm_place(flocks: Flocks) -> Floats:
    """The number of links from a bird to its leader, negative if it is on that leader's left."""
    follows, x = flocks.scores.follows, flocks.tracks["x"]
    ahead = np.where(follows == NOBODY, np.arange(follows.shape[1]), follows)
    links = (follows != NOBODY).astype(int)
    for _ in range(follows.shape[1].bit_length()):  # each round doubles the links that are walked
        links = links + np.take_along_axis(links, ahead, 1)
        ahead = np.take_along_axis(ahead, ahead, 1)
    return np.asarray(np.where(x < np.take_along_axis(x, ahead, 1), -links, links), float)


@once_per_run
def time_behind(run: Run) -> Floats:
    return shares_behind(split_into_flocks(Frames.of_run(run)), run.setup.birds)


def reciprocity(run: Run) -> float:
    return reciprocity_of(time_behind(run))


def shares_behind(batches: Iterable[Flocks], birds: int) -> Floats:
    """(bird, other): the share of their frames in one flock in which `bird` follows `other`."""
    behind, together = np.zeros((2, birds, birds))
    for flocks in batches:
        is_member = np.zeros((len(flocks), birds))
        np.put_along_axis(is_member, flocks.birds, 1, axis=1)
        together += is_member.T @ is_member
        row, member = np.nonzero(flocks.scores.follows != NOBODY)
        ahead = flocks.scores.follows[row, member]
        np.add.at(behind, (flocks.birds[row, member], flocks.birds[row, ahead]), 1)
    np.fill_diagonal(together, 0)
    return np.asarray(behind / np.where(together, together, np.nan))


def reciprocity_of(shares: Floats) -> float:
    """The correlation of the shares with their transpose, over the pairs that ever met."""
    has_met = ~np.isnan(shares)
    ours, theirs = shares[has_met], shares.T[has_met]
    if len(ours) <= 2 or not np.ptp(ours):  # one pair gives -1, whatever it does
        return np.nan
    return float(np.corrcoef(ours, theirs)[0, 1])
