"""Compares the thesis's birds with field measurements of real birds."""

from ...core.wording import with_interval
from ...report.table import Entry, Heading, ReportTable
from ...store.results import Results
from ..cells import large

_REVIEW = "as reviewed by Lebar Bajec and Heppner 2009"
_GOULD, _GODWITS = f"Gould and Heppner 1974, {_REVIEW}", "Corcoran and Hedrick 2019"
_PHOTOGRAPHED = "34° to 67°"
_FIELD = (
    ("opening_angle", "Canada geese, 5 flocks", "34° ± 6°", _GOULD),
    ("opening_angle", "Canada geese, by radar", "38° to 124°", f"Williams et al. 1976, {_REVIEW}"),
    ("opening_angle", "American white pelicans, 12 flocks", "67°",
     f"O'Malley and Evans 1982, {_REVIEW}"),
    ("tip_spacing", "Marbled godwits, 4 Vs", "−0.2 (the mode)", _GODWITS),
    ("depth", "Marbled godwits, 4 Vs", "0.5 (the mode)", _GODWITS),
)  # fmt: skip
NEEDS = large(15)


def field_table(results: Results) -> ReportTable:
    summary = results.summary(results.cell(NEEDS))
    rows: list[list[Entry]] = [
        [variable.label, with_interval(summary.mean(name), variable.format), value, birds, source]
        for name, birds, value, source in _FIELD
        for variable in [summary.variables[name]]
    ]
    echelons, vs = summary.formations["echelon"], summary.formations["v"] + summary.formations["j"]
    rows.append(
        [
            "Commonest shape",
            f"{echelons:,} echelons, {vs:,} Vs and Js",
            "More echelons than Vs and Js",
            "Canada geese, 104 flocks",
            _GOULD,
        ]
    )
    headers = "Quantity", "15 large birds at 180°", "In the field", "Birds", "Source"
    return ReportTable(
        "The thesis's birds beside real ones",
        "Ours are means with 95% intervals. The field studies each have a method of their own.",
        [Heading(header, wraps=header == "Source") for header in headers],
        rows,
    )


def angle_words(results: Results) -> str:
    angle = results.summary(results.cell(NEEDS)).average("opening_angle")
    return (
        f"15 large birds open their V to {angle:.0f}°, where photographs of geese and pelicans "
        f"show {_PHOTOGRAPHED}."
    )
