"""The final states of several runs on one canvas, at one scale."""

from collections.abc import Sequence
from dataclasses import replace

from ..data.replay import Replay
from .canvas import Canvas, Ink
from .scene import Layers, Scene, fitted_view

_NARROWEST, _LOWEST = 39, 13


def tiles_in(width: int, height: int) -> tuple[int, int]:
    return max(1, min(3, width // _NARROWEST)), max(1, min(3, height // _LOWEST))


def draw_gallery(titled: Sequence[tuple[str, Replay]], width: int, height: int) -> Canvas:
    canvas, columns = Canvas(width, height), max(1, min(len(titled), tiles_in(width, height)[0]))
    each, tall = width // columns, height // max(1, -(-len(titled) // columns))
    views = [fitted_view(replay, 0, each - 1, max(1, tall - 1)) for _, replay in titled]
    for index, ((title, replay), view) in enumerate(zip(titled, views, strict=True)):
        column, row = index % columns * each, index // columns * tall
        view = replace(view, scale=max(one.scale for one in views))
        canvas.paste(column, row + 1, Scene(replay, 0, view).draw(Layers()))
        canvas.write(column + 1, row, title[: each - 2], Ink.GUIDE)
    return canvas
