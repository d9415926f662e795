"""The player's clock and time line."""

from dataclasses import dataclass, field

import numpy as np

from flocktui.engine.core.setup import Setup
from flocktui.engine.support.arrays import Ints

from .canvas import Canvas, Ink
from .sparklines import cursor_column

FRAMES_PER_SECOND = 30
SPEEDS = (2, 5, 10, 30, 60, 120, 300, 1000, 3000)
"""The playback speeds, in steps per second."""


@dataclass
class Clock:
    steps: int = 0
    horizon: int = 0
    """The last step at which a bird moves. Playing stops there."""
    playing: bool = False
    speed: int = FRAMES_PER_SECOND
    timed: Setup | None = None
    """The setup by which steps are shown as times, unless a step is its own time."""
    with_birds: Ints = field(default_factory=lambda: np.arange(0))
    """The steps at which any bird is present. Playback skips the steps between them."""
    first: int = 0
    """The step that time 0 stands for, as a flight without end drops its early frames."""
    is_endless: bool = False
    """Whether more frames are coming, so that playing waits at the horizon."""
    _time: float = 0

    @classmethod
    def of(cls, setup: Setup) -> "Clock":
        if setup.counts_steps:
            return cls(setup.steps)
        seconds = setup.seconds_per_frame or 1 / FRAMES_PER_SECOND
        speed = min(SPEEDS[1:], key=lambda speed: abs(speed * seconds - 1))
        return cls(setup.steps, speed=speed, timed=setup)

    @property
    def time(self) -> int:
        return int(self._time)

    def seek(self, time: float) -> None:
        self._time = max(0, min(time, self.steps))

    def start_at(self, first: int) -> None:
        """Count time from another step, and stay at the same moment."""
        self._time, self.first = self._time + self.first - first, first

    def advance(self, seconds: float) -> None:
        self.seek(min(self._time + seconds * self.speed, max(self.horizon, self.time)))
        coming = self.with_birds[self.with_birds.searchsorted(self.time) :]
        self.seek(max(self._time, coming[0]) if len(coming) else self._time)
        self.playing = self.is_endless or self.time < self.horizon

    def toggle(self) -> None:
        self.playing = not self.playing
        if self.playing and self.time >= self.horizon and not self.is_endless:
            self.seek(0)

    def change_speed(self, way: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + way, len(SPEEDS) - 1))]

    def words(self, step: int) -> str:
        step += self.first
        return f"{self.timed.time_of(step):.1f}" if self.timed else str(step)

    def with_unit(self, words: str, steps: str = "step") -> str:
        """Words for one time or two, such as "step 3 of 9" or "0.3 of 0.9 s"."""
        return f"{words} {self.timed.units['time']}" if self.timed else f"{steps} {words}"

    def draw(self, width: int) -> Canvas:
        canvas, (start, length) = Canvas(width, 1), self._bar(width)
        state = "playing" if self.playing else "paused"
        now, end = self.words(self.time), self.words(self.steps)
        seconds = self.timed and self.timed.seconds_per_frame
        pace = f"{self.speed * seconds:.3g}x" if seconds else f"{self.speed}/s"
        canvas.write(0, 0, f"{self.with_unit(f'{now:>{len(end)}}/{end}')} {state:7} {pace}")
        cursor = cursor_column(self.time, self.horizon, length)
        canvas.write(start, 0, "─" * length + f" {self.words(self.horizon)}", Ink.FAINT)
        canvas.write(start, 0, "━" * cursor, Ink.GUIDE)
        canvas.write(start + cursor, 0, "█", Ink.LEADER)
        return canvas

    def seek_column(self, column: int, width: int) -> None:
        """Go to the place on the bar that `draw` puts in this column."""
        start, length = self._bar(width)
        if column >= start:
            self.seek(min(self.horizon, round((column - start) / (length - 1) * self.horizon)))

    def _bar(self, width: int) -> tuple[int, int]:
        """The bar's first column and length. It lies between the status text and the last step."""
        end = width - len(self.words(self.horizon)) - 1
        length = max(2, end - 22 - 2 * len(self.words(self.steps)))
        return end - length, length
