"""How many runs to make, from which seed, and how many keep their frames."""

from typing import Annotated, Literal

from pydantic import Field

from .inputs import AnyCase, InputError, Settings, Whole
from .models.base import Model

DEFAULT_SEED = 2007
MAX_RUNS = 1_000_000
MAX_KEPT_POSITIONS = 10_000_000
"""birds × steps in a run that keeps its frames. They must fit in memory together."""


class Sampling(Settings):
    seed: Whole = Field(DEFAULT_SEED, ge=0, le=2**63 - 1)
    runs: Whole = Field(1000, ge=1, le=MAX_RUNS)
    trajectories: Annotated[Literal["all"] | Annotated[Whole, Field(ge=0)], AnyCase] = Field(
        "all", json_schema_extra={"allowed": "all, or a whole number, at least 0"}
    )

    def runs_with_frames(self, model: Model) -> int:
        if self.trajectories != 0 and model.birds * model.steps > MAX_KEPT_POSITIONS:
            raise InputError(
                f"birds × steps is {model.birds * model.steps:,}, but must be at most "
                f"{MAX_KEPT_POSITIONS:,} where frames are kept. Set trajectories to 0."
            )
        return self.runs if self.trajectories == "all" else min(self.runs, self.trajectories)
