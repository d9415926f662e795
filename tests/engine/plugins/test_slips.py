"""Slips in a plugin get a sentence, and never an empty column or a traceback."""

import numpy as np
import pytest

import flocktui
from tests.studies import plan_for


@pytest.mark.parametrize(
    ("typed", "meant"), [("region", "regions"), ("Heading", "heading"), ("powers", "power")]
)
def test_a_need_that_is_misspelt(typed, meant):
    with pytest.raises(ValueError, match=f"needs {typed}, .* Did you mean {meant}"):

        @flocktui.indicator(needs=typed)
        def width(frame):
            return np.ptp(frame.x)


def test_a_misspelt_track_of_the_users_own_model(tmp_path):
    (tmp_path / "mine.py").write_text("""
import flocktui

@flocktui.indicator(needs="patiense")
def calm(frame):
    return frame.patiense.mean()

@flocktui.model("patient")
class Patient(flocktui.LargeBirds):
    def turn(self, bird, rng):
        bird.state["patience"] = 1
        return super().turn(bird, rng)
""")
    with pytest.raises(ValueError, match="Did you mean patience"):
        plan_for(tmp_path / "results", "plugins: [mine.py]\nsweeps: {a: {model: patient}}")
