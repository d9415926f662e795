"""flocktui show."""

import math
import shutil
import textwrap
from pathlib import Path

from engine.baseline import random_line_share
from engine.field_estimates import DRAG_CAVEAT
from engine.inputs import InputError, refusal
from engine.measures.indicators import OF_A_FRAME

from ..camera import CELL_SHAPE
from ..replay import Replay, open_replay
from ..sky import Layers, Sky, fitted_view
from ..text import to_ascii, with_unit

_WIDEST, _TALLEST = 120, 30


def open_file(file: Path, run: int | None) -> Replay:
    if file.is_dir():
        example = next(
            iter(sorted(file.glob("**/runs/*/*.nc")) or sorted(file.glob("**/*.nc"))),
            "results/STUDY/runs/CELL/0000-0999.nc",
        )
        raise InputError(f"{file} is a folder. Give one run file, such as {example}")
    return open_replay(file, run)


def frame_as_text(file: Path, run: int | None, time: int | None) -> str:
    replay = open_file(file, run)
    steps = replay.model.steps
    if time is not None and not 0 <= time <= steps:
        raise InputError(refusal("--time", time, f"from 0 to {steps}"))
    time = steps if time is None or replay.only_the_end else time
    columns, box = min(shutil.get_terminal_size().columns, _WIDEST), replay.box(time)
    scale = box.scale(columns, _TALLEST, replay.model.wingspan)
    rows = min(_TALLEST, math.ceil(box.height / scale / CELL_SHAPE) + 3)
    picture = Sky(replay, time, fitted_view(replay, time, columns, rows)).draw(Layers()).lines()
    measured = replay.values(time)
    values = {name: with_unit(name, measured[name]) for name, *_ in OF_A_FRAME}
    values["line_share"] += f" (random positions: {random_line_share(replay.model).mean:.2f})"
    lines = [
        replay.title,
        f"step {time} of {steps}, {replay.ending}",
        *filter(None, [replay.remark]),
        "",
        "\n".join(picture).strip("\n"),
        "",
        *(f"{name:18}{value}" for name, value in values.items() if value != "-"),
        "",
        textwrap.fill(DRAG_CAVEAT, columns),
    ]
    return "\n".join(map(to_ascii, lines))
