"""The figures that a report has of real flights, with their captions."""

from collections.abc import Sequence
from functools import partial

from ...core.variables import Variables
from ...indicators.dynamics.flight import dynamics_of
from ...inference.neighbours import REACH
from ...store.manifest import Cell
from ..contents import FigureSpec
from . import comparison_figures, dynamics_figure, flight_figures, spacing_figures, tables
from .samples import RealFlight, Sample

_COURSE = (
    "The birds' paths while they fly. The share of each shape over time, darker for more, and grey "
    "with fewer than two birds in the air. How each bird spends its time in company: a leader is a "
    f"bird that follows nobody. At most {flight_figures.MOST_BIRDS} birds are shown."
)
_NEIGHBOURS = (
    f"Where a bird's flock mates are, out to {REACH} wingspans, as seen from above. The bird flies "
    "up the page. Each pair appears twice, so the map is the same after a half turn. The null is "
    f"the mean of {spacing_figures.DRAWS} rotations, on the same colour scale. Negative wing-tip "
    "spacing is overlap, and at the best spacing a wing tip is on the tip vortex of the bird ahead."
)
_ARMS = (
    "The distance to the bird ahead at each place, where 1 follows the leader, and how far it "
    "strays from its own mean. Bars are 95% intervals, where the flight is long enough for them."
)
_LEADERSHIP = (
    "Each bird's mean delay is positive if it turns before the others, with a 95% interval from "
    "separate parts of the flight. Time behind is the share of two birds' time in one flock in "
    "which one follows the other, with heights as read. A pair that takes equal turns lies on "
    "the line."
)


def stills(flights: Sequence[RealFlight], cells: list[Cell]) -> FigureSpec:
    caption = (
        "The largest flock, in a frame with the most birds in the air, turned to fly up the "
        "page. Wings are to scale, and leaders, which follow no other, are orange triangles."
    )
    draw = partial(flight_figures.stills, flights)
    return FigureSpec("real-frames", "In flight", caption, draw, cells)


def course(flight: RealFlight) -> FigureSpec:
    name, draw = flight.file_pattern.format("tracks"), partial(flight_figures.course, flight)
    return FigureSpec(name, flight.title, _COURSE, draw, [flight.cell])


def neighbours(sample: Sample, measured_like: Sequence[Cell] = ()) -> list[FigureSpec]:
    if not sample.frames_for_nulls:
        return []
    name, cells = sample.file_pattern.format("neighbours"), [sample.cell, *measured_like]
    draw = partial(spacing_figures.neighbours, sample)
    return [FigureSpec(name, sample.title, _NEIGHBOURS, draw, cells)]


def arms(flight: RealFlight) -> list[FigureSpec]:
    if not tables.by_place(flight):
        return []
    name, draw = flight.file_pattern.format("arms"), partial(spacing_figures.arms, flight)
    return [FigureSpec(name, "Arms", _ARMS, draw, [flight.cell])]


def dynamics(flight: RealFlight) -> list[FigureSpec]:
    if not dynamics_of(flight.run).links:
        return []
    name, draw = flight.file_pattern.format("dynamics"), partial(dynamics_figure.figure, flight.run)
    return [FigureSpec(name, "Following", dynamics_figure.CAPTION, draw, [flight.cell])]


def leadership(flight: RealFlight) -> list[FigureSpec]:
    if not (len(flight.frames) and {"turn_delay", "time_behind"} & flight.stored.keys()):
        return []
    name, draw = flight.file_pattern.format("turns"), partial(flight_figures.leadership, flight)
    return [FigureSpec(name, "Turns", _LEADERSHIP, draw, [flight.cell])]


def side_by_side(
    samples: list[Sample], simulated: list[Sample], flights: list[Cell], variables: Variables
) -> list[FigureSpec]:
    """The figures that compare all `samples`, of which some are `simulated`."""
    cells = [sample.cell for sample in samples]
    caption = (
        "How often each occurs. Each label gives the lengths, in wingspans, within which a bird "
        "follows another."
    )
    shares = partial(comparison_figures.formations, samples)
    pictures = [FigureSpec("real-formations", "Formations", caption, shares, cells)]
    if variables:
        key = "".join(
            f" {sample.label}: {sample.title.partition(': ')[2]}." for sample in simulated
        )
        caption = (
            f"Means with 95% intervals, where they can be told, beside each flight's nulls.{key}"
        )
        means = partial(comparison_figures.indicators, samples, variables)
        pictures.append(
            FigureSpec("real-indicators", "Indicators", caption, means, cells, runs_indicators=True)
        )
    return pictures + [picture for sample in simulated for picture in neighbours(sample, flights)]
