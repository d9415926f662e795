"""The indicators and formations by name. Files, tables and screens all take theirs from here."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np


class Indicator(NamedTuple):
    name: str
    long_name: str
    units: str = "1"
    missing: Any = np.nan
    """What stands where there is no value. It also gives the type."""

    @property
    def attributes(self) -> dict[str, str]:
        return {"long_name": self.long_name, "units": self.units}

    @property
    def label(self) -> str:
        return self.long_name if self.units == "1" else f"{self.long_name} ({self.units})"


class Formation(IntEnum):
    V = 0
    J = 1
    ECHELON = 2
    BRANCHED = 3
    W = 4
    INVERTED_V = 5
    COMPOUND = 6
    SPLIT = 7
    CLUSTER = 8


FORMATIONS = tuple(formation.name.lower() for formation in Formation)
FORMATION_WIDTH = max(map(len, FORMATIONS))

OF_A_RUN = (
    Indicator("stable", "Stable", missing=False),
    Indicator("stabilization_time", "Time to stabilize", "steps"),
)
OF_A_FRAME = (
    Indicator("leaders", "Leaders"),
    Indicator("groups", "Groups"),
    Indicator("segments", "Segments"),
    Indicator("segment_distance", "Distance to segments", "px"),
    Indicator("formation", "Formation", missing=""),
    Indicator("compactness", "Compactness", "px"),
    Indicator("drag_saving", "Induced drag saved"),
    Indicator("line_share", "Share of birds in lines"),
    Indicator("polarization", "Polarization"),
    Indicator("flocks", "Flocks"),
)
INDICATORS = {indicator.name: indicator for indicator in OF_A_RUN + OF_A_FRAME}
NUMERIC = tuple(name for name in INDICATORS if name != "formation")
"""Those that have a mean. That of `stable` is the share of runs."""
