"""What a report says of real flights."""

from collections.abc import Iterator, Sequence
from functools import partial

from matplotlib.figure import Figure

from ..core.variables import SETTLING, merge_variables
from ..indicators.field_savings import DRAG_CAVEAT
from ..indicators.kernels.shapes import formation_title
from ..indicators.summary import SHARES
from .contents import Chapter, Illustration, ReportSection
from .figures import flights, spacing
from .figures.birds import gallery, still_of
from .flocks import MOST_RUNS, MOST_SIMULATED, FrameSample, flocks_of
from .results import Results
from .table import Entry, Heading, ReportTable
from .wording import number

_LENGTHS = "Each title gives the lengths, in wingspans, within which a bird follows another."


def real_flights(results: Results) -> ReportSection:
    if not results.manifest.observed:
        return ReportSection()
    every = flocks_of(results)
    real = [one for one in every if one.run]
    beside = len(every) > len(real)
    own = [
        Illustration(
            f"tracks-{one.title}",
            one.title,
            "The birds' paths while they fly. The share of each shape over time, darker for more, "
            "and grey with fewer than two birds in the air. How each bird spends its time in "
            "company: it leads when it is followed and follows nobody. At most "
            f"{flights.MOST_BIRDS} birds are shown.",
            partial(flights.flight, one),
        )
        for one in real
    ]
    together = [
        Illustration(f"real-{name}", title, f"{caption} {_LENGTHS}", partial(draw, every))
        for name, title, caption, draw in (
            ("formations", "Formations", "How often each occurs.", spacing.formations),
            (
                "bird-ahead",
                "Where the bird ahead is",
                "Seen from its follower, which flies up the page. Darker is more often. At the "
                "optimum, the follower's wing tip is on the other's tip vortex.",
                spacing.bird_ahead,
            ),
            ("tip-spacing", "Wing-tip spacing", "Negative is overlap.", spacing.tip_spacing),
        )
    ]
    table = _table(results, every)
    context = {
        "flights": list(zip(real, own, strict=True)),
        "together": together,
        "table": table,
        "beside": beside and (MOST_SIMULATED, MOST_RUNS),
    }
    caption = (
        "The middle one of the frames with the most birds in the air, turned to fly up the page. "
        "Wings are to scale, and birds that follow no other are orange triangles."
    )
    return ReportSection(
        [Chapter("tracks", "Real birds", "tracks.html", [*own, *together], context)],
        {"real-birds": table},
        "How do the real birds fly?",
        list(_answers(results, real)),
        Illustration("real-frames", "In flight", caption, partial(_stills, real[:3])),
    )


def _stills(real: Sequence[FrameSample], results: Results) -> Figure:
    stills = [
        still_of(f"{one.title}, at {frame * run.setup.interval:,.1f} s", run, frame)
        for one in real
        if (run := one.run)
        for frame in [run.fullest_frame]
    ]
    return gallery(stills, len(stills), 2.4 * max(1.6, len(stills)), one_scale=False)[0]


def _answers(results: Results, real: Sequence[FrameSample]) -> Iterator[str]:
    for one in real:
        frames, summary = len(one.frames), results.summary(one.cell)
        if not frames:
            yield f"{one.title}: no two birds are in the air at once."
            continue
        shapes = ", ".join(
            f"{formation_title(name)} {count / frames:.0%}"
            for name, count in one.formations.most_common(3)
            if count / frames > 0.005
        )
        words = (
            f"{one.title}: two birds or more fly for {frames * one.cell.setup.interval:,.0f} s. "
            f"Commonest shapes: {shapes}."
        )
        if len(one.links[0]):
            angle, tips, depth = map(summary.average, ("opening_angle", "tip_spacing", "depth"))
            space = one.frames.space
            words += (
                f" On average {len(one.links[0]) / frames:.1f} birds follow another, at an opening "
                f"angle of {angle:.0f}°, a depth of {depth:.2f} "
                "wingspans and a wing-tip spacing of "
                f"{number(tips, '.2f')}. Followers at random in the region would have a spacing of "
                f"{number(space.reach / space.wingspan / 2 - 1, '.2f')}."
            )
        yield words


def _table(results: Results, every: Sequence[FrameSample]) -> ReportTable:
    summaries = [results.summary(one.cell) for one in every]
    variables = merge_variables(summary.variables for summary in summaries)
    real = results.shown([one.cell for one in every if one.run])
    rows: list[list[Entry]] = [
        [
            variables[name].label,
            *(number(summary.average(name), variables[name].format or "") for summary in summaries),
        ]
        for name in real
        if name not in (*SETTLING, *SHARES)
    ]
    rows.insert(
        0,
        [
            "Frames, or runs",
            *(f"{len(one.frames) if one.run else one.cell.runs:,}" for one in every),
        ],
    )
    return ReportTable(
        "Real birds",
        "Means over the frames with two birds or more, which are not independent and so have no "
        f"intervals. Real lengths are in m, and simulated ones in px. {DRAG_CAVEAT}",
        [Heading("Indicator"), *(Heading(one.title) for one in every)],
        rows,
    )
