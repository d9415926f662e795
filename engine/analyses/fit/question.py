"""What a fit asks, as the `settings` of its analysis hold it."""

from pydantic import BaseModel, Field

from ...support.inputs import Settings

NO_NAME = ""
"""The name of the only group of flights, and of the flight that published numbers lack."""


class Published(Settings):
    mean: float
    sd: float = Field(ge=0)


class Tracking(BaseModel, frozen=True):
    """How a flight is taken to have been observed. By default, exactly."""

    birds: int = 0
    """The birds that are seen in its largest flock."""
    missed: int = 0
    error: tuple[float, float] = (0, 0)
    """The range of the SD of a position's error, in the unit of the flight's positions."""
    is_error_stated: bool = True
    heading_error: float = 0
    """The SD of the flock's heading, in degrees."""
    seconds: float = 0
    """How long a run is observed for, if an indicator of a whole flight is matched."""


class Candidate(BaseModel, frozen=True):
    rule: str = ""
    """Its birds in a few words, such as "birds that seek only a clear view"."""
    estimated: list[str]
    """The parameters that are estimated. The number of unseen birds varies too, but is not."""
    parts: dict[str, str]
    """The name of its part of the analysis, by the name of the flight that those runs imitate."""
    takes_speed: bool = False
    """Whether its airspeed is set to that of each flight."""


class Question(BaseModel, frozen=True):
    published: dict[str, Published] = {}
    flights: dict[str, Tracking] = {}
    groups: dict[str, list[str]] = {NO_NAME: []}
    """The names of each group's flights. A group has one setting for all its flights."""
    candidates: dict[str, Candidate] = {}
