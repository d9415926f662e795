"""How many runs to make, from which seed, how many keep their frames, and which frames count."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from ..core.setup import Setup, Window
from ..indicators.measuring import needs_frames
from ..indicators.registry import Indicator, require_few_pairs
from ..models.base import Model
from ..support.inputs import InputError, Settings, invalid_value_message
from .fly import MAX_KEPT_POSITIONS

DEFAULT_SEED = 2007
MAX_RUNS = 1_000_000
MAX_RUN_NUMBER = 10**9
_KEEP_NO_FRAMES = "Set trajectories to 0, and use no window and no indicator of a whole flight."


class Sampling(Settings):
    seed: int = Field(DEFAULT_SEED, ge=0, le=2**63 - 1)
    runs: int = Field(1000, ge=1, le=MAX_RUNS)
    trajectories: Literal["all"] | int = Field(
        "all", json_schema_extra={"allowed": "all, or a whole number, at least 0"}
    )
    window: Window = Field(1, json_schema_extra={"allowed": "all, or a whole number, at least 1"})

    @field_validator("trajectories", "window")
    @classmethod
    def _is_not_too_small(cls, count: str | int, about: ValidationInfo) -> str | int:
        if isinstance(count, int) and count < (about.field_name == "window"):
            raise ValueError("too small")
        return count

    def runs_with_frames(self, model: Model) -> int:
        if self.trajectories != 0:
            require_room_for_frames(model)
        return self.runs if self.trajectories == "all" else min(self.runs, self.trajectories)

    def checked_setup(self, model: Model, indicators: Sequence[Indicator]) -> Setup:
        """The model's setup with this window. Raises InputError if it cannot be measured so."""
        require_window_within(self.window, model.steps + 1)
        require_few_pairs(indicators, self.runs, model.birds, "runs")
        setup = replace(model.setup, window=self.window)
        if needs_frames(setup, indicators):
            require_room_for_frames(model)
        return setup


def require_window_within(window: Window, frames: int) -> None:
    if window != "all" and window > frames:
        wanted = f"at most {frames:,}, the frames in a run of {frames - 1:,} steps"
        raise InputError(invalid_value_message("window", window, wanted))


def require_room_for_frames(model: Model, advice: str = _KEEP_NO_FRAMES) -> None:
    if model.birds * model.steps > MAX_KEPT_POSITIONS:
        raise InputError(
            f"birds × steps is {model.birds * model.steps:,}, but must be at most "
            f"{MAX_KEPT_POSITIONS:,} where frames are kept. {advice}"
        )
