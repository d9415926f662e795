"""Parameters as people type them: birds=20 seed=3, or --birds 20 --seed 3."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import yaml
from pydantic import Field

from flocktui.engine.core.labels import varying
from flocktui.engine.core.variables import FLIGHT_SPEED
from flocktui.engine.indicators.frames import Frames
from flocktui.engine.models.registry import make_model, require_sensible_lengths, with_changes
from flocktui.engine.models.starts import Snapshot
from flocktui.engine.simulation.sampling import DEFAULT_SEED, MAX_RUN_NUMBER, Sampling
from flocktui.engine.simulation.snapshots import snapshot_of
from flocktui.engine.support.inputs import InputError

from .replay import Replay
from .sources import FlownOn, Fresh, Source

_NAME = re.compile(r"(?:^|[\s,]+)(?:--([A-Za-z][\w-]*)(?:\s*=|\s|$)|([A-Za-z][\w-]*)\s*=)")
_TAKE_A_NAME = ("analysis", "part", "sweep", "tracks", "keypoint")


class _OneRun(Sampling):
    run: int = Field(0, ge=0, le=MAX_RUN_NUMBER)


def amended(source: Source | None, text: str, **given: Any) -> Fresh:
    """A run to simulate: the source's settings, or else the defaults, as changed by `text`."""
    changes = given | assignments(text)
    seed = changes.pop("seed", source.seed if source else DEFAULT_SEED)
    run = changes.pop("run", source.run if source else 0)
    setup = source.setup if source else None
    kept = (
        {name: setup.parameters[name] for name in varying([setup], or_not_default=True)}
        if setup
        else {}
    )
    kept = {
        name: value for name, value in with_changes(kept, changes).items() if name not in changes
    }
    what_if = source if isinstance(source, FlownOn) and "start" not in changes else None
    if what_if:  # another model or wingspan takes the frame in its own way
        changes["start"] = what_if.frame
    if isinstance(changes.get("start"), dict | Snapshot):
        kept.pop("birds", None)
    context = {name: kept[name] for name in ("model", "body_length") if name in kept}
    require_sensible_lengths(context | changes)
    model, choice = make_model({**kept, **changes}), _OneRun.checked({"seed": seed, "run": run})
    choice.runs_with_frames(model)
    chosen: dict[str, Any] = {"setup": model.setup, "seed": choice.seed, "run": choice.run}
    return replace(what_if, **chosen) if what_if else Fresh(**chosen)


def flown_on(
    origin: Source,
    replay: Replay,
    time: int,
    text: str,
    bird: int | None = None,
    move: tuple[float, float] | None = None,
) -> FlownOn:
    """The model that `text` describes, from a frame of real birds.

    A `bird` is first moved by so many metres to the flock's right and forward, or else removed.
    """
    now = {name: track[[replay.index(time)]].copy() for name, track in replay.positions.items()}
    if FLIGHT_SPEED in replay.run.tracks:
        now[FLIGHT_SPEED] = replay.run.tracks[FLIGHT_SPEED].T[[replay.index(time)]]
    change = ""
    if bird is not None:
        now["x"][0, bird] += move[0] if move else np.nan
        now["y"][0, bird] += move[1] if move else np.nan
        change = f", with bird {replay.setup.bird_name(bird)} {'moved' if move else 'removed'}"
    frame = (
        Frames(now, replay.space)
        if change
        else Frames.of_run(replay.run, np.array([replay.index(time)]))
    )
    start = snapshot_of(frame, "this frame")
    fresh = amended(None, text, start=start)
    return FlownOn(fresh.setup, fresh.seed, fresh.run, origin, replay.index(time), start, change)


def assignments(typed: str | Sequence[str]) -> dict[str, Any]:
    """The parameters in a line of text, or in a command's arguments, where a name is any text."""
    names, words = ({}, [typed]) if isinstance(typed, str) else _names_apart(typed)
    before, *parts = _NAME.split(" ".join(words).strip())
    if before:
        raise InputError(
            f"Cannot read '{before}'. Set a parameter as in model=small or --model small."
        )
    changes: dict[str, Any] = names
    for option, key, value in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        name = (option or key).replace("-", "_")
        if name in changes:
            raise InputError(f"{name} is given twice.")
        changes[name] = parse_value(value)
    return changes


def _names_apart(arguments: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
    """The options whose values are names, and all the other arguments."""
    names: dict[str, Any] = {}
    others, remaining = [], list(arguments)
    while remaining:
        word = remaining.pop(0)
        key, is_joined, value = word.removeprefix("--").partition("=")
        if key in _TAKE_A_NAME and key not in names and is_joined:
            names[key] = value
        elif key in _TAKE_A_NAME and key not in names and word.startswith("--") and remaining:
            names[key] = remaining.pop(0)
        else:
            others.append(word)
            continue
        while remaining and not _NAME.match(remaining[0]):  # a name that was not quoted
            names[key] += f" {remaining.pop(0)}"
    return names, others


def parse_value(text: str) -> Any:
    if " #" not in text or text.lstrip().startswith(tuple("[{'\"")):  # or YAML sees a comment
        with suppress(yaml.YAMLError):
            return yaml.load(text, yaml.BaseLoader)
    return text.strip()
