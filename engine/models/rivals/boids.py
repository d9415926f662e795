"""Reynolds's boids in the form that Flake (1998) gives them, and Flake's rule for a clear view."""

from typing import TYPE_CHECKING

from ...support.arrays import Floats
from ...support.stopping import stop_flag
from ..base import parameter
from ..registry import built_in
from .parameters import Rival, cosine_of_half, flake_length, weight
from .settings import BoidSettings, World

if TYPE_CHECKING:
    from .motion import Boids


@built_in("reynolds")
class Reynolds(Rival):
    """The model "reynolds": Reynolds's boids, in the form that Flake (1998) gives them.

    A bird avoids close neighbours, steers toward the centre of its neighbours, and copies their
    velocity. Lengths in Flake units are scaled to px so that `avoid_radius` is one wingspan.

    Examples
    --------
    Two birds start 20 px apart, inside the avoid radius, and steer away from each other:

    >>> pair = flocktui.Reynolds(start={"x": [500, 520], "y": [0, 0]}, heading_spread=0, steps=5)
    >>> flight = pair.fly(flocktui.Streams(seed=1, run=0), keep_frames=True)
    >>> (flight.x[1] - flight.x[0]).round().tolist()
    [20.0, 21.0, 23.0, 26.0, 30.0, 34.0]
    """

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

    def advance(self, birds: "Boids", world: World, steps: int, frames: Floats) -> None:
        from .steering import fly

        fly(birds, world, self.settings(), steps, frames, stop_flag())


@built_in("flake")
class Flake(Reynolds):
    """The model "flake": Reynolds's boids with Flake's (1998) fourth rule, for a clear view.

    A bird also steers back and to the side of any neighbour that blocks its view ahead. Lengths in
    Flake units are scaled to px so that `avoid_radius` is one wingspan.

    Examples
    --------
    A bird that starts directly behind another moves aside, which Reynolds's birds do not:

    >>> start = {"x": [500, 500], "y": [0, 80]}
    >>> for rules in (flocktui.Flake, flocktui.Reynolds):
    ...     pair = rules(start=start, heading_spread=0, steps=20)
    ...     flight = pair.fly(flocktui.Streams(seed=1, run=0), keep_frames=False)
    ...     print(pair.title, round(np.ptp(flight.x[:, -1])))
    Flake 6
    Reynolds 0
    """

    title = "Flake"

    view_radius: float = flake_length(40, "View radius")
    view_weight: float = weight(0.8, "Weight of keeping the view clear")
    view_angle: float = parameter(90, "Angle that is kept clear", unit="°", gt=0, le=360)

    def settings(self) -> BoidSettings:
        reynolds = super().settings()
        return reynolds._replace(
            view_radius=self.view_radius,
            view_weight=self.view_weight,
            view_cosine=cosine_of_half(self.view_angle),
        )
