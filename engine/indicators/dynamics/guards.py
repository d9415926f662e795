"""Why a flight cannot give a measure of dynamics a value that one could trust."""

import math
from collections.abc import Iterator, Mapping

from ...core.setup import Setup
from ...core.units import metres_in
from ...support.arrays import Floats
from .blocks import SHORTEST_BLOCK
from .links import EITHER, NOISE, PERSISTENCE, SHARED, Links

TOO_SHORT = f"No two birds fly together for {SHORTEST_BLOCK} s, which is the least that it takes."
NO_LINKS = (
    "No bird stays behind another, in a flock that moves, for a whole block of time. If the tracks "
    "have short gaps, raise longest_gap."
)
_LONGEST_INTERVAL = 0.25  # seconds
_LONGEST_LAG = 0.4  # seconds. One of 0.4 s reads as 0.45, and one of 0.8 s as 1.6.
_SMOOTHED, _QUIET, _NOISY = 0.001, 0.01, 0.3  # metres of noise
_INDEPENDENT_SECONDS, _CLEAR = 0.7, 3
"""The time in which smoothed noise turns a bird anew, and the standard errors that rule it out."""
_OF_TURNS, _OF_WANDER = ("follow_lag", "sway_gain", "turning"), ("jitter", "jitter_time")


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
    if not (means[SHARED] > least * means[EITHER] and values["turning"] > 1e-3):
        yield _OF_TURNS, "The birds share too little turning to tell it from the tracker's noise."
    if abs(values["follow_lag"]) > _LONGEST_LAG:
        yield (
            ("follow_lag", "sway_gain"),
            f"The lag is over {_LONGEST_LAG} s, beyond which this method overstates it.",
        )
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
    # At a low rate the birds' own motion passes for noise, but unlike noise it does not alternate.
    if noise < _SMOOTHED or (noise < _QUIET and means[PERSISTENCE] > means[NOISE] / 2):
        return "These tracks were smoothed, which hides the jitter. Use the raw positions."
    if tracker.error and tracker.error[1] >= _NOISY:
        return f"The tracks' error is not under {_NOISY} m, and its drift would pass for jitter."
    if tracker.middle and not tracker.error:
        return (
            "A logger's error drifts, which would pass for jitter. If it is under "
            f"{_NOISY} m, state it as the tracks' error."
        )
    return ""
