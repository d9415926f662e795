"""Takes one frame of any run, real or simulated, as the start of another."""

from dataclasses import replace

import numpy as np

from ..core.run import Run
from ..core.variables import FLIGHT_SPEED, POSITIONS
from ..indicators.flocks import seen_from_largest_flock, turned_up
from ..indicators.frames import Frames
from ..models.starts import Snapshot
from ..support.inputs import InputError, invalid_value_message, parse_float


def snapshot_of(frame: Frames, name: str) -> Snapshot:
    """The largest flock of one frame. Birds with headings are turned to fly along +y."""
    positions = {
        key: track for key, track in frame.tracks.items() if key in (*POSITIONS, FLIGHT_SPEED)
    }
    frame = Frames(positions, frame.space)
    tracks, (is_member,) = seen_from_largest_flock(frame)
    if not is_member.any():
        raise InputError(f"no bird is present in {name}.")
    if "heading" in tracks and not frame.space.has_regions:
        x, y = (tracks[axis] - np.nanmean(tracks[axis]) for axis in "xy")
        tracks["x"], tracks["y"], tracks["heading"] = turned_up(x, y, tracks["heading"])
    present = {key: track[0, is_member] for key, track in tracks.items()}
    if np.isnan(present["x"]).any():
        raise InputError(f"the birds have no heading in {name}, so they cannot be turned to +y.")
    if "heading" in present:  # a bird with none of its own takes the flock's
        present["heading"] = np.nan_to_num(present["heading"], nan=np.pi / 2)
        if "z" in present:
            present["z"] = present["z"] - present["z"].mean()
    scaled = {
        key: track / frame.space.wingspan if key in ("x", "y", "z") else track
        for key, track in present.items()
        if not np.isnan(track).any()  # without every bird's height, the flock is seen from above
    }
    return Snapshot(name, scaled, has_own_origin="heading" not in present)


def snapshot_at(flight: Run, typed_time: object) -> Snapshot:
    """The frame of a real flight that is nearest to a time in seconds."""
    setup = flight.setup
    wanted = f"from 0 to {setup.time_of(setup.steps):g} seconds"
    try:
        step = setup.frame_at(parse_float(typed_time))
    except ValueError:
        step = -1
    if not 0 <= step <= setup.steps:
        raise InputError(invalid_value_message("time", typed_time, wanted))
    tracks, time = setup.parameters["tracks"], parse_float(typed_time)
    frame = Frames.of_run(flight, np.array([step]))
    snapshot = snapshot_of(frame, f"the frame of {tracks} at {time:g} s")
    return replace(snapshot, source={"tracks": tracks, "time": time})
