"""How many runs to make, from which seed, and how many keep their frames."""

from typing import Literal

from pydantic import Field, field_validator

from ..models.base import Model
from ..support.inputs import InputError, Settings

DEFAULT_SEED = 2007
MAX_RUNS = 1_000_000
MAX_RUN_NUMBER = 10**9
MAX_KEPT_POSITIONS = 10_000_000
"""birds × steps in a run that keeps its frames. They must fit in memory together."""


class Sampling(Settings):
    seed: int = Field(DEFAULT_SEED, ge=0, le=2**63 - 1)
    runs: int = Field(1000, ge=1, le=MAX_RUNS)
    trajectories: Literal["all"] | int = Field(
        "all", json_schema_extra={"allowed": "all, or a whole number, at least 0"}
    )

    @field_validator("trajectories")
    @classmethod
    def _not_negative(cls, count: str | int) -> str | int:
        if isinstance(count, int) and count < 0:
            raise ValueError("negative")
        return count

    def runs_with_frames(self, model: Model) -> int:
        if self.trajectories != 0 and model.birds * model.steps > MAX_KEPT_POSITIONS:
            raise InputError(
                f"birds × steps is {model.birds * model.steps:,}, but must be at most "
                f"{MAX_KEPT_POSITIONS:,} where frames are kept. Set trajectories to 0, and "
                "use no indicator of a whole flight."
            )
        return self.runs if self.trajectories == "all" else min(self.runs, self.trajectories)
