"""Puts together what a report says of real flights."""

from functools import cached_property, partial
from typing import Any

from ...core.variables import Variables
from ...indicators.dynamics.flight import dynamics_of
from ...indicators.registry import FEW_BIRDS, INDICATORS
from ...inference.contrasts import holm
from ...inference.neighbours import REACH
from ...store.analysis_files import LabelledArrays
from ...store.manifest import Cell
from ..contents import Chapter, FigureSpec, ReportPart, ReportSection
from ..table import ReportTable
from . import (
    comparison_figures,
    dynamics_figure,
    dynamics_sentences,
    flight_figures,
    sentences,
    spacing_figures,
    tables,
)
from .samples import (
    MOST_RUNS,
    MOST_SIMULATED,
    SAVING,
    Corrected,
    Pool,
    RealFlight,
    Sample,
    corrected_for_views,
    distinct_flights,
    simulated_samples,
)

_MOST_IN_THE_OPENING = 3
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
_QUESTION = "How do the real birds fly?"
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


class RealBirds(ReportPart):
    name = "real-birds"

    def cells(self) -> list[Cell]:
        return self.results.manifest.observed

    @cached_property
    def _flights(self) -> list[RealFlight]:
        return [RealFlight.of(self.results, cell) for cell in self.cells()]

    @cached_property
    def _has_views_from_above(self) -> bool:
        """Whether flights are seen from above too. If one needs it, all are, to be pooled alike."""
        return any(flight.heights_remove_many_links for flight in self._flights)

    def _views(self, flight: RealFlight) -> list[RealFlight]:
        has_two = self._has_views_from_above and flight.from_above is not flight
        return [flight, flight.from_above] if has_two else [flight]

    @cached_property
    def _simulated(self) -> list[Sample]:
        return simulated_samples(self.results)

    @property
    def _samples(self) -> list[Sample]:
        return [
            *(view for flight in self._flights for view in self._views(flight)),
            *self._simulated,
        ]

    @cached_property
    def _distinct(self) -> list[RealFlight]:
        return distinct_flights(self._flights)

    @property
    def _pools(self) -> list[Pool]:
        pools = [Pool("All flights", "flights", self._distinct)]
        if self._has_views_from_above:
            flights = [flight.from_above for flight in self._distinct]
            pools.append(Pool("All flights, from above", "above-flights", flights))
        return pools if len(self._distinct) > 1 else []

    @cached_property
    def _variables(self) -> Variables:
        """The indicators that say something of a real flight, with lengths in wingspans."""
        shown = {*self.results.informative_variables(self.cells()), "share_v"}
        return {
            name: variable._replace(unit="wingspans", format=".2f")
            if variable.unit == "length"
            else variable.in_units(self.cells()[0].setup.units)
            for name in self.results.manifest.indicators
            if name in shown and name in INDICATORS
            for variable in [INDICATORS[name].variable]
        }

    def dataset(self) -> LabelledArrays:
        return tables.findings(self._samples, self._variables)

    def section(self) -> ReportSection:
        files: dict[str, ReportTable] = {}
        chapters = [self._chapter_of(flight, files) for flight in self._flights]
        chapters.append(self._comparison(files))
        if any(analysis.tracks for analysis in self.results.manifest.analyses.values()):
            # The report opens with the answer of that analysis, and this one stands further down.
            context = {"lines": self._answer()}
            summary = Chapter("real-birds", _QUESTION, "paragraphs.html", context=context)
            return ReportSection([summary, *chapters], files)
        caption = (
            "The largest flock, in a frame with the most birds in the air, turned to fly up the "
            "page. Wings are to scale, and leaders, which follow no other, are orange triangles."
        )
        draw = partial(flight_figures.stills, self._flights[:_MOST_IN_THE_OPENING])
        return ReportSection(
            chapters,
            files,
            _QUESTION,
            self._answer(),
            FigureSpec("real-frames", "In flight", caption, draw, self.cells()),
        )

    def _answer(self) -> list[str]:
        """The report's answer. One flight is tested by itself, and several only together."""
        flights = self._distinct
        if pools := self._pools:
            p_values = holm([pool.beyond_chance(SAVING).p for pool in pools])
            lines = list(map(sentences.pooled, pools, p_values))
            if len(flights) <= _MOST_IN_THE_OPENING:
                lines += map(sentences.shape, flights)
        else:
            views = self._views(flights[0])
            lines = list(map(sentences.opening, views, corrected_for_views(views)))
            lines += sentences.turn_order(views[0]), dynamics_sentences.lag(views[0].run)
        repeats = [flight for flight in self._flights if flight not in flights]
        return list(filter(None, [*lines, sentences.repeats(repeats), sentences.limits(flights)]))

    def _chapter_of(self, flight: RealFlight, files: dict[str, ReportTable]) -> Chapter:
        course = FigureSpec(
            flight.file_pattern.format("tracks"),
            flight.title,
            _COURSE,
            partial(flight_figures.course, flight),
            [flight.cell],
        )
        seen = self._views(flight) if len(flight.frames) else []
        views = [
            self._view(view, p, files)
            for view, p in zip(seen, corrected_for_views(seen), strict=True)
        ]
        leadership = []
        if len(flight.frames) and {"turn_delay", "time_behind"} & flight.stored.keys():
            draw = partial(flight_figures.leadership, flight)
            leadership = [
                FigureSpec(
                    flight.file_pattern.format("turns"), "Turns", _LEADERSHIP, draw, [flight.cell]
                )
            ]
        if table := tables.turn_order(flight):
            files[flight.file_pattern.format("turns")] = table
        dynamics = []
        if dynamics_of(flight.run).links:
            name, draw = (
                flight.file_pattern.format("dynamics"),
                partial(dynamics_figure.figure, flight.run),
            )
            dynamics = [FigureSpec(name, "Following", dynamics_figure.CAPTION, draw, [flight.cell])]
        context = {
            "flight": flight,
            "dynamics": dynamics,
            "following": list(dynamics_sentences.paragraphs(flight.run)),
            "course": course,
            "views": views,
            "leadership": leadership,
            "sentences": sentences,
            "few_birds": FEW_BIRDS,
        }
        pictures = [
            course,
            *(picture for view in views for picture in view["neighbours"] + view["arms"]),
        ]
        return Chapter(
            flight.file_pattern.format("flight"),
            flight.title,
            "flight.html",
            [*pictures, *dynamics, *leadership],
            context,
        )

    def _view(
        self, flight: RealFlight, p: Corrected, files: dict[str, ReportTable]
    ) -> dict[str, Any]:
        table = tables.against_chance(flight, self._variables)
        if table.rows:
            files[flight.file_pattern.format("chance")] = table
        arms = []
        if places := tables.by_place(flight):
            name = flight.file_pattern.format("arms")
            files[name] = places
            arms = [
                FigureSpec(
                    name, "Arms", _ARMS, partial(spacing_figures.arms, flight), [flight.cell]
                )
            ]
        return {
            "flight": flight,
            "table": table,
            "p": p,
            "neighbours": _neighbours(flight, []),
            "arms": arms,
        }

    def _comparison(self, files: dict[str, ReportTable]) -> Chapter:
        samples, variables = self._samples, self._variables
        cells = [sample.cell for sample in samples]
        files["real-birds"] = table = tables.side_by_side(samples, variables)
        pooled = [(pool, tables.pooled(pool, variables)) for pool in self._pools]
        files |= {pool.file: pool_table for pool, pool_table in pooled if pool_table.rows}
        key = "".join(
            f" {sample.label}: {sample.title.partition(': ')[2]}." for sample in self._simulated
        )
        caption = (
            f"Means with 95% intervals, where they can be told, beside each flight's nulls.{key}"
        )
        pictures = [
            FigureSpec(
                "real-formations",
                "Formations",
                "How often each occurs. Each label gives the lengths, in wingspans, within which a "
                "bird follows another.",
                partial(comparison_figures.formations, samples),
                cells,
            )
        ]
        if variables:
            draw = partial(comparison_figures.indicators, samples, variables)
            pictures.append(
                FigureSpec(
                    "real-indicators", "Indicators", caption, draw, cells, runs_indicators=True
                )
            )
        pictures += (
            picture for sample in self._simulated for picture in _neighbours(sample, self.cells())
        )
        context = {
            "table": table,
            "pooled": pooled,
            "beside": bool(self._simulated) and (MOST_SIMULATED, MOST_RUNS),
        }
        return Chapter("tracks", "Side by side", "side_by_side.html", pictures, context)


def _neighbours(sample: Sample, measured_like: list[Cell]) -> list[FigureSpec]:
    if not sample.frames_for_nulls:
        return []
    name, cells = sample.file_pattern.format("neighbours"), [sample.cell, *measured_like]
    draw = partial(spacing_figures.neighbours, sample)
    return [FigureSpec(name, sample.title, _NEIGHBOURS, draw, cells)]
