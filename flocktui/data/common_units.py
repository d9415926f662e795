"""One unit for the lengths of runs that differ in theirs, as simulated and real birds do."""

from collections.abc import Sequence

from flocktui.engine.core.setup import Setup
from flocktui.engine.core.units import WINGSPANS
from flocktui.engine.core.variables import Variable


def lengths_differ(setups: Sequence[Setup]) -> bool:
    return len({setup.units["length"] for setup in setups}) > 1


def in_wingspans(variable: Variable, setup: Setup) -> tuple[Variable, float]:
    """A length's variable in wingspans, and what divides its values. Any other stays as it is."""
    if variable.unit != setup.units["length"] or "wingspan" in setup.ranges:
        return variable, 1
    return variable._replace(unit=WINGSPANS, format=".2f"), setup.space.wingspan
