"""What a study's sweeps show, in sentences and as a table of every test."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..core.wording import (
    difference_text,
    in_a_sentence,
    number,
    precise_format,
    rounded,
    sentence_label,
    with_interval,
)
from ..indicators.kernels.shapes import is_headline
from ..indicators.summary import possible_values
from ..store.manifest import Sweep
from ..store.results import Results
from ..store.rows import varied
from ..support.inputs import counted, join_with_and
from .effects import Effect, Levels, SweepValues, corrected
from .figures.grid import settings_text
from .selection import select
from .table import Entry, Heading, ReportTable

_MOST_SWEEPS, _FEW_RUNS = 6, 10


class Answers:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._values = {name: SweepValues(results, name) for name in results.manifest.sweeps}
        self._variables = {name: select(results, name).varying for name in self._values}
        self.effects = corrected(
            [effect for values in self._values.values() for effect in values.effects()]
        )

    def opening(self) -> list[str]:
        names = list(self._values)[:_MOST_SWEEPS]
        lines = {name: list(self.of_sweep(name)) for name in names}
        said = [f"{name}: {' '.join(sentences)}" for name, sentences in lines.items() if sentences]
        said = lines[names[0]] if len(names) == 1 else said
        if more := max(0, len(self._values) - _MOST_SWEEPS):
            said.append(f"The findings of {counted(more, 'more sweep')} are under Sweeps.")
        if self.effects and not any(effect.is_clear for effect in self.effects):
            said.insert(
                0,
                "Nothing in this study can be told from noise. More runs may show an effect that "
                "is too small for these.",
            )
        return [*said, *self.method()]

    def method(self) -> list[str]:
        clear = sum(effect.is_clear for effect in self.effects)
        stay = "stays" if clear == 1 else "stay"
        words = (
            f"Of {counted(len(self.effects), 'test')}, {clear:,} {stay} "
            "significant at 5% after Holm's correction over them all. Brackets hold 95% intervals, "
            "each by itself. An effect is averaged over its sweep's other parameters."
        )
        return [words] if self.effects else []

    def of_sweep(self, name: str) -> Iterator[str]:
        effects = [effect for effect in self.effects if effect.sweep == name]
        sweep, unclear = self._results.manifest.sweeps[name], []
        for parameter, tests in groupby(effects, key=lambda effect: effect.parameter):
            if clear := [effect for effect in tests if effect.is_clear]:
                yield self._depends(sweep, clear)
            else:
                unclear.append(parameter)
        if unclear:
            names = join_with_and(unclear)
            is_small = sweep.runs < _FEW_RUNS and not sweep.has_points
            advice = " So few runs can hardly show one." if is_small else ""
            yield f"No effect of {names} can be told from noise, in {_basis(sweep)}.{advice}"
        if not effects and (varied(sweep) or sweep.has_points) and self._values[name].tested:
            yield "Too few runs or cells have a value to test anything."
        if not any(effect.is_clear for effect in effects):
            yield from self._overall(name)

    def _depends(self, sweep: Sweep, clear: Sequence[Effect]) -> str:
        """What depends on a parameter, by the first clear planned contrast, never the largest."""
        first, variables = clear[0], self._variables[clear[0].sweep]
        variable, found = variables[first.indicator], first.contrast
        spec = precise_format(variable.format, found.difference)
        names = [
            in_a_sentence(variables[key])
            for key in dict.fromkeys(effect.indicator for effect in clear)
        ]
        difference = difference_text(found.difference, spec)
        units = counted(found.difference.runs, "point" if sweep.has_points else "run")
        units += " on each side" if sweep.has_points else " a cell"
        return (
            f"What depends on {first.parameter}: {_few(names)}. {sentence_label(variable)} is "
            f"{number(found.ours.mean, spec)} with {_values(sweep, first, first.ours)}, against "
            f"{number(found.baseline.mean, spec)} with {_values(sweep, first, first.baseline)}. "
            f"That is {difference}, from {units}."
        )

    def _overall(self, name: str) -> Iterator[str]:
        values, cells = self._values[name], self._results.cells_of(name)
        for key in values.tested[:1]:
            variable, (mean, count) = self._variables[name][key], values.overall_mean(key)
            if not mean.runs:
                return
            largest = max(
                (cell.setup for cell in cells), key=lambda setup: (setup.birds, setup.steps)
            )
            mean = mean.within(possible_values(key, largest, values.columns()[key]))
            where = (
                f"over its {counted(count, 'cell')}"
                if count > 1
                else "over its sample"
                if values.sweep.has_points
                else "in its one cell"
            )
            if count < len(cells):
                where += " with enough values"
            units = counted(mean.runs, "point" if values.sweep.has_points else "run")
            value = with_interval(mean, variable.format)
            yield f"{sentence_label(variable)} is {value} {where}, from {units}."

    def constants(self, name: str) -> str:
        """A line for the indicators that get no panel."""
        cells, runs = self._results.cells_of(name), self._results.manifest.sweeps[name].runs
        said = []
        for key, variable in select(self._results, name).constant.items():
            means = (self._results.summary(cell, runs).mean(key) for cell in cells)
            value = next(mean.mean for mean in means if mean.runs)
            if is_headline(key):
                said.append(f"{in_a_sentence(variable)}, {number(value, variable.format)}")
        start = (
            "The same in every run that has a value" if len(cells) * runs > 1 else "Its one run has"
        )
        return f"{start}: {'; '.join(said)}." if said else ""

    def not_drawn(self) -> str:
        """A line for the indicators that the study names, but that have no mean."""
        results = self._results
        numbers = {key for cell in results.manifest.cells for key in results.summary(cell).moments}
        names = [
            key for key in results.manifest.named_indicators if key not in (*numbers, "formation")
        ]
        words = "These are not one number for each run, so they are stored but not drawn or tested"
        return f"{words}: {', '.join(names)}." if names else ""

    def table(self) -> ReportTable:
        sweeps = self._results.manifest.sweeps
        rows: list[list[Entry]] = []
        for effect in sorted(self.effects, key=lambda effect: not effect.is_clear):
            sides = (
                _values(sweeps[effect.sweep], effect, side)
                for side in (effect.ours, effect.baseline)
            )
            found, label = effect.contrast, self._variables[effect.sweep][effect.indicator].label
            rows.append(
                [effect.sweep, label, *sides, found.difference, found.p, effect.corrected_p]
            )
        columns = [Heading(header) for header in ("Sweep", "Indicator", "With", "Against")]
        columns += [Heading("Difference", "+"), Heading("p", ".2g"), Heading("p by Holm", ".2g")]
        note = (
            "Every test, the significant ones first. Differences are in each indicator's own unit, "
            "with shares as fractions. In a sample, points take the place of runs."
        )
        return ReportTable("What depends on what", note, columns, rows)


def _few(names: list[str]) -> str:
    return join_with_and(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} more"])


def _basis(sweep: Sweep) -> str:
    if sweep.has_points:
        return f"{sweep.points:,} points of {counted(sweep.runs // sweep.points, 'run')}"
    return f"{counted(sweep.runs, 'run')} a cell"


def _values(sweep: Sweep, effect: Effect, side: Levels) -> str:
    is_listed = effect.parameter in sweep.dimensions
    if is_listed and len(side.values) == 1:
        return settings_text(sweep, side.cell, [effect.parameter])
    low, high = rounded(side.values[0]), rounded(side.values[-1])
    if side is effect.baseline and side.values[-1] > effect.ours.values[0]:
        return (
            f"{low} and {high}"
            if is_listed and len(side.values) == 2
            else "the values to each side"
        )
    return f"{effect.parameter} from {low} to {high}"
