"""One run in the player: its title, birds, inspector and sparklines."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from textual import events, work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widgets import Static

from flocktui.engine.core.labels import run_title
from flocktui.engine.support.inputs import InputError

from ...data.replay import Replay
from ...data.sources import Fresh, Source
from ...render.camera import CELL_SHAPE, Box, Side, Viewport, box_of
from ...render.canvas import Canvas
from ...render.inspector import describe
from ...render.scene import Layers, Scene
from ...render.sparklines import Layout, draw_sparklines
from ...render.text import clipped, printable
from ..background import in_background
from .lines import Line
from .parameters import ParameterPanel
from .picture import Picture

_ROOMY = 110  # the fewest columns at which the inspector stands beside the birds
_TALL = 34  # the fewest rows at which a narrower pane shows both inspector and sparklines
_MAX_ZOOM = 32
_NARROW_PANEL, _WIDE_PANEL = 31, 56
_COMPILING = "The first time, compiling takes a few seconds."
SIMULATING, _READING = f"Simulating. {_COMPILING}", f"Finding the flocks. {_COMPILING}"


@dataclass
class Lens:
    """The user's zoom and pan, relative to the automatic camera."""

    zoom: float = 1
    x: float = 0
    y: float = 0


class Pane(Vertical):
    class Changed(Message):
        """The pane needs redrawing."""

    class Loaded(Message):
        pass

    def __init__(self, source: Source, *, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.source = source
        self.replay: Replay | None = None
        self.selected: int | None = None
        self.lens, self.side = Lens(), Side.ABOVE
        self._scene: Scene | None = None
        self._dragged = False
        self.title, self.remark = Line("title"), Line("remark")
        self._notice = Static(classes="remark", markup=False)
        self.picture = Picture(classes="sky")
        self.panel = ParameterPanel()
        self._inspector = Picture(bands=1, classes="inspector")
        self._sparklines = Picture(bands=6, classes="sparklines")

    def compose(self) -> ComposeResult:
        self.load(self.source)  # loading need not wait for the layout
        yield from (self.title, self.remark, self._notice)
        with Horizontal(classes="middle"):
            with Vertical(classes="stage"):
                yield self.picture
                yield self._inspector
            yield self.panel
        yield self._sparklines

    def load(self, source: Source) -> None:
        self.source, self.replay, self._scene, self.selected, self.lens = (
            source,
            None,
            None,
            None,
            Lens(),
        )
        self._load()

    @work(exclusive=True)
    async def _load(self) -> None:
        # Most runs open at once, and then the old picture simply gives way to the new one.
        words = _READING if self.source.setup.observation else SIMULATING
        self._say("")
        waiting = self.set_timer(0.2, lambda: self._blank(words))
        try:
            self.replay = await in_background(self.source.open)
            self._say(self.replay.remark if self.replay.only_the_end else "")
        except InputError as error:
            self._blank(str(error))
        finally:
            waiting.stop()
        self.post_message(self.Loaded())
        if replay := self.replay:  # the run can play while it is being measured
            await in_background(replay.prepare)
            self.post_message(self.Changed())

    async def alter(self, change: Callable[[], Source]) -> bool:
        """Play the source that `change` makes, once it is ready. Until then the old one plays on.

        Returns False if another run was loaded meanwhile. An InputError leaves all as it was.
        """

        def prepared() -> tuple[Source, Replay]:
            source = change()
            return source, source.open().prepare()

        before = self.source
        source, replay = await in_background(prepared)
        if self.source is not before:
            return False
        self.workers.cancel_node(self)
        self.source, self.replay = source, replay
        self._say("")
        if (self.selected or 0) >= replay.setup.birds:
            self.selected = None
        return True

    def heading(self, time: int) -> tuple[str, str]:
        """The run's name, by its parameters at this time, and whether it becomes stable."""
        setup = self.replay.setup_at(time) if self.replay else self.source.setup
        name = run_title(setup, self.source.seed, self.source.run)
        facts = [
            self.replay and self.replay.stability,
            isinstance(self.source, Fresh) and "not stored",
        ]
        return name, ", ".join(fact for fact in facts if fact)

    def _say(self, words: str) -> None:
        """Say in full why nothing plays. Any other remark has one line."""
        if words:
            self._notice.update(printable(words))
        self._notice.display = bool(words)

    def _blank(self, words: str) -> None:
        self._say(words)
        self.remark.show("")
        for picture in (self.picture, self._inspector, self._sparklines):
            picture.show(Canvas(0, 0))

    def _side(self, replay: Replay) -> Side:
        return self.side if "z" in replay.run.tracks else Side.ABOVE

    def _box(self, replay: Replay, time: int) -> Box:
        return box_of(replay, time, self._side(replay))

    def fitting_scale(self, time: int) -> float:
        if self.replay is None:
            return 0
        return self._box(self.replay, time).scale(*self.picture.size, self.replay.space.wingspan)

    def draw(
        self, time: int, horizon: int, scale: float, layers: Layers, sparklines: Layout | None
    ) -> None:
        inspecting, roomy = self.selected is not None, self.size.width >= _ROOMY
        self.set_class(inspecting, "-inspecting")
        self.set_class(inspecting and roomy and not self.panel.display, "-roomy")
        self.panel.styles.width = _WIDE_PANEL if roomy else _NARROW_PANEL
        self._sparklines.display = bool(sparklines) and (
            roomy or not inspecting or self.size.height >= _TALL
        )
        if self.panel.display:
            self.panel.draw(self.replay.setup_at(time) if self.replay else self.source.setup)
        if self.replay is None:
            return
        self.remark.show("" if self.replay.only_the_end else self.replay.remark)
        if sparklines:
            self._sparklines.styles.height = sparklines.rows
        box = self._box(self.replay, time)
        view = Viewport(
            box.x + self.lens.x, box.y + self.lens.y, scale / self.lens.zoom, *self.picture.size
        )
        self._scene = Scene(self.replay, time, view, self._side(self.replay))
        self.picture.show(self._scene.draw(layers, self.selected))
        if sparklines and self._sparklines.display:
            self._sparklines.show(draw_sparklines(self.replay, time, horizon, sparklines))
        if self.selected is not None:
            self._inspector.show(self._explanation(self.replay, time, self.selected))

    def _explanation(self, replay: Replay, time: int, bird: int) -> Canvas:
        canvas = Canvas(*self._inspector.size)
        lines = [
            (part, ink)
            for text, ink in describe(replay, time, bird)
            for part in textwrap.wrap(text, max(canvas.width, 10), subsequent_indent="  ")
        ]
        if 0 < canvas.height < len(lines):
            text, ink = lines[canvas.height - 1]
            lines[canvas.height - 1] = clipped(f"{text} …", canvas.width), ink
        for row, (text, ink) in enumerate(lines):
            canvas.write(0, row, text, ink)
        return canvas

    def select_next(self, time: int, way: int, *, moving: bool = False) -> bool:
        """Select the next bird to the right (`way` 1) or left (-1), or else return False."""
        if self.replay is None:
            return False
        birds = self.replay.frame(time).x.argsort(kind="stable")[::way]
        if self.selected is not None:
            birds = np.roll(birds, -1 - birds.tolist().index(self.selected))
        birds = birds[~np.isnan(self.replay.frame(time).x[birds])]
        if moving:
            birds = birds[(self.replay.moving(time) | self.replay.moving(time + 1))[birds]]
            if self.selected is None:  # start at the likeliest cause: the foremost swinging bird
                birds = birds[
                    np.lexsort(
                        (-self.replay.frame(time).y[birds], ~self.replay.swinging(time)[birds])
                    )
                ]
        if len(birds):
            self.selected = int(birds[0])
            self.zoom(1, time)
        return bool(len(birds))

    def zoom(self, factor: float, time: int) -> None:
        """Multiply the zoom by `factor`. When zoomed in, centre the view on the selected bird."""
        self.lens.zoom = min(_MAX_ZOOM, max(1 / _MAX_ZOOM, self.lens.zoom * factor))
        zoomed_in = round(self.lens.zoom, 6) > 1
        if self.replay and self.selected is not None and zoomed_in:
            box, where = self._box(self.replay, time), (self.replay.index(time), self.selected)
            x, y = (self.replay.positions[axis][where] for axis in self._side(self.replay).value)
            self.lens.x, self.lens.y = np.nan_to_num([x - box.x, y - box.y])
        elif factor < 1 and not zoomed_in:
            self.lens.x = self.lens.y = 0

    def pan(self, columns: float, rows: float) -> None:
        if self._scene:
            self.lens.x += columns * self._scene.view.scale
            self.lens.y -= rows * self._scene.view.scale * CELL_SHAPE

    def on_mouse_down(self) -> None:
        self._dragged = False

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button == 1 and self.picture.spot(event) is not None:
            self._dragged = True
            self.pan(-event.delta_x, -event.delta_y)
            self.post_message(self.Changed())

    def on_click(self, event: events.Click) -> None:
        spot = self.picture.spot(event)
        if self._scene and spot is not None and not self._dragged:
            self.selected = self._scene.nearest_bird(*spot)
            self.post_message(self.Changed())
