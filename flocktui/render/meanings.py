"""What the columns of the tables mean, in one line each."""

from flocktui.engine.core.design import POINT
from flocktui.engine.core.variables import Variable, Variables
from flocktui.engine.indicators.field_savings import DRAG_CAVEAT
from flocktui.engine.indicators.kernels.shapes import SHARES

from ..data.analysis_tabs import DISTANCE
from .text import printable, short_name

CONTEXT = f"Random positions have about a quarter of their birds in lines. {DRAG_CAVEAT}"
MEANINGS = {
    "run": "its number, which with the seed decides its random numbers",
    POINT: "one of the settings that were drawn from the ranges",
    DISTANCE: "how unlike the birds this run is, in the matched numbers",
    "stable": "no bird will move again",
    "stabilization_time": "when a bird last moved",
    "leaders": "birds that are in nobody's region",
    "groups": "sets of birds that are linked by their regions",
    "segments": "straight lines of birds",
    "segment_distance": "the birds' mean distance to the nearest",
    "formation": "the name of the flock's shape",
    "compactness": "the largest distance between two birds",
    "drag_saving": "the birds' mean share, which is a ceiling",
    "watts_saved": "the drag saved, as power, which is a ceiling",
    "line_share": "about a quarter, for random positions",
    "polarization": "how alike the headings are, from 0 to 1",
    "flocks": "sets of birds that are near each other",
    "opening_angle": "the angle between the two arms",
    "tip_spacing": "the gap between wing tips; overlap is negative",
    "depth": "how far a follower is behind the bird ahead",
    "tip_spacing_sd": "its spread among the followers",
    "depth_sd": "its spread among the followers",
    "spacing_correlation": "Pearson's r, over the followers",
    "height_spread": "the standard deviation of the birds' heights",
    "reciprocity": "whether birds that follow a bird also lead it",
    "follow_lag": "how much later a follower turns",
    "travel_time": "the time to reach where that bird is",
    "sway_gain": "above 1, turns grow down the arm",
    "turning": "how much the birds turn together",
    "jitter": "how far a follower strays from its place",
    "jitter_time": "how long a follower stays off its place",
    "tracker_noise": "the error in a position, new in each frame",
    **dict.fromkeys(SHARES, "how often the flock has this shape"),
}


def meaning(name: str, variable: Variable) -> str:
    """An indicator's title with its unit, and for a built-in one what that means."""
    link = ", or " if ":" in variable.label else ": "
    return printable(link.join(filter(None, [variable.label, MEANINGS.get(name)])))


def column_notes(variables: Variables) -> str:
    lines = (
        f"{short_name(name, variables):10} {meaning(name, variable)}"
        for name, variable in variables.items()
        if variable.title != name
    )
    return "\n".join([*lines, "", CONTEXT])
