"""Tests claims against stored runs. A check passes, fails, or has too few runs to tell."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.labels import varying
from ..core.setup import Setup
from ..core.wording import cell_name, number, of_runs, setting, with_interval
from ..report.effects import contrast_of_cells
from ..report.table import Heading, ReportTable
from ..store.analysis_files import LabelledArrays
from ..store.manifest import Cell
from ..store.results import CellQuery, Results
from ..support.statistics import Estimate
from .cells import variable_of

HOLDS, IN_PART, FAILS, NOT_TESTED = "holds", "holds in part", "fails", "not tested"
BY_DEFINITION, TOO_FEW_RUNS = "by definition", "too few runs to tell"

ALIKE = 0.1
"""The share within which two means are much the same."""
RUNS_TO_RULE_OUT = 3000
"""The runs without an event that show it to be rarer than 1 in 1,000, with 95% confidence."""
FEWEST_RUNS = 20
"""The fewest runs of a cell that a check uses, as a few that happen to agree would look certain."""


class Check(NamedTuple):
    subject: str
    numbers: str
    passed: bool | None

    @property
    def outcome(self) -> str:
        return {True: "yes", False: "no", None: "undecided"}[self.passed]


class Evidence:
    """Makes checks from a study's results, skipping any requested cell that the study lacks."""

    def __init__(self, results: Results) -> None:
        self.results = results

    def cells(self, wanted: Iterable[CellQuery]) -> list[Cell]:
        found = map(self.results.find_exactly, wanted)
        return [cell for cell in found if cell and cell.runs >= FEWEST_RUNS]

    def always(
        self, wanted: Iterable[CellQuery], indicator: str, values: list[Any], words: str
    ) -> Iterator[Check]:
        if cells := self.cells(wanted):
            fits = [np.isin(self.results.column(cell, indicator), values) for cell in cells]
            setups = [cell.setup for cell in cells]
            yield every_run(
                cell_name(setups[0], without=varying(setups)), np.concatenate(fits), words
            )

    def appears(
        self, wanted: Iterable[CellQuery], indicator: str, value: object, words: str
    ) -> Iterator[Check]:
        if cells := self.cells(wanted):
            fits = np.concatenate([self.results.column(cell, indicator) == value for cell in cells])
            passed = True if fits.any() else False if len(fits) >= RUNS_TO_RULE_OUT else None
            yield Check(words, f"{fits.sum():,} of {len(fits):,} runs", passed)

    def mean_between(
        self, wanted: Iterable[CellQuery], indicator: str, low: float, high: float = np.inf
    ) -> Iterator[Check]:
        for cell in self.cells(wanted):
            mean = self.results.summary(cell).mean(indicator)
            value = with_interval(mean, variable_of(indicator).format)
            numbers = f"{_name(indicator)} {value}, {of_runs(mean)}"
            yield Check(cell_name(cell.setup), numbers, between(mean, low, high))

    def compare(
        self,
        wanted: CellQuery,
        baseline: CellQuery,
        indicator: str,
        judge: Callable[[Estimate, float], bool | None],
    ) -> Iterator[Check]:
        """Compare an indicator between two cells.

        `judge` takes the difference of the means, and the baseline's mean.
        """
        if len(cells := self.cells([wanted, baseline])) == 2:
            found, spec = (
                contrast_of_cells(self.results, cells[0], cells[1], indicator),
                variable_of(indicator).format,
            )
            yield Check(
                _against(*(cell.setup for cell in cells)),
                f"{_name(indicator)} {number(found.ours.mean, spec)} against "
                f"{number(found.baseline.mean, spec)}, a difference of "
                f"{with_interval(found.difference, '+' + spec)}, in {found.difference.runs:,} "
                f"runs of each",
                judge(found.difference, found.baseline.mean),
            )


def every_run(subject: str, fits: NDArray[np.bool_], words: str) -> Check:
    passed = False if not fits.all() else True if len(fits) >= RUNS_TO_RULE_OUT else None
    return Check(subject, f"{words} in {fits.sum():,} of {len(fits):,} runs", passed)


