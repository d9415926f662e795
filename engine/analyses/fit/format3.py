"""Completes the dataset of a fit in format 3, so that its figures show the answer that it gave."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from ...core.design import Analysis
from ...core.run import Run
from ...indicators.summary import Runs
from ...inference.abc import ACCEPTED, Checks, Posterior
from ...support.arrays import NOBODY, padded
from ..base import answer_dataset
from . import sentences
from .dataset import arrays_of_fits
from .evidence import evidence_of_groups
from .question import NO_NAME, Question
from .verdicts import Fit, FittedCandidate

if TYPE_CHECKING:
    import xarray as xr


def restore(
    analysis: Analysis, parts: Mapping[str, Runs], flights: Mapping[str, Run], stored: xr.Dataset
) -> xr.Dataset:
    question = Question.model_validate(analysis.settings)
    evidence = evidence_of_groups(analysis, question, parts, flights)[NO_NAME]
    fit, candidates = Fit(question.candidates, evidence), []
    for name, asked in question.candidates.items():
        found, runs = stored.sel(candidate=name, parameter=asked.estimated), parts[name]
        rows = found.accepted.values[found.accepted.values != NOBODY]
        shares = [
            runs.setup.ranges[key].shares_of(runs.values.points[key][rows])
            for key in asked.estimated
        ]
        posterior = Posterior(
            complete=int(found.complete),
            accepted=rows,
            distances=found.distance.values[: len(rows)],
            draws=padded(np.column_stack(shares), ACCEPTED),
            adequacy=float(found.adequacy),
            peers=int(found.complete),
            probability=float(found.probability),
        )
        checks = Checks(
            found.coverage.values, np.empty((len(asked.estimated), 2, 0)), found.confusion.values
        )
        candidates.append(
            FittedCandidate(
                name, asked, evidence, posterior, checks, "yes" if found.can_explain else "no"
            )
        )
    fit.candidates = candidates
    words = stored.attrs["answer"].splitlines()
    restored = answer_dataset(
        analysis,
        arrays_of_fits(question, {NO_NAME: fit}),
        question=sentences.title(question),
        findings=words,
        headlines=words[:1],
        method="This fit was made by rejection, in flocktui 0.3.0.",
    )
    restored["compared_value"].loc[stored.indicator.values] = stored.observed.values
    return restored.assign(stored.data_vars)
