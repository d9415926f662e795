"""Why a bird does what it does, in words."""

import math
from collections.abc import Iterable

from engine.models.thesis.explain import Gap, Turn
from engine.models.thesis.rules import Rule

from .canvas import Ink
from .replay import Replay

Line = tuple[str, Ink]
_MOST_NAMED = 12


def describe(replay: Replay, time: int, bird: int) -> list[Line]:
    """The most telling lines come first, as a small screen shows only those."""
    frame, anatomy = replay.frame(time), replay.anatomy(time)
    share = anatomy.drag_saving[bird]
    saving = (
        f"saves {share:.0%} of its drag (a ceiling)"
        if share >= 0
        else f"has {-share:.0%} more drag than alone"
    )
    lines = [(f"Bird {bird} at ({frame.x[bird]:z.0f}, {frame.y[bird]:z.0f}) {saving}.", Ink.LEADER)]
    if frame.heading is not None:
        lines.append(
            (
                f"Heading {math.degrees(frame.heading[bird]) % 360:.0f}° from +x.",
                Ink.PLAIN,
            )
        )
    turn = replay.turn(time, bird)
    if turn is None:
        mates = [
            other
            for other, flock in enumerate(anatomy.flock)
            if flock == anatomy.flock[bird] and other != bird
        ]
        return [*lines, (f"In a flock with {_birds(mates)}.", Ink.PLAIN)]
    lines.append((_rule(turn, frame.x[bird]), Ink.PLAIN))
    before = replay.turn(time - 1, bird)
    assert before is not None
    if change := _change(before, turn, swings=replay.swinging(time)[bird]):
        lines.append((change, Ink.BAD))
    lines.append(
        (f"Sees {_birds(turn.sees)}. In the region of {_birds(turn.in_regions_of)}.", Ink.GUIDE)
    )
    gaps = sorted(turn.gaps, key=lambda gap: min(abs(tip - frame.x[bird]) for tip in gap.tips))
    return lines + [(_gap(gap, turn.station), Ink.PLAIN) for gap in gaps]


def _rule(turn: Turn, x: float) -> str:
    slide = _sideways(turn.move[0])
    station = _sideways((turn.station or 0) - x)
    return {
        Rule.LEAD: "Lead: it sees nobody, so it stays.",
        Rule.APPROACH: "Approach (Rule 1): it is in nobody's region, so it makes for "
        f"bird {turn.approaches}.",
        Rule.CLEAR_VIEW: "Hold: its view ahead is clear.",
        Rule.ON_STATION: "Hold: it is on its station.",
        Rule.NO_STATION: "Hold: it has no station, as the gaps that it would take are hidden.",
        Rule.SLIDE: f"Slide (Rules 2, 3): {slide}, toward its station {station}.",
        Rule.BLOCKED: f"Blocked: a slide {slide}, toward its station {station}, would hit bird "
        f"{turn.blocked_by}. It tries a random change of speed.",
    }[turn.rule]


def _change(before: Turn, now: Turn, *, swings: bool) -> str:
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
        return (
            f"It swings: {cause}, so its station jumped {_sideways(now.station - before.station)}."
        )
    return f"In the last step {' and '.join(changes)}." if changes else ""


def _gap(gap: Gap, station: float | None) -> str:
    state = "visible" if gap.hidden_by is None else f"hidden by {gap.hidden_by}"
    chosen = station is not None and gap.tips[0] <= station <= gap.tips[1]
    return f"Gap {_place(gap.left, gap.right)}: {state}{', has its station' if chosen else ''}."


def _place(left: int | None, right: int | None) -> str:
    if left is None or right is None:
        return f"left of {right}" if left is None else f"right of {left}"
    return f"between {left} and {right}"


def _sideways(dx: float) -> str:
    return f"{round(abs(dx), 2 if abs(dx) < 10 else 0):g} px {'right' if dx > 0 else 'left'}"


def _birds(birds: Iterable[int]) -> str:
    numbers = list(birds)
    if len(numbers) > _MOST_NAMED:
        return f"{len(numbers)} birds"
    return (
        ("bird " if len(numbers) == 1 else "birds ") + ", ".join(map(str, numbers))
        if numbers
        else "nobody"
    )
