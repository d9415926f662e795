"""The figures and the tables of a fit."""

import json
import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...analyses.base import range_in, variable_in
from ...analyses.fit.candidates import LEAST_ADEQUACY, LEAST_COVERAGE, LEAST_SHAPE_SHARE
from ...core.space import Space
from ...core.units import WINGSPANS
from ...core.wording import parameter_text, range_text, shortened, with_unit
from ...indicators.kernels.shapes import formation_title
from ...inference.rejection import FEWEST_COMPLETE
from ...support.arrays import NOBODY
from ..contents import AnswerFigure, PanelGrid
from ..figures.birds import Still, gallery
from ..figures.style import BLUE, GREY, INK, ORANGE, SKY, legible, set_x_scale, ticks_for
from ..table import Entry, Heading, ReportTable

_LONGEST_NAME, _BARS = 16, 20
_MARKERS = {True: (BLUE, "o", "Can explain"), False: (GREY, "s", "Cannot explain")}


def figures(answer: xr.Dataset) -> dict[str, AnswerFigure]:
    has_flight = _has_flight(answer)
    real = "The real flock, in a frame with the most birds in the air, and the"
    caption = (
        f"{real if has_flight else 'The'} final frames of the runs of each candidate that lie "
        "nearest in the matched numbers. All are at one scale, and leaders are orange triangles."
    )
    found = {"nearest": AnswerFigure("The nearest runs", caption, partial(_nearest, answer))}
    if panels := {
        f"{estimate.candidate.item()}-{estimate.parameter.item()}": partial(_accepted, estimate)
        for estimate in _trusted_estimates(answer)
    }:
        caption = (
            "The accepted values of each parameter, over its whole range. Before the fit they "
            "were spread evenly. Only the candidates that can explain the birds are shown."
        )
        found["estimates"] = AnswerFigure("Estimates", caption, partial(PanelGrid, panels, 3, 1.8))
    spread = "The median of each candidate's accepted runs, and the range that holds 90% of them."
    names, matched = answer.compared.values.tolist(), answer.sizes["indicator"]
    draw = partial(_indicators, answer, names[:matched])
    found["matched"] = AnswerFigure("The matched numbers", spread, draw)
    if names[matched:]:
        use = "test it afresh" if has_flight else "are its predictions"
        caption = f"{spread} The fit did not look at these, so they {use}."
        draw = partial(_indicators, answer, names[matched:])
        found["unmatched"] = AnswerFigure("The other indicators", caption, draw)
    return found


def _has_flight(answer: xr.Dataset) -> bool:
    return not answer.frame_candidate.values[0]


def _varied(candidate: xr.Dataset) -> list[xr.Dataset]:
    """A candidate's findings for each parameter that it has a range of, in alphabetical order."""
    names = candidate.parameter.values[candidate.range_from.notnull()]
    return [candidate.sel(parameter=name) for name in sorted(names)]


def _trusted_estimates(answer: xr.Dataset) -> Iterator[xr.Dataset]:
    """The estimates of the candidates that can explain the birds, the most probable first."""
    for index in np.argsort(-answer.probability.values, kind="stable"):
        if answer.can_explain[index]:
            yield from _varied(answer.isel(candidate=index))


def _nearest(answer: xr.Dataset) -> Figure:
    stills = [_still(answer.isel(frame=index)) for index in range(answer.sizes["frame"])]
    return gallery(stills, min(4, max(2, len(stills))))[0]


def _still(frame: xr.Dataset) -> Still | str:
    name, point = shortened(frame.frame_candidate.item(), _LONGEST_NAME), int(frame.frame_point)
    if name and point == NOBODY:
        return f"No run of {name}\nis complete."
    positions = frame.frame_position.values
    x, y, z, heading = positions[:, ~np.isnan(positions[0])]
    if not len(x):
        return "No bird is left at the end."
    shape = formation_title(frame.frame_formation.item())
    title = f"{name}\nPoint {point}{f', {shape}' if shape else ''}" if name else "The real birds"
    space = Space(**json.loads(frame.frame_lengths.item()))
    heading = None if space.has_regions or np.isnan(heading).all() else heading
    z = None if np.isnan(z).all() else z
    return Still(title, space, x - x.mean(), y - y.mean(), heading, z, "wingspans")


def _accepted(estimate: xr.Dataset, axes: Axes) -> None:
    bounds, (low, median, high) = range_in(estimate), estimate.estimate.values
    bars = min(_BARS, int(bounds.high - bounds.low) + 1) if bounds.is_whole else _BARS
    edges = bounds.edges_at(np.linspace(0, 1, bars + 1)) - bounds.is_whole / 2
    axes.axvspan(low, high, color=SKY, alpha=0.2, linewidth=0, label="90% interval")
    axes.hist(estimate.accepted_value.values, edges.tolist(), color=BLUE)
    axes.axvline(median, color=INK, linewidth=1, label="Median")
    if not np.isnan(default := float(estimate.default)):
        axes.axvline(default, color=ORANGE, linestyle="--", label="The model's default")
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    label = estimate.parameter_label.item()
    axes.set(title=estimate.candidate.item(), xlabel=label, ylabel="Accepted runs")
    set_x_scale(axes, bounds)


