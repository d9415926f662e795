"""What a study's `analyses` ask, as its manifest records it."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

CHANCE = "chance"
"""The factor of a sensitivity analysis that picks each run's random numbers."""
CONFIRMATION, DEFAULTS = "confirmation", "defaults"
"""The parts of a search that follow its rounds."""


class _Question(BaseModel, frozen=True):
    indicators: list[str]
    """The numbers that it is about. They may be a model's own results too."""
    parts: dict[str, int] = {}
    """The index of each of its cells in the manifest, by the name of a candidate or a round."""
    limits: dict[str, dict[str, list[float]]] = {}
    """By part and parameter, the ends of its range beyond which the model takes no value."""


class Published(BaseModel, frozen=True):
    mean: float
    sd: float


class FitQuestion(_Question, frozen=True):
    kind: Literal["fit"] = "fit"
    tracks: str = ""
    published: dict[str, Published] = {}
    """By indicator, in place of tracks."""


class SensitivityQuestion(_Question, frozen=True):
    kind: Literal["sensitivity"] = "sensitivity"


class SearchQuestion(_Question, frozen=True):
    kind: Literal["maximize", "minimize"]

    @property
    def sign(self) -> int:
        return 1 if self.kind == "maximize" else -1

    @property
    def rounds(self) -> list[int]:
        return [cell for part, cell in self.parts.items() if part not in (CONFIRMATION, DEFAULTS)]


Question = Annotated[
    FitQuestion | SensitivityQuestion | SearchQuestion, Field(discriminator="kind")
]
