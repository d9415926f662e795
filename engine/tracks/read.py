"""Builds a run from tables of fixes."""

import re
from typing import Any

import numpy as np

from ..core.run import Run
from ..core.setup import Observation, Tracker, observed_setup
from ..core.species import induced_power, species_values
from ..core.variables import FLIGHT_SPEED, INDUCED_POWER, PHYSICAL, POSITIONS, SETTLING
from ..support.arrays import Columns, Floats
from ..support.inputs import InputError, counted
from .cleaning import clean
from .clock import count_frames, duration_text, longest_gaps, resampled, ticks, to_seconds, velocity
from .fixes import Fixes, first_few
from .parsing import read_fixes
from .periods import is_within, leave_out_stray_times, period_advice
from .projection import too_far_fault, wind_along_axes
from .settings import MOST_POSITIONS, TrackOptions, require_few_birds
from .sources import Given
from .spacing import require_plausible_spacing
from .strays import leave_out_strays, require_flock_speed

_UNITS_HINT = (
    "Are the times in seconds (if not, set rate), and the positions in metres (if not, set scale, "
    "or for degrees columns: {lon: NAME, lat: NAME})?"
)
_IF_CROWDED = (
    "Is wingspan in metres, and scale the metres in one unit of the positions? Is a track there "
    "twice, under two names?"
)


def read_flight(name: str, given: Given, options: TrackOptions) -> Run:
    fixes = read_fixes(given, options)
    known = options.model_dump(include=set(Tracker.model_fields), exclude_none=True)
    if earlier := fixes.sources[0].observation:
        known = earlier.model_dump(include={"error", "missed", "wind"}) | known
        options = options.model_copy(update={"wind": known["wind"]})
        fixes.middle = earlier.middle
    what_was_read = _what_was_read(fixes)
    is_wanted = is_within(fixes, options.period) if options.period else fixes.table.row >= 0
    if is_wanted.any():  # if not, the whole is read, to list the periods that it has
        fixes.leave_out(~is_wanted, "outside the period")
    clean(fixes, options)
    leave_out_stray_times(fixes)
    interval = to_seconds(fixes)
    gaps = longest_gaps(fixes, interval, options.longest_gap)

    def refusal(fault: str) -> InputError:
        return InputError(f"{fault} {period_advice(fixes, gaps, options.min_speed)}")

    if not is_wanted.any():
        raise refusal("No fix lies within the period.")
    require_flock_speed(fixes, interval, options)
    leave_out_strays(fixes, gaps, options.max_speed)
    if fault := too_far_fault(fixes):
        raise refusal(fault)
    _leave_out_short_tracks(fixes, options.shortest, interval)
    birds = sorted(fixes.table.bird.unique(), key=_natural_sort_key)
    require_few_birds(len(birds))
    if len(birds) * count_frames(fixes, interval) > MOST_POSITIONS:
        raise refusal(
            f"These tracks span {duration_text(fixes.table.time.max())}. For "
            f"{counted(len(birds), 'bird')} every {interval:g} s, that is more than the "
            f"{MOST_POSITIONS:,} positions that one flight may span."
        )
    clock, pauses = ticks(fixes, interval, max(gaps.values()))
    tracks = _resample_tracks(fixes, {bird: gaps[bird] for bird in birds}, clock, interval, options)
    if options.scale != 1:
        require_plausible_spacing(
            {name: track.T for name, track in tracks.items()},
            options.space,
            has_unit=fixes.has_unit,
            if_crowded=_IF_CROWDED,
        )
    power = _induced_power(fixes, options, tracks[FLIGHT_SPEED])
    traits = {} if power is None else {INDUCED_POWER: np.full(len(birds), power)}
    notes = [
        what_was_read,
        f"{counted(len(birds), 'bird')}, every {interval:.6g} s for "
        f"{clock[-1]:,.1f} s: {first_few(birds)}.",
        *fixes.notes,
    ]
    observation = Observation(
        birds=birds, interval=interval, notes=notes, middle=fixes.middle, pauses=pauses, **known
    )
    setup = observed_setup(name, len(clock) - 1, options.space, observation)
    variables = {
        key: (POSITIONS | SETTLING | PHYSICAL)[key].in_units(setup.units)
        for key in (*tracks, *traits, *SETTLING)
    }
    return Run(setup, 0, 0, tracks, traits, dict.fromkeys(SETTLING, np.nan), variables, True)


def _what_was_read(fixes: Fixes) -> str:
    used = ", ".join(f"{role.split()[0]} from {header}" for role, header in fixes.headers.items())
    is_wide = any(source.layout and source.layout.birds for source in fixes.sources)
    and_so_on = ", and so on for each bird" if is_wide else ""
    return f"Read {len(fixes.table):,} fixes: {used}{and_so_on}."


