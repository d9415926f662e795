"""flocktui animate: a run as an animation, or one frame as a picture."""

from functools import partial
from pathlib import Path

from flocktui.engine.support.inputs import InputError

from ..data.replay import Replay
from ..render.animation import STILLS, write_animation, write_still
from ..render.clock import Clock
from ..render.text import printable
from .finding import step_at
from .progress import with_progress


def animate(replay: Replay, output: Path, time: float | None, seconds: float, width: int) -> None:
    replay.is_prepared = True  # so leaders are drawn, even if that waits for a kernel
    clock = Clock.of(replay.setup)
    if output.suffix.lower() in STILLS:
        write_still(replay, step := step_at(replay, time), output, width)
        when = replay.setup.time_text(step)
    elif time is not None:
        raise InputError(f"--time picks one frame, so write a {', '.join(STILLS)} file.")
    else:
        write_animation(replay, output, seconds, width, partial(with_progress, heading="Drawing"))
        when = clock.with_unit(f"0 to {clock.words(replay.last)}", "steps")
    print(f"Wrote {printable(output)}: run {replay.run.number}, {when}.")
