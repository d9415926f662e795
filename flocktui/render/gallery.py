"""The final states of several runs on one canvas, at one scale."""

from collections.abc import Sequence
from dataclasses import replace

from ..data.replay import Replay
from .camera import one_scale
from .canvas import Canvas, Ink
from .scene import Layers, Scene, fitted_view
from .text import clipped

_MIN_TILE_WIDTH, _MIN_TILE_HEIGHT = 39, 13


def tiles_in(width: int, height: int) -> tuple[int, int]:
    return max(1, min(3, width // _MIN_TILE_WIDTH)), max(1, min(3, height // _MIN_TILE_HEIGHT))


def draw_gallery(
    titled: Sequence[tuple[str, Replay]], width: int, height: int, layers: Layers
) -> Canvas:
    canvas, columns = Canvas(width, height), max(1, min(len(titled), tiles_in(width, height)[0]))
    tile_width, tile_height = width // columns, height // max(1, -(-len(titled) // columns))
    views = [
        fitted_view(replay, 0, tile_width - 1, max(1, tile_height - 1)) for _, replay in titled
    ]
    scales = one_scale([view.scale for view in views], [replay.setup for _, replay in titled])
    for index, ((title, replay), view) in enumerate(zip(titled, views, strict=True)):
        column, row = index % columns * tile_width, index // columns * tile_height
        view = replace(view, scale=scales[index])
        canvas.paste(column, row + 1, Scene(replay, 0, view).draw(layers))
        canvas.write(column + 1, row, clipped(title, tile_width - 2), Ink.GUIDE)
    return canvas
