"""The runs that a study asks of each of its cells."""

from dataclasses import replace
from typing import NamedTuple

from ..core.design import Design
from ..core.setup import Setup, Window
from ..core.space import Space
from ..models.base import Model


class CellRequest(NamedTuple):
    model: Model
    """For a design, the model in the middle of its ranges."""
    seed: int
    window: Window
    runs: int
    with_frames: int = 0
    design: Design | None = None
    reference_space: Space | None = None
    stage: int = 0

    @property
    def flights(self) -> str:
        """A key. Cells with the same key have the same flights, and so share their run files."""
        design = self.design.model_dump_json() if self.design else ""
        return f"{self.seed} {self.model.model_dump_json()} {design}"

    @property
    def setup(self) -> Setup:
        own = self.model.setup.with_design(self.design)
        space = (
            own.space.with_lengths_of(self.reference_space) if self.reference_space else own.space
        )
        return replace(own, space=space, window=self.window, reference_space=self.reference_space)
