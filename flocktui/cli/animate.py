"""flocktui animate."""

from functools import partial
from pathlib import Path

from flocktui.engine.support.inputs import InputError

from ..data.replay import Replay
from ..render.animation import STILLS, write_animation, write_still
from ..render.text import printable
from .finding import step_at
from .progress import with_progress


def animate(replay: Replay, output: Path, time: float | None, seconds: float, width: int) -> None:
    replay.is_prepared = True  # so leaders are drawn, even if that waits for a kernel
    if output.suffix.lower() in STILLS:
        write_still(replay, step := step_at(replay, time), output, width)
        print(f"Wrote {printable(output)}: run {replay.run.number}, step {step}.")
    elif time is not None:
        raise InputError(f"--time picks one frame, so write a {', '.join(STILLS)} file.")
    else:
        write_animation(replay, output, seconds, width, partial(with_progress, heading="Drawing"))
        print(f"Wrote {printable(output)}: run {replay.run.number}, steps 0 to {replay.last}.")