def between(value: Estimate, low: float, high: float) -> bool | None:
    """True if the whole interval lies between the bounds, and False if none of it does."""
    if low < value.low and value.high < high:
        return True
    return False if value.high <= low or value.low >= high else None


def larger(difference: Estimate, baseline: float) -> bool | None:
    return between(difference, 0, np.inf)


def alike(difference: Estimate, baseline: float) -> bool | None:
    return between(difference, -ALIKE * baseline, ALIKE * baseline)


def unlike(difference: Estimate, baseline: float) -> bool | None:
    same = alike(difference, baseline)
    return None if same is None else not same


def _name(indicator: str) -> str:
    return variable_of(indicator).label.lower()


def _against(model: Setup, baseline: Setup) -> str:
    others = [setting(baseline, name) for name in varying([model, baseline])]
    return f"{cell_name(model)}, against {', '.join(others)}"


class Claim(NamedTuple):
    section: str
    text: str
    criterion: str
    test: Callable[[Evidence], Iterable[Check]]
    is_by_definition: bool = False
    """Whether our rules or formation names decide the claim, so that no run could say otherwise."""


class Finding(NamedTuple):
    claim: Claim
    checks: list[Check]

    @property
    def verdict(self) -> str:
        if self.claim.is_by_definition and self.checks:
            return BY_DEFINITION
        outcomes = {check.passed for check in self.checks}
        if False in outcomes:
            return IN_PART if True in outcomes else FAILS
        if None in outcomes:
            return TOO_FEW_RUNS
        return HOLDS if outcomes else NOT_TESTED


class Claims(list[Claim]):
    def claim(
        self, section: str, text: str, criterion: str, *, is_by_definition: bool = False
    ) -> Callable[[Callable[[Evidence], Iterable[Check]]], None]:
        return lambda test: self.append(Claim(section, text, criterion, test, is_by_definition))

    def tested(self, results: Results) -> list[Finding]:
        return [Finding(claim, list(claim.test(Evidence(results)))) for claim in self]


def tally(findings: list[Finding]) -> str:
    counts = Counter(finding.verdict for finding in findings)
    plurals = {HOLDS: "hold", IN_PART: "hold in part", FAILS: "fail"}
    parts = [
        f"{counts[verdict]} {verdict if counts[verdict] == 1 else plural}"
        for verdict, plural in plurals.items()
        if counts[verdict]
    ]
    if counts[TOO_FEW_RUNS]:
        parts.append(f"{counts[TOO_FEW_RUNS]} had {TOO_FEW_RUNS}")
    if counts[NOT_TESTED]:
        parts.append(f"{counts[NOT_TESTED]} could not be tested")
    decided = counts[BY_DEFINITION]
    apart = f" Our rules and names decide {decided} more beforehand." if decided else ""
    listed = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
    return f"{len(findings) - decided} claims that runs can decide, {listed}.{apart}"


def claims_table(findings: list[Finding]) -> ReportTable:
    prose = [Heading(header, wraps=True) for header in ("Claim", "Criterion", "Numbers")]
    return ReportTable(
        "The thesis's claims",
        "Each is tested against the stored runs.",
        [Heading("Section"), *prose, Heading("Verdict")],
        [
            [
                finding.claim.section,
                finding.claim.text,
                finding.claim.criterion,
                "; ".join(
                    f"{check.subject}: {check.numbers} ({check.outcome})"
                    for check in finding.checks
                )
                or f"It needs the thesis's cells, with at least {FEWEST_RUNS} runs each.",
                finding.verdict,
            ]
            for finding in findings
        ],
    )


def claims_dataset(findings: list[Finding]) -> LabelledArrays | None:
    """Each claim's verdict, and how many of its checks passed, failed or were undecided."""
    if not any(finding.checks for finding in findings):
        return None
    columns: dict[str, list[Any]] = {
        "section": [finding.claim.section for finding in findings],
        "text": [finding.claim.text for finding in findings],
        "verdict": [finding.verdict for finding in findings],
    }
    for name, outcome in {"passed": True, "failed": False, "undecided": None}.items():
        columns[name] = [
            sum(check.passed == outcome for check in finding.checks) for finding in findings
        ]
    return {name: (["claim"], column, {}) for name, column in columns.items()}
