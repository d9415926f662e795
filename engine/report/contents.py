"""Which figures and tables a study gets. Planning reads this, so it imports nothing slow."""

from typing import NamedTuple

from ..field_estimates import DRAG_CAVEAT
from ..store.layout import REPORT
from ..store.manifest import Manifest
from .cells import RIVALS, Wanted, grid, large, rival, small

FIGURE_FORMATS = ("png", "pdf")
TABLE_FORMATS = ("csv", "md", "tex")
PARAMETER_TABLES = {"large": "table-4.1", "small": "table-6.1"}


class Picture(NamedTuple):
    file: str
    section: str
    title: str
    caption: str
    draw: str
    """A function in `figures`, as module.name. It takes the results and `arguments`."""
    arguments: tuple[str, ...] = ()
    needs: tuple[Wanted, ...] = ()


def _thesis(
    number: str, section: str, draw: str, needs: list[Wanted], caption: str, *arguments: str
) -> Picture:
    return Picture(
        f"figure-{number}", section, f"Figure {number}", caption, draw, arguments, tuple(needs)
    )


_FIRST = "Each is the lowest-numbered run that fits."
_BARS = (
    "(a-e) Means of the five indicators, with 95% intervals. A run that never settles counts as "
    "its full length. (f) The birds' mean distance to where their segments end up, in the first "
    "ten runs."
)
_STRIP = "Run 0 of each model at equal intervals. Wings are to scale, and a tail shows the heading."

_FIXED = (
    _thesis("2.2", "rules", "examples.catalogue", [large(15), large(15, 170)],
            f"The formations that we name. {_FIRST} Leaders are orange triangles."),
    _thesis("3.1", "rules", "diagrams.upwash", [large()],
            "The air rises beside a large bird's wake and sinks within it. Bird j is at the best "
            "spacing: its wing tip overlaps i's by -λ."),
    _thesis("3.2", "rules", "diagrams.distances", [large()],
            "Distances are measured between the centres of the birds' bodies."),
    _thesis("3.3", "rules", "diagrams.gaps", [large()],
            "The gaps among the birds that i sees. One between two birds must be w + 2λ wide."),
    _thesis("3.4", "rules", "diagrams.hidden_gap", [large()],
            "Bird i cannot see the gap between j and k, as the wings of l cut its cone of view."),
    _thesis("3.5", "rules", "cases.swinging_bird", [large(15, 170)],
            "Why some runs never settle at 170°. Each slide changes whom the bird sees, and so "
            "which gap it wants. Birds further ahead, out of the picture, bound some gaps. "
            "This is the lowest-numbered run that ends with such a bird."),
    _thesis("4.1", "large", "examples.start", [large(15)],
            "A random start in the arena: that of the lowest-numbered run that ends as a V."),
    _thesis("4.2", "large", "examples.snapshots", [large(15)],
            "The same run, from its start to a stable formation. Orange triangles are birds that "
            "are not yet close behind another."),
    _thesis("4.3", "large", "examples.two_groups", [large(15, 170)],
            "Two separate groups, in the lowest-numbered run that splits in two."),
    _thesis("4.4", "large", "cases.bifurcation", [small(15)],
            "Two segments, dashed, that meet at a bifurcation: a bird that is not a leader and has "
            "two followers. This is the lowest-numbered such V of small birds. The thesis "
            "shows large ones, which under our readings hardly ever settle like this."),
    _thesis("4.5", "large", "examples.one_leader", [large(15)],
            f"Large birds at 180°. {_FIRST}"),
    _thesis("4.6", "large", "examples.several_leaders", [large(15, 170)],
            f"Large birds at 170°. {_FIRST}"),
    _thesis("4.7", "large", "charts.indicators", grid("large"), f"Large birds. {_BARS}", "large"),
    _thesis("5.1", "small", "diagrams.proximity", [small()],
            "A small bird has no upwash. It counts as part of the flock when its wings touch "
            "another's region."),
    _thesis("5.2", "small", "diagrams.clear_strip", [small()],
            "Bird i's view is clear if no wings reach into the strip of width 2Δ ahead of it."),
    _thesis("5.3", "small", "diagrams.small_spacing", [small()],
            "A clear view lets the wing tips overlap by w/2 - Δ, so λ = Δ - w/2."),
    _thesis("6.1", "small", "charts.indicators", grid("small"),
            f"Small birds. {_BARS} No published values survive.", "small"),
    _thesis("6.2", "small", "cases.behind_two", [small(15)],
            "A small bird at rest behind two others, with a clear view between them. This is the "
            "lowest-numbered stable, branched run with such a bird."),
    _thesis("6.3", "small", "examples.branched", [small(15)],
            "Small birds at 180°: the three lowest-numbered runs that end branched."),
    _thesis("6.4", "small", "charts.compactness", [small(), small(clearance=0)],
            "The largest distance between two birds, in the first ten runs."),
    _thesis("6.5", "small", "examples.without_clearance", [small(clearance=0)],
            "How the first three runs end when birds do not care about their view (Δ = 0)."),
    _thesis("2.3", "energy", "energy.air_flow", [large()],
            "The vertical flow far behind a bird with elliptic lift, relative to its downwash."),
    _thesis("2.4", "energy", "energy.saving_by_gap", [large()],
            f"What evenly spaced birds save. {DRAG_CAVEAT}"),
    Picture("drag-saving", "energy", "Drag saved",
            f"The final formations of 25 birds, with 95% intervals. {DRAG_CAVEAT}",
            "energy.savings", needs=(large(),)),
    Picture("rivals", "rivals", "The models compared",
            f"At their default settings, with 95% intervals. {DRAG_CAVEAT}",
            "rivals.comparison", needs=tuple(map(rival, RIVALS))),
    _thesis("2.5", "rivals", "rivals.school", [rival("reynolds")],
            "The largest flock at the end of Reynolds's first three runs, turned to fly upward."),
    *(
        _thesis(number, "rivals", "rivals.strips",
                [rival("reynolds", start), rival("fuzzy", start)],
                f"From {words}. {_STRIP}", start)
        for number, start, words in (
            ("2.6", "random", "random positions"),
            ("2.7", "circle", "a circle"),
            ("2.8", "line", "a line"),
        )
    ),
)  # fmt: skip


