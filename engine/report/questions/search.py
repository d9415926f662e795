"""The section and the dataset of a search for the best setting."""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np
from matplotlib.axes import Axes

from ...core.variables import Variable
from ...core.wording import (
    axis_name,
    difference_text,
    in_a_sentence,
    number,
    precise_format,
    with_interval,
)
from ...inference.optimum import Optimum
from ...store.analysis_files import LabelledArrays
from ...store.questions import CONFIRMATION, DEFAULTS
from ...support.inputs import counted, join_with_and
from ...support.statistics import ALPHA, estimate
from ..contents import PanelGrid, ReportSection
from ..figures.samples import MOST_DOTS
from ..figures.style import BLUE, GREY, INK, ORANGE, PALE, legible, margins, ticks_for
from ..table import Entry, Heading, ReportTable
from .base import (
    QuestionAnalysis,
    design_sentence,
    labelled,
    parameter_text,
    range_text,
    unit_text,
    with_unit,
)


class SearchAnalysis(QuestionAnalysis):
    kinds = ("maximize", "minimize")

    @cached_property
    def optimum(self) -> Optimum:
        return Optimum(self.results, self.name)

    @cached_property
    def _variable(self) -> Variable:
        return self.variable_in(self.optimum.cells[CONFIRMATION], self.optimum.indicator)

    def dataset(self) -> LabelledArrays:
        found, each = self.optimum, ["parameter"]
        default = (
            found.against_defaults.baseline if found.against_defaults else estimate(np.array([]))
        )
        stretches = [
            next(
                (ends for ends in found.as_good(key) if ends[0] <= best <= ends[1]),
                (np.nan, np.nan),
            )
            for key, best in found.best.items()
        ]
        low, high = np.array(stretches, float).T
        return labelled(
            {
                "parameter": (each, list(found.best), "Parameter"),
                "best": (
                    each,
                    [float(one) if found.is_found else np.nan for one in found.best.values()],
                    "The best setting",
                ),
                "value": ([], found.value.mean, f"Mean {found.indicator} there, on fresh seeds"),
                "low": ([], found.value.low, "Its lower 95% bound"),
                "high": ([], found.value.high, "Its upper 95% bound"),
                "runs": ([], found.value.runs, "The fresh runs that have a value"),
                "as_good_from": (
                    each,
                    low,
                    "The least setting near the best that is not clearly worse",
                ),
                "as_good_to": (
                    each,
                    high,
                    "The greatest setting near the best that is not clearly worse",
                ),
                "default_value": (
                    [],
                    default.mean,
                    f"Mean {found.indicator} at the defaults, on the same seeds",
                ),
                "default_low": ([], default.low, "Its lower 95% bound"),
                "default_high": ([], default.high, "Its upper 95% bound"),
            }
        )

    def section(self) -> ReportSection:
        found = self.optimum
        caption = (
            "Each parameter in turn, with the others at their best: means of "
            f"{counted(found.runs, 'run')} on fresh seeds, with 95% intervals. The pale dots are "
            "points of the search's first round, each from few runs, and in them every parameter "
            "varies."
        )
        sheet = partial(PanelGrid, {key: partial(self._profile, key) for key in found.best}, 2, 2.3)
        findings = list(self._findings())
        return self.section_of(
            f"Which setting {found.question.kind}s {in_a_sentence(self._variable)}?",
            findings,
            findings[: 1 + (found.is_found and found.value.runs < found.runs)],
            self._method(),
            [self.picture("profile", "Around the search's winner", caption, sheet)],
            {"profile": self._table()} if found.is_found else {},
        )

    def _settings(self, values: dict[str, object]) -> str:
        setup = self.optimum.cells[CONFIRMATION].setup
        return join_with_and(
            f"{key} = {'none' if value is None else with_unit(setup, key, parameter_text(value))}"
            for key, value in values.items()
        )

    def _findings(self) -> Iterator[str]:
        found, variable = self.optimum, self._variable
        title = in_a_sentence(variable)
        if not found.value.runs:
            yield (
                "There is no best setting, as no fresh run of the search's winner has a value of "
                f"{title}."
            )
            return
        if found.is_constant:
            value = number(found.value.mean, variable.format) + unit_text(variable)
            yield f"There is no best setting, as {title} is {value} in every run."
            return
        against = found.against_defaults
        spec = precise_format(variable.format, against.difference) if against else variable.format
        yield self._winner(spec)
        if found.value.runs < found.runs:
            doubt = (
                "" if found.has_enough(found.value) else " That is too few to rely on this setting."
            )
            yield (
                f"Only {found.value.runs:,} of those runs have a value, and the mean is of "
                f"these.{doubt}"
            )
        yield self._defaults(spec)
        for key in found.best if found.has_enough(found.value) else ():
            yield self._as_good(key)
        yield "Brackets hold 95% intervals. A setting between those that were tried may do as well."

    def _winner(self, spec: str) -> str:
        found, variable = self.optimum, self._variable
        against = found.against_defaults
        setting = self._settings(dict(found.best))
        gives = (
            f"It gives {with_interval(found.value, spec)}{unit_text(variable)} for "
            f"{in_a_sentence(variable)}, in {counted(found.runs, 'run')} with seeds that the "
            "search never used."
        )
        lead, doubt = f"The best setting found is {setting}.", ""
        if against and against.difference.runs > 1 and found.has_enough(against.baseline):
            if against.p > ALPHA:
                doubt = " That is not clearly better than the defaults."
            elif found.question.sign * against.difference.mean < 0:
                lead = f"The search's winner, {setting}, is worse than the defaults."
        if found.fell_short:
            doubt += " A setting that was tried afterwards is better, so the search fell short."
        return f"{lead} {gives}{doubt}"

    def _defaults(self, spec: str) -> str:
        found = self.optimum
        if found.against_defaults is None:
            return "The defaults of these parameters are not valid beside the fixed ones."
        defaults = self._settings(
            {key: found.cells[DEFAULTS].parameters[key] for key in found.best}
        )
        _, baseline, difference, _ = found.against_defaults
        if not baseline.runs:
            return f"At the defaults, {defaults}, no run has a value."
        return (
            f"At the defaults, {defaults}, it is {with_interval(baseline, spec)}. The winner "
            f"differs from that by {difference_text(difference, spec)}."
        )

    def _as_good(self, key: str) -> str:
        found = self.optimum
        trials, (least, most), best = found.profiles[key], found.ranges[key], found.best[key]
        stretches = found.as_good(key)
        if stretches == [(least, most)] and not any(one.is_better for one in trials):
            return f"No value of {key} can be told from the best by these runs."
        listed = join_with_and(range_text(*ends) for ends in stretches)
        words = (
            f"Of the {len(trials)} values of {key} that were tried again, those that are not "
            f"clearly worse than the best are {listed}."
        )
        if stretches == [(best, best)] and all(found.has_enough(one.value) for one in trials):
            words = (
                f"All {len(trials) - 1} other values of {key} that were tried again are clearly "
                "worse."
            )
        if better := [parameter_text(one.setting) for one in trials if one.is_better]:
            words += f" At {join_with_and(better)} it is better still. Raise points."
        if found.has_room_beyond(key):
            words += " The best lies at an end of its range, so a better value may lie beyond."
        return words

    def _profile(self, key: str, axes: Axes) -> None:
        found, first = self.optimum, self.results.values(self.cells()[0]).by_point()[:MOST_DOTS]
        if found.indicator in first.columns:
            axes.plot(
                first.points[key],
                first.columns[found.indicator],
                ".",
                color=PALE,
                markersize=3,
                zorder=0,
                label="The first round",
            )
        trials = found.profiles[key]
        axes.plot(
            [one.setting for one in trials],
            [one.value.mean for one in trials],
            color=BLUE,
            linewidth=0.7,
        )
        for is_worse, colour, marker, label in (
            (False, BLUE, "o", "Not clearly worse"),
            (True, GREY, "s", "Clearly worse"),
        ):
            if own := [one for one in trials if one.is_worse == is_worse]:
                values = [one.value for one in own]
                axes.errorbar(
                    [one.setting for one in own],
                    [one.mean for one in values],
                    margins(values),
                    fmt=marker,
                    color=colour,
                    elinewidth=0.8,
                    label=label,
                )
        if found.is_found:
            axes.plot(
                found.best[key],
                found.value.mean,
                "*",
                color=INK,
                markersize=9,
                zorder=5,
                label="The winner",
            )
        if found.against_defaults and found.against_defaults.baseline.runs:
            axes.axhline(
                found.against_defaults.baseline.mean,
                color=ORANGE,
                linestyle="--",
                label="The defaults",
            )
        axes.yaxis.set_major_formatter(ticks_for(self._variable.format))
        axes.set(
            xlabel=axis_name(self.cells()[0].setup, key),
            ylabel=self._variable.label,
            ylim=legible(*axes.get_ylim()),
        )

    def _table(self) -> ReportTable:
        found = self.optimum
        columns = [
            Heading("Parameter"),
            Heading("Setting", ""),
            Heading("Runs", ",d"),
            Heading(self._variable.label, self._variable.format),
            Heading("Against the best", f"+{self._variable.format}"),
            Heading("Verdict"),
        ]
        rows: list[list[Entry]] = [
            [
                key,
                one.setting,
                found.runs,
                one.value,
                one.difference,
                "the winner"
                if one.setting == found.best[key]
                else "worse"
                if one.is_worse
                else "better"
                if one.is_better
                else ""
                if found.has_enough(one.value)
                else "too few values",
            ]
            for key, trials in found.profiles.items()
            for one in trials
        ]
        note = (
            "Each setting flew the same fresh seeds as the best, with the other parameters at "
            "their best. A verdict holds at 5% after Holm's correction over this table."
        )
        return ReportTable("The settings that were tried again", note, columns, rows)

    def _method(self) -> str:
        found = self.optimum
        rounds = [self.results.manifest.cells[index] for index in found.question.rounds]
        sizes = join_with_and(
            (
                f"{counted(cell.runs // cell.design.runs, 'point')} with "
                f"{counted(cell.design.first_run + cell.design.runs, 'run')} each"
            )
            for cell in rounds
            if cell.design
        )
        return (
            f"{design_sentence(rounds[0].setup)} The search began "
            "at Sobol points, and each round kept the best quarter by their means so far: "
            f"{sizes}. The best of many noisy means always looks better than it is, so only the "
            "winner's figure on fresh seeds is reported. A mean leaves out the runs that have no "
            "value, and a setting does not count if most of its runs have none."
        )
