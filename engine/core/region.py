"""The region behind a bird, which both the thesis's rules and its indicators use."""

from typing import Protocol

from ..support.jit import inlined


class Region(Protocol):
    @property
    def reach(self) -> float: ...

    @property
    def region_depth(self) -> float: ...


@inlined
def in_region(region: Region, dx: float, dy: float) -> bool:
    """Whether a bird is in the region of another bird, which is at (dx, dy) from the first."""
    return (dy > 0) & (dy < region.region_depth) & (abs(dx) <= region.reach)
