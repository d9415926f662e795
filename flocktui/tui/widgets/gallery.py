"""The final states of several runs, side by side."""

from collections.abc import Callable

from textual import work

from flocktui.engine.support.inputs import InputError

from ...data.replay import Replay
from ...render.canvas import Canvas, Ink
from ...render.gallery import draw_gallery, tiles_in
from ...render.scene import Layers
from ...render.text import printable
from ..background import in_background
from .picture import Picture, is_ascii

Titled = list[tuple[str, Replay]]


class Gallery(Picture):
    def __init__(self) -> None:
        super().__init__(bands=1)
        self._find: Callable[[int], Titled] | None = None
        self._shown: Titled | str = ""

    def load(self, find: Callable[[int], Titled] | None) -> None:
        """Show the runs that `find` returns. It is called in the background, with how many fit."""
        self._find = find
        self._load()

    @work(exclusive=True)
    async def _load(self) -> None:
        find, (columns, rows) = self._find, tiles_in(*self.size)
        try:
            self._shown = await in_background(lambda: find(columns * rows)) if find else ""
        except InputError as error:
            self._shown = str(error)
        self.draw()

    def on_resize(self) -> None:
        self._load()

    def draw(self) -> None:
        if isinstance(self._shown, str):
            canvas = Canvas(*self.size)
            canvas.write(1, 0, printable(self._shown)[-max(1, canvas.width - 2) :], Ink.FAINT)
            self.show(canvas)
        else:
            self.show(draw_gallery(self._shown, *self.size, Layers(is_ascii(self.app))))
