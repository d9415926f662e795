"""Explains a migrant's turn for the inspector, with the same functions that move the bird."""

from dataclasses import replace

import numpy as np

from ...core.variables import DROPPING_BACK
from ...support.arrays import Floats
from ..flight import Flight
from ..thesis.explain import Turn, explain_turn
from ..thesis.flock import Flock, lined_up
from ..thesis.geometry import Geometry
from ..thesis.rules import Rule
from .height import decide_in_height
from .settings import Height
from .view import OUT_OF_SIGHT, View, initial_view


def explain(
    flight: Flight,
    step: int,
    bird: int,
    geometry: Geometry,
    height: Height,
    delay: int,
    stamina: float,
) -> Turn | str:
    work, dropping = (
        flight.tracks["front_work"][bird, : step + 1],
        flight.tracks[DROPPING_BACK] == 1,
    )
    if dropping[bird, step]:
        led = _steps_led(work[: np.flatnonzero(work > 0).max(initial=0) + 1])
        return f"It has led for {led:,} steps, and drops back: unseen, until it is behind them all."
    seen = max(0, step - delay)
    positions = np.array([flight.x, flight.y, 0 * flight.x if flight.z is None else flight.z])[
        ..., [seen, step]
    ]
    now = np.where(dropping[:, seen], np.nan, positions[..., 0])
    now[:, bird] = positions[:, bird, 1]
    before = max(0, step - 1)
    slide = (
        flight.x[bird, step] - flight.x[bird, before]
        if flight.y[bird, step] == flight.y[bird, before]
        else 0.0
    )
    remarks = [f"It sees the others as they were {step - seen} steps ago."] if step > seen else []
    if height.is_used:
        rule, words = _in_height(now, geometry, height, bird, slide)
    else:
        turn = explain_turn(geometry, now[0], now[1], bird, slide)
        rule = turn.rule
    if rule == Rule.LEAD and np.isfinite(stamina):
        sentence = f"It has led for {_steps_led(work):,} steps, and drops back"
        if work[-1] >= stamina:
            return f"{sentence}."
        remarks.insert(0, f"{sentence} when its work reaches {stamina:,.0f}.")
    return (
        "\n".join([words, *remarks]) if height.is_used else replace(turn, remark=" ".join(remarks))
    )


def _steps_led(work: Floats) -> int:
    """The number of steps that a bird has led since it last dropped back."""
    last_reset = np.flatnonzero(work == 0).max(initial=0)
    return int((np.diff(work[last_reset:]) > 0).sum())


def _view_of(now: Floats) -> tuple[View, Flock]:
    """The view of the positions, and a scratch flock. A bird that is not seen has NaN in `now`."""
    positions = np.where(np.isnan(now[0]), np.array([[0], [OUT_OF_SIGHT], [0]]), now)
    return initial_view(positions), lined_up(positions[0], positions[1])


def _in_height(
    now: Floats, geometry: Geometry, height: Height, bird: int, slide: float
) -> tuple[Rule, str]:
    rule, dx, dz = decide_in_height(*_view_of(now), geometry, height, bird, slide)
    components = (dx, "right", "left"), (dz, "up", "down")
    move = " and ".join(
        f"{abs(size):.3g} px {positive if size > 0 else negative}"
        for size, positive, negative in components
        if size
    )
    return rule, {
        Rule.LEAD: "Lead: it sees nobody, so it stays.",
        Rule.APPROACH: f"Approach (Rule 1): in no region, it moves {move or 'straight'} ahead.",
        Rule.CLEAR_VIEW: "Hold: its view ahead is clear at its own level.",
        Rule.ON_STATION: "Hold: it is on its station.",
        Rule.NO_STATION: "Hold: it has no station among the birds at its level.",
        Rule.SLIDE: f"Slide (Rules 2, 3): {move or 'held back by its memory'}.",
        Rule.BLOCKED: f"Blocked: a slide {move} would hit a bird. It tries a change of speed.",
    }[rule]