def _induced_power(fixes: Fixes, options: TrackOptions, speeds: Floats) -> float | None:
    """A lone bird's, if its mass is known. In an unknown wind, the species' speed is the better."""
    typical = species_values(options.species)
    mass, speed = options.mass or typical.get("mass"), typical.get("airspeed")
    if mass is None:
        return None
    if options.wind or speed is None:
        speed = float(np.nanmedian(speeds))
    fixes.notes.append(f"Watts are those of a bird of {mass:g} kg at {speed:.1f} m/s.")
    return induced_power(options.wingspan, mass, speed)


def _natural_sort_key(name: str) -> tuple[list[str], str]:
    return [part.zfill(30) if part.isdecimal() else part for part in re.split(r"(\d+)", name)], name


def _leave_out_short_tracks(fixes: Fixes, shortest: float, interval: float) -> None:
    table = fixes.table
    times = table.groupby("bird", observed=True).time
    length = times.transform("max") - times.transform("min")
    is_short = length < shortest - 1e-9
    if is_short.all():
        raise InputError(
            f"The longest track lasts {length.max():.3g} s, with a fix every {interval:.3g} s, and "
            f"shortest is {shortest:g} s. Lower that, or if the times are not seconds, set rate. "
            f"If each file is one bird, set columns: {{bird: none}}"
        )
    names = sorted(table.bird[is_short].unique(), key=_natural_sort_key)
    fixes.leave_out(is_short, f"of a track shorter than {shortest:g} s ({first_few(names)})")


def _resample_tracks(
    fixes: Fixes, gaps: dict[str, float], clock: Floats, interval: float, options: TrackOptions
) -> Columns:
    """The tracks at the clock's times. `gaps` has the birds in order, each with its longest gap."""
    table, birds = fixes.table, list(gaps)
    if "z" in table and table.z.isna().all():
        table = table.drop(columns="z")
        fixes.notes.append("No row has a height.")
    axes = [axis for axis in "xyz" if axis in table]
    tracks = {name: np.empty((len(birds), len(clock))) for name in (*axes, "heading", FLIGHT_SPEED)}
    speeds = np.empty_like(tracks["x"])
    for name, rows in table.groupby("bird", observed=True):
        row, time, gap = birds.index(name), rows.time.to_numpy(), gaps[name]
        track = {
            axis: resampled(time, rows[axis].to_numpy(), clock, interval, gap) for axis in axes
        }
        vx, vy = velocity(track, interval)
        speeds[row] = np.hypot(vx, vy)  # over the ground, on which a bird that has landed is still
        wind: tuple[Any, Any] = options.wind or (0, 0)
        if options.wind and fixes.middle:
            wind = wind_along_axes(options.wind, fixes.middle, track["x"], track["y"])
        vx, vy = vx - wind[0], vy - wind[1]
        track |= {"heading": np.arctan2(vy, vx), FLIGHT_SPEED: np.hypot(vx, vy)}
        for key, values in track.items():
            tracks[key][row] = values
    if options.wind:
        fixes.notes.append(
            "Headings are through air that moves {:g} m/s east and {:g} north.".format(
                *options.wind
            )
        )
    _keep_flying(fixes, tracks, speeds, gaps, options)
    return tracks


def _keep_flying(
    fixes: Fixes, tracks: Columns, speeds: Floats, gaps: dict[str, float], options: TrackOptions
) -> None:
    """Make each bird absent where it does not fly, and note how often that is."""
    gap = " to ".join(dict.fromkeys(f"{end(gaps.values()):.4g}" for end in (min, max)))
    if np.isnan(speeds).all():
        raise InputError(f"No two fixes of a bird are within longest_gap, {gap} s. Raise that.")
    flying = (speeds >= options.min_speed) & (speeds <= options.max_speed)
    if not flying.any():
        raise InputError(
            f"No bird flies: the fastest makes {np.nanmax(speeds):.2g} m/s, and min_speed is "
            f"{options.min_speed:g}. {_UNITS_HINT}"
        )
    placed, heights = ~np.isnan(tracks["x"]), tracks.get("z", tracks["x"])
    absent = "so the bird is absent"
    for which, words in (
        (~placed, f"are outside a bird's track, or in a gap of over {gap} s, {absent}"),
        (placed & np.isnan(speeds), f"stand alone and have no heading, {absent}"),
        (speeds < options.min_speed, f"are slower than {options.min_speed:g} m/s, {absent}"),
        (speeds > options.max_speed, f"are faster than {options.max_speed:g} m/s, {absent}"),
        (flying & np.isnan(heights), "have no height, so their frames are measured from above"),
    ):
        if which.any():
            fixes.notes.append(f"{which.sum():,} of {which.size:,} positions {words}.")
    if grounded := [bird for bird, flies in zip(gaps, flying, strict=True) if not flies.any()]:
        fixes.notes.append(f"Never in the air: {first_few(grounded)}.")
    for values in tracks.values():
        values[~flying] = np.nan
