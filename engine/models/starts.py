"""The birds' starting positions."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_serializer, model_validator

from ..core.space import Space
from ..core.variables import FLIGHT_SPEED
from ..support.arrays import FARTHEST, Columns, Floats, on_grid
from ..support.inputs import Settings, parse_float, to_builtin

Coordinates = Annotated[
    tuple[Annotated[float, BeforeValidator(parse_float), Field(ge=-FARTHEST, le=FARTHEST)], ...],
    BeforeValidator(to_builtin),
    Field(min_length=1),
]
Speeds = Annotated[
    tuple[Annotated[float, BeforeValidator(parse_float), Field(ge=0, le=1000)], ...],
    BeforeValidator(to_builtin),
    Field(min_length=1),
]


class Positions(Settings):
    """Starting positions that the user gives, in the model's unit of length."""

    tracks: str | None = None
    time: Annotated[float, BeforeValidator(parse_float)] | None = None
    """The study's real birds that these positions are of, and the time in seconds, if any."""
    x: Coordinates
    y: Coordinates
    z: Coordinates | None = None
    heading: Coordinates | None = None
    """The headings, in radians anticlockwise from +x."""
    flight_speed: Speeds | None = None
    """The speeds through the air, in m/s."""

    @model_validator(mode="after")
    def _one_of_each_for_every_bird(self) -> Self:
        tracks = self.x, self.y, self.z, self.heading, self.flight_speed
        if len({len(track) for track in tracks if track}) > 1:
            raise ValueError("they differ in length")
        return self

    @model_serializer
    def _without_unused_fields(self) -> dict[str, Any]:
        return {name: value for name, value in self if value is not None}


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The largest flock in one frame of any run, which a model makes its `Positions`."""

    name: str
    """Words for the frame, in messages."""
    tracks: Columns
    """x, y and perhaps z in wingspans, heading, and flight_speed in m/s. They fly along +y."""
    has_own_origin: bool
    """Whether it is a model's, whose place matters. If not, the flock is centred on (0, 0)."""
    source: dict[str, Any] = field(default_factory=dict)
    """The `tracks` and the `time` by which a study named it."""

    def __repr__(self) -> str:
        return self.name

    def positions(
        self, space: Space, *, is_flat: bool, has_headings: bool, has_speeds: bool
    ) -> dict[str, Any]:
        """The start in px, with only the tracks that the model takes. On a torus, it is centred."""
        lengths = {
            axis: self.tracks[axis] * space.wingspan
            for axis in "xyz"[: 3 - is_flat]
            if axis in self.tracks
        }
        if space.on_torus and not self.has_own_origin:
            lengths["x"], lengths["y"] = (
                lengths["x"] + space.torus_width / 2,
                lengths["y"] + space.torus_height / 2,
            )
        tracks = {axis: on_grid(values) for axis, values in lengths.items()}
        if has_headings and "heading" in self.tracks:
            tracks["heading"] = self.tracks["heading"]
        if has_speeds and FLIGHT_SPEED in self.tracks:
            tracks[FLIGHT_SPEED] = self.tracks[FLIGHT_SPEED]
        return self.source | {name: values.tolist() for name, values in tracks.items()}


Start = Literal["random", "circle", "line"] | Positions
ALLOWED_STARTS = (
    "random, circle, line, or {x: [...], y: [...]} and perhaps z, heading or flight_speed, "
    "with one finite number in each for every bird, or a frame of birds, as in "
    "geese.isel(time=0) in Python, or {tracks: geese, time: 0} in a study"
)


def place(
    start: Start, birds: int, width: float, height: float, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """Compute the birds' starting positions, in a box with one corner at the origin.

    Parameters
    ----------
    start : {'random', 'circle', 'line'} or Positions
        A model's `start`. "random" is uniform in the box, "circle" is evenly spaced on the largest
        circle in the box, and "line" is abreast across the middle three quarters of its width.
        Positions that the user gave are returned unchanged.
    birds : int
        The number of birds.
    width, height : float
        The size of the box along x and y.
    random : numpy.random.Generator
        The generator for a random start, usually `streams.start`.

    Returns
    -------
    x, y : ndarray of shape (bird,)
        The position of each bird.

    Examples
    --------
    >>> flocktui.place("line", 3, 400, 100, flocktui.Streams(seed=1, run=0).start)
    (array([100., 200., 300.]), array([50., 50., 50.]))
    """
    if isinstance(start, Positions):
        return np.array(start.x), np.array(start.y)
    if start == "random":
        x, y = random.random((birds, 2)).T
        return x * width, y * height
    fraction = (np.arange(birds) + 0.5) / birds
    if start == "line":
        # Short of the edges, so that on a torus it has ends and is not a ring.
        return (1 / 8 + fraction * 3 / 4) * width, np.full(birds, height / 2)
    angle, radius = 2 * np.pi * fraction, min(width, height) / 2
    return width / 2 + radius * np.cos(angle), height / 2 + radius * np.sin(angle)
