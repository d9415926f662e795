"""Explains a bird's choice for the inspector, with the function that makes it."""

import numpy as np

from ...support.arrays import FARTHEST, Floats, on_grid
from ..flight import Flight
from ..thesis.flock import LEFT, NO_SIDE, lined_up
from ..thesis.geometry import Geometry
from ..thesis.rules import Rule
from .choice import LOOK_AHEAD, TOO_NEAR, Choice, choose_birds
from .settings import FRAME, Motion


def explain(flight: Flight, step: int, bird: int, geometry: Geometry, motion: Motion) -> str:
    """The choice in words. What the bird saw is interpolated between the frames."""
    then = step - motion.reaction_delay / FRAME
    seen = _positions_at(flight, then)
    velocities = (_positions_at(flight, then + 0.5) - _positions_at(flight, then - 0.5)) / FRAME
    # Absent birds are moved far behind, where no bird looks.
    x, y = on_grid(np.nan_to_num(seen - seen[:, [bird]], nan=-FARTHEST))
    choice = choose_birds(lined_up(x, y), geometry, velocities, bird)
    lines = [_rule(choice, geometry, motion)]
    if choice.rule != Rule.LEAD:
        lines.append(_errors(choice, x, y, motion))
        lines.append(f"It acts on what it saw {motion.reaction_delay:g} s ago.")
    return "\n".join(lines)


def _positions_at(flight: Flight, frame: float) -> Floats:
    """(axis, bird): the positions at any frame. Before the first, the birds flew straight."""
    earlier = int(np.clip(np.floor(frame), 0, flight.steps - 1))
    ends = np.array([flight.x[:, earlier : earlier + 2], flight.y[:, earlier : earlier + 2]])
    return np.asarray(ends[..., 0] + (frame - earlier) * (ends[..., 1] - ends[..., 0]))


def _rule(choice: Choice, geometry: Geometry, motion: Motion) -> str:
    other = f"bird {choice.beside}"
    side = "left" if choice.side == LEFT else "right"
    station = f"{geometry.station_offset:.2f} m {side} of {other}"
    if motion.seeks_upwash:
        station += "'s path"
    return {
        Rule.LEAD: f"Lead: it sees nobody, so it cruises at {motion.airspeed:g} m/s.",
        Rule.APPROACH: f"Approach: it is in nobody's region, so it makes for {station}.",
        Rule.CLEAR_VIEW: f"Hold: its view ahead is clear, so it only keeps pace with {other}.",
        Rule.NO_STATION: f"Hold: every gap is hidden, so it only keeps pace with {other}.",
        Rule.SLIDE: f"Station: it makes for {station}.",
        Rule.BLOCKED: f"Give way: it would be within {TOO_NEAR * geometry.wingspan:.2f} m of "
        f"{other} in {LOOK_AHEAD:g} s or less, so it falls in behind that bird.",
    }[choice.rule]


def _errors(choice: Choice, x: Floats, y: Floats, motion: Motion) -> str:
    """How far the bird, which is at (0, 0), is from where it wants to be."""
    depth, wanted = y[choice.behind], motion.station_depth
    said = f"It is {depth:.2f} m behind bird {choice.behind}, and wants to be {wanted:.2f} m."
    if choice.side == NO_SIDE:
        return said
    way = "left" if x[choice.beside] > 0 else "right"
    return f"{said} It is {abs(x[choice.beside]):.2f} m {way} of bird {choice.beside}."
