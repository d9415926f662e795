"""Reynolds's boids in the form that Flake (1998) gives them, and Flake's rule for a clear view."""

from typing import NamedTuple

from ...arrays import Floats
from ...inputs import Real
from ..base import parameter
from .sky import Rival, Sky, cosine_of_half, flake_length, weight


class Urges(NamedTuple):
    avoid_radius: float
    avoid_weight: float
    centre_radius: float
    centre_weight: float
    copy_radius: float
    copy_weight: float
    inertia: float
    view_radius: float = 0.0
    view_weight: float = 0.0
    view_cosine: float = 1.0


class Reynolds(Rival):
    title = "Reynolds"

    avoid_weight: Real = weight(1, "Weight of avoiding")
    centre_radius: Real = flake_length(30, "Centre radius")
    centre_weight: Real = weight(0.4, "Weight of centring")
    copy_radius: Real = flake_length(80, "Copy radius")
    copy_weight: Real = weight(0.2, "Weight of copying")
    inertia: Real = parameter(0.95, "Share of the velocity that is kept", ge=0, le=1)

    def urges(self) -> Urges:
        return Urges(
            self.avoid_radius,
            self.avoid_weight,
            self.centre_radius,
            self.centre_weight,
            self.copy_radius,
            self.copy_weight,
            self.inertia,
        )

    def flock_radius(self) -> float:
        return self.copy_radius

    def advance(self, x: Floats, y: Floats, heading: Floats, sky: Sky, frames: Floats) -> None:
        from .motion import take_off
        from .steering import fly

        fly(take_off(x, y, heading), sky, self.urges(), self.steps, frames)


class Flake(Reynolds):
    title = "Flake"

    view_radius: Real = flake_length(40, "View radius")
    view_weight: Real = weight(0.8, "Weight of keeping the view clear")
    view_angle: Real = parameter(90, "Angle that is kept clear", unit="°", gt=0, le=360)

    def urges(self) -> Urges:
        plain = super().urges()
        return plain._replace(
            view_radius=self.view_radius,
            view_weight=self.view_weight,
            view_cosine=cosine_of_half(self.view_angle),
        )
