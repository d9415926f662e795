"""Reynolds's boids in the form that Flake (1998) gives them, and Flake's rule for a clear view."""

from typing import TYPE_CHECKING

from ...support.arrays import Floats
from ...support.stopping import stop_flag
from ..base import parameter
from ..registry import built_in
from .parameters import Rival, cosine_of_half, flake_length, weight
from .settings import BoidSettings, World

if TYPE_CHECKING:
    from .motion import Birds


@built_in("reynolds")
class Reynolds(Rival):
    title = "Reynolds"

    avoid_weight: float = weight(1, "Weight of avoiding")
    centre_radius: float = flake_length(30, "Centre radius")
    centre_weight: float = weight(0.4, "Weight of centring")
    copy_radius: float = flake_length(80, "Copy radius")
    copy_weight: float = weight(0.2, "Weight of copying")
    inertia: float = parameter(0.95, "Share of the velocity that is kept", ge=0, le=1)

    def settings(self) -> BoidSettings:
        return BoidSettings(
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

    def advance(self, birds: "Birds", world: World, steps: int, frames: Floats) -> None:
        from .steering import fly

        fly(birds, world, self.settings(), steps, frames, stop_flag())


@built_in("flake")
class Flake(Reynolds):
    title = "Flake"

    view_radius: float = flake_length(40, "View radius")
    view_weight: float = weight(0.8, "Weight of keeping the view clear")
    view_angle: float = parameter(90, "Angle that is kept clear", unit="°", gt=0, le=360)

    def settings(self) -> BoidSettings:
        plain = super().settings()
        return plain._replace(
            view_radius=self.view_radius,
            view_weight=self.view_weight,
            view_cosine=cosine_of_half(self.view_angle),
        )