def _indicators(answer: xr.Dataset, names: list[str]) -> PanelGrid:
    panels = {name: partial(_against_observed, answer.sel(compared=name)) for name in names}
    return PanelGrid(panels, 3, 0.8 + 0.22 * max(2, answer.sizes["candidate"]))


def _against_observed(indicator: xr.Dataset, axes: Axes) -> None:
    for row, (low, middle, high) in enumerate(indicator.predicted.values):
        if not np.isnan(middle):
            colour, marker, label = _MARKERS[bool(indicator.can_explain[row])]
            axes.plot([low, high], [row, row], color=colour)
            axes.plot(middle, row, marker, color=colour, label=label)
    observed, spread = float(indicator.compared_value), float(indicator.published_sd)
    if not np.isnan(observed):
        label = "The real birds" if _has_flight(indicator) else "Published"
        axes.axvline(observed, color=ORANGE, label=label)
    if not np.isnan(spread):
        axes.axvspan(observed - spread, observed + spread, color=ORANGE, alpha=0.15, linewidth=0)
    labels = [shortened(name, _LONGEST_NAME) for name in indicator.candidate.values]
    variable = variable_in(indicator)
    axes.set_yticks(range(len(labels)), labels)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.xaxis.set_major_formatter(ticks_for(variable.format))
    label = variable.label.replace("Share of frames:", "Share:").replace("Share of runs:", "Share:")
    axes.set(xlabel=label, xlim=legible(*axes.get_xlim()), ylim=(len(labels) - 0.5, -0.5))


def tables(answer: xr.Dataset) -> dict[str, ReportTable]:
    found = {"candidates": _candidates(answer)}
    if answer.can_explain.any():
        found["estimates"] = _estimates(answer)
    if answer.sizes["candidate"] > 1:
        found["confusion"] = _confusion(answer)
    return found


def _candidates(answer: xr.Dataset) -> ReportTable:
    columns = [
        Heading("Candidate"),
        Heading("Model"),
        Heading("Ranges", wraps=True),
        Heading("Can explain"),
        Heading("Complete runs", ",d"),
        Heading("Adequacy", ".3f"),
        Heading("Same formation", ".0%"),
        Heading("Probability", ".2f"),
    ]
    rows: list[list[Entry]] = []
    for name in answer.candidate.values.tolist():
        candidate = answer.sel(candidate=name)
        ranges = (
            f"{varied.parameter.item()} {range_text(*range_in(varied))}"
            for varied in _varied(candidate)
        )
        numbers = ("complete", "adequacy", "formation_share", "probability")
        words = name, candidate.model.item(), "; ".join(ranges), candidate.verdict.item()
        rows.append([*words, *(candidate[number].item() for number in numbers)])
    note = (
        "Adequacy is the share of a candidate's own runs that lie at least as far from their "
        "nearest runs as the birds do. A candidate cannot explain the birds if that is under "
        f"{LEAST_ADEQUACY}, if under {LEAST_SHAPE_SHARE:.0%} of its accepted runs have the "
        f"flight's commonest formation, or if under {FEWEST_COMPLETE} of its runs have every "
        "matched value. Probability only ranks the candidates, so it may be high for one that "
        "cannot explain the birds."
    )
    return ReportTable("The candidates", note, columns, rows)


def _estimates(answer: xr.Dataset) -> ReportTable:
    digits, rows = 3, list[list[Entry]]()
    for estimate in _trusted_estimates(answer):
        low, _, high = quantiles = estimate.estimate.values
        if high > low:  # a narrow interval far from 0 needs more
            digits = max(digits, 2 + math.ceil(math.log10(max(-low, high) / (high - low))))
        names = estimate.candidate.item(), estimate.parameter.item()
        sizes = {WINGSPANS: float(estimate.unit_in_wingspans), "m": float(estimate.unit_in_metres)}
        sizes.pop(estimate.unit.item(), None)
        for unit, size in ({estimate.unit.item(): 1.0} | sizes).items():
            if not math.isnan(size):
                least, most = range_in(estimate).ends
                ends = with_unit(range_text(least * size, most * size), unit)
                default = float(estimate.default) * size
                words = *names, ends, "none" if math.isnan(default) else parameter_text(default)
                low, median, high = (quantiles * size).tolist()
                rows.append([*words, median, low, high, float(estimate.coverage)])
    columns = [Heading(header) for header in ("Candidate", "Parameter", "Range", "Default")]
    columns += [Heading(header, f".{digits}g") for header in ("Median", "5%", "95%")]
    note = (
        "A length has a row for each unit. Coverage is the share of held-out runs whose own 90% "
        "interval holds their true value. An interval can be trusted if that is at least "
        f"{LEAST_COVERAGE}."
    )
    return ReportTable("The estimates", note, [*columns, Heading("Coverage", ".2f")], rows)


def _confusion(answer: xr.Dataset) -> ReportTable:
    names, confusion = answer.candidate.values.tolist(), answer.confusion.values.tolist()
    columns = [Heading("A run of"), *(Heading(f"Taken for {name}", ".0%") for name in names)]
    rows = [[name, *shares] for name, shares in zip(names, confusion, strict=True)]
    note = "A held-out run is taken for the candidate that has most of the runs nearest to it."
    return ReportTable("How often the method confuses the candidates", note, columns, rows)
