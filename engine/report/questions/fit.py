"""The section and the dataset of a fit."""

import math
from functools import cached_property, partial

import numpy as np

from ...inference.fits import LEAST_ADEQUACY, LEAST_COVERAGE, LEAST_SHAPE_SHARE, Candidate, Fit
from ...inference.rejection import ACCEPTED, FEWEST_COMPLETE, MOST_HELD_OUT, QUANTILES
from ...store.analysis_files import LabelledArrays
from ...store.manifest import Cell
from ...support.arrays import NOBODY, padded
from ...support.inputs import counted, join_with_and
from ..contents import FigureSpec, ReportSection
from ..table import Entry, Heading, ReportTable
from . import fit_figures, fit_sentences
from .base import (
    QuestionAnalysis,
    fixed_parameters,
    labelled,
    parameter_text,
    range_text,
    with_unit,
)


class FitAnalysis(QuestionAnalysis):
    kinds = ("fit",)

    @cached_property
    def fit(self) -> Fit:
        return Fit(self.results, self.name)

    def cells(self) -> list[Cell]:
        return [*super().cells(), *filter(None, [self.fit.flight])]

    def dataset(self) -> LabelledArrays:
        fit, candidates = self.fit, self.fit.candidates
        names, matched = [one.name for one in candidates], fit.question.indicators
        parameters = list(dict.fromkeys(key for one in candidates for key in one.ranges))
        posteriors = [one.posterior for one in candidates]
        estimate = np.full((len(names), len(parameters), len(QUANTILES)), np.nan)
        coverage = estimate[..., 0].copy()
        for row, one in enumerate(candidates):
            columns = list(map(parameters.index, one.ranges))
            estimate[row, columns], coverage[row, columns] = (
                one.posterior.estimate,
                one.posterior.coverage,
            )
        each, both = ["candidate"], ["candidate", "parameter"]
        arrays = {
            "candidate": (each, names, "Candidate"),
            "chosen": (["chosen"], names, "The candidate for which a held-out run is taken"),
            "parameter": (["parameter"], parameters, "Parameter"),
            "quantile": (["quantile"], QUANTILES, "Quantile"),
            "indicator": (["indicator"], matched, "Matched indicator"),
            "observed": (
                ["indicator"],
                [fit.observed[key] for key in matched],
                "The matched value, with lengths in wingspans",
            ),
            "can_explain": (
                each,
                [not one.objections for one in candidates],
                "Whether it can explain the birds. If not, its estimates mean little",
            ),
            "estimate": ([*both, "quantile"], estimate, "Quantiles of the accepted values"),
            "coverage": (
                both,
                coverage,
                "Share of held-out runs whose 90% interval holds the true value",
            ),
            "adequacy": (
                each,
                [one.adequacy for one in posteriors],
                "Share of held-out runs that lie as far from their nearest runs",
            ),
            "probability": (
                each,
                [one.probability for one in posteriors],
                "Share of the nearest runs of all candidates",
            ),
            "confusion": (
                [*each, "chosen"],
                [one.confusion for one in posteriors],
                "Share of held-out runs that are taken for each candidate",
            ),
            "complete": (
                each,
                [one.complete for one in posteriors],
                "Runs with every matched value",
            ),
            "formation_share": (
                each,
                [one.shape_share for one in candidates],
                "Share of accepted runs with the flight's commonest formation",
            ),
            "accepted": (
                [*each, "rank"],
                [padded(one.accepted, ACCEPTED) for one in posteriors],
                f"The accepted points, the nearest first, or {NOBODY}",
            ),
            "distance": (
                [*each, "rank"],
                [padded(one.distances, ACCEPTED) for one in posteriors],
                "Their distances, in standard deviations",
            ),
        }
        return labelled(arrays)

    def section(self) -> ReportSection:
        fit = self.fit
        subject = fit.question.tracks or "the published numbers"
        question = (
            f"Which model explains {subject}?"
            if fit.candidates[1:]
            else f"Can the model explain {subject}?"
        )
        tables = {"candidates": self._candidates()}
        tables |= {"estimates": self._estimates()} if fit.explaining else {}
        tables |= {"confusion": self._confusion()} if fit.candidates[1:] else {}
        findings, headlines = fit_sentences.findings(fit), fit_sentences.headlines(fit)
        return self.section_of(
            question, findings, headlines, self._method(), self._pictures(), tables
        )

    def _pictures(self) -> list[FigureSpec]:
        fit = self.fit
        real = (
            "The real flock, in a frame with the most birds in the air, and the"
            if fit.flight
            else "The"
        )
        caption = (
            f"{real} final frames of the runs of each candidate that lie nearest in the matched "
            "numbers. All are at one scale, and leaders are orange triangles."
        )
        pictures = [
            self.picture(
                "nearest",
                "The nearest runs",
                caption,
                partial(fit_figures.nearest, fit, self.results),
            )
        ]
        if fit.explaining:
            caption = (
                "The accepted values of each parameter, over its whole range. Before the fit they "
                "were spread evenly. Only the candidates that can explain the birds are shown."
            )
            pictures.append(
                self.picture("estimates", "Estimates", caption, partial(fit_figures.estimates, fit))
            )
        spread = (
            "The median of each candidate's accepted runs, and the range that holds 90% of them."
        )
        others = fit.unmatched
        remark = "The fit did not look at these, so they " + (
            "test it afresh." if fit.flight else "are its predictions."
        )
        for kind, title, names, caption in (
            ("matched", "The matched numbers", fit.question.indicators, spread),
            ("unmatched", "The other indicators", others, f"{spread} {remark}"),
        ):
            if names:
                pictures.append(
                    self.picture(kind, title, caption, partial(fit_figures.indicators, fit, names))
                )
        return pictures

    def _candidates(self) -> ReportTable:
        columns = [
            Heading("Candidate"),
            Heading("Model"),
            Heading("Ranges", wraps=True),
            Heading("Can explain"),
        ]
        columns += [
            Heading("Complete runs", ",d"),
            Heading("Adequacy", ".3f"),
            Heading("Same formation", ".0%"),
            Heading("Probability", ".2f"),
        ]
        rows: list[list[Entry]] = [
            [
                one.name,
                fixed_parameters(one.cell.setup),
                "; ".join(f"{key} {range_text(*ends)}" for key, ends in one.ranges.items()),
                "not tested" if "untested" in one.objections else "no" if one.objections else "yes",
                one.posterior.complete,
                one.posterior.adequacy,
                one.shape_share,
                one.posterior.probability,
            ]
            for one in self.fit.candidates
        ]
        note = (
            "Adequacy is the share of a candidate's own runs that lie at least as far from their "
            "nearest runs as the birds do. A candidate cannot explain the birds if that is under "
            f"{LEAST_ADEQUACY}, if under {LEAST_SHAPE_SHARE:.0%} of its accepted runs have the "
            f"flight's commonest formation, or if under {FEWEST_COMPLETE} of its runs have every "
            "matched value. Probability only ranks the candidates, so it may be high for one "
            "that cannot explain the birds."
        )
        return ReportTable("The candidates", note, columns, rows)

    def _estimates(self) -> ReportTable:
        def row(one: Candidate, key: str) -> list[Entry]:
            setup, (low, median, high) = one.cell.setup, one.estimate(key)
            ends, default = (
                with_unit(setup, key, range_text(*one.ranges[key])),
                parameter_text(setup.describe(key).default),
            )
            return [one.name, key, ends, default, median, low, high, one.coverage(key)]

        estimates = [(one, key) for one in self.fit.explaining for key in one.ranges]
        digits = 3
        for one, key in estimates:
            low, _, high = one.estimate(key)
            if high > low:  # a narrow interval far from 0 needs more
                digits = max(digits, 2 + math.ceil(math.log10(max(-low, high) / (high - low))))
        finest = f".{digits}g"
        columns = [Heading(header) for header in ("Candidate", "Parameter", "Range", "Default")]
        columns += [
            *(Heading(header, finest) for header in ("Median", "5%", "95%")),
            Heading("Coverage", ".2f"),
        ]
        note = (
            "Coverage is the share of held-out runs whose own 90% interval holds their true value. "
            f"An interval can be trusted if that is at least {LEAST_COVERAGE}."
        )
        return ReportTable("The estimates", note, columns, [row(*pair) for pair in estimates])

    def _confusion(self) -> ReportTable:
        candidates = self.fit.candidates
        columns = [
            Heading("A run of"),
            *(Heading(f"Taken for {one.name}", ".0%") for one in candidates),
        ]
        rows: list[list[Entry]] = [[one.name, *one.posterior.confusion] for one in candidates]
        note = "A held-out run is taken for the candidate that has most of the runs nearest to it."
        return ReportTable("How often the method confuses the candidates", note, columns, rows)

    def _method(self) -> str:
        fit = self.fit
        lengths = self.results.manifest.lengths or "their model's own lengths"
        measured = (
            f"They were measured by {lengths}, and noise with the published standard deviation "
            "was added to each."
        )
        if fit.flight:
            measured = (
                "Their final frames were measured by the real birds' lengths, in wingspans, and "
                "held against the flight's means. The flight so counts as one snapshot, and a "
                "longer one gives no narrower intervals."
            )
        return (
            "This is approximate Bayesian computation, with uniform priors over the ranges. Each "
            f"candidate flew {counted(fit.candidates[0].cell.runs, 'run')}, each with other "
            f"parameters. {measured} The distance is Euclidean in "
            f"{join_with_and(fit.question.indicators)}, each over its standard deviation in all "
            f"the runs. The nearest {ACCEPTED} runs of each candidate were accepted. For the "
            f"checks, up to {MOST_HELD_OUT:,} of its runs were each held out, and fitted in the "
            "same way."
        )