def pictures(manifest: Manifest) -> list[Picture]:
    found = [picture for picture in _FIXED if all(map(manifest.find, picture.needs))]
    for name, sweep in manifest.sweeps.items():
        means = "Means. On lines and points, bars show 95% intervals."
        caption = f"{means if len(sweep.cells) > 1 else 'How the runs ended.'} {DRAG_CAVEAT}"
        found.append(
            Picture(f"sweep-{name}", "sweeps", "Indicators", caption, "sweeps.indicators", (name,))
        )
        if any(manifest.cells[index].model.yardstick().has_regions for index in sweep.cells):
            caption = "The share of runs that end in each formation."
            found.append(
                Picture(
                    f"formations-{name}", "sweeps", "Formations", caption, "mix.formations", (name,)
                )
            )
    return found


def table_names(manifest: Manifest) -> list[str]:
    models = {cell.model.model: cell.model for cell in manifest.cells}
    has_regions = [model.yardstick().has_regions for model in models.values()]
    return [
        *(parameter_table_name(model) for model in models),
        *(["means", "formations"] if any(has_regions) else []),
        "lines-and-drag",
        *(["published"] if any(map(manifest.find_exactly, grid("large"))) else []),
        "claims",
    ]


def parameter_table_name(model: str) -> str:
    return PARAMETER_TABLES.get(model, f"parameters-{model}")


def figure_file(picture: Picture, suffix: str) -> str:
    return f"figures/{picture.file}.{suffix}"


def table_file(name: str, suffix: str) -> str:
    return f"tables/{name}.{suffix}"


def report_files(manifest: Manifest) -> list[str]:
    """The page comes first."""
    return [
        REPORT,
        *(
            figure_file(picture, suffix)
            for picture in pictures(manifest)
            for suffix in FIGURE_FORMATS
        ),
        *(table_file(name, suffix) for name in table_names(manifest) for suffix in TABLE_FORMATS),
    ]
