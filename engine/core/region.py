"""A bird's region, which the thesis's rules and its indicators both rest on."""

from typing import Protocol

from ..support.jit import inlined


class Region(Protocol):
    @property
    def reach(self) -> float: ...

    @property
    def region_depth(self) -> float: ...


@inlined
def in_region(region: Region, dx: float, dy: float) -> bool:
    """Whether a bird is in the region of one that is (dx, dy) from it."""
    return (dy > 0) & (dy < region.region_depth) & (abs(dx) <= region.reach)
