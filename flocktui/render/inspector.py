"""Why a bird does what it does, in words."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from flocktui.engine.indicators.registry import INDICATORS

from ..data.replay import Replay
from .canvas import Ink
from .text import printable, with_unit

if TYPE_CHECKING:  # it needs numba, and the first screen does not wait for that
    from flocktui.engine.models.thesis.explain import Gap, Turn

Line = tuple[str, Ink]
_MOST_NAMED = 12


def turn_of(replay: Replay, time: int, bird: int) -> Turn | None:
    """The thesis's turn, for a model that explains itself by that."""
    if not replay.is_prepared:
        return None
    from flocktui.engine.models.thesis.explain import Turn

    explanation = replay.explanation(time, bird)
    return explanation if isinstance(explanation, Turn) else None


def describe(replay: Replay, time: int, bird: int) -> list[Line]:
    """The lines about a bird, the most useful first, as a small screen shows only those."""
    frame = replay.frame(time)
    if math.isnan(frame.x[bird]):
        return [(f"Bird {_name(replay, bird)} is absent from this frame.", Ink.LEADER)]
    if not replay.is_prepared:
        return [(f"Bird {_name(replay, bird)}.", Ink.LEADER)]
    lines = [(_whereabouts(replay, time, bird), Ink.LEADER)]
    sentences = [
        f"{replay.run.variables[name].title}: "
        f"{with_unit(values[bird], replay.run.variables[name])}."
        for name, values in replay.model_values(time).items()
        if values.dtype != bool or values[bird]
    ]
    for name, variable in replay.birds.variables.items():
        is_users = name not in INDICATORS or INDICATORS[name].location
        if is_users and (values := replay.birds.values(name, replay.index(time))).ndim == 1:
            sentences.append(f"{variable.title}: {with_unit(values[bird], variable)}.")
    if sentences:
        lines.append((printable(" ".join(sentences)), Ink.GUIDE))
    turn = turn_of(replay, time, bird)
    if turn is None:
        words = replay.explanation(time, bird)
        said = [(printable(line), Ink.PLAIN) for line in str(words or "").splitlines()]
        return [*lines, *said, *_company(replay, time, bird)]
    if turn.remark:
        lines.append((turn.remark, Ink.BAD))
    unit = replay.setup.units["length"]
    lines.append((_rule(turn, frame.x[bird], unit), Ink.PLAIN))
    before = turn_of(replay, time - 1, bird)
    if before and (change := _change(before, turn, unit, swings=replay.swinging(time)[bird])):
        lines.append((change, Ink.BAD))
    lines.append(
        (f"Sees {_birds(turn.sees)}. In the region of {_birds(turn.in_regions_of)}.", Ink.GUIDE)
    )
    gaps = sorted(turn.gaps, key=lambda gap: min(abs(tip - frame.x[bird]) for tip in gap.tips))
    return lines + [(_gap(gap, turn.station), Ink.PLAIN) for gap in gaps]


def _name(replay: Replay, bird: int) -> str:
    return printable(replay.setup.bird_name(bird))


def _whereabouts(replay: Replay, time: int, bird: int) -> str:
    tracks, digits = replay.run.tracks, 0 if replay.space.wingspan >= 10 else 1
    position = ", ".join(
        f"{tracks[axis][bird, replay.index(time)]:z.{digits}f}" for axis in "xyz" if axis in tracks
    )
    unit = printable(replay.setup.units["length"])
    share = replay.birds.values("bird_drag_saving", replay.index(time))[bird]
    if math.isnan(share):
        saving = ""
    elif share >= 1:  # wakes that never decay can add up to more than a wing could use
        saving = " saves all its induced drag (a ceiling)"
    elif share >= 0:
        saving = f" saves {share:.0%} of its induced drag (a ceiling)"
    else:
        saving = f" has {-share:.0%} more induced drag than alone"
    return f"Bird {_name(replay, bird)} at ({position}) {unit}{saving}."


