"""The indicators that come with flocktui. docs/indicators.md defines them."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from ..core.variables import INDUCED_POWER, Variable
from ..support.arrays import Array
from . import delays, following, spacing
from .dynamics.flight import dynamics_of
from .dynamics.measures import MEASURES
from .flocks import Flocks
from .kernels.shapes import SHARES, formation_title
from .registry import Indicator, register

_REGIONS = ("regions",)
_HEADINGS = ("heading",)
_WAKES = ("flocks", "direction")
_BOUNDS: dict[str, dict[str, Any]] = {
    name: {"least": least, "most": most}
    for names, least, most in (
        ("leaders groups flocks", 1, "birds"),
        ("segments", 0, "birds"),
        ("segment_distance compactness depth tip_spacing_sd depth_sd height_spread", 0, math.inf),
        (f"line_share polarization {' '.join(SHARES)}", 0, 1),
        ("spacing_correlation reciprocity", -1, 1),
        ("travel_time sway_gain turning jitter jitter_time tracker_noise", 0, math.inf),
        ("drag_saving", -math.inf, 1),
        ("opening_angle", 0, 180),
        ("tip_spacing", -1, math.inf),
    )
    for name in names.split()
}


def _add(
    name: str, variable: Variable, compute: Callable[[Flocks], Array] | None = None, **others: Any
) -> None:
    """Registers an indicator. Without `compute`, it is a score that a single kernel gives."""
    bounds = _BOUNDS.get(name, {})
    register(Indicator(name, variable, compute or partial(_score, name), **bounds, **others))


def _score(name: str, flocks: Flocks) -> Array:
    return flocks.scores.columns[name]


def _flock_count(flocks: Flocks) -> Array:
    is_counted = flocks.space.separates_flocks
    return flocks.flocks_in_frame.astype(float) if is_counted else _score("flocks", flocks)


def _is_formation(formation: str, flocks: Flocks) -> Array:
    return _score("formation", flocks) == formation  # type: ignore[no-any-return]


def _link(name: str, flocks: Flocks) -> Array:
    return flocks.links[name]


_add("leaders", Variable("Leaders", format=".2f"), needs=_REGIONS)
_add("groups", Variable("Groups", format=".2f"), needs=_REGIONS)
_add("segments", Variable("Segments", format=".2f"), needs=_REGIONS)
_add(
    "segment_distance",
    Variable("Distance to segments", "length", "distance", ".1f"),
    needs=_REGIONS,
)
_add("formation", Variable("Formation"), needs=_REGIONS, no_value="")
_add("compactness", Variable("Compactness", "length", "compact", ",.0f"))
_add("drag_saving", Variable("Induced drag saved", "1", "drag", ".1%"), needs=_WAKES)
_add(
    "watts_saved",
    Variable("Power saved by a bird", "W", "watts", ".1f"),
    lambda flocks: (flocks.scores.drag_saving * flocks.tracks[INDUCED_POWER]).mean(axis=1),
    needs=(*_WAKES, INDUCED_POWER),
)
_add("line_share", Variable("Share of birds in lines", "1", "lines", ".2f"))
_add("polarization", Variable("Polarization", "1", "polar", ".2f", "1"), needs=("direction",))
_add("flocks", Variable("Flocks", format=".2f", same_as="groups"), _flock_count, needs=("flocks",))

for _compute, _variable in {
    spacing.opening_angle: Variable("Opening angle", "degree", "opening", ".0f"),
    spacing.tip_spacing: Variable("Wing-tip spacing", "wingspans", "tips", ".2f"),
    spacing.depth: Variable("Depth", "wingspans", format=".2f"),
    spacing.tip_spacing_sd: Variable("SD of wing-tip spacing", "wingspans", "tips sd", ".2f", "0"),
    spacing.depth_sd: Variable("SD of depth", "wingspans", "depth sd", ".2f", "0"),
    spacing.spacing_correlation: Variable("Correlation of spacing and depth", "1", "corr", ".2f"),
}.items():
    _add(_compute.__name__, _variable, _compute, needs=_REGIONS)
_add(
    "height_spread",
    Variable("Spread in height", "length", "height", ".1f"),
    spacing.height_spread,
    needs=("z",),
)

for _name, _formation in SHARES.items():
    _variable = Variable(
        f"Share of frames: {formation_title(_formation)}", "1", _formation, ".1%", "0"
    )
    _add(_name, _variable, partial(_is_formation, _formation), needs=_REGIONS, is_default=False)

_add(
    "bird_drag_saving",
    Variable("Induced drag saved by each bird", "1", "saved", ".0%"),
    lambda flocks: flocks.scores.drag_saving,
    per="bird",
    needs=_WAKES,
)
_add(
    "follows",
    Variable("The bird that each follows"),
    lambda flocks: flocks.scores.follows,
    per="bird",
    needs=_REGIONS,
    gives_bird=True,
)
for _name, _way in {"across": "to the right", "along": "ahead", "above": "above"}.items():
    _variable = Variable(f"How far {_way} the bird followed is", "wingspans", format=".2f")
    _add(_name, _variable, partial(_link, _name), per="bird", needs=_REGIONS, is_default=False)
_add(
    "arm_place",
    Variable("Place on the arm", format=".0f"),
    following.arm_place,
    per="bird",
    needs=_REGIONS,
    is_default=False,
)


def _add_of_flight(
    compute: Callable[[Any], Any], variable: Variable, name: str = "", **others: Any
) -> None:
    """Registers an indicator of a whole flight.

    These take every frame, so they are not measured for each of many simulated runs unasked.
    """
    others |= {"of": "flight", "is_default": False, "is_default_for_real_birds": True}
    _add(name or compute.__name__, variable, compute, **others)


_DELAY: dict[str, Any] = {"needs": _HEADINGS, "why_no_value": delays.why_no_delay}
_add_of_flight(
    delays.turn_delay, Variable("Turn delay", "time", format=".2f"), per="pair", **_DELAY
)
_add_of_flight(
    delays.mean_turn_delay, Variable("Mean turn delay", "time", format=".2f"), per="bird", **_DELAY
)
_add_of_flight(
    following.time_behind, Variable("Time behind", format=".0%"), per="pair", needs=_REGIONS
)
_add_of_flight(following.reciprocity, Variable("Reciprocity", format=".2f"), needs=_REGIONS)


def _add_of_dynamics(name: str) -> None:
    _add_of_flight(
        lambda run: dynamics_of(run).values[name],
        MEASURES[name],
        name,
        why_no_value=lambda run: dynamics_of(run).reasons.get(name, ""),
        estimate=lambda run: dynamics_of(run).estimate(name),
    )


for _name in MEASURES:
    _add_of_dynamics(_name)
