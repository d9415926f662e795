from pathlib import Path

import numpy as np

import flocktui


@flocktui.model("drift")
class Drift(flocktui.Model):
    def fly(self, streams, keep_frames):
        step = np.loadtxt(Path(__file__).with_name("step.txt"))
        x, y = streams.flight.normal(size=(2, self.birds, self.steps + 1)).cumsum(axis=-1) * step
        return flocktui.Flight(x, y)


@flocktui.indicator
def is_wide(frame):
    return None if frame.x[0] < frame.x[1] else np.ptp(frame.x) > 300


@flocktui.indicator(per="bird")
def side(frame):
    return np.where(frame.x < frame.x.mean(), "left", "right")


@flocktui.indicator(per="pair")
def is_ahead(frame):
    return frame.y[:, None] > frame.y
