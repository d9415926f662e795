"""The indicators that come with flocktui. docs/indicators.md defines them."""

from typing import Any

import numpy as np

from ..core.variables import Variable
from . import spacing
from .registry import Indicator, register


def _scored(name: str, variable: Variable, *needs: str, no_value: Any = np.nan) -> None:
    """They share one kernel, which finds the links between birds once for all of them."""
    register(
        Indicator(
            name, variable, lambda frames: frames.scores.columns[name], "frame", needs, no_value
        )
    )


_scored("leaders", Variable("Leaders", format=".2f"), "regions")
_scored("groups", Variable("Groups", format=".2f"), "regions")
_scored("segments", Variable("Segments", format=".2f"), "regions")
_scored(
    "segment_distance", Variable("Distance to segments", "length", "distance", ".1f"), "regions"
)
_scored("formation", Variable("Formation"), "regions", no_value="")
_scored("compactness", Variable("Compactness", "length", "compact", ",.0f"))
_scored("drag_saving", Variable("Induced drag saved", "1", "drag", ".1%"), "flocks", "direction")
_scored("line_share", Variable("Share of birds in lines", "1", "lines", ".2f"))
_scored("polarization", Variable("Polarization", "1", "polar", ".2f", same_as="1"), "direction")
_scored("flocks", Variable("FrameSample", format=".2f", same_as="groups"), "flocks")

for _function, _variable, _needs in (
    (spacing.opening_angle, Variable("Opening angle", "degree", "opening", ".0f"), "regions"),
    (spacing.tip_spacing, Variable("Wing-tip spacing", "wingspans", "tips", ".2f"), "regions"),
    (spacing.depth, Variable("Depth", "wingspans", format=".2f"), "regions"),
    (spacing.height_spread, Variable("Spread in height", "length", "height", ".1f"), "z"),
):
    register(Indicator(_function.__name__, _variable, _function, needs=(_needs,)))
