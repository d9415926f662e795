"""A study's `lengths`, by which all its cells are measured alike. They never change a flight."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..analyses.base import AnalysisRequest
from ..core.space import MeasuringLengths, Space
from ..simulation.designs import CellRequest
from ..support.inputs import (
    InputError,
    invalid_value_message,
    join_with_and,
    join_with_or,
)
from ..support.names import checked_name
from .observed import StoredTracks, Tracks


class StudyLengths:
    """They are either in px, or those of one set of tracks in wingspans."""

    def __init__(self, given: object, spaces: Mapping[str, Space]) -> None:
        """`spaces` has the lengths of each set of tracks."""
        self._px: dict[str, float] = {}
        self._of_tracks: Space | None = None
        if isinstance(given, dict):
            self._px = MeasuringLengths.checked(given).model_dump(exclude_none=True)
            listed = (f"{name} = {size:g} px" for name, size in self._px.items())
            self.description = join_with_and(listed) if self._px else ""
        elif isinstance(given, str) and (name := checked_name("it", given)) in spaces:
            self._of_tracks = spaces[name].in_wingspans()
            self.description = f"the lengths of {name}, in wingspans"
        if not (self._px or self._of_tracks):
            wanted = "lengths in px, such as {region_depth: 200}"
            if spaces:
                wanted += f", or the name of the study's tracks ({join_with_or(spaces)})"
            raise InputError(invalid_value_message("it", given, wanted))

    def for_cell(self, cell: CellRequest) -> CellRequest:
        if self._px and cell.design and "wingspan" in cell.design.varied:
            raise InputError("lengths in px cannot measure birds whose wingspan has a range.")
        like = self._of_tracks or Space(cell.model.setup.space.wingspan, **self._px)
        cell = cell._replace(reference_space=like)
        if fault := cell.setup.space.validation_error():
            raise InputError(f"the model {cell.model.model} cannot be measured so: {fault}.")
        return cell

    def for_analysis(self, request: AnalysisRequest, flight: Space | None) -> AnalysisRequest:
        """The analysis with these lengths, or if it has real birds, with those of their flight."""
        parts = {}
        for part, cell in request.parts.items():
            if flight:
                parts[part] = cell._replace(reference_space=flight.in_wingspans())
            else:
                parts[part] = self.for_cell(cell)
        return request._replace(parts=parts)

    def for_real_birds(self, space: Space, cells: Sequence[CellRequest]) -> dict[str, float]:
        """The lengths that change in real birds' space. The simulated `cells` say what a px is."""
        wanted = space.with_lengths_of(
            self._of_tracks or Space(_shared_wingspan(cells), **self._px)
        )
        return {
            name: float(getattr(wanted, name))
            for name in MeasuringLengths.model_fields
            if not math.isclose(getattr(wanted, name), getattr(space, name), rel_tol=1e-6)
        }

    def for_tracks(
        self, flight: Tracks | StoredTracks, cells: Sequence[CellRequest]
    ) -> Tracks | StoredTracks:
        changed = self.for_real_birds(flight.space, cells)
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


def _shared_wingspan(cells: Sequence[CellRequest]) -> float:
    wingspans = {cell.model.setup.space.wingspan for cell in cells}
    if len(wingspans) != 1:
        raise InputError(
            "lengths in px can measure real birds only beside simulated ones of one wingspan. Give "
            "the lengths in metres under tracks, and the name of those tracks here."
        )
    return wingspans.pop()
