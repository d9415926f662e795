import numpy as np

import flocktui


@flocktui.model("drift")
class Drift(flocktui.Model):
    def fly(self, streams, keep_frames):
        x, y, z = streams.flight.normal(size=(3, self.birds, self.steps + 1)).cumsum(axis=-1) * 30
        x[0, 10:] = y[0, 10:] = np.nan
        return flocktui.Flight(
            x, y, z=z, tracks={"is_left": x < 0}, traits={"mass": np.arange(self.birds) + 3.0},
            results={"reach": np.nanmax(x), "side": "left" if x[1, -1] < 0 else "right"},
        )


@flocktui.indicator(of="flight", unit="length")
def climb(flight):
    return flight.z.max()
