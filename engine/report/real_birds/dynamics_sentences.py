"""How the birds of a real flight follow each other, in plain words."""

import math
from collections.abc import Iterator

import numpy as np

from ...core.run import Run
from ...core.wording import interval, mean_text
from ...indicators.dynamics.flight import Dynamics, dynamics_of
from ...indicators.dynamics.measures import FEWEST_GROUPS, MEASURES
from ...support.inputs import counted, join_with_or

_NO_REACTION_TIME = (
    "The lag is no reaction time: birds that do not react at all lag by their travel time, as each "
    "meets the same air later."
)


def _value(dynamics: Dynamics, name: str, unit: str) -> str:
    estimate, spec = dynamics.estimate(name), MEASURES[name].format
    return f"{mean_text(estimate, spec)}{unit} {interval(estimate, spec)}".strip()


def lag(run: Run) -> str:
    """The lag, which never stands without the travel time."""
    dynamics = dynamics_of(run)
    if "follow_lag" in dynamics.reasons:
        return ""
    has_wind = run.setup.observation and run.setup.observation.wind
    return (
        f"A follower's turns lag those of the bird ahead by {_value(dynamics, 'follow_lag', ' s')}"
        f". Its travel time to where that bird was is {_value(dynamics, 'travel_time', ' s')}, "
        f"{'through the air' if has_wind else 'over the ground'}. {_NO_REACTION_TIME}"
    )


def paragraphs(run: Run) -> Iterator[str]:
    dynamics = dynamics_of(run)
    if dynamics.links is None:
        yield f"This flight has no measures of dynamics. {dynamics.reasons['follow_lag']}"
        return
    yield from filter(None, (lag(run), _gain(dynamics), _wander(dynamics)))
    for reason in dict.fromkeys(dynamics.reasons.values()):
        names = [name for name in MEASURES if dynamics.reasons.get(name) == reason]
        yield f"This flight gives no {join_with_or(names)}. {reason}"
    yield _basis(dynamics)


def _gain(dynamics: Dynamics) -> str:
    if "turning" in dynamics.reasons:
        return ""
    shared = f"Neighbours share turns of {_value(dynamics, 'turning', '°/s')}."
    if "sway_gain" in dynamics.reasons:
        return shared
    gain, finding = dynamics.estimate("sway_gain"), "This flight cannot tell whether swings grow"
    if gain.low > 1 or gain.high < 1:
        finding = f"So swings {'grow' if gain.low > 1 else 'shrink'}"
    return (
        f"{shared} A follower turns {_value(dynamics, 'sway_gain', ' times')} as much as the bird "
        f"ahead. {finding} down an arm."
    )


def _wander(dynamics: Dynamics) -> str:
    if "jitter" in dynamics.reasons:
        return ""
    fades = ""
    if "jitter_time" not in dynamics.reasons:
        fades = f", which fades in {_value(dynamics, 'jitter_time', ' s')}"
    return (
        f"A follower has a sideways jitter of {_value(dynamics, 'jitter', ' m')}{fades}. That "
        f"leaves out the tracker's noise of {_value(dynamics, 'tracker_noise', ' m')}, but not an "
        "error that drifts, as a logger's does, nor changes of place."
    )


def _basis(dynamics: Dynamics) -> str:
    assert dynamics.links
    followers, blocks = (
        len(np.unique(dynamics.links.follower)),
        len(np.unique(dynamics.links.block)),
    )
    said = (
        f"These numbers are from {counted(followers, 'follower')}, as seen from above, in "
        f"{counted(blocks, 'block')} of {dynamics.block_seconds:.3g} s."
    )
    if math.isnan(dynamics.estimate("travel_time").low):
        return f"{said} That is too short for intervals."
    if blocks < FEWEST_GROUPS:
        return f"{said} In so short a flight, a 95% interval misses about one time in five."
    return said
