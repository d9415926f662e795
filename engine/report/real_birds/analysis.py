"""Puts together what a report says of real flights."""

from functools import cached_property
from typing import Any

from ...core.variables import Variables
from ...indicators.registry import FEW_BIRDS, INDICATORS
from ...inference.contrasts import holm
from ...store.analysis_files import LabelledArrays
from ...store.manifest import Cell
from ..contents import Chapter, FigureSpec, Outline, ReportPart, ReportSection
from ..table import ReportTable
from . import (
    dynamics_sentences,
    pictures,
    sentences,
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
_QUESTION = "How do the real birds fly?"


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

    @property
    def _is_fitted(self) -> bool:
        """Whether an analysis is about these birds. The report then opens with its answer."""
        return any(analysis.tracks for analysis in self.results.manifest.analyses.values())

    def _views_with_frames(self, flight: RealFlight) -> list[RealFlight]:
        return self._views(flight) if len(flight.frames) else []

    @property
    def _compared(self) -> list[FigureSpec]:
        return pictures.side_by_side(self._samples, self._simulated, self.cells(), self._variables)

    def outline(self) -> Outline:
        figures = []
        for flight in self._flights:
            figures.append(pictures.course(flight))
            for view in self._views_with_frames(flight):
                figures += pictures.neighbours(view) + pictures.arms(view)
            figures += pictures.dynamics(flight) + pictures.leadership(flight)
        figures += self._compared
        if self._is_fitted:
            return Outline(figures)
        opening = pictures.stills(self._flights[:_MOST_IN_THE_OPENING], self.cells())
        return Outline(figures, opening, _QUESTION)

    def section(self) -> ReportSection:
        files: dict[str, ReportTable] = {}
        chapters = [self._chapter_of(flight, files) for flight in self._flights]
        chapters.append(self._comparison(files))
        if self._is_fitted:
            context = {"lines": self._answer()}
            summary = Chapter("real-birds", _QUESTION, "paragraphs.html", context=context)
            return ReportSection([summary, *chapters], files)
        return ReportSection(chapters, files, self._answer())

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
        seen = self._views_with_frames(flight)
        views = [
            self._view(view, p, files)
            for view, p in zip(seen, corrected_for_views(seen), strict=True)
        ]
        if table := tables.turn_order(flight):
            files[flight.file_pattern.format("turns")] = table
        context = {
            "flight": flight,
            "dynamics": pictures.dynamics(flight),
            "following": list(dynamics_sentences.paragraphs(flight.run)),
            "course": pictures.course(flight),
            "views": views,
            "leadership": pictures.leadership(flight),
            "sentences": sentences,
            "few_birds": FEW_BIRDS,
        }
        name = flight.file_pattern.format("flight")
        return Chapter(name, flight.title, "flight.html", context=context)

    def _view(
        self, flight: RealFlight, p: Corrected, files: dict[str, ReportTable]
    ) -> dict[str, Any]:
        table = tables.against_chance(flight, self._variables)
        if table.rows:
            files[flight.file_pattern.format("chance")] = table
        if places := tables.by_place(flight):
            files[flight.file_pattern.format("arms")] = places
        return {
            "flight": flight,
            "table": table,
            "p": p,
            "neighbours": pictures.neighbours(flight),
            "arms": pictures.arms(flight),
        }

    def _comparison(self, files: dict[str, ReportTable]) -> Chapter:
        files["real-birds"] = table = tables.side_by_side(self._samples, self._variables)
        pooled = [(pool, tables.pooled(pool, self._variables)) for pool in self._pools]
        files |= {pool.file: pool_table for pool, pool_table in pooled if pool_table.rows}
        context = {
            "table": table,
            "pooled": pooled,
            "beside": bool(self._simulated) and (MOST_SIMULATED, MOST_RUNS),
        }
        return Chapter("tracks", "Side by side", "side_by_side.html", self._compared, context)
