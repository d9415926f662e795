import numpy as np

import flocktui


@flocktui.model("slow")
class Slow(flocktui.Migrants):
    skips: float = flocktui.parameter(0.5, "Share of sideways moves skipped", range=(0.2, 0.9))

    def turn(self, bird, rng):
        bird.state["sees"] = len(bird.seen)
        move = super().turn(bird, rng)
        return move._replace(dx=0) if rng.random() < self.skips else move


@flocktui.indicator(unit="length")
def breadth(frame):
    return np.ptp(frame.x)
