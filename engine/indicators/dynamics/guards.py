"""Why a flight cannot give a measure of dynamics a value that one could trust."""

import math
from collections.abc import Iterator, Mapping

from ...core.setup import Setup
from ...core.units import metres_in
from ...support.arrays import Floats
from .blocks import SHORTEST_BLOCK
from .links import EITHER, NOISE, PERSISTENCE, SHARED, TURNING, Links

TOO_SHORT = f"No two birds fly together for {SHORTEST_BLOCK} s, which is the least that it takes."
NO_LINKS = (
    "No bird stays behind another, in a flock that moves, for a whole block of time. If the tracks "
    "have short gaps, raise longest_gap."
)
_LONGEST_INTERVAL = 0.25  # seconds
LONGEST_LAG = 0.4  # seconds. One of 0.4 s reads as 0.45, and one of 0.8 s as 1.6.
_SMOOTHED, _QUIET, _NOISY = 0.001, 0.01, 0.3  # metres of noise
_OF_FRESH_NOISE = -0.55
"""Successive second differences correlate by -2/3 in fresh noise, and -1/2 in a moving average."""
_INDEPENDENT_SECONDS, _CLEAR = 0.7, 3
"""The time in which smoothed noise turns a bird anew, and the standard errors that rule it out."""
_NO_TURN = 1e-5  # radians a second, which is only rounding
_OF_SWINGS, _OF_WANDER = ("follow_lag", "sway_gain"), ("jitter", "jitter_time")
_OF_TURNS = (*_OF_SWINGS, "turning")
_NO_SHARED_TURNS = (
    "Neighbours swing together too little to tell it from the tracker's noise, or about 1 s or "
    "more apart."
)


def why_unmeasurable(setup: Setup) -> str:
    """What rules out every measure, whatever the birds do, or ""."""
    interval = setup.seconds_per_frame
    if interval is None:
        return "It needs seconds, and a step of this model has no duration."
    if not interval > 0:
        return "It needs evenly spaced frames. To leave some out, use .where() and not .dropna()."
    if interval > _LONGEST_INTERVAL + 1e-6:
        return (
            f"The frames are {interval:.3g} s apart, and it needs one at least every "
            f"{_LONGEST_INTERVAL} s."
        )
    if not setup.space.has_regions or setup.space.on_torus:
        return "It needs birds with regions, in a world that does not wrap around."
    return ""


def doubts(
    setup: Setup, links: Links, values: Mapping[str, float], seconds: float
) -> Iterator[tuple[tuple[str, ...], str]]:
    """The measures that are spoilt, and by what. `seconds` of each link were measured."""
    means = links.terms.mean(axis=(0, 1))
    # By Fisher's z. Neighbouring links share a bird, but independent noise still cancels in each.
    least = math.tanh(_CLEAR / math.sqrt(len(links.terms) * seconds / _INDEPENDENT_SECONDS))
    # A steady curve is a turn that the birds share, but it has no swings by which to time a lag.
    for term, names in ((TURNING, _OF_TURNS), (SHARED, _OF_SWINGS)):
        if not means[term] > least * means[EITHER] + _NO_TURN**2:
            yield names, _NO_SHARED_TURNS
    if abs(values["follow_lag"]) > LONGEST_LAG:
        yield _OF_SWINGS, f"The lag reads over {LONGEST_LAG} s, where this method overstates it."
    if reason := _why_no_wander(setup, means):
        yield _OF_WANDER, reason
    if math.isnan(values["jitter_time"]):
        yield ("jitter_time",), "The jitter is 0, or does not fade within about 2 s."


def _why_no_wander(setup: Setup, means: Floats) -> str:
    """Why the wander of these birds cannot be told from their tracker's."""
    noise = math.sqrt(means[NOISE]) * metres_in(setup.wingspan)
    if noise > _NOISY:
        return f"The tracker's noise is {noise:.2f} m, and over {_NOISY} m it hides the jitter."
    tracker = setup.observation
    if tracker is None:
        return ""
    # At a low rate the birds' own motion passes for noise, and so does what smoothing leaves.
    # But only fresh noise alternates so strongly from frame to frame.
    is_fresh = noise >= _SMOOTHED and means[PERSISTENCE] < _OF_FRESH_NOISE * means[NOISE]
    is_exact = tracker.error and tracker.error[1] < _QUIET
    if noise < _QUIET and not (is_fresh or is_exact):
        return (
            "These tracks were smoothed, to judge by their noise, and that hides the jitter. Use "
            f"the raw positions. If these are raw, state an error under {_QUIET} m."
        )
    if tracker.error and tracker.error[1] >= _NOISY:
        return f"The tracks' error is not under {_NOISY} m, and its drift would pass for jitter."
    if tracker.middle and not tracker.error:
        return (
            "A logger's error drifts, which would pass for jitter. If it is under "
            f"{_NOISY} m, state it as the tracks' error."
        )
    return ""
