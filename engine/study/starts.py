"""A study's `start: {tracks: geese, time: 0}`, by which runs begin from a frame of real birds."""

from collections.abc import Sequence
from typing import Any

from ..simulation.snapshots import snapshot_at
from ..support.inputs import (
    InputError,
    error_context,
    invalid_value_message,
    join_with_or,
    unknown_key_message,
)
from .names import checked_name
from .observed import StoredTracks, Tracks

_KEYS = ("tracks", "time")


def with_snapshots(
    settings: Any, tracks: Sequence[Tracks | StoredTracks], key: object = None
) -> Any:
    """Any part of a study file, with each such `start` replaced by the frame that it names."""
    if isinstance(settings, list):
        return [with_snapshots(one, tracks, key) for one in settings]
    if not isinstance(settings, dict):
        return settings
    if key != "start" or not any(isinstance(settings.get(one), str) for one in _KEYS):
        return {name: with_snapshots(own, tracks, name) for name, own in settings.items()}
    with error_context("start"):
        for name in (name for name in settings if name not in _KEYS):
            raise InputError(unknown_key_message(name, _KEYS))
        flights, typed = {one.name: one for one in tracks}, settings.get("tracks")
        if not typed or checked_name("tracks", typed) not in flights:
            known = f": {join_with_or(flights)}" if flights else ", of which it has none"
            raise InputError(
                invalid_value_message("tracks", typed, f"one of the study's tracks{known}")
            )
        flight, time = flights[checked_name("tracks", typed)].run, settings.get("time", 0)
        if isinstance(time, list):
            return [snapshot_at(flight, one) for one in time]
        return snapshot_at(flight, time)
