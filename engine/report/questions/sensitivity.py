"""The section and the dataset of a sensitivity analysis."""

from functools import cached_property, partial

import numpy as np
from matplotlib.axes import Axes

from ...core.design import Range
from ...core.variables import Variable
from ...core.wording import in_a_sentence, number, with_interval
from ...inference.sensitivity import BINS, RESAMPLES, Indices, missing_by_bin, sobol_indices
from ...simulation.points import saltelli_block
from ...store.analysis_files import LabelledArrays
from ...store.manifest import Cell
from ...store.questions import CHANCE
from ...support.arrays import Floats
from ...support.inputs import counted, join_with_and, join_with_or
from ...support.statistics import Estimate
from ..contents import PanelGrid, ReportSection
from ..figures.style import BLUE, ORANGE, PALE, say_missing, series, ticks_for
from ..table import Entry, Heading, ReportTable
from .base import QuestionAnalysis, design_sentence, labelled, range_text

_NEGLIGIBLE = 0.005  # of the variance, which rounds to 0%
_UNEVEN = 2  # the ratio of two shares of missing values, from which their place is worth naming


class SensitivityAnalysis(QuestionAnalysis):
    kinds = ("sensitivity",)

    @property
    def _cell(self) -> Cell:
        return self.cells()[0]

    @property
    def _ranges(self) -> dict[str, Range]:
        assert self._cell.design
        return self._cell.design.ranges

    @property
    def _factors(self) -> list[str]:
        return [*self._ranges, CHANCE]

    @cached_property
    def _values(self) -> dict[str, Floats]:
        columns, none = (
            self.results.values(self._cell).numbers.columns,
            np.full(self._cell.runs, np.nan),
        )
        return {name: columns.get(name, none).astype(float) for name in self.question.indicators}

    @cached_property
    def _indices(self) -> dict[str, Indices]:
        """Each indicator has the same resamples, so its intervals do not depend on the others."""
        seed, parameters = self.results.manifest.seed, len(self._ranges)
        return {
            name: sobol_indices(values, parameters, np.random.default_rng(seed))
            for name, values in self._values.items()
        }

    def _variable(self, name: str) -> Variable:
        return self.variable_in(self._cell, name)

    def _missing(self, name: str) -> dict[str, tuple[Floats, Floats]]:
        """For each parameter, the edges of its bins and the share of runs with no value in each."""
        points, is_missing = self.results.values(self._cell).points, np.isnan(self._values[name])
        return {
            key: missing_by_bin(is_missing, points[key], ends) for key, ends in self._ranges.items()
        }

    def dataset(self) -> LabelledArrays:
        names, both = list(self._values), ["indicator", "parameter"]
        titles = {
            "first_order": "Share of the variance that a factor explains alone",
            "total": "Share of the variance in which a factor has a part",
            "interaction": "The total less the first order",
        }
        indices = {
            kind + suffix: (
                both,
                [getattr(self._indices[name], kind)[row] for name in names],
                title + remark,
            )
            for kind, title in titles.items()
            for row, (suffix, remark) in enumerate(
                [("", ""), ("_low", ": lower 95% bound"), ("_high", ": upper 95% bound")]
            )
        }
        shares = [
            [*(own for _, own in self._missing(name).values()), np.full(BINS, np.nan)]
            for name in names
        ]
        return labelled(
            {
                "indicator": (["indicator"], names, "Indicator"),
                "parameter": (["parameter"], self._factors, "Parameter, or chance"),
                **indices,
                "missing": (
                    ["indicator"],
                    [np.isnan(own).sum() for own in self._values.values()],
                    "Runs with no value",
                ),
                "missing_share": (
                    [*both, "bin"],
                    shares,
                    "Share of runs with no value, in equal parts of the range",
                ),
            }
        )

    def section(self) -> ReportSection:
        names = list(self._values)
        findings = [self._finding(name) for name in names]
        has_indices = [name for name in names if not np.isnan(self._indices[name].total[0, 0])]
        if has_indices:
            findings.append(
                "Brackets hold 95% intervals. Each share is of the variance over these ranges, "
                "so a wider range would give its parameter more."
            )
        caption = (
            "Sobol's indices, with 95% intervals. The first-order index is what a factor explains "
            "alone, and the total adds what it does together with others. A parameter that only "
            "reshuffles a run's luck has a total too, which is at most that of chance."
        )
        height = 0.75 + 0.3 * len(self._factors)
        bars = partial(PanelGrid, {name: partial(self._bars, name) for name in names}, 2, height)
        pictures = [self.picture("indices", "What matters", caption, bars)]
        if lacking := [name for name in names if np.isnan(self._values[name]).any()]:
            gaps = partial(PanelGrid, {name: partial(self._gaps, name) for name in lacking}, 2)
            caption = (
                "The share of runs that have no value, in each fifth of each parameter's range."
            )
            pictures.append(self.picture("missing", "Where values are missing", caption, gaps))
        tables = {"indices": self._table(has_indices)} if has_indices else {}
        return self.section_of(
            "Which parameters matter?",
            findings,
            findings[: len(names)],
            self._method(),
            pictures,
            tables,
        )

    def _finding(self, name: str) -> str:
        title, values = in_a_sentence(self._variable(name)), self._values[name]
        if missing := int(np.isnan(values).sum()):
            return (
                f"There are no indices for {title}, as {missing:,} of the {len(values):,} runs "
                f"have no value. {self._where_missing(name) if missing < len(values) else ''}"
            ).strip()
        first, total, interaction = self._indices[name]
        if np.isnan(total[0, 0]):
            return (
                f"Nothing matters for {title}, which is "
                f"{number(values[0], self._variable(name).format)} in every run."
            )
        order, keys = np.argsort(-first[0, :-1], kind="stable"), self._factors
        alone = [one for one in order if first[1, one] > 0 and first[0, one] >= _NEGLIGIBLE]
        others = [one for one in order if one not in alone]
        partaking = [one for one in others if total[1, one] > max(total[2, -1], _NEGLIGIBLE)]
        shares = (
            join_with_and(f"{keys[one]} alone explains {_share(first[:, one])}" for one in alone)
            if alone
            else ""
        )
        said = [f"Of the variance in {title}, {shares}."]
        if not alone and total[2, -1] < 1 and not partaking:
            said = [
                f"These runs are too few to tell which parameters matter for {title}. Raise points."
            ]
        elif not alone:
            said = [
                (
                    f"No parameter alone explains any of the variance in {title}, as far as these "
                    "runs tell."
                )
            ]
        for one in partaking:
            part = f"{keys[one]} has a part in {_share(total[:, one])}"
            if interaction[1, one] > 0:
                said.append(f"Only together with others, {part}.")
            else:
                said.append(f"Alone or with others, which these runs cannot tell, {part}.")
        if alone and (idle := [keys[one] for one in others if one not in partaking]):
            said.append(
                f"Any effect of {join_with_or(idle)} is too small to note, or to tell from noise."
            )
        return " ".join([*said, f"Chance has a part in {_share(total[:, -1])}."])

    def _where_missing(self, name: str) -> str:
        missing = self._missing(name)
        key = max(missing, key=lambda key: np.nanmax(missing[key][1]) - np.nanmin(missing[key][1]))
        edges, shares = missing[key]
        most, least = int(np.nanargmax(shares)), int(np.nanargmin(shares))
        if shares[most] < _UNEVEN * shares[least]:
            return "They lie all over the ranges. Choose an indicator that every run has."
        return (
            f"They are {shares[most]:.1%} of the runs with {key} from "
            f"{range_text(*edges[most : most + 2])}, and {shares[least]:.1%} of those from "
            f"{range_text(*edges[least : least + 2])}. Narrow the ranges, or choose an indicator "
            "that every run has."
        )

    def _bars(self, name: str, axes: Axes) -> None:
        indices, title = self._indices[name], self._variable(name).title
        if np.isnan(indices.total[0, 0]):
            reason = (
                "some runs have no value"
                if np.isnan(self._values[name]).any()
                else "it never varies"
            )
            say_missing(axes, f"{title}:\n{reason}")
            return
        rows = np.arange(len(self._factors))
        styles = (-0.2, BLUE, "", "First order"), (0.2, ORANGE, "///", "Total")
        for (estimate, low, high), (shift, colour, hatch, label) in zip(
            (indices.first_order, indices.total), styles, strict=True
        ):
            axes.barh(
                rows + shift,
                estimate,
                0.38,
                color=colour,
                hatch=hatch,
                edgecolor="white",
                linewidth=0,
                label=label,
            )
            axes.hlines(rows + shift, low, high, color="black", linewidth=0.8)
        axes.axvline(0, color=PALE, linewidth=0.5, zorder=0)
        axes.set_yticks(rows, self._factors)
        axes.xaxis.set_major_formatter(ticks_for(".0%"))
        axes.set(title=title, xlabel="Share of the variance", ylim=(len(rows) - 0.5, -0.5))
        axes.set_xlim(right=max(1, axes.get_xlim()[1]))

    def _gaps(self, name: str, axes: Axes) -> None:
        for index, (key, (_, shares)) in enumerate(self._missing(name).items()):
            label = f"{key}, {range_text(*self._ranges[key].ends)}"
            axes.plot((np.arange(BINS) + 0.5) / BINS, shares, label=label, **series(index))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(ticks_for(".0%"))
        axes.set(
            title=self._variable(name).title,
            xlabel="Place in the range",
            ylabel="Runs with no value",
            xlim=(0, 1),
        )
        axes.set_ylim(bottom=0)

    def _table(self, names: list[str]) -> ReportTable:
        columns = [
            Heading("Indicator"),
            Heading("Factor"),
            Heading("Runs", ",d"),
            Heading("First order", ".3f"),
            Heading("Total", ".3f"),
        ]
        runs = self._cell.runs
        rows: list[list[Entry]] = [
            [name, key, runs, *(_estimate(own[:, index], runs) for own in self._indices[name][:2])]
            for name in names
            for index, key in enumerate(self._factors)
        ]
        note = "With 95% intervals. Noise can put an estimate a little below 0 or above 1."
        return ReportTable("Sobol's indices", note, columns, rows)

    def _method(self) -> str:
        cell = self._cell
        points = cell.runs // saltelli_block(len(self._ranges))
        return (
            f"{design_sentence(cell.setup)} Saltelli's design took "
            f"{counted(cell.runs, 'run')} for {counted(points, 'point')}, with each run's random "
            "numbers as one more factor, chance. The estimators are those of Saltelli et al. "
            f"(2010), as scipy has them, and the intervals are percentiles of {RESAMPLES} "
            "bootstrap resamples."
        )


def _estimate(index: Floats, runs: int = 0) -> Estimate:
    return Estimate(runs, index[0], np.nan, *index[1:])


def _share(index: Floats) -> str:
    shown = _estimate(np.clip(index, 0, 1))
    return with_interval(shown, ".1%" if 0 < shown.mean < 0.1 else ".0%")
