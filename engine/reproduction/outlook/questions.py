"""The questions, each answered from the cells that a study has for it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...core.wording import with_interval
from ...indicators.by_chance import random_line_share
from ...indicators.field_savings import FIELD_RANGE, FIELD_SAVINGS
from ...inference.contrasts import Contrast, holm
from ...report.table import Entry, Heading, ReportTable
from ...store.results import Results
from ...support.inputs import join_with_and, join_with_or
from ...support.statistics import ALPHA, Estimate
from .series import AS_REAL_BIRDS, Panel, Series

_LONG = {"birds": 15, "steps": 20_000}
_SETTLED = 0.9
"""The least share of runs that must settle, to say that flocks do."""
_STAMINA = 300
_RARE = 0.05
"""The share of runs under which Vs are rare. The answer quotes the weakest gust where they are."""
_HELD_OUT = "The best was picked in the first half of the runs, and is given for the second half."

Judge = Callable[[Contrast], bool]
"""Whether a difference is more than noise."""


class Answer(NamedTuple):
    short: str
    remark: str
    caption: str
    panels: list[Panel]
    more_tables: Sequence[ReportTable] = ()


def _panels(line: Series, *names: str) -> list[Panel]:
    return [Panel([("", line, name)]) for name in names]


def _last(line: Series, holds: Callable[[float], bool]) -> float | None:
    """The largest value up to which it holds without a break."""
    last = None
    for value in line.cells:
        if not holds(value):
            break
        last = value
    return last


def _if_greatest(line: Series, value: float | None) -> str:
    """A remark for a bound that is only the end of what was tried, lest it read as a limit."""
    return ", the most that was tried" if value == max(line.cells) else ""


def _points(difference: Estimate) -> str:
    return with_interval(difference, "+.1%").replace("%", "") + " points"


def _verdict(found: Contrast, is_clear: Judge) -> str:
    return "Not clearly" if not is_clear(found) else "Yes" if found.difference.mean > 0 else "No"


def order(results: Results, is_clear: Judge) -> Answer | None:
    update, delay = Series(results, "update"), Series(results, "delay", update="simultaneous")
    if len(update.cells) < 3 or len(delay.cells) < 2:
        return None
    in_turn, *others = sorted(update.cells, key=lambda value: value != "sequential")
    contrasts = {value: update.gain(value, "share_v", update, in_turn) for value in others}
    fewer = [value for value, found in contrasts.items() if _verdict(found, is_clear) == "No"]
    shares = join_with_and(
        f"{update.text(value, 'share_v')} if {value}" for value in (in_turn, *others)
    )
    short = "No other order makes clearly fewer Vs."
    if fewer:
        short = f"Vs are rarer if the order is {join_with_or(fewer)}."
    short += f" The share of runs that end as a V is {shares}."
    longest = _last(delay, lambda value: delay.mean(value, "stable").mean >= _SETTLED)
    if longest is None:
        short += f" Under {_SETTLED:.0%} of flocks settle if all birds act at once."
    else:
        short += (
            f" At least {_SETTLED:.0%} of flocks settle with a delay of up to {longest} steps"
            f"{_if_greatest(delay, longest)}."
        )
    return Answer(
        short,
        "",
        "25 birds for 2,000 steps. With a delay, all birds act at once.",
        [*_panels(update, "share_v"), *_panels(delay, "stable", "line_share")],
    )


def gusts(results: Results, is_clear: Judge) -> Answer | None:
    gust = Series(results, "gust")
    if len(gust.cells) < 3 or 0 not in gust.cells:
        return None
    chance = random_line_share(gust.cells[0].setup).mean
    halfway = (gust.mean(0, "line_share").mean + chance) / 2
    lasts = _last(gust, lambda value: gust.mean(value, "line_share").mean >= halfway)
    like_geese = [
        value
        for value in gust.cells
        if gust.mean(value, "drag_saving").mean <= max(FIELD_SAVINGS.values())
    ]
    saving = f"No gust that was tried brings the saving down to that of geese, {FIELD_RANGE}."
    if like_geese:
        state = "only after" if like_geese[0] > (lasts or 0) else "before"
        saving = (
            f"The saving falls to that of geese ({FIELD_RANGE}) at {like_geese[0]:g}, {state} "
            "the lines have gone."
        )
    rare = (value for value in gust.cells if gust.mean(value, "share_v").mean < _RARE)
    telling = next(rare, max(gust.cells))
    return Answer(
        f"At a gust of {telling:g} px a step, {gust.text(telling, 'share_v')} of runs are a V by "
        f"the model's own shallow regions, and {gust.text(telling, AS_REAL_BIRDS)} when measured "
        f"as real birds are. Lines last up to a gust of {lasts or 0:g}"
        f"{_if_greatest(gust, lasts)}. {saving}",
        f"Lines last while their share is nearer to that in still air than to the {chance:.2f} of "
        "random positions.",
        "25 birds after 2,000 steps. A bird moves up to 3 px a step.",
        [
            *_panels(gust, "line_share", "drag_saving"),
            Panel(
                [
                    ("By the model's regions", gust, "share_v"),
                    ("As real birds are", gust, AS_REAL_BIRDS),
                ]
            ),
        ],
    )


def height(results: Results, is_clear: Judge) -> Answer | None:
    large = Series(results, "arena_height")
    small = Series(results, "arena_height", model="small_migrants")
    top = max(large.cells.keys() & small.cells.keys(), default=0)
    if not top:
        return None
    spreads = [line.text(top, "height_spread", ".1f") for line in (large, small)]
    return Answer(
        f"From a start {top:g} px high, large birds end with a spread in height of {spreads[0]} "
        f"px, and small birds of {spreads[1]} px.",
        "For large birds our rule makes it so, as they move toward the level of the upwash. From "
        f"that start, {large.text(top, 'share_v')} of their runs end as a V, and "
        f"{small.text(top, 'share_v')} of those of small birds, which end as a cluster in "
        f"{small.text(top, 'share_cluster')}.",
        "25 birds after 2,000 steps. Shapes are named as seen from above.",
        [
            Panel([("Large birds", large, name), ("Small birds", small, name)])
            for name in ("height_spread", "share_v", "line_share")
        ],
    )


def turns(results: Results, is_clear: Judge) -> Answer | None:
    stamina = Series(results, "stamina", **_LONG)
    if len(stamina.cells) < 3 or None not in stamina.cells:
        return None
    (best, held_out), kept = stamina.best("range_gain"), stamina.text(None, "range_gain", ".1%")
    short = f"Without turns a flock flies {kept} further than a lone bird"
    if best is None:
        short = f"Not clearly. {short}, and no stamina that was tried came out ahead."
    else:
        found = stamina.gain(best, "range_gain", stamina, None, held_out)
        short = (
            f"{_verdict(found, is_clear)}. {short}, and with turns of {best:g} steps, the best "
            f"that were tried, {with_interval(found.ours, '.1%')}."
        )
    return Answer(
        short,
        _HELD_OUT,
        "15 birds for 20,000 steps. The flock lands when its hardest worker must.",
        _panels(stamina, "range_gain", "mean_power", "line_share"),
    )


def distance(results: Results, is_clear: Judge) -> Answer | None:
    taking, keeping = (
        Series(results, "steps", birds=15, stamina=stamina) for stamina in (_STAMINA, None)
    )
    gains = {
        steps: taking.gain(steps, "range_gain", keeping, steps)
        for steps in taking.cells
        if steps in keeping.cells
    }
    if len(gains) < 2:
        return None
    pays = {steps: _verdict(gain, is_clear) == "Yes" for steps, gain in gains.items()}
    last_loss = max((steps for steps in gains if not pays[steps]), default=0)
    paying = [steps for steps in gains if steps > last_loss]
    if not last_loss:
        short = f"Turns pay from {paying[0]:,} steps on, the shortest that was tried."
    else:
        are_costly = _verdict(gains[last_loss], is_clear) == "No"
        effect = "cost range" if are_costly else "do not clearly pay"
        if paying:
            short = f"Turns pay from {paying[0]:,} steps on. At {last_loss:,} they {effect}."
        else:
            short = f"Turns {effect} on the longest flight that was tried."
    rows: list[list[Entry]] = [
        [f"{steps:,}", gain.difference.runs, gain.difference] for steps, gain in gains.items()
    ]
    columns = [
        Heading("Steps"),
        Heading("Runs", ",d"),
        Heading("What turns add to the gain", "+.1%"),
    ]
    return Answer(
        short,
        "Turns pay where the run-by-run difference is significantly above 0.",
        f"15 birds, which start at random. A turn at the front is {_STAMINA} steps of work.",
        [
            Panel([("With turns", taking, name), ("Without", keeping, name)])
            for name in ("range_gain", "mean_power")
        ],
        [ReportTable("What turns add, by the length of the flight", "", columns, rows)],
    )


def young(results: Results, is_clear: Judge) -> Answer | None:
    share = Series(results, "young_stamina", young=5, stamina=1000, **_LONG)
    least = min(share.cells, default=1)
    if least >= 1 or 1 not in share.cells:
        return None
    saved = share.gain(1, "young_power", share, least)
    return Answer(
        f"{_verdict(saved, is_clear)}. With {least:g} of an adult's stamina, the young save "
        f"{with_interval(saved.difference, '.1%')} of a lone bird's power.",
        "That is against young with an adult's stamina, run by run.",
        "15 birds for 20,000 steps, of which 5 are young. An adult's stamina is 1,000 steps.",
        [
            *_panels(share, "young_lead_share"),
            Panel(
                [("Young", share, "young_power"), ("Adults", share, "adult_power")],
                "Mean power",
            ),
        ],
    )


def sharing(results: Results, is_clear: Judge) -> Answer | None:
    gust, stamina = Series(results, "gust", **_LONG), Series(results, "stamina", **_LONG)
    if len(gust.cells) < 2 or len(stamina.cells) < 2 or 0 not in gust.cells:
        return None
    runs = min(cell.runs for line in (gust, stamina) for cell in line.cells.values())
    (best, held_out), (turn, _) = (line.best("range_gain", runs) for line in (gust, stamina))
    found = gust.gain(best, "range_gain", gust, 0, held_out)
    against_turns = gust.gain(best, "range_gain", stamina, turn, held_out).difference
    return Answer(
        f"{_verdict(found, is_clear)}. With a gust of {best:g} px a step, the best that was tried, "
        f"and no turns, a flock flies {with_interval(found.ours, '.1%')} further than a lone bird.",
        f"{_HELD_OUT} It is {_points(against_turns)} against the best stamina, in "
        f"{against_turns.runs:,} runs.",
        "15 birds for 20,000 steps, none of which ever yields the lead.",
        _panels(gust, "range_gain", "mean_power"),
    )


QUESTIONS: dict[str, Callable[[Results, Judge], Answer | None]] = {
    "Does the V need turns taken in order?": order,
    "How strong a gust does it stand?": gusts,
    "Do birds settle in one plane?": height,
    "Do turns at the front carry a flock further?": turns,
    "Are they worth it on a short flight?": distance,
    "Do the young work less when adults lead?": young,
    "Do gusts alone share out the lead?": sharing,
}


def answers(results: Results) -> list[tuple[str, str, Answer]]:
    """Each question that the study can answer, with its name and its answer.

    The questions are asked twice, as Holm's correction needs every p before any verdict.
    """
    p_values: list[float] = []

    def note(found: Contrast) -> bool:
        p_values.append(found.p)
        return False

    for ask in QUESTIONS.values():
        ask(results, note)
    corrected = dict(zip(p_values, holm(p_values), strict=True))
    return [
        (question, ask.__name__, answer)
        for question, ask in QUESTIONS.items()
        if (answer := ask(results, lambda found: corrected.get(found.p, 1) <= ALPHA))
    ]
