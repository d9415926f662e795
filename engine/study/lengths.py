"""A study's `lengths`, by which all its cells are measured alike. They never change a flight."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..analyses.base import AnalysisRequest, RealBirds
from ..core.space import MeasuringLengths, Space
from ..core.units import PX, WINGSPANS, Length, in_unit, parse_length, too_short_message
from ..simulation.designs import CellRequest
from ..support.inputs import (
    InputError,
    invalid_value_message,
    join_with_and,
    join_with_or,
)
from ..support.names import checked_name
from .observed import StoredTracks, Tracks

_SHORTEST_BARE = 0.18  # of a wingspan, which is the length of a bird's body in the thesis


class StudyLengths:
    """A study's lengths: given one by one, or those of one set of tracks."""

    def __init__(
        self, given: object, cells: Sequence[CellRequest], tracks: Mapping[str, RealBirds]
    ) -> None:
        self._given: dict[str, Length] = {}
        self._of_tracks: Space | None = None
        if isinstance(given, dict):
            lengths = {name: length for name in given if (length := parse_length(given[name]))}
            sizes = given | {name: length.size for name, length in lengths.items()}
            for name, size in MeasuringLengths.checked(sizes).model_dump(exclude_none=True).items():
                self._given[name] = lengths.get(name) or _bare_length(name, size, cells)
            listed = (f"{name} = {length}" for name, length in self._given.items())
            self.description = join_with_and(listed) if self._given else ""
        elif isinstance(given, str) and (name := checked_name("it", given)) in tracks:
            self._of_tracks = tracks[name].space.in_wingspans()
            self.description = f"the lengths of {name}, in wingspans"
        if not (self._given or self._of_tracks):
            wanted = "lengths, such as {region_depth: 4 wingspans}"
            if tracks:
                wanted += f", or the name of the study's tracks ({join_with_or(tracks)})"
            raise InputError(invalid_value_message("it", given, wanted))
        simulated = {cell.model.setup.wingspan for cell in cells}
        real = {Length(flight.space.wingspan, flight.length_unit) for flight in tracks.values()}
        # Birds that all have one wingspan tell the others how long a px or a metre is.
        in_px = {wingspan for wingspan in simulated if wingspan.unit == PX}
        self._shared = [next(iter(group)) for group in (in_px, real) if len(group) == 1]

    def _space(self, wingspan: Length) -> Space:
        """The lengths for birds of this wingspan, in its unit."""
        sizes = {
            name: in_unit(name, str(length), wingspan.unit, wingspan, *self._shared)
            for name, length in self._given.items()
        }
        return self._of_tracks or Space(wingspan.size, **sizes)

    def for_cell(self, cell: CellRequest) -> CellRequest:
        units = {length.unit for length in self._given.values()} - {WINGSPANS}
        if units and cell.design and "wingspan" in cell.design.varied:
            raise InputError(
                f"lengths in {min(units)} cannot measure birds whose wingspan has a range."
            )
        cell = cell._replace(reference_space=self._space(cell.model.setup.wingspan))
        if fault := cell.setup.space.validation_error():
            raise InputError(f"the model {cell.model.model} cannot be measured so: {fault}.")
        return cell

    def for_analysis(self, request: AnalysisRequest) -> AnalysisRequest:
        """The analysis with these lengths, or if it has real birds, with those of their flight."""
        parts = {}
        for part, cell in request.parts.items():
            if cell.reference_space:
                space = cell.reference_space.with_lengths_of(self._space(cell.model.setup.wingspan))
                parts[part] = cell._replace(reference_space=space)
            else:
                parts[part] = self.for_cell(cell)
        return request._replace(parts=parts)

    def for_real_birds(self, flight: RealBirds) -> dict[str, float]:
        """The lengths of real birds that change."""
        space = flight.space
        wanted = space.with_lengths_of(self._space(Length(space.wingspan, flight.length_unit)))
        return {
            name: float(getattr(wanted, name))
            for name in MeasuringLengths.model_fields
            if not math.isclose(getattr(wanted, name), getattr(space, name), rel_tol=1e-6)
        }

    def for_tracks(self, flight: Tracks | StoredTracks) -> Tracks | StoredTracks:
        changed = self.for_real_birds(flight)
        for name in changed:
            if getattr(flight.options, name) is not None:
                raise InputError(
                    f"the tracks {flight.name} set another {name}. Give it in one place only."
                )
        return (
            replace(flight, options=flight.options.model_copy(update=changed))
            if changed
            else flight
        )


def _bare_length(name: str, size: float, cells: Sequence[CellRequest]) -> Length:
    """A length in the unit that all the models share, or else in px."""
    wingspans = [cell.model.setup.wingspan for cell in cells]
    if len(units := {wingspan.unit for wingspan in wingspans}) == 1 and PX not in units:
        return Length(size, units.pop())
    narrowest = min((wingspan.size for wingspan in wingspans if wingspan.unit == PX), default=0)
    if size < _SHORTEST_BARE * narrowest:
        raise InputError(too_short_message(name, size, narrowest))
    return Length(size, PX)
