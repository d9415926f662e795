"""flocktui show: one frame and its indicators as plain text."""

import math
import shutil
import textwrap

from ..data.replay import Replay
from ..render.camera import CELL_SHAPE, box_of
from ..render.clock import Clock
from ..render.meanings import CONTEXT
from ..render.scene import Layers, Scene, fitted_view
from ..render.text import printable, to_ascii, with_unit

_MAX_COLUMNS, _MAX_ROWS = 120, 30


def frame_as_text(replay: Replay, time: int) -> str:
    replay.is_prepared = True  # one frame needs no kernel
    columns, box = min(shutil.get_terminal_size().columns, _MAX_COLUMNS), box_of(replay, time)
    scale = box.scale(columns, _MAX_ROWS, replay.space.wingspan)
    rows = min(_MAX_ROWS, math.ceil(box.height / scale / CELL_SHAPE) + 3)
    picture = (
        Scene(replay, time, fitted_view(replay, time, columns, rows))
        .draw(Layers(is_ascii=True))
        .lines()
    )
    measured, clock = replay.values(time), Clock.of(replay.setup)
    values = {
        indicator.name: with_unit(measured[indicator.name], replay.variables[indicator.name])
        for indicator in replay.indicators
    }
    when = f"{clock.words(time)} of {clock.words(clock.steps)}"
    lines = [
        printable(replay.title),
        ", ".join(filter(None, [clock.with_unit(when), replay.stability])),
        *filter(None, [printable(replay.remark)]),
        "",
        "\n".join(picture).strip("\n"),
        "",
        *(f"{name:19} {value}" for name, value in values.items() if value != "-"),
        "",
        textwrap.fill(CONTEXT, columns),
    ]
    return "\n".join(map(to_ascii, lines))
