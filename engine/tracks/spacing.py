"""Refuses positions whose spacing does not fit the wingspan, as those in another unit do not.

Reading tracks and `measure` share this check.
"""

import numpy as np

from ..core.space import Space
from ..support.arrays import Columns, Flags, Floats
from ..support.inputs import InputError

_CROWDED = 0.1
"""A distance in wingspans. No flock has most of its birds so near to another."""
_FEWEST_FOLLOWERS = 0.1  # as a share of the birds
_MOST_FRAMES, _MOST_POSITIONS, _NEIGHBOURS = 1000, 20_000, 8


def require_plausible_spacing(
    tracks: Columns, space: Space, *, has_unit: bool, if_crowded: str
) -> None:
    """Refuses birds that are too close together, or too far apart, for their wingspan.

    `tracks` are (frame, bird) arrays, and `if_crowded` is the advice for crowded birds.
    Birds do fly far apart, so that is refused only in positions whose unit is not known.
    """
    is_present = ~np.isnan(tracks["x"] + tracks["y"])
    frames = np.flatnonzero(is_present.sum(axis=1) > 1)
    if not len(frames):
        return
    most = int(np.clip(_MOST_POSITIONS / is_present.sum(axis=1).max(), 10, _MOST_FRAMES))
    frames = frames[:: -(-len(frames) // most)]
    tracks, is_present = {name: track[frames] for name, track in tracks.items()}, is_present[frames]
    offsets = _offsets_to_neighbours(tracks, is_present)
    nearest = np.full(is_present.shape, np.nan)
    nearest[is_present] = np.linalg.norm(offsets[:, 0], axis=-1) / space.wingspan
    birds = is_present.any(axis=0).sum()
    if np.mean(np.nanmedian(nearest, axis=1) <= _CROWDED) > 1 / 2:
        raise InputError(
            f"In most frames, most of these {birds:,} birds are within {_CROWDED} wingspans of "
            f"another, for a wingspan of {space.wingspan:g}. {if_crowded}"
        )
    if has_unit:
        return
    follows = np.zeros_like(is_present)
    headings = tracks["heading"][is_present] if "heading" in tracks else np.nan
    follows[is_present] = _is_behind_one(offsets, np.nan_to_num(headings, nan=np.pi / 2), space)
    if (followers := follows.any(axis=0).sum()) < _FEWEST_FOLLOWERS * birds:
        who = "under a tenth ever fly" if followers else "none ever flies"
        raise InputError(
            f"Of these {birds:,} birds, {who} close behind another. As "
            f"a rule the nearest is {np.nanmedian(nearest):,.1f} wingspans away, for a wingspan of "
            f"{space.wingspan:g}. If the positions are not in metres, set scale to the metres in "
            "one unit, such as 0.3048 for feet. If they are, set scale to 1."
        )


def _offsets_to_neighbours(tracks: Columns, is_present: Flags) -> Floats:
    """The (position, neighbour, axis) offsets, nearest first, and NaN past a frame's last bird."""
    from scipy.spatial import KDTree  # slow to import

    axes = [axis for axis in "xyz" if axis in tracks]
    places = np.nan_to_num(np.column_stack([tracks[axis][is_present] for axis in axes]))
    farthest = 2 * np.ptp(places, axis=0).sum() + 1
    # One tree serves all the frames, as a further axis sets them apart.
    points = np.column_stack([places, 2 * farthest * np.nonzero(is_present)[0]])
    ranks = range(2, 2 + _NEIGHBOURS)
    neighbours = KDTree(points).query(points, ranks, distance_upper_bound=farthest)[1]
    return np.asarray(np.vstack([places, np.nan * places[:1]])[neighbours] - places[:, None])


def _is_behind_one(offsets: Floats, headings: Floats, space: Space) -> Flags:
    """Which birds are behind another, as seen from above.

    It goes by the usual lengths for real birds, or by larger ones if given.
    """
    usual = Space.of_real_birds(space.wingspan)
    reach, depth = np.fmax([usual.reach, usual.region_depth], [space.reach, space.region_depth])
    turned = (offsets[..., 0] + 1j * offsets[..., 1]) * np.exp(-1j * headings)[..., None]
    is_ahead = (turned.real > -1e-9 * depth) & (turned.real <= depth)
    return np.asarray((is_ahead & (np.abs(turned.imag) <= reach)).any(axis=1))
