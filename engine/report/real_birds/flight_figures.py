"""One real flight: where it went, its shapes over time, and who led."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ...core.wording import shortened
from ...indicators.kernels.shapes import FORMATIONS, formation_title
from ...store.results import Results
from ...support.arrays import NOBODY, Floats, Ints
from ..contents import PanelGrid
from ..figures.birds import gallery, still_of
from ..figures.style import BLUE, INK, ORANGE, PALE, margins, say_missing, ticks_for
from .samples import RealFlight

_MOST_POINTS, _SPANS, MOST_BIRDS = 5000, 200, 30


def stills(flights: Sequence[RealFlight], results: Results) -> Figure:
    shown = [
        still_of(f"{flight.title}, at {flight.run.setup.time_of(frame):,.1f} s", flight.run, frame)
        for flight in flights
        for frame in [flight.run.representative_frame]
    ]
    return gallery(shown, len(shown), 2.4 * max(1.6, len(shown)), one_scale=False)[0]


def course(flight: RealFlight, results: Results) -> PanelGrid:
    panels = {"from-above": _from_above, "shapes": _shapes, "roles": _roles}
    return PanelGrid(
        {name: partial(draw, flight) for name, draw in panels.items()}, 3, _height(flight)
    )


def leadership(flight: RealFlight, results: Results) -> PanelGrid:
    panels = {"delays": _delays, "time-behind": _time_behind, "reciprocity": _reciprocity}
    return PanelGrid(
        {name: partial(draw, flight) for name, draw in panels.items()}, 3, _height(flight)
    )


def _height(flight: RealFlight) -> float:
    return max(2.5, 0.6 + 0.11 * min(MOST_BIRDS, flight.run.setup.birds))


def _most_present(flight: RealFlight) -> Ints:
    frames = (~np.isnan(flight.frames.tracks["x"])).sum(axis=0)
    return np.sort(np.argsort(-frames, kind="stable")[:MOST_BIRDS])


def _names(flight: RealFlight, birds: Iterable[int]) -> list[str]:
    return [shortened(flight.run.setup.bird_name(bird), 14) for bird in birds]


def _from_above(flight: RealFlight, axes: Axes) -> None:
    run = flight.run
    flying = run.with_birds(1)
    shown = slice(flying[0], flying[-1] + 1, -(-len(flying) // _MOST_POINTS))
    x, y = (run.tracks[axis][:MOST_BIRDS, shown] for axis in "xy")
    axes.plot(x.T, y.T, color=BLUE, linewidth=0.4, alpha=0.6)
    axes.plot(x[:, 0], y[:, 0], "o", color=INK, label="Start")
    axes.set(xlabel="x (m)", ylabel="y (m)", title="From above")
    axes.set_aspect("equal", adjustable="datalim")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(3))


def _shapes(flight: RealFlight, axes: Axes) -> None:
    run = flight.run
    if not len(flight.frames):
        say_missing(axes, "No two birds fly at once.")
        return
    named = flight.values["formation"]
    frames = (run.setup.time_of(run.with_birds(2)) / run.setup.interval).round().astype(int)
    width = -(-(frames[-1] - frames[0] + 1) // _SPANS)
    span = (frames - frames[0]) // width
    with np.errstate(invalid="ignore"):
        shares = [np.bincount(span, named == name) / np.bincount(span) for name in FORMATIONS]
    ends = np.array([frames[0], frames[0] + width * (span[-1] + 1)]) * run.setup.interval
    axes.set_facecolor(PALE)
    axes.imshow(
        shares,
        cmap="Blues",
        clim=(0, 1),
        aspect="auto",
        interpolation="none",
        extent=(ends[0], ends[1], len(FORMATIONS) - 0.5, -0.5),
    )
    axes.set_yticks(range(len(FORMATIONS)), list(map(formation_title, FORMATIONS)))
    axes.xaxis.set_major_locator(MaxNLocator(3))
    axes.set(xlabel="Time (s)", title="Shapes")


def _roles(flight: RealFlight, axes: Axes) -> None:
    follows = np.nan_to_num(flight.values["follows"], nan=NOBODY).astype(int)
    there = ~np.isnan(flight.frames.tracks["x"])
    followed = np.zeros_like(there)
    frame, bird = np.nonzero(follows != NOBODY)
    followed[frame, follows[frame, bird]] = True
    birds = _most_present(flight)
    left = np.zeros(len(birds))
    for label, role, style in (
        (
            "Leader, with a follower",
            followed & (follows == NOBODY),
            {"color": ORANGE, "hatch": "////"},
        ),
        ("Follower", follows != NOBODY, {"color": BLUE}),
        ("Leader, with none", there & ~followed & (follows == NOBODY), {"color": PALE}),
    ):
        shares = (role.sum(axis=0) / np.maximum(1, there.sum(axis=0)))[birds]
        axes.barh(range(len(birds)), shares, left=left, label=label, linewidth=0, **style)  # type: ignore[arg-type]
        left = left + shares
    axes.set_yticks(range(len(birds)), _names(flight, birds))
    axes.set(xlim=(0, 1), ylim=(len(birds) - 0.5, -0.5), xlabel="Share of time", title="Roles")
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def _delays(flight: RealFlight, axes: Axes) -> None:
    shown = set(_most_present(flight))
    order = {bird: delay for bird, delay in flight.turn_order.items() if bird in shown}
    if not order:
        say_missing(axes, "No pair has\na turn delay.")
        return
    delays, rows = list(order.values()), range(len(order))
    axes.axvline(0, color=PALE, linewidth=0.8)
    axes.errorbar([delay.mean for delay in delays], rows, xerr=margins(delays), fmt="o", color=BLUE)
    axes.set_yticks(rows, _names(flight, order))
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel="Mean turn delay (s)", title="Who turns first")


def _shares_behind(flight: RealFlight, axes: Axes) -> Floats | None:
    shares = flight.stored.get("time_behind")
    if shares is None or not (shares > 0).any():
        say_missing(axes, "No time behind another.")
        return None
    return shares


def _time_behind(flight: RealFlight, axes: Axes) -> None:
    if (shares := _shares_behind(flight, axes)) is None:
        return
    birds = _most_present(flight)
    axes.set_facecolor(PALE)
    image = axes.imshow(shares[np.ix_(birds, birds)], cmap="Blues", vmin=0, aspect="auto")
    names, size = _names(flight, birds), min(7, 100 / len(birds))
    axes.set_xticks(range(len(birds)), names, rotation=90, fontsize=size)
    axes.set_yticks(range(len(birds)), names)
    axes.set(xlabel="The bird ahead", ylabel="The follower", title="Time behind")
    axes.figure.colorbar(image, ax=axes, format=ticks_for("%"))


def _reciprocity(flight: RealFlight, axes: Axes) -> None:
    if (shares := _shares_behind(flight, axes)) is None:
        return
    pairs = np.triu_indices(len(shares), 1)
    more, less = (end(shares[pairs], shares.T[pairs]) for end in (np.maximum, np.minimum))
    axes.plot([0, np.nanmax(more)], [0, np.nanmax(more)], color=PALE, linewidth=0.8)
    axes.plot(more, less, "o", color=BLUE, alpha=0.6, markeredgewidth=0)
    axes.set(xlabel="The longer time behind", ylabel="The shorter", title="Each pair")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(4))
        axis.set_major_formatter(ticks_for("%"))
