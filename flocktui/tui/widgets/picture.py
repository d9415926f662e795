"""Shows a canvas, and sends the terminal only what changed."""

from typing import Any

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import App, ComposeResult
from textual.geometry import Offset, Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from ...render.canvas import Canvas, Ink

STYLES = {
    Ink.PLAIN: Style(),
    Ink.FAINT: Style(dim=True),
    Ink.LEADER: Style(color="red", bold=True),
    Ink.GUIDE: Style(color="cyan"),
    Ink.GOOD: Style(color="green"),
    Ink.BAD: Style(color="magenta"),
    Ink.CHOSEN: Style(reverse=True, bold=True),
    Ink.LOW: Style(color="bright_blue"),
    Ink.MIDDLE: Style(),
    Ink.HIGH: Style(color="yellow", bold=True),
}
_ESCAPE_BYTES = 32  # the escape codes that place and colour one row of a band


def is_ascii(app: App[Any]) -> bool:
    return bool(getattr(app, "ascii_only", False))


class Picture(Widget):
    """A canvas in narrow vertical bands, as Textual resends a row from its widget's left edge."""

    class Resized(Message):
        """The picture has a new size, and needs redrawing."""

    def __init__(self, *, bands: int = 8, id: str | None = None, classes: str = "") -> None:
        super().__init__(id=id, classes=classes)
        self.canvas = Canvas(0, 0)
        self.bytes_sent = 0
        """An estimate of the bytes sent to the terminal so far."""
        self._bands = [_Band(self) for _ in range(bands)]

    def compose(self) -> ComposeResult:
        yield from self._bands

    def on_resize(self) -> None:
        self.post_message(self.Resized())

    def show(self, canvas: Canvas) -> None:
        old, self.canvas = self.canvas, canvas
        hidden = not all(band.size.width for band in self._bands)  # changes cannot be tracked
        if hidden or old.letters.shape != canvas.letters.shape:
            for band in self._bands:
                band.refresh()
            return
        changed = (old.letters != canvas.letters) | (old.inks != canvas.inks)
        for band in self._bands:
            start, width = band.start, band.size.width
            if rows := changed[:, start : start + width].any(axis=1).nonzero()[0].tolist():
                band.refresh(*(Region(0, row, width, 1) for row in rows))
                self.bytes_sent += len(rows) * (width + _ESCAPE_BYTES)

    def spot(self, event: events.MouseEvent) -> Offset | None:
        """The column and row of the canvas under the mouse, or None if the mouse is outside."""
        inside = self.content_region.contains_point(event.screen_offset)
        return event.screen_offset - self.content_region.offset if inside else None


class _Band(Widget):
    def __init__(self, picture: Picture) -> None:
        super().__init__()
        self.picture = picture
        self._span = 0, 0

    @property
    def start(self) -> int:
        return self.region.x - self.picture.content_region.x

    def render_lines(self, crop: Region) -> list[Strip]:
        self._span = self.start, self.size.width  # slow to look up for each line
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        canvas, (start, width) = self.picture.canvas, self._span
        stretches = canvas.stretches(y, start, start + width) if y < canvas.height else ()
        return Strip(Segment(text, STYLES[ink]) for text, ink in stretches).adjust_cell_length(
            width, Style()
        )
