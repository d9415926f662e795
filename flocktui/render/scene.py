"""Draws a frame of a run on a canvas."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from flocktui.engine.support.arrays import Array, Floats

from ..data.replay import Replay
from .bird_labels import BirdLabels, bird_labels
from .camera import CELL_SHAPE, Side, Viewport, box_of
from .canvas import Canvas, Ink
from .crowds import draw_as_letters, draw_in_dots, merging
from .inspector import turn_of
from .text import ARROWS, printable, to_ascii

if TYPE_CHECKING:  # it needs numba, and the first screen does not wait for that
    from flocktui.engine.models.thesis.explain import Turn

BIRD, LEADER, SELECTED, SEEN = "o", "A", "@", "*"
LEGEND = f"""\
-{BIRD}-  a bird, wings to scale       -{LEADER}-  a leader: in nobody's region
{ARROWS}  a bird's heading        / ~  segments   :::  regions
-{SELECTED}-  the selected bird            -{SEEN}-  a bird that it sees
===  a gap that it can see        xxx  a gap that is hidden
 |   its station                  . .  the edge of its search angle
Birds that would merge are drawn in dots. In ASCII they lose their wings, and a digit stands for \
so many birds in one place."""
_TRAIL_STEPS, _STYLE_STEPS = 40, 60
_MOST_LABELS = 60
_SLOPES = np.array(list("-/|\\"))


@dataclass
class Layers:
    is_ascii: bool = False
    segments: bool = False
    regions: bool = False
    trails: bool = False
    sparklines: bool = True
    indicator: str = ""
    """The indicator by which birds are coloured and labelled, if any."""


def fitted_view(replay: Replay, time: int, columns: int, rows: int) -> Viewport:
    box = box_of(replay, time)
    return Viewport(box.x, box.y, box.scale(columns, rows, replay.space.wingspan), columns, rows)


def marks(replay: Replay) -> dict[str, str]:
    """A letter of its own for each yes-or-no track and trait, so that none rests on colour."""
    letters: dict[str, str] = {}
    for name, values in replay.model_values(0).items():
        if values.dtype == bool:
            free = (
                letter for letter in name.removeprefix("is_").upper() + "#%&" if letter not in "AO_"
            )
            letters[name] = next((letter for letter in free if letter not in letters.values()), "#")
    return letters


class Scene:
    """One frame, seen through one view."""

    def __init__(self, replay: Replay, time: int, view: Viewport, side: Side = Side.ABOVE) -> None:
        self.replay, self.time, self.view, self.side = replay, time, view, side
        self.space = replay.setup_at(time).space
        self.x, self.y = self._positions(time)
        self.canvas = Canvas(view.columns, view.rows)

    def draw(self, layers: Layers, selected: int | None = None) -> Canvas:
        from_above = self.side is Side.ABOVE
        selected = None if selected is None or np.isnan(self.x[selected]) else selected
        turn = None if selected is None else turn_of(self.replay, self.time, selected)
        if self.space.on_torus:
            self._torus_edges()
        if layers.regions and from_above:
            self._regions()
        if layers.trails:
            self._trails()
        if layers.segments and self.replay.is_prepared:
            for tail, head in self.replay.birds.segments(self.replay.index(self.time)):
                self._line(self.x[tail], self.y[tail], self.x[head], self.y[head], Ink.GUIDE)
        if turn and selected is not None and from_above:
            self._decision(selected, turn)
        labels = None
        if layers.indicator and self.replay.is_prepared:
            labels = bird_labels(self.replay, layers.indicator, self.time, selected)
        self._birds(selected, turn, labels, layers.is_ascii)
        if labels:
            self._label(labels.texts, labels.inks, selected)
        elif selected is not None:
            self._label(self.replay.tags, np.full(len(self.x), Ink.FAINT), selected)
        self._legend(labels)
        return self.canvas

    def nearest_bird(self, column: int, row: int) -> int:
        across, down = self.view.column(self.x) - column, self.view.row(self.y) - row
        return int(np.nan_to_num(np.hypot(across, down * CELL_SHAPE), nan=np.inf).argmin())

    def _legend(self, labels: BirdLabels | None) -> None:
        model_values = self.replay.model_values(self.time)
        words = (
            [] if self.side is Side.ABOVE else [f"from {self.side.name.lower()}, with height up"]
        )
        words += [
            f"{letter} {self.replay.run.variables[name].title.lower()}"
            for name, letter in marks(self.replay).items()
            if model_values[name].any()
        ]
        if others := np.sum(
            ~np.isnan(self.x) & ~self.replay.in_largest_flock[self.replay.index(self.time)]
        ):
            words.append(f"{others} more in other flocks")
        column = 1
        for text, ink in [
            *(labels.legend if labels else []),
            (printable("   ".join(words)), Ink.FAINT),
        ]:
            self.canvas.write(column, 0, text, ink)
            column += len(text) + 1

    def _positions(self, time: int) -> tuple[Floats, Floats]:
        """The birds' positions: on a torus, each one's image nearest to the middle of the view."""
        x, y = (self.replay.positions[axis][self.replay.index(time)] for axis in self.side.value)
        if not self.space.on_torus:
            return x, y
        width, height = self.space.torus_width, self.space.torus_height
        return x - width * np.round((x - self.view.x) / width), y - height * np.round(
            (y - self.view.y) / height
        )

    def _mark(self, x: Floats | float, y: Floats | float, letters: object, ink: object) -> None:
        self.canvas.put(self.view.column(x), self.view.row(y), np.asarray(letters), np.asarray(ink))

    def _line(self, x0: float, y0: float, x1: float, y1: float, ink: Ink, letter: str = "") -> None:
        count = min(
            4000, 2 + int(max(abs(x1 - x0), abs(y1 - y0) / CELL_SHAPE) / self.view.scale * 1.5)
        )
        letter = letter or _slope_letters(np.array(math.atan2(y1 - y0, x1 - x0))).item().replace(
            "-", "~"
        )
        self._mark(np.linspace(x0, x1, count), np.linspace(y0, y1, count), letter, ink)

    def _torus_edges(self) -> None:
        for side in (-0.5, 0.5):
            x, y = (
                self.view.x + side * self.space.torus_width,
                self.view.y + side * self.space.torus_height,
            )
            across = np.abs(self.view.xs() - self.view.x) <= self.space.torus_width / 2
            along = np.abs(self.view.ys() - self.view.y) <= self.space.torus_height / 2
            self._mark(self.view.xs()[across], y, ".", Ink.FAINT)
            self._mark(x, self.view.ys()[along], ":", Ink.FAINT)

    def _regions(self) -> None:
        xs, ys, space = self.view.xs(), self.view.ys()[:, None], self.space
        covered = np.zeros(self.canvas.letters.shape, bool)
        for x, y in zip(self.x, self.y, strict=True):
            if space.has_regions:  # as far as another bird's wing tip may be, and touch it
                beside = np.abs(xs - x) <= space.reach - space.wingspan / 2
                covered |= beside & (ys < y) & (ys > y - space.region_depth)
            else:  # two birds are in one flock if these discs touch
                covered |= np.hypot(xs - x, ys - y) <= space.flock_radius / 2
        rows, columns = covered.nonzero()
        self.canvas.put(columns, rows, ":", Ink.GUIDE)

    def _trails(self) -> None:
        for time in range(max(0, self.time - _TRAIL_STEPS), self.time, 2):
            self._mark(*self._positions(time), ".", Ink.FAINT)

    def _decision(self, bird: int, turn: Turn) -> None:
        """Draws the edges of the search sector, each gap's opening, and the station."""
        xs, y = self.view.xs(), self.y[bird]
        rise = np.abs(xs - self.x[bird]) * turn.view_slope
        self._mark(xs[::2], (y + rise)[::2], ".", Ink.FAINT)
        for gap in turn.gaps:
            letter, ink = ("=", Ink.GOOD) if gap.hidden_by is None else ("x", Ink.BAD)
            self._line(
                gap.opening[0], self.y[gap.anchor], gap.opening[1], self.y[gap.anchor], ink, letter
            )
        if turn.station is not None:
            self.canvas.put(
                self.view.column(turn.station), self.view.row(y) + np.arange(-1, 3), "|", Ink.GOOD
            )

    def _birds(
        self, selected: int | None, turn: Turn | None, labels: BirdLabels | None, is_ascii: bool
    ) -> None:
        heading = self.replay.frame(self.time).heading
        is_turned = self.space.has_regions or self.side is not Side.ABOVE
        heading = None if is_turned or heading is None else np.nan_to_num(heading, nan=np.pi / 2)
        leads = self.replay.leading(self.time)
        inks = np.where(leads, Ink.LEADER, Ink.PLAIN)
        bodies = np.where(leads, LEADER, BIRD)
        if heading is not None:
            bodies = np.array(list(ARROWS))[
                np.round(heading / (np.pi / 4)).astype(int) % len(ARROWS)
            ]
        if turn:
            seen = np.isin(np.arange(len(bodies)), turn.sees)
            bodies, inks = np.where(seen, SEEN, bodies), np.where(seen, Ink.GUIDE, inks)
        inks = labels.inks if labels else inks
        model_values = self.replay.model_values(self.time)
        for name, letter in reversed(marks(self.replay).items()):
            bodies = np.where(model_values[name], letter, bodies)
        forward = np.full(len(self.x), np.pi / 2) if heading is None else heading
        span = 0 if self.side is Side.BESIDE else self.space.wingspan
        cells = min(500, int(span / self.view.scale / 2 + 0.3))
        columns, rows = self.view.column(self.x), self.view.row(self.y)
        if heading is None:  # all are drawn alike, and bodies side by side merge too
            fine = ~np.isnan(self.x) & self._merge_about_now(max(cells, 1))
        else:  # an arrow shows more than dots do
            fine = merging(columns, rows, cells)
        self._winged(columns[~fine], rows[~fine], forward[~fine], cells, inks[~fine])
        self.canvas.put(columns[~fine], rows[~fine], bodies[~fine], inks[~fine])
        lettered = ~np.isin(bodies, [BIRD, *ARROWS])
        if is_ascii:
            draw_as_letters(self.canvas, columns[fine], rows[fine], bodies[fine], inks[fine])
        else:
            dotted = fine & ~lettered
            birds = self.x[dotted], self.y[dotted], forward[dotted]
            draw_in_dots(self.canvas, self.view, *birds, span, inks[dotted])
        # Where two share a cell, the one that matters shows.
        for marked in (lettered, leads):
            self.canvas.put(columns[marked], rows[marked], bodies[marked], inks[marked])
        if selected is not None:
            self.canvas.put(columns[selected], rows[selected], SELECTED, Ink.CHOSEN)

    def _merge_about_now(self, within: int) -> bool:
        """Whether birds merge now or at an end of this stretch of time, so no style flickers."""
        start = self.time - self.time % _STYLE_STEPS
        frames = map(self._positions, (self.time, start, start + _STYLE_STEPS))
        return any(merging(self.view.column(x), self.view.row(y), within).any() for x, y in frames)

    def _winged(
        self, columns: Floats, rows: Floats, heading: Floats, cells: int, inks: Array
    ) -> None:
        # Wings are counted in cells from the body, so that they keep their length as it moves.
        reach, span = np.arange(-cells, cells + 1)[:, None], heading - np.pi / 2
        across, up = np.round(reach * np.cos(span)), np.round(reach * np.sin(span) / CELL_SHAPE)
        self.canvas.put(columns + across, rows - up, _slope_letters(span), inks)

    def _label(self, texts: list[str], inks: Array, selected: int | None) -> None:
        """Writes beside as many birds as there is room for, from the selected one outward."""
        columns, rows = self.view.column(self.x), self.view.row(self.y)
        x, y = (
            (self.view.x, self.view.y) if selected is None else (self.x[selected], self.y[selected])
        )
        for bird in np.hypot(self.x - x, self.y - y).argsort()[:_MOST_LABELS]:
            if np.isnan(self.x[bird]):
                break
            text = to_ascii(printable(texts[bird]))
            column = int(columns[bird]) - (len(text) - 1) // 2
            for row in [int(rows[bird]) + way for way in (-1, 1)]:
                beside = self.canvas.letters[
                    row : row + 1, max(0, column - 1) : max(0, column + len(text) + 1)
                ]
                if (
                    row > 0  # the legend's
                    and self.canvas.is_blank(column, row, len(text))
                    and not np.char.isalnum(beside).any()
                ):
                    self.canvas.write(column, row, text, Ink(inks[bird]))
                    break


def _slope_letters(angles: Floats) -> Any:
    return _SLOPES[np.round(angles / (np.pi / 4)).astype(int) % len(_SLOPES)]
