"""The findings on real flights, as a dataset and as tables."""

from collections.abc import Sequence

import numpy as np

from ...core.variables import Variables
from ...core.wording import NO_VALUE, difference_text, format_for, interval, number, with_interval
from ...indicators.field_savings import DRAG_CAVEAT
from ...indicators.registry import INDICATORS
from ...inference.null_tests import RECIPROCITY, NullResult
from ...store.analysis_files import LabelledArrays
from ...support.time_series import why_no_interval
from ..table import Entry, Heading, ReportTable
from .samples import METHODS, MOST_WHOLE_RUNS, Pool, RealFlight, Sample
from .sentences import p_text

_STATISTICS = ["mean", "low", "high", "count"]
_STATISTICS += [f"{method}_{field}" for method in METHODS for field in NullResult._fields]


def findings(samples: Sequence[Sample], variables: Variables) -> LabelledArrays:
    def row(sample: Sample, name: str) -> list[float]:
        mean = sample.mean(name)
        values = [mean.mean, mean.low, mean.high, mean.runs]
        if isinstance(sample, RealFlight):
            values += (value for method in METHODS for value in sample.null(name, method))
        return values + [np.nan] * (len(_STATISTICS) - len(values))

    arrays: LabelledArrays = {
        name: (
            ("flock", "statistic"),
            [row(sample, name) for sample in samples],
            about.attributes(),
        )
        for name, about in variables.items()
    }
    labels = {"flock": [sample.title for sample in samples], "statistic": _STATISTICS}
    return arrays | {name: ([name], texts, {}) for name, texts in labels.items()}


def against_chance(flight: RealFlight, variables: Variables) -> ReportTable:
    rows: list[list[Entry]] = []
    for name, variable in variables.items():
        mean = flight.mean(name)
        spec = format_for(mean, variable.format)
        if not mean.runs or name == RECIPROCITY or INDICATORS[name].estimate:  # they have sections
            continue
        doubt = interval(mean, spec)[1:-1]
        if not doubt and len(flight.frames) > 1:
            doubt = why_no_interval(mean)
        tested = number(flight.null(name).observed, spec)
        rows.append([variable.label, number(mean.mean, spec), doubt, f"{mean.runs:,}", tested])
        for null in (flight.null(name, method) for method in METHODS):
            drawn = mean._replace(mean=null.null, low=null.null_low, high=null.null_high)
            has_p = not np.isnan(null.p)
            rows[-1] += [with_interval(drawn, spec) if has_p else NO_VALUE, p_text(null.p)]
    settings = flight.null_settings("rotation")
    tests = (
        f"The tests use {min(settings.frames, len(flight.frames))} evenly spaced frames, whose "
        f"mean is under Tested. Each null is the mean and the 95% range of {settings.draws} draws, "
        f"from seed {settings.seed}. p is two-sided, and cannot be under "
        f"{2 / (settings.draws + 1):.2f}. It is not corrected for the many rows, so one in twenty "
        "is under 0.05 by chance. A dash means no test: both nulls keep the number of flocks and "
        "the spread in height and heading, and most rotated flocks have no arms."
        if flight.frames_for_nulls
        else "The flock is too large for the report's null tests. flocktui.null_test takes any."
    )
    columns = [Heading("Indicator")]
    for header in ("Mean", "95% interval", "Frames", "Tested", "Rotated", "p", "Shifted", "p "):
        columns.append(Heading(header, ""))
    return ReportTable(f"{flight.title}, against chance", tests, columns, rows)


def by_place(flight: RealFlight) -> ReportTable | None:
    if not (arms := flight.arms) or not arms.across.means:
        return None
    rows: list[list[Entry]] = [
        ["left" if place < 0 else "right", abs(place), mean.runs]
        + [
            by_arm_place[place].mean
            for spacing in (arms.across, arms.along)
            for by_arm_place in (spacing.means, spacing.deviations)
        ]
        for place, mean in sorted(
            arms.across.means.items(), key=lambda item: (item[0] > 0, abs(item[0]))
        )
    ]
    numbers = "Sideways", "Its mean deviation", "Depth", "Its mean deviation "
    columns = [Heading("Arm"), Heading("Place", "d"), Heading("Frames", ",d")]
    columns += [Heading(header, ".2f") for header in numbers]
    note = "Distances to the bird ahead, in wingspans. Place 1 follows the leader."
    return ReportTable(f"{flight.title}, by place on the arm", note, columns, rows)


def turn_order(flight: RealFlight) -> ReportTable | None:
    rows: list[list[Entry]] = [
        [flight.run.setup.bird_name(bird), delay.mean, delay.low, delay.high, delay.runs]
        for bird, delay in flight.turn_order.items()
    ]
    columns = [Heading(header, "+.2f") for header in ("Mean turn delay (s)", "Low", "High")]
    columns = [Heading("Bird"), *columns, Heading("Partners", "d")]
    note = "Positive means that the bird turns before the others. Low and High bound 95%."
    return ReportTable(f"{flight.title}, order of turning", note, columns, rows) if rows else None


def side_by_side(samples: Sequence[Sample], variables: Variables) -> ReportTable:
    rows: list[list[Entry]] = [["Frames", *(f"{len(sample.frames):,}" for sample in samples)]]
    for name, about in variables.items():
        rows.append(
            [about.label, *(with_interval(sample.mean(name), about.format) for sample in samples)]
        )
    return ReportTable(
        "Real birds",
        "Means with 95% intervals, where they can be told. A flight's are over its frames with "
        "two birds or more. Simulated birds are measured by the real birds' lengths, in the final "
        f"frame of each run, or for an indicator of a whole flight, in up to {MOST_WHOLE_RUNS} "
        f"runs that kept their frames. {DRAG_CAVEAT}",
        [Heading("Indicator"), *(Heading(sample.title, "") for sample in samples)],
        rows,
    )


def pooled(pool: Pool, variables: Variables) -> ReportTable:
    rows: list[list[Entry]] = []
    for name, about in variables.items():
        if (mean := pool.mean(name)).runs:
            beyond = (
                difference_text(pool.beyond_chance(name, method).difference, about.format)
                for method in METHODS
            )
            rows.append([about.label, str(mean.runs), with_interval(mean, about.format), *beyond])
    headers = "Indicator", "Flights", "Mean", "Minus the rotated", "Minus the shifted in time"
    note = (
        "Each flight counts once, however long it is, and brackets hold Student's 95% intervals. "
        "They assume that the flights are independent and of one kind, which flights of the same "
        "birds, or of different species, are not."
    )
    return ReportTable(pool.title, note, list(map(Heading, headers)), rows)