def _company(replay: Replay, time: int, bird: int) -> list[Line]:
    birds, frame, lines = replay.birds, replay.index(time), []
    if "heading" in replay.run.tracks:
        heading = replay.run.tracks["heading"][bird, replay.index(time)]
        lines.append(f"Heading {math.degrees(heading) % 360:.0f}° from +x.")
    if replay.space.has_regions:
        ahead, across, along = (
            birds.values(name, frame)[bird] for name in ("follows", "across", "along")
        )
        side = "right" if across > 0 else "left"
        lines.append(
            f"It follows bird {_name(replay, int(ahead))}, {abs(across):.2f} wingspans to its "
            f"{side} and {along:.2f} ahead."
            if ahead >= 0
            else "It follows nobody."
        )
        if abs(place := birds.values("arm_place", frame)[bird]) > 0:
            lines.append(
                f"It has place {abs(place):.0f} on the {'left' if place < 0 else 'right'} arm."
            )
    if "mean_turn_delay" in birds.variables:
        delay, unit = birds.values("mean_turn_delay", frame)[bird], replay.setup.units["time"]
        if not math.isnan(delay):
            way = "before" if delay >= 0 else "after"
            lines.append(f"It turns {abs(delay):.2f} {unit} {way} the others, on average.")
    if "flocks" in replay.space.features:
        mates = birds.flock_of(bird, frame)
        lines.append(
            f"In a flock with {_birds(_name(replay, other) for other in mates if other != bird)}."
        )
    return [(line, Ink.PLAIN) for line in lines]


def _rule(turn: Turn, x: float, unit: str) -> str:
    slide = _sideways(turn.move[0], unit)
    station = _sideways((turn.station or 0) - x, unit)
    return {
        "LEAD": "Lead: it sees nobody, so it stays.",
        "APPROACH": "Approach (Rule 1): it is in nobody's region, so it makes for "
        f"bird {turn.approaches}.",
        "CLEAR_VIEW": "Hold: its view ahead is clear.",
        "ON_STATION": "Hold: it is on its station.",
        "NO_STATION": "Hold: it has no station, as the gaps that it would take are hidden.",
        "SLIDE": f"Slide (Rules 2, 3): {slide}, toward its station {station}.",
        "BLOCKED": f"Blocked: a slide {slide}, toward its station {station}, would hit bird "
        f"{turn.blocked_by}. It tries a random change of speed.",
    }[turn.rule.name]


def _change(before: Turn, now: Turn, unit: str, *, swings: bool) -> str:
    gained, lost = set(now.sees) - set(before.sees), set(before.sees) - set(now.sees)
    changes = [
        *([f"{_birds(sorted(gained))} came into view"] if gained else []),
        *([f"{_birds(sorted(lost))} went out of view"] if lost else []),
    ]
    if swings and not changes:
        old, new = (
            {(gap.left, gap.right): gap.hidden_by is None for gap in turn.gaps}
            for turn in (before, now)
        )
        changes = [
            f"the gap {_place(*gap)} became {'visible' if visible else 'hidden'}"
            for gap, visible in new.items()
            if old.get(gap, visible) != visible
        ]
        changes += [f"a gap opened {_place(*gap)}" for gap in new if gap not in old]
        changes += [f"the gap {_place(*gap)} closed" for gap in old if gap not in new]
    if (
        swings
        and before.station is not None
        and now.station is not None
        and before.station != now.station
    ):
        cause = " and ".join(changes) or "a bird ahead moved"
        jump = _sideways(now.station - before.station, unit)
        return f"It swings: {cause}, so its station jumped {jump}."
    return f"In the last step {' and '.join(changes)}." if changes else ""


def _gap(gap: Gap, station: float | None) -> str:
    state = "visible" if gap.hidden_by is None else f"hidden by {gap.hidden_by}"
    chosen = station is not None and gap.tips[0] <= station <= gap.tips[1]
    return f"Gap {_place(gap.left, gap.right)}: {state}{', has its station' if chosen else ''}."


def _place(left: int | None, right: int | None) -> str:
    if left is None or right is None:
        return f"left of {right}" if left is None else f"right of {left}"
    return f"between {left} and {right}"


def _sideways(dx: float, unit: str) -> str:
    return f"{round(abs(dx), 2 if abs(dx) < 10 else 0):g} {unit} {'right' if dx > 0 else 'left'}"


def _birds(birds: Iterable[int | str]) -> str:
    numbers = list(birds)
    if len(numbers) > _MOST_NAMED:
        return f"{len(numbers)} birds"
    return (
        ("bird " if len(numbers) == 1 else "birds ") + ", ".join(map(str, numbers))
        if numbers
        else "nobody"
    )
