"""A design makes a cell's parameters vary from run to run, so that many points share a file."""

from typing import Any, Literal

from pydantic import BaseModel, StrictInt

POINT, POINT_SEED, POINT_RUN = "point", "point_seed", "point_run"
"""For each run of a design: its point, and the seed and run number that decide its flight."""

Method = Literal["sobol", "latin_hypercube", "saltelli", "round", "confirmation"]
Range = tuple[StrictInt, StrictInt] | tuple[float, float]
"""The least and the greatest value. A parameter that takes whole numbers has integers."""


class Design(BaseModel, frozen=True):
    """How the points of a cell are chosen. The runs of each point follow one another."""

    method: Method
    ranges: dict[str, Range]
    identity: str
    """A hash of whatever else decides the points. Unless that is their number, more can follow."""
    runs: int = 1
    """Of each point."""
    first_run: int = 0
    """A later round of a search goes on where the runs of the earlier rounds ended."""
    points: int = 0
    """Set only for a Latin hypercube, in which every point depends on how many there are."""
    derived: list[str] = []
    """Parameters that a model works out from those with ranges, and that therefore vary too."""

    @property
    def varied(self) -> list[str]:
        return [*self.ranges, *self.derived]

    @property
    def middle(self) -> dict[str, float]:
        """The middle of each range, which stands for the points where one model must."""
        return {
            name: (low + high) // 2 if isinstance(low, int) else (low + high) / 2
            for name, (low, high) in self.ranges.items()
        }

    def as_parameters(self) -> dict[str, dict[str, float]]:
        """The ranges, as a cell lists them among its parameters."""
        return {name: {"from": low, "to": high} for name, (low, high) in self.ranges.items()}


def is_listed_range(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {"from", "to"}
